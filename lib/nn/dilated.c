/* Eight bits are few for a waveform, so two things are done to make the most of them. The middle of
 * each channel's range in a tile is taken out, and goes through the layer in float: what is left of
 * a quiet passage is small, and gets a fine scale. And a channel with large weights is given more
 * of the levels, since its errors count for more. */
#include "nn/dilated.h"

#include <math.h>
#include <string.h>

#include "nn/packing.h"

enum { DILATION_MAX = 256, ZERO = 128, SCRATCH = TTS_NN_ROWS * TTS_WIDTH_MAX };

static void find_balance(float *balance, size_t width, struct tts_weights *weights,
                         const struct tts_tensor *tensor)
{
    float row[TTS_WIDTH_MAX] = {0}, top = 1e-20f;
    for (size_t out = 0; out < tensor->shape[0]; out++) {
        tts_packing_read(weights, tensor, out, row);
        for (size_t tap = 0; tap < tensor->shape[2]; tap++)
            for (size_t i = 0; i < width; i++)
                balance[i] += row[tap * width + i] * row[tap * width + i];
    }
    for (size_t i = 0; i < width; i++)
        top = fmaxf(top, balance[i]);
    for (size_t i = 0; i < width; i++)
        balance[i] = powf(fmaxf(balance[i] / top, 1e-8f), 0.25f);
}

void tts_dilated_bind(struct tts_dilated *layer, struct tts_weights *w,
                      struct tts_dilated_spec spec)
{
    struct tts_convolution *taps = &layer->taps;
    size_t ntaps = taps->ntaps = tts_weights_size(w, spec.name, ".weight", 2);
    size_t width = layer->width = TTS_PADDED(spec.nin), nout = spec.nrows * TTS_PADDED(spec.nout);
    const struct tts_tensor *weight =
        tts_weights_need(w, spec.name, ".weight", spec.nrows * spec.nout, spec.nin, ntaps);
    const struct tts_tensor *bias = tts_weights_need(w, spec.name, ".bias", spec.nout, 1, 1);
    taps->dilation = tts_weights_number(w, spec.name, ".dilation", DILATION_MAX);
    taps->int8 = w->precision == TTS_PRECISION_INT8;
    layer->span = w->failed ? 0 : (ntaps - 1) * taps->dilation;
    layer->slope = spec.slope;
    tts_weights_require(w,
                        ntaps * width <= TTS_WIDTH_MAX && nout <= TTS_WIDTH_MAX &&
                            (layer->span + TTS_NN_ROWS) * width <= SCRATCH,
                        spec.name);
    if (w->failed)
        return;
    layer->tile_rows = TTS_MIN(spec.tile_rows, SCRATCH / width - layer->span);

    struct tts_packing p = tts_packing_take_taps(taps, w, width, nout), steady = p;
    if (taps->int8)
        steady = tts_packing_take(&layer->steady, w, width, nout, false);
    float *balance = tts_weights_take(w, width * sizeof *balance);
    layer->balance = balance;
    if (!w->filling)
        return;
    if (taps->int8)
        find_balance(balance, width, w, weight);
    float row[TTS_WIDTH_MAX] = {0}, sums[TTS_WIDTH_MAX];
    for (size_t stored = 0; stored < spec.nrows * spec.nout; stored++) {
        size_t out = stored / spec.nout * TTS_PADDED(spec.nout) + stored % spec.nout;
        tts_weights_read(w, bias, stored % spec.nout, 1, &steady.bias[out]);
        tts_packing_read(w, weight, stored, row);
        memset(sums, 0, width * sizeof *sums);
        for (float *tap = row; tap < row + ntaps * width; tap += width) {
            for (size_t i = 0; i < width; i++) {
                sums[i] += tap[i] *= spec.gain;
                tap[i] /= taps->int8 ? balance[i] : 1;
            }
        }
        tts_packing_put(&p, out, row);
        if (taps->int8)
            tts_packing_put(&steady, out, sums);
    }
}

/* Leaves the tile's levels in nn->prepared, and gives `taps` the scale and bias that go with them.
 */
static void quantize_tile(struct tts_nn *nn, const struct tts_dilated *layer,
                          struct tts_convolution *taps, const float *x, size_t nrows)
{
    const struct tts_kernels *kernels = nn->kernels;
    size_t width = layer->width, nout = taps->matrix.nout;
    float *low = nn->mixed, *high = low + width, *middle = high + width, *reach = middle + width;
    float *scale = reach + width, *bias = scale + nout;
    kernels->survey(low, high, x, nrows, width);
    kernels->leaky(low, width, low, 2, width, layer->slope);
    for (size_t i = 0; i < width; i++) {
        middle[i] = (low[i] + high[i]) / 2;
        /* The second term keeps the rounding of the middle itself within a level. */
        reach[i] = ((high[i] - low[i]) / 2 + fabsf(middle[i]) * 1e-3f) * layer->balance[i];
    }
    float step = fmaxf(kernels->peak(reach, width), 1e-20f) / (ZERO - 1);
    float *gain = low, *offset = high;
    for (size_t i = 0; i < width; i++) {
        gain[i] = layer->balance[i] / step;
        offset[i] = ZERO - middle[i] * gain[i];
    }
    kernels->quantize_columns((uint8_t *)nn->prepared, x, nrows, width, layer->slope, gain, offset);

    kernels->multiply(bias, 0, middle, 0, 1, &layer->steady, TTS_STORE);
    for (size_t j = 0; j < nout; j++) {
        scale[j] = step * layer->taps.matrix.scale[j];
        bias[j] -= step * ZERO * layer->taps.matrix.sum[j];
    }
    taps->matrix.scale = scale;
    taps->matrix.bias = bias;
}

void tts_dilated_run(struct tts_nn *nn, const struct tts_dilated *layer, float *y, const float *x,
                     size_t nsteps, const float *addend, enum tts_store store)
{
    struct tts_convolution taps = layer->taps;
    size_t width = layer->width, nout = taps.matrix.nout;
    nn->macs += (double)(nsteps * taps.matrix.nin * nout);
    for (size_t done = 0, count; done < nsteps; done += count) {
        count = TTS_MIN(nsteps - done, layer->tile_rows);
        if (taps.int8)
            quantize_tile(nn, layer, &taps, x + done * width, count + layer->span);
        else
            nn->kernels->leaky(nn->prepared, width, x + done * width, count + layer->span, width,
                               layer->slope);
        nn->kernels->convolve(y + done * nout, nn->prepared, count, &taps,
                              addend ? addend + done * nout : NULL, store);
    }
}
