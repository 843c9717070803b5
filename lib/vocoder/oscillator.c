#include "vocoder/oscillator.h"

#include <math.h>

#include "nn/pitch.h"

struct tts_oscillator tts_oscillator_new(unsigned rate_hz, uint32_t seed)
{
    return (struct tts_oscillator){(float)(TTS_LOWEST_HZ / rate_hz),
                                   .noise_key = tts_scramble(seed)};
}

struct tts_glide tts_oscillator_glide(struct tts_oscillator *o, size_t count, float from, float to)
{
    const double ln2 = 0.69314718055994531, growth = ln2 * ((double)to - from) / TTS_HOP;
    double before = o->cycles_at_zero * exp(ln2 * from - growth / 2), n = (double)count;
    struct tts_glide glide = {(float)o->phase, (float)before, (float)growth,
                              o->noise_key + o->position};
    o->phase += before * (growth != 0 ? expm1(growth * n) / -expm1(-growth) : n);
    o->phase -= rint(o->phase);
    o->position += (uint32_t)count;
    return glide;
}
