/* A voice's styles: the table that makes Kokoro's one model sound like that speaker. */
#ifndef TTS_VOICE_STYLES_H
#define TTS_VOICE_STYLES_H

#include "voice/voice.h"

enum {
    TTS_STYLE_WIDTH = sizeof(struct tts_kokoro_style) / sizeof(float),
    TTS_STYLE_VALUES = TTS_KOKORO_STYLE_ROWS * TTS_STYLE_WIDTH
};

/* Says what is wrong with TTS_STYLE_VALUES values, or gives null. */
const char *tts_styles_fault(const float *values);
/* Sets voice->styles to the values of that network, which may be null, without reading them. */
enum tts_status tts_styles_bind(struct tts_voice *voice, const struct tts_net *net,
                                struct tts_error *err);
/* Reads the voice's styles, if it has any. Opening does not, so that listing voices stays quick. */
enum tts_status tts_styles_verify(const struct tts_voice *voice, struct tts_error *err);

#endif
