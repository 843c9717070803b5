#include "voice/styles.h"

#include <math.h>

const char *tts_styles_fault(const float *values)
{
    for (size_t i = 0; i < TTS_STYLE_VALUES; i++) {
        if (!isfinite(values[i]))
            return "its styles hold a value that is NaN or infinite";
        /* Real ones are below 10. Far larger ones would overflow in the model. */
        if (fabsf(values[i]) > 100)
            return "its styles hold a value that is not from -100 to 100";
    }
    return nullptr;
}

enum tts_status tts_styles_bind(struct tts_voice *voice, const struct tts_net *net,
                                struct tts_error *err)
{
    voice->style_net = net;
    voice->styles = nullptr;
    if (!net)
        return TTS_OK;
    const struct tts_tensor *tensor = tts_net_find(net, "styles");
    if (!tensor || tensor->value_size != sizeof(float) ||
        tensor->shape[0] != TTS_KOKORO_STYLE_ROWS || tensor->shape[1] != TTS_STYLE_WIDTH ||
        tensor->shape[2] != 1)
        return TTS_VOICE_DAMAGED(err, voice, "its styles are not %d rows of %d floats",
                                 TTS_KOKORO_STYLE_ROWS, TTS_STYLE_WIDTH);
    voice->styles = (const void *)((const char *)net + tensor->offset);
    return TTS_OK;
}

enum tts_status tts_styles_verify(const struct tts_voice *voice, struct tts_error *err)
{
    if (!voice->styles)
        return TTS_OK;
    TTS_TRY(tts_voice_verify(voice, voice->style_net, err));
    const char *fault = tts_styles_fault((const float *)voice->styles);
    return fault ? TTS_VOICE_DAMAGED(err, voice, "%s", fault) : TTS_OK;
}
