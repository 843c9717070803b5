#include "nn/winograd.h"

#include <string.h>

enum { BATCH = 16, WIDTH_MAX = 256, TERM_ZERO = 2 * TTS_WINOGRAD_ZERO };

/* Taps go in groups of three, of which the last may be short. For a group of n taps, rules[n - 1]
 * gives each part's input term, x[a] + sign * x[b], and the mix of taps that weights it. */
static const struct rule {
    int a, sign, b;
    float mix[3];
} rules[3][TTS_NPARTS] = {
    {{0, 1, 0, {0.5f}}, {1, 1, 1, {0.5f}}},
    {{0, -1, 1, {1, 0}}, {2, -1, 1, {0, 1}}, {1, 1, 1, {0.5f, 0.5f}}},
    {{0, -1, 2, {1, 0, 0}},
     {3, -1, 1, {0, 0, 1}},
     {1, 1, 2, {0.5f, 0.5f, 0.5f}},
     {2, -1, 1, {0.5f, -0.5f, 0.5f}}},
};

static size_t taps_in(const struct tts_winograd *layer, size_t group)
{
    return TTS_MIN(layer->ntaps - 3 * group, 3);
}

/* In smaller layers the extra additions cancel the saving, and the lost bit is audible. */
bool tts_winograd_suits(size_t width, size_t nout, size_t ntaps)
{
    return nout == width && width % TTS_TERM_BYTES == 0 && width <= WIDTH_MAX && ntaps >= 3 &&
           ntaps * width >= 256 && ntaps <= TTS_TAPS_MAX;
}

void tts_winograd_take(struct tts_winograd *layer, struct tts_packing packings[TTS_NPARTS],
                       struct tts_weights *weights, size_t width, size_t ntaps, size_t dilation)
{
    *layer = (struct tts_winograd){width, ntaps, dilation, .tile_rows = 2 * dilation};
    while (layer->tile_rows % 16)
        layer->tile_rows *= 2;
    for (size_t i = 0; i < TTS_NPARTS; i++) {
        struct tts_winograd_part *part = &layer->parts[i];
        for (size_t group = 0; 3 * group < ntaps; group++) {
            const struct rule *rule = &rules[taps_in(layer, group) - 1][i];
            if (rule->sign)
                part->terms[part->nterms++] =
                    (struct tts_term){(3 * group + (size_t)rule->a) * dilation,
                                      (3 * group + (size_t)rule->b) * dilation, rule->sign < 0};
        }
        part->product = (struct tts_convolution){.ntaps = 1, .int8 = true};
        packings[i] = tts_packing_take_taps(&part->product, weights, part->nterms * width, width);
    }
}

void tts_winograd_put(const struct tts_winograd *layer,
                      const struct tts_packing packings[TTS_NPARTS], size_t out, const float *row)
{
    size_t width = layer->width;
    for (size_t i = 0; i < TTS_NPARTS; i++) {
        float mixed[TTS_WINOGRAD_TERMS * WIDTH_MAX];
        memset(mixed, 0, layer->parts[i].nterms * width * sizeof *mixed);
        for (size_t group = 0; group < layer->parts[i].nterms; group++) {
            size_t ntaps = taps_in(layer, group);
            for (size_t tap = 0; tap < ntaps; tap++)
                for (size_t k = 0; k < width; k++)
                    mixed[group * width + k] +=
                        rules[ntaps - 1][i].mix[tap] * row[(3 * group + tap) * width + k];
        }
        tts_packing_put(&packings[i], out, mixed);
        packings[i].bias[out] = -TERM_ZERO * packings[i].sum[out];
    }
}

void tts_winograd_run(struct tts_nn *nn, const struct tts_winograd *layer,
                      const struct tts_pairs *to)
{
    const struct tts_kernels *kernels = nn->kernels;
    const uint8_t *levels = (const uint8_t *)nn->prepared;
    uint8_t *terms = (uint8_t *)(nn->prepared + TTS_NN_ROWS * TTS_WIDTH_MAX / 2);
    size_t width = layer->width, dilation = layer->dilation;
    for (size_t row = 0, within = 0; row < to->nrows;) {
        size_t firsts[BATCH], count = 0;
        while (count < BATCH && row < to->nrows) {
            firsts[count++] = row++;
            if (++within == dilation) { /* skip the rows that are the second of a pair */
                row += dilation;
                within = 0;
            }
        }
        for (size_t i = 0; i < TTS_NPARTS; i++) {
            const struct tts_winograd_part *part = &layer->parts[i];
            kernels->form_terms(terms, levels, width, firsts, count, part->terms, part->nterms);
            kernels->convolve(nn->hidden + i * count * width, terms, count, &part->product, nullptr,
                              TTS_STORE);
        }
        kernels->join_pairs(to, nn->hidden, firsts, count);
    }
}
