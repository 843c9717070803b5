/* Any bytes as Kokoro's files: tokenizer.json up to the first NUL, and then the ONNX. What binds is
 * run. The first part is also read as a blend. */
#include "voice/import/kokoro.h"
#include "networks.h"
#include "voice/blend.h"

static void fuzz_blend(const char *text, size_t size)
{
    struct tts_blend blend;
    struct tts_error err = {""};
    char *name = strndup(text, size);
    require(name);
    if (tts_blend_parse(&blend, name, &err) != TTS_OK) {
        require(err.message[0]);
        blend.count = 0;
    }
    for (size_t i = 0; i < blend.count; i++)
        require(blend.parts[i].weight > 0 && blend.parts[i].name[0] &&
                !strchr(blend.parts[i].name, '/'));
    free(name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t json_size = strnlen((const char *)data, size), at = TTS_MIN(json_size + 1, size);
    fuzz_blend((const char *)data, json_size);

    struct tts_mapping onnx = {data + at, .size = size - at}, tokenizer = {data, .size = json_size};
    struct tts_voice model = {.space = TTS_KOKORO_SPACE,
                              .rate_hz = TTS_KOKORO_RATE_HZ,
                              .hop = TTS_KOKORO_HOP,
                              .width = TTS_KOKORO_WIDTH};
    struct tts_error err = {""};
    if (tts_kokoro_convert_model(&model.file, &onnx, &tokenizer, &err) != TTS_OK) {
        require(err.message[0]);
        return 0;
    }
    require(tts_voice_parse_part(&model, model.file.data, model.file.size, &err) == TTS_OK);
    for (size_t i = 0; i < model.nnets; i++)
        fuzz_network(&model, model.nets[i], (enum tts_precision)(size % 2));
    tts_voice_close(&model);
    return 0;
}
