/* A lexicon, a NUL and a text, through both stages that apply one. */
#include <stdio.h>

#include "fuzz.h"
#include "g2p/g2p.h"
#include "text/normalize.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *text = memchr(data, '\0', size);
    FILE *file = tmpfile();
    require(file && fwrite(data, 1, text ? (size_t)(text - data) : size, file) <= size &&
            fseek(file, 0, SEEK_SET) == 0);
    static char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    struct tts_setup *setup = fuzz_setup();
    setup->options.lexicon = path;
    setup->options.language = "en-US";

    struct tts_stage *stage;
    struct tts_buffer out = {0};
    if (tts_respeller_new(&stage, setup, &(struct tts_error){0}) == TTS_OK && text) {
        size -= (size_t)(++text - data);
        if (fuzz_twice((tts_stage_maker *[]){tts_normalize_new, NULL}, setup, text, size, &out) ==
            TTS_END)
            fuzz_check_lines(&out, size);
        tts_buffer_cut(&out, 0);
        fuzz_twice((tts_stage_maker *[]){tts_line_reader_new, tts_respeller_new, NULL}, setup, text,
                   size, &out);
    }
    tts_stage_free(stage);
    tts_buffer_free(&out);
    fclose(file);
    return 0;
}
