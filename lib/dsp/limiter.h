/* A look-ahead peak limiter: applies a gain, lowers it where it would clip, and outputs int16. */
#ifndef TTS_DSP_LIMITER_H
#define TTS_DSP_LIMITER_H

#include "base/buffer.h"
#include "kernel/kernel.h"

struct tts_limiter {
    const struct tts_kernels *kernels;
    float gain;
    /* If set, the limit for inter-sample peaks too. Otherwise samples stay under -1 dBFS. */
    float true_peak_ceiling;
    bool started;
    float safe_attenuation; /* the largest factor at which the first held block does not clip */
    float attenuation;      /* the factor on the gain, up to 1, at the first held sample */
    struct tts_buffer held; /* floats */
};

/* Takes count samples, and says how many tts_limiter_take will give. `last` ends a sentence, and
 * lets them all out. Check held.failed. */
size_t tts_limiter_add(struct tts_limiter *limiter, const float *samples, size_t count, bool last);
void tts_limiter_take(struct tts_limiter *limiter, int16_t *out, size_t count, bool last);

#endif
