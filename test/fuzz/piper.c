/* Any bytes as a Piper voice: its JSON up to the first NUL, and then its ONNX. What binds is run.
 */
#include "voice/import/piper.h"
#include "networks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct tts_voice voice;
    size_t json = strnlen((const char *)data, size), onnx = TTS_MIN(json + 1, size);
    struct tts_piper piper = {"fuzzed",
                              "",
                              {data + onnx, .size = size - onnx},
                              {data, .size = json},
                              {data, .size = json}};
    struct tts_error err = {""};
    if (tts_piper_convert(&voice, &piper, &err) != TTS_OK) {
        require(err.message[0]);
        return 0;
    }
    for (size_t i = 0; i < voice.nnets; i++)
        fuzz_network(&voice, voice.nets[i], (enum tts_precision)(size % 2));
    tts_voice_close(&voice);
    return 0;
}
