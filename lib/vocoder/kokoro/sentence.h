/* A sentence of Kokoro's frames, as both of its vocoders see it. */
#ifndef TTS_VOCODER_KOKORO_SENTENCE_H
#define TTS_VOCODER_KOKORO_SENTENCE_H

#include "stream/kokoro_frames.h"
#include "vocoder/model.h"

struct tts_kokoro_sentence {
    const struct tts_kokoro_frame *frames;
    size_t count;
    size_t first_heard, end_heard; /* the frames that are to become samples */
};

static inline struct tts_kokoro_sentence tts_kokoro_sentence(const struct tts_frames *frames)
{
    struct tts_kokoro_sentence s = {(const struct tts_kokoro_frame *)frames->at, frames->count, 0,
                                    frames->count};
    while (s.end_heard && s.frames[s.end_heard - 1].heard < 0.5f)
        s.end_heard--;
    while (s.first_heard < s.end_heard && s.frames[s.first_heard].heard < 0.5f)
        s.first_heard++;
    return s;
}

/* A fault unless the voice's frames are of this kind. */
static inline void tts_kokoro_require_frames(struct tts_weights *w)
{
    const struct tts_net_source *source = w->source;
    tts_weights_require(w, source->width == TTS_KOKORO_WIDTH, "the width");
    tts_weights_require(w, source->hop == TTS_KOKORO_HOP, "the hop");
    tts_weights_require(w, source->rate_hz == TTS_KOKORO_RATE_HZ, "the rate");
}

#endif
