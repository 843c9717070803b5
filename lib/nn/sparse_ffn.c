#include "nn/sparse_ffn.h"

#include <math.h>
#include <string.h>

#include "nn/packing.h"

/* An input is out by up to half a step, and a step is at most 2 / TTS_LEVELS of the largest. With
 * the weights' own rounding, this many steps for each unit of their length is five deviations. */
#define DOUBT_STEPS 1.6f

void tts_sparse_ffn_bind(struct tts_sparse_ffn *layer, struct tts_weights *w, const char *prefix,
                         size_t width, size_t nunits)
{
    tts_linear_bind(&layer->guess, w, prefix,
                    (struct tts_linear_spec){"conv_1", NULL, width, nunits, .convolution = true});
    size_t stride = layer->width = TTS_PADDED(width);
    size_t ntaps = tts_weights_size(w, prefix, "conv_2.weight", 2);
    size_t nin = layer->guess.ntaps * stride, nout = ntaps * stride;
    tts_weights_require(w, ntaps % 2 && ntaps <= TTS_TAPS_MAX, prefix);
    const struct tts_tensor *first =
        tts_weights_need(w, prefix, "conv_1.weight", nunits, width, layer->guess.ntaps);
    const struct tts_tensor *second =
        tts_weights_need(w, prefix, "conv_2.weight", width, nunits, ntaps);
    float *rows = tts_weights_take(w, nunits * (nin + nout) * sizeof *rows);
    float *doubt = tts_weights_take(w, TTS_PADDED(nunits) * sizeof *doubt);
    layer->doubt = doubt;
    layer->units = (struct tts_units){rows, layer->guess.matrix.bias, nin, nout};
    layer->bias = tts_weights_table(w, prefix, "conv_2.bias", width, 1, 1);

    for (size_t unit = 0; w->filling && unit < nunits; unit++) {
        float *row = rows + unit * (nin + nout), squares = 0;
        tts_packing_read(w, first, unit, row);
        for (size_t i = 0; i < nin; i++)
            squares += row[i] * row[i];
        doubt[unit] = sqrtf(squares) * (DOUBT_STEPS * 2 / TTS_LEVELS);
    }
    /* What a unit gives to the last tap reaches the earliest row. */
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
    size_t width = layer->width, nunits = layer->guess.matrix.nout;
    x -= (units->nin - width) / 2;
    float *first = y - (units->nout - width) / 2;
    memset(first, 0, ((nrows - 1) * width + units->nout) * sizeof *y);
    for (size_t row = 0; row < nrows; row++, x += width) {
        if (row % TTS_NN_ROWS == 0)
            tts_linear_run(nn, &layer->guess, nn->hidden, x, width,
                           TTS_MIN(nrows - row, TTS_NN_ROWS), TTS_STORE);
        const float *guess = nn->hidden + row % TTS_NN_ROWS * nunits;
        float largest = nn->kernels->peak(x, units->nin);
        uint16_t chosen[TTS_WIDTH_MAX];
        size_t count = 0;
        for (size_t unit = 0; unit < nunits; unit++) {
            chosen[count] = (uint16_t)unit;
            count += guess[unit] + largest * layer->doubt[unit] > 0;
        }
        nn->kernels->add_units(first + row * width, x, units, chosen, count);
    }
    tts_add_rows(y, width, layer->bias, 0, nrows, width);
}
