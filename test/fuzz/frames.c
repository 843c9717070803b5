/* Any bytes into tts-vocode. */
#include "stream/frames.h"
#include "fuzz.h"
#include "vocoder/vocoder.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tts_setup *setup = fuzz_setup();
    setup->options.voice = getenv("TTS_VOICE");
    struct tts_buffer out = {};
    fuzz_stages(&(struct tts_route){{&tts_frames_reader, &tts_vocoder_loader},
                                    {&tts_vocoder_runner},
                                    {&tts_joiner}},
                setup, data, size, 1 + size % 999, &out);
    tts_buffer_free(&out);
    return 0;
}
