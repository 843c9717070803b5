/* Any bytes into tts-vocode. */
#include "stream/frames.h"
#include "fuzz.h"
#include "vocoder/vocoder.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tts_setup *setup = fuzz_setup();
    setup->options.voice = getenv("TTS_VOICE");
    struct tts_buffer out = {0};
    fuzz_stages(&(struct tts_route){{tts_frames_reader_new, tts_vocoder_loader_new},
                                    {tts_vocoder_runner_new},
                                    {tts_joiner_new}},
                setup, data, size, 1 + size % 999, &out);
    tts_buffer_free(&out);
    return 0;
}
