/* Whatever the weights, a matrix packed as int8 gives nearly the true product, at every level: no
 * sum overflows, even with every input at its largest. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "nn/packing.h"

enum { NOUT = TTS_PANEL, TAPS = 3, WIDTH_MAX = 256, NIN_MAX = TAPS * WIDTH_MAX, NKINDS = 5 };

static uint32_t state;

static float uniform()
{
    return (float)(tts_scramble(state++) >> 8) / (1 << 23) - 1;
}

/* Evenly spread; all alike; all of one sign; a few that dwarf the rest; and tiny. */
static float weight(size_t kind)
{
    float x = uniform();
    return (float[NKINDS]){x, 0.3f, -fabsf(x), powf(x, 31), x * 1e-12f}[kind];
}

static void try(const struct tts_kernels *kernels, size_t width, bool at_most)
{
    static alignas(64) uint8_t pack[4 * NIN_MAX * NOUT];
    static float rows[NOUT][NIN_MAX];
    uint8_t x[NIN_MAX + 4 * TTS_GROUP];
    float y[NOUT];
    struct tts_weights weights = {.grouped = kernels->grouped,
                                  .pack = memset(pack, 0, sizeof pack)};
    struct tts_convolution layer = {.ntaps = TAPS, .dilation = 1, .int8 = true};
    struct tts_packing p = tts_packing_take_taps(&layer, &weights, width, NOUT);
    for (size_t i = 0; i < sizeof x; i++)
        x[i] = at_most ? UINT8_MAX : (uint8_t)tts_scramble(state++);
    for (size_t out = 0; out < NOUT; out++) {
        for (size_t i = 0; i < TAPS * width; i++)
            rows[out][i] = weight(out % NKINDS);
        tts_packing_put(&p, out, rows[out]);
    }
    kernels->convolve(y, x, 1, &layer, nullptr, TTS_STORE);
    for (size_t out = 0; out < NOUT; out++) {
        double want = 0, size = 0;
        for (size_t i = 0; i < TAPS * width; i++) {
            want += (double)rows[out][i] * (x[i] - UINT8_MAX);
            size += (double)rows[out][i] * rows[out][i];
        }
        /* The recorded sum is of the weights as rounded, so at_most leaves no error at all. */
        double got = y[out] - (double)UINT8_MAX * p.sum[out];
        CHECK(fabs(got - want) <= (at_most ? 0.01 : 100) * sqrt(size));
    }
}

int main()
{
    const struct tts_kernels *kernels;
    for (size_t level = 0; (kernels = tts_kernels_level(level)); level++)
        for (size_t round = 0; round < 640; round++)
            try(kernels, TTS_PANEL * (1 + round / 2 % (WIDTH_MAX / TTS_PANEL)), round % 2);
    return 0;
}
