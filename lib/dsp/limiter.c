/* The gain runs in a straight line across each block, between ends that are safe for the blocks
 * on both sides. So it looks one block ahead, and no sample can pass the ceiling. */
#include "dsp/limiter.h"

#include <string.h>

enum { BLOCK = 64 };   /* 3 ms at 22,050 Hz */
#define CEILING 0.89f  /* -1 dBFS, which leaves room for a lossy encoder's overshoot */
#define RECOVERY 0.02f /* of the gain, in a block */

size_t tts_limiter_add(struct tts_limiter *limiter, const float *samples, size_t count, bool last)
{
    tts_buffer_add(&limiter->held, samples, count * sizeof *samples);
    size_t nheld = limiter->held.size / sizeof *samples;
    if (!last)
        return nheld < BLOCK ? 0 : (nheld / BLOCK - 1) * BLOCK;
    static const float silence[2 * BLOCK];
    tts_buffer_add(&limiter->held, silence, sizeof silence);
    return nheld;
}

static float safe_share(const struct tts_limiter *limiter, const float *block)
{
    float peak = limiter->kernels->peak(block, BLOCK) * limiter->gain;
    return peak > CEILING ? CEILING / peak : 1;
}

void tts_limiter_take(struct tts_limiter *limiter, int16_t *out, size_t count, bool last)
{
    const float *held = (const float *)limiter->held.data;
    float full = limiter->gain * INT16_MAX, safe = count ? safe_share(limiter, held) : 1;
    if (count && !limiter->started)
        limiter->share = safe;
    limiter->started |= count > 0;
    for (size_t at = 0; at < count; at += BLOCK) {
        float safe_next = safe_share(limiter, held + at + BLOCK), share = limiter->share;
        limiter->share = TTS_MIN(TTS_MIN(safe, safe_next), share + RECOVERY);
        int16_t block[BLOCK];
        limiter->kernels->to_int16(block, held + at, BLOCK, share * full,
                                   (limiter->share - share) * full / BLOCK);
        memcpy(out + at, block, TTS_MIN(count - at, BLOCK) * sizeof *out);
        safe = safe_next;
    }
    tts_buffer_drop(&limiter->held, count * sizeof *held);
    if (last)
        tts_limiter_reset(limiter);
}

void tts_limiter_reset(struct tts_limiter *limiter)
{
    tts_buffer_cut(&limiter->held, 0);
    limiter->started = false;
}
