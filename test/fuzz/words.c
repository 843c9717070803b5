/* Any bytes into tts-g2p, and so into espeak-ng. */
#include "fuzz.h"
#include "g2p/g2p.h"
#include "stream/line.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tts_buffer out = {};
    struct tts_setup *setup = fuzz_setup();
    setup->options.inline_ipa = size % 2;
    setup->options.engine = size % 3 ? TTS_G2P_ESPEAK : TTS_G2P_CNN;
    fuzz_twice(&(struct tts_route){.in_order = {&tts_line_reader, &tts_g2p}}, setup, data, size,
               &out);
    tts_buffer_free(&out);
    return 0;
}
