/* A phase accumulator for a pitch that is interpolated linearly, in octaves, between frames. */
#ifndef TTS_VOCODER_OSCILLATOR_H
#define TTS_VOCODER_OSCILLATOR_H

#include "kernel/kernel.h"

enum { TTS_HOP = 256 };

struct tts_oscillator {
    float cycles_at_zero; /* a sample's advance in phase, at a pitch of 0 */
    uint32_t noise_key;
    double phase;      /* in cycles */
    uint32_t position; /* in samples */
};

/* For the start of a sentence. */
struct tts_oscillator tts_oscillator_new(unsigned rate_hz, uint32_t seed);
/* Describes the next count samples of a hop whose pitch glides between two values, and advances. */
struct tts_glide tts_oscillator_glide(struct tts_oscillator *oscillator, size_t count, float from,
                                      float to);

#endif
