/* A blend is a voice whose styles are a weighted mean of other voices'. */
#ifndef TTS_VOICE_BLEND_H
#define TTS_VOICE_BLEND_H

#include "voice/voice.h"

enum { TTS_BLEND_MAX = 16 };

struct tts_blend {
    size_t count;
    struct {
        char name[TTS_NAME_MAX];
        double weight;
    } parts[TTS_BLEND_MAX];
};

/* Whether the name is written as a blend is: a+b, or a(2)+b(1). A path is never one. */
bool tts_is_blend(const char *name);
enum tts_status tts_blend_parse(struct tts_blend *blend, const char *text, struct tts_error *err);
/* Opens the first of its voices, with the weighted mean of all their styles. */
enum tts_status tts_blend_open(struct tts_voice *voice, const char *text, struct tts_error *err);

#endif
