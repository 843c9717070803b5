#include "kernel/kernel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"

#ifdef __aarch64__
enum { ARM = true };
#else
enum { ARM = false };
#endif

const struct tts_kernels *tts_kernels_level(size_t level)
{
#ifdef __x86_64__
    /* These built-ins also check that the system saves the wide registers. */
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512vnni");
    if (level == 1 && avx2)
        return &tts_kernels_avx2;
    if (level == 2 && avx512)
        return &tts_kernels_avx512;
#elif defined __aarch64__
    if (level == 1)
        return &tts_kernels_neon;
    if (level == 2 && tts_cpu_has_dot_product())
        return &tts_kernels_dotprod;
#endif
    return level == 0 ? &tts_kernels_scalar : nullptr;
}

enum tts_status tts_kernels_choose(const struct tts_kernels **out, struct tts_error *err)
{
    static const struct {
        const char *name;
        size_t level;
        bool is_ours;
    } caps[] = {{"", 2, true},       {"scalar", 0, true}, {"avx2", 1, !ARM},
                {"avx512", 2, !ARM}, {"neon", 1, ARM},    {"dotprod", 2, ARM}};
    const char *cap = getenv("TTS_CPU");
    for (size_t i = 0; i < TTS_COUNT(caps); i++) {
        if (strcmp(cap ? cap : "", caps[i].name) != 0)
            continue;
        /* The name of another family's level gives the reference. */
        size_t level = caps[i].is_ours ? caps[i].level : 0;
        while (!tts_kernels_level(level))
            level--;
        *out = tts_kernels_level(level);
        return TTS_OK;
    }
    return TTS_FAIL(err, "TTS_CPU is '%s', and must be scalar, avx2, avx512, neon or dotprod", cap);
}

void tts_fft_tables_fill(struct tts_fft_tables *tables)
{
    double cosine[TTS_FFT];
    for (size_t k = 0; k < TTS_FFT; k++) {
        cosine[k] = cos(2 * TTS_PI * (double)k / TTS_FFT);
        tables->window[k] = (float)(0.5 - 0.5 * cosine[k]);
    }
    /* sin(-a) is the cosine of a quarter turn more. */
    for (size_t k = 0; k < TTS_FFT / 2; k++) {
        size_t grid = 2 * (k / 16) * (k % 16);
        tables->cos[k] = (float)cosine[k];
        tables->sin[k] = (float)cosine[k + TTS_FFT / 4];
        tables->grid_cos[k / 16][k % 16] = (float)cosine[grid];
        tables->grid_sin[k / 16][k % 16] = (float)cosine[(grid + TTS_FFT / 4) % TTS_FFT];
    }
}
