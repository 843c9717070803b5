/* Any bytes into tts-normalize --ssml. */
#include "fuzz.h"
#include "text/normalize.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tts_setup *setup = fuzz_setup();
    setup->options.language = size % 7 ? "en-US" : "de";
    setup->options.ssml = true;
    setup->options.lines = size % 5 == 0;
    setup->options.inline_ipa = size % 3 == 0;
    struct tts_buffer out = {};
    fuzz_stages(&(struct tts_route){.in_order = {&tts_normalizer}}, setup, data, size,
                1 + size % 97, &out);
    fuzz_check_lines(&out, size);
    tts_buffer_free(&out);
    return 0;
}
