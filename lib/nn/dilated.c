/* Eight bits are few for a waveform, so two things are done to make the most of them. The middle of
 * each channel's range in a tile is taken out, and goes through the layer in float: what is left of
 * a quiet passage is small, and gets a fine scale. And a channel with large weights is given more
 * of the levels, since its errors count for more. */
#include "nn/dilated.h"

#include <math.h>
#include <string.h>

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

    struct tts_packing p[TTS_NPARTS];
    layer->nout = nout;
    layer->paired = taps->int8 && tts_winograd_suits(width, nout, ntaps);
    if (layer->paired) {
        tts_winograd_take(&layer->pairs, p, w, width, ntaps, taps->dilation);
        size_t whole = layer->pairs.tile_rows;
        spec.tile_rows = TTS_MAX(spec.tile_rows / whole, 1) * whole;
    } else {
        *p = tts_packing_take_taps(taps, w, width, nout);
    }
    layer->tile_rows = TTS_MIN(spec.tile_rows, SCRATCH / width - layer->span);
    struct tts_packing steady =
        taps->int8 ? tts_packing_take(&layer->steady, w, width, nout, false) : *p;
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
        if (layer->paired)
            tts_winograd_put(&layer->pairs, p, out, row);
        else
            tts_packing_put(p, out, row);
        if (taps->int8)
            tts_packing_put(&steady, out, sums);
    }
}

/* Leaves the tile's levels in nn->prepared, and the bias that goes with them at the start of
 * nn->mixed. Returns what a level's distance from `zero` stands for. */
static float quantize_tile(struct tts_nn *nn, const struct tts_dilated *layer, const float *x,
                           size_t nrows, float zero)
{
    const struct tts_kernels *kernels = nn->kernels;
    size_t width = layer->width;
    float *low = nn->mixed + layer->nout, *high = low + width, *middle = high + width,
          *reach = middle + width;
    kernels->survey(low, high, x, nrows, width);
    kernels->leaky(low, width, low, 2, width, layer->slope);
    for (size_t i = 0; i < width; i++) {
        middle[i] = (low[i] + high[i]) / 2;
        /* The second term keeps the rounding of the middle itself within a level. */
        reach[i] = ((high[i] - low[i]) / 2 + fabsf(middle[i]) * 1e-3f) * layer->balance[i];
    }
    float step = fmaxf(kernels->peak(reach, width), 1e-20f) / (zero - 1), per_step = 1 / step;
    float *gain = low, *offset = high;
    for (size_t i = 0; i < width; i++) {
        gain[i] = layer->balance[i] * per_step;
        offset[i] = zero - middle[i] * gain[i];
    }
    kernels->quantize_columns((uint8_t *)nn->prepared, x, nrows, width, layer->slope, gain, offset);
    kernels->multiply(nn->mixed, 0, middle, 0, 1, &layer->steady, TTS_STORE);
    return step;
}

static void run_tile(struct tts_nn *nn, const struct tts_dilated *layer, float *y, const float *x,
                     size_t count, const float *addend, enum tts_store store)
{
    struct tts_convolution taps = layer->taps;
    size_t nrows = count + layer->span, nout = layer->nout;
    float *bias = nn->mixed, *scale = bias + nout;
    if (layer->paired) {
        float step = quantize_tile(nn, layer, x, nrows, TTS_WINOGRAD_ZERO);
        struct tts_pairs to = {y, addend, bias, step, count, nout, taps.dilation, store};
        tts_winograd_run(nn, &layer->pairs, &to);
        return;
    }
    if (taps.int8) {
        float step = quantize_tile(nn, layer, x, nrows, ZERO);
        for (size_t j = 0; j < nout; j++) {
            scale[j] = step * taps.matrix.scale[j];
            bias[j] -= step * ZERO * taps.matrix.sum[j];
        }
        taps.matrix.scale = scale;
        taps.matrix.bias = bias;
    } else {
        nn->kernels->leaky(nn->prepared, layer->width, x, nrows, layer->width, layer->slope);
    }
    nn->kernels->convolve(y, nn->prepared, count, &taps, addend, store);
}

void tts_dilated_run(struct tts_nn *nn, const struct tts_dilated *layer, float *y, const float *x,
                     size_t nsteps, const float *addend, enum tts_store store)
{
    size_t width = layer->width, nout = layer->nout;
    nn->macs += (double)(nsteps * layer->taps.ntaps * width * nout);
    for (size_t done = 0, count; done < nsteps; done += count) {
        count = TTS_MIN(nsteps - done, layer->tile_rows);
        run_tile(nn, layer, y + done * nout, x + done * width, count,
                 addend ? addend + done * nout : NULL, store);
    }
}
