/* Floats to 16-bit samples, at a fixed gain that is lowered, briefly, wherever it would clip. */
#ifndef TTS_DSP_LIMITER_H
#define TTS_DSP_LIMITER_H

#include "base/buffer.h"
#include "kernel/kernel.h"

struct tts_limiter {
    const struct tts_kernels *kernels;
    float gain;
    /* If it is set, this holds between the samples too. Otherwise they stay under -1 dBFS. */
    float true_peak_ceiling;
    bool started;
    float safe;             /* the most of the gain that the first waiting block can bear */
    float share;            /* of the gain, where the waiting samples begin */
    struct tts_buffer held; /* floats */
};

/* Takes count samples, and says how many tts_limiter_take will give. `last` ends a sentence, and
 * lets them all out. Check held.failed. */
size_t tts_limiter_add(struct tts_limiter *limiter, const float *samples, size_t count, bool last);
void tts_limiter_take(struct tts_limiter *limiter, int16_t *out, size_t count, bool last);
void tts_limiter_reset(struct tts_limiter *limiter);

#endif
