/* A lexicon, a NUL and a text, through both stages that apply one. */
#include <stdio.h>

#include "base/cache.h"
#include "fuzz.h"
#include "g2p/respell.h"
#include "text/lexicon.h"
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

    const struct tts_lexicon *lexicon;
    struct tts_buffer out = {};
    if (tts_lexicon_get(&lexicon, &setup->options, &(struct tts_error){}) == TTS_OK && text) {
        size -= (size_t)(++text - data);
        if (fuzz_twice(&(struct tts_route){.in_order = {&tts_normalizer}}, setup, text, size,
                       &out) == TTS_END)
            fuzz_check_lines(&out, size);
        tts_buffer_cut(&out, 0);
        fuzz_twice(&(struct tts_route){.in_order = {&tts_line_reader, &tts_respeller}}, setup, text,
                   size, &out);
    }
    tts_cache_put(lexicon);
    tts_buffer_free(&out);
    fclose(file);
    return 0;
}
