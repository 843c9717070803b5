/* The gain runs in a straight line across each block, between ends that are safe for the blocks
 * on both sides. So it looks one block ahead, and no sample can pass the ceiling. */
#include "dsp/limiter.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 64 };             /* 3 ms at 22,050 Hz */
constexpr float CEILING = 0.89f; /* -1 dBFS, which leaves room for a lossy encoder's overshoot */
constexpr float RELEASE = 0.02f; /* the most that the gain factor can rise in a block */

/* True peaks are found by 4x oversampling, with REACH samples on each side. They are seldom over
 * twice the sample peak, so only loud blocks are oversampled. */
enum { REACH = 6, PHASES = 4 };

size_t tts_limiter_add(struct tts_limiter *limiter, const float *samples, size_t count, bool last)
{
    tts_buffer_add(&limiter->held, samples, count * sizeof *samples);
    size_t nheld = limiter->held.size / sizeof *samples,
           nahead = limiter->true_peak_ceiling > 0 ? 2 : 1;
    if (!last)
        return nheld < nahead * BLOCK ? 0 : (nheld / BLOCK - nahead) * BLOCK;
    static const float silence[3 * BLOCK];
    tts_buffer_add(&limiter->held, silence, sizeof silence);
    return nheld;
}

static float true_peak(const struct tts_kernels *kernels, const float *block)
{
    /* sinc under a Hann window, at a quarter, a half and three quarters of a sample */
    static const float taps[PHASES - 1][2 * REACH] = {
        {-0.00163f, 0.01036f, -0.03011f, 0.06916f, -0.16146f, 0.89647f, 0.28868f, -0.10346f,
         0.04627f, -0.01853f, 0.00490f, -0.00017f},
        {-0.00099f, 0.01036f, -0.03370f, 0.08014f, -0.18113f, 0.62577f, 0.62577f, -0.18113f,
         0.08014f, -0.03370f, 0.01036f, -0.00099f},
        {-0.00017f, 0.00490f, -0.01853f, 0.04627f, -0.10346f, 0.28868f, 0.89647f, -0.16146f,
         0.06916f, -0.03011f, 0.01036f, -0.00163f}};
    float values[PHASES - 1][BLOCK] = {};
    for (size_t phase = 0; phase < PHASES - 1; phase++)
        for (size_t tap = 0; tap < 2 * REACH; tap++)
            for (size_t i = 0; i < BLOCK; i++)
                values[phase][i] += taps[phase][tap] * (block - (REACH - 1))[i + tap];
    return kernels->peak(values[0], (PHASES - 1) * BLOCK);
}

static float find_attenuation(const struct tts_limiter *limiter, const float *block, bool has_past)
{
    float ceiling = limiter->true_peak_ceiling > 0 ? limiter->true_peak_ceiling : CEILING;
    float peak = limiter->kernels->peak(block, BLOCK) * limiter->gain;
    if (limiter->true_peak_ceiling > 0 && has_past && peak > ceiling / 2)
        peak = fmaxf(peak, true_peak(limiter->kernels, block) * limiter->gain);
    return peak > ceiling ? ceiling / peak : 1;
}

void tts_limiter_take(struct tts_limiter *limiter, int16_t *out, size_t count, bool last)
{
    const float *held = (const float *)limiter->held.data;
    float full = limiter->gain * INT16_MAX;
    if (count && !limiter->started) {
        limiter->attenuation = limiter->safe_attenuation = find_attenuation(limiter, held, false);
        limiter->started = true;
    }
    for (size_t at = 0; at < count; at += BLOCK) {
        float safe_next = find_attenuation(limiter, held + at + BLOCK, true),
              attenuation = limiter->attenuation;
        limiter->attenuation =
            TTS_MIN(TTS_MIN(limiter->safe_attenuation, safe_next), attenuation + RELEASE);
        int16_t block[BLOCK];
        limiter->kernels->to_int16(block, held + at, BLOCK, attenuation * full,
                                   (limiter->attenuation - attenuation) * full / BLOCK);
        memcpy(out + at, block, TTS_MIN(count - at, BLOCK) * sizeof *out);
        limiter->safe_attenuation = safe_next;
    }
    tts_buffer_drop(&limiter->held, count * sizeof *held);
    if (last) {
        tts_buffer_cut(&limiter->held, 0);
        limiter->started = false;
    }
}
