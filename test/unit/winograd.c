/* At every kernel level, a Winograd convolution matches a direct one but for the rounding of its
 * weights, whatever its taps, dilation and length; and it writes nothing past its output. */
#include <math.h>
#include <string.h>

#include "check.h"
#include "nn/winograd.h"

enum { WIDTH_MAX = 128, ROWS_MAX = 70, SIZE = (ROWS_MAX + 1) * WIDTH_MAX };

static uint32_t state;

static size_t pick(size_t count)
{
    return tts_scramble(state++) % count;
}

static void fill(float *x, size_t count)
{
    for (size_t i = 0; i < count; i++)
        x[i] = (float)pick(2001) / 1000 - 1;
}

static void try(struct tts_nn *nn)
{
    static alignas(64) uint8_t pack[1 << 19];
    static float taps[WIDTH_MAX][TTS_TAPS_MAX * WIDTH_MAX], y[SIZE], before[SIZE], addend[SIZE];
    size_t width = TTS_TERM_BYTES * (1 + pick(2)), ntaps = 3 + pick(TTS_TAPS_MAX - 2);
    size_t dilation = 1 + pick(13), nrows = 1 + pick(ROWS_MAX);
    struct tts_weights weights = {.grouped = nn->kernels->grouped,
                                  .pack = memset(pack, 0, sizeof pack)};
    struct tts_winograd layer;
    struct tts_packing packings[TTS_NPARTS];
    tts_winograd_take(&layer, packings, &weights, width, ntaps, dilation);
    for (size_t out = 0; out < width; out++) {
        fill(taps[out], ntaps * width);
        tts_winograd_put(&layer, packings, out, taps[out]);
    }
    uint8_t *x = (uint8_t *)nn->prepared;
    /* The rows past the input hold arbitrary bytes, which must not matter. */
    for (size_t i = 0; i < (nrows + ntaps * dilation) * width; i++)
        x[i] = (uint8_t)(i < (nrows + (ntaps - 1) * dilation) * width ? pick(128) : pick(256));
    fill(before, SIZE);
    fill(addend, SIZE);
    float step = 1 / (37 * sqrtf((float)(ntaps * width) / 3)); /* for a deviation of 1 */
    const float *added = pick(2) ? addend : nullptr;
    enum tts_store store = pick(2) ? TTS_STORE_ADD : TTS_STORE;
    struct tts_pairs to = {y, added, taps[0], step, nrows, width, dilation, store};
    memcpy(y, before, sizeof y);
    tts_winograd_run(nn, &layer, &to);

    for (size_t at = 0; at < nrows * width; at++) {
        size_t row = at / width, out = at % width;
        float sum = 0;
        for (size_t tap = 0; tap < ntaps; tap++)
            for (size_t i = 0; i < width; i++)
                sum += taps[out][tap * width + i] *
                       (float)(x[(row + tap * dilation) * width + i] - TTS_WINOGRAD_ZERO);
        float want = sum * step + to.bias[out] + (to.addend ? addend[at] : 0) +
                     (to.store == TTS_STORE_ADD ? before[at] : 0);
        CHECK(fabsf(y[at] - want) < 0.2f);
    }
    for (size_t at = nrows * width; at < SIZE; at++)
        CHECK(y[at] == before[at]);
}

int main()
{
    static alignas(64) float prepared[TTS_NN_ROWS * TTS_WIDTH_MAX], hidden[TTS_COUNT(prepared)];
    struct tts_nn nn = {.prepared = prepared, .hidden = hidden};
    for (size_t level = 0; (nn.kernels = tts_kernels_level(level)); level++)
        for (size_t round = 0; round < 30; round++)
            try(&nn);
    return 0;
}
