#include "nn/sparse_ffn.h"

#include <math.h>
#include <string.h>

#include "nn/packing.h"

/* Quantising moves an input by up to half a step, and a step is at most 2 / TTS_LEVELS of the
 * largest input. Counting the weights' rounding too, five standard deviations of a unit's error are
 * this many steps times the Euclidean norm of its weights. */
constexpr float ERROR_STEPS = 1.6f;

void tts_sparse_ffn_bind(struct tts_sparse_ffn *layer, struct tts_weights *w, const char *prefix,
                         size_t width, size_t nunits)
{
    TTS_BIND_LINEAR(&layer->estimate, w, prefix, "conv_1", nullptr, width, nunits,
                    .convolution = true);
    size_t stride = layer->width = TTS_PADDED(width);
    size_t ntaps = tts_weights_size(w, prefix, "conv_2.weight", 2);
    size_t nin = layer->estimate.ntaps * stride, nout = ntaps * stride;
    tts_weights_require(w, ntaps % 2 && ntaps <= TTS_TAPS_MAX, prefix);
    const struct tts_tensor *first =
        tts_weights_need(w, prefix, "conv_1.weight", nunits, width, layer->estimate.ntaps);
    const struct tts_tensor *second =
        tts_weights_need(w, prefix, "conv_2.weight", width, nunits, ntaps);
    float *rows = tts_weights_take(w, nunits * (nin + nout) * sizeof *rows);
    float *error_bound = tts_weights_take(w, TTS_PADDED(nunits) * sizeof *error_bound);
    layer->error_bound = error_bound;
    layer->units = (struct tts_units){rows, layer->estimate.matrix.bias, nin, nout};
    layer->bias = tts_weights_table(w, prefix, "conv_2.bias", width, 1, 1);

    for (size_t unit = 0; w->filling && unit < nunits; unit++) {
        float *row = rows + unit * (nin + nout), squares = 0;
        tts_packing_read(w, first, unit, row);
        for (size_t i = 0; i < nin; i++)
            squares += row[i] * row[i];
        error_bound[unit] = sqrtf(squares) * (ERROR_STEPS * 2 / TTS_LEVELS);
    }
    /* The second convolution is stored by unit with its taps reversed, to be scattered into y. */
    for (size_t out = 0; w->filling && out < width; out++) {
        float stored[TTS_WIDTH_MAX];
        tts_weights_read(w, second, out * nunits * ntaps, nunits * ntaps, stored);
        for (size_t i = 0; i < nunits * ntaps; i++)
            rows[(i / ntaps + 1) * (nin + nout) - (i % ntaps + 1) * stride + out] = stored[i];
    }
}

void tts_sparse_ffn_run(struct tts_nn *nn, const struct tts_sparse_ffn *layer, float *y,
                        const float *x, size_t nrows)
{
    const struct tts_units *units = &layer->units;
    size_t width = layer->width, nunits = layer->estimate.matrix.nout;
    x -= (units->nin - width) / 2;
    float *first = y - (units->nout - width) / 2;
    memset(first, 0, ((nrows - 1) * width + units->nout) * sizeof *y);
    for (size_t row = 0; row < nrows; row++, x += width) {
        if (row % TTS_NN_ROWS == 0)
            tts_linear_run(nn, &layer->estimate, nn->hidden, x, width,
                           TTS_MIN(nrows - row, TTS_NN_ROWS), TTS_STORE);
        const float *estimate = nn->hidden + row % TTS_NN_ROWS * nunits;
        float largest = nn->kernels->peak(x, units->nin);
        uint16_t chosen[TTS_WIDTH_MAX];
        size_t count = 0;
        for (size_t unit = 0; unit < nunits; unit++) {
            /* Appends without a branch, which would be mispredicted too often. */
            chosen[count] = (uint16_t)unit;
            count += estimate[unit] + largest * layer->error_bound[unit] > 0;
        }
        nn->kernels->add_units(first + row * width, x, units, chosen, count);
    }
    tts_add_rows(y, width, layer->bias, 0, nrows, width);
}
