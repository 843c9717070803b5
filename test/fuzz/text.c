/* Any bytes into tts-normalize. */
#include "fuzz.h"
#include "text/normalize.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const languages[] = {"en-US", "en-GB", "ml", "de", "es", "fr",
                                            "it",    "nl",    "pl", "pt", "ru", "sv"};
    struct tts_setup *setup = fuzz_setup();
    setup->options.language = languages[size / 3 % TTS_COUNT(languages)];
    setup->options.lines = size % 5 == 0;
    setup->options.encoding = size % 11 == 0 ? "CP1252" : nullptr;
    setup->options.punctuation = size % 3 ? TTS_PUNCTUATION_NONE : size / 3 % 5 % 4;
    setup->options.spell = size % 13 == 0;
    setup->options.inline_ipa = size % 7 == 0;
    setup->options.markdown = size % 2;
    struct tts_buffer out = {};
    fuzz_twice(&(struct tts_route){.in_order = {&tts_normalizer}}, setup, data, size, &out);
    fuzz_check_lines(&out, size);
    tts_buffer_free(&out);
    return 0;
}
