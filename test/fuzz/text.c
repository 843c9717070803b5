/* Any bytes into tts-normalize. What it writes, tts-g2p and tts-acoustic must be able to parse. */
#include "fuzz.h"
#include "stream/line.h"
#include "text/normalize.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const languages[] = {"en-US", "en-GB", "en-US", "de"};
    struct tts_setup *setup = fuzz_setup();
    setup->options.language = languages[size % 4];
    setup->options.lines = size % 5 == 0;
    setup->options.encoding = size % 11 == 0 ? "CP1252" : NULL;
    struct tts_buffer out = {0};
    fuzz_twice((tts_stage_maker *[]){tts_normalize_new, NULL}, setup, data, size, &out);
    for (char *at = out.data, *end; at && (end = strchr(at, '\n')); at = end + 1) {
        *end = '\0';
        struct tts_line line;
        struct tts_error err;
        require(tts_line_parse(
                    &line, &(struct tts_packet){TTS_PACKET_LINE, at, .size = (size_t)(end - at)},
                    &err) == TTS_OK);
        /* The sources account for every word, and lie in the input. */
        const char *word = line.text;
        for (struct tts_source source; tts_line_next_source(&line, &source);)
            while (source.nwords--)
                require(source.end_byte <= size && tts_line_next_word(&word, line.text_end));
        require(!tts_line_next_word(&word, line.text_end));
    }
    tts_buffer_free(&out);
    return 0;
}
