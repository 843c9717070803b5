/* Two measures make eight bits enough for a waveform. First, the centre of each channel's range in
 * a tile (its DC offset) is subtracted and goes through the layer in float, so what remains of a
 * quiet passage gets a fine quantisation step. Second, a channel with large weights is scaled up
 * before quantisation, since its errors matter more. */
#include "nn/dilated.h"

#include <math.h>
#include <string.h>

enum { DILATION_MAX = 256, ZERO = 128, SCRATCH = TTS_NN_ROWS * TTS_WIDTH_MAX };

static void find_balance(float *balance, size_t width, struct tts_weights *weights,
                         const struct tts_tensor *tensor)
{
    float row[TTS_WIDTH_MAX] = {}, top = 1e-20f;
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
    layer->uses_winograd = taps->int8 && tts_winograd_suits(width, nout, ntaps);
    if (layer->uses_winograd) {
        tts_winograd_take(&layer->winograd, p, w, width, ntaps, taps->dilation);
        size_t unit = layer->winograd.tile_rows;
        spec.tile_rows = TTS_MAX(spec.tile_rows / unit, 1) * unit;
    } else {
        *p = tts_packing_take_taps(taps, w, width, nout);
    }
    layer->tile_rows = TTS_MIN(spec.tile_rows, SCRATCH / width - layer->span);
    struct tts_packing dc_weights =
        taps->int8 ? tts_packing_take(&layer->dc_weights, w, width, nout, false) : *p;
    float *balance = tts_weights_take(w, width * sizeof *balance);
    layer->balance = balance;
    if (!w->filling)
        return;
    if (taps->int8)
        find_balance(balance, width, w, weight);
    float row[TTS_WIDTH_MAX] = {}, sums[TTS_WIDTH_MAX];
    for (size_t stored = 0; stored < spec.nrows * spec.nout; stored++) {
        size_t out = stored / spec.nout * TTS_PADDED(spec.nout) + stored % spec.nout;
        tts_weights_read(w, bias, stored % spec.nout, 1, &dc_weights.bias[out]);
        tts_packing_read(w, weight, stored, row);
        memset(sums, 0, width * sizeof *sums);
        for (float *tap = row; tap < row + ntaps * width; tap += width) {
            for (size_t i = 0; i < width; i++) {
                tap[i] *= spec.gain;
                sums[i] += tap[i];
                if (taps->int8)
                    tap[i] /= balance[i];
            }
        }
        if (layer->uses_winograd)
            tts_winograd_put(&layer->winograd, p, out, row);
        else
            tts_packing_put(p, out, row);
        if (taps->int8)
            tts_packing_put(&dc_weights, out, sums);
    }
}

/* Quantises a tile into nn->prepared, with `zero` as the zero point, and returns the step size. The
 * bias, which includes the response to the DC offsets, is left at the start of nn->mixed. */
static float quantize_tile(struct tts_nn *nn, const struct tts_dilated *layer, const float *x,
                           size_t nrows, float zero)
{
    const struct tts_kernels *kernels = nn->kernels;
    size_t width = layer->width;
    float *low = nn->mixed + layer->nout, *high = low + width, *centre = high + width,
          *half_range = centre + width;
    kernels->survey(low, high, x, nrows, width);
    kernels->leaky(low, width, low, 2, width, layer->slope);
    for (size_t i = 0; i < width; i++) {
        centre[i] = (low[i] + high[i]) / 2;
        /* The second term keeps the rounding error of the centre itself within one step. */
        half_range[i] = ((high[i] - low[i]) / 2 + fabsf(centre[i]) * 1e-3f) * layer->balance[i];
    }
    float step = fmaxf(kernels->peak(half_range, width), 1e-20f) / (zero - 1),
          inverse_step = 1 / step;
    float *gain = low, *offset = high;
    for (size_t i = 0; i < width; i++) {
        gain[i] = layer->balance[i] * inverse_step;
        offset[i] = zero - centre[i] * gain[i];
    }
    kernels->quantize_columns((uint8_t *)nn->prepared, x, nrows, width, layer->slope, gain, offset);
    kernels->multiply(nn->mixed, 0, centre, 0, 1, &layer->dc_weights, TTS_STORE);
    return step;
}

static void run_tile(struct tts_nn *nn, const struct tts_dilated *layer, float *y, const float *x,
                     size_t count, const float *addend, enum tts_store store)
{
    struct tts_convolution taps = layer->taps;
    size_t nrows = count + layer->span, nout = layer->nout;
    float *bias = nn->mixed, *scale = bias + nout;
    if (layer->uses_winograd) {
        float step = quantize_tile(nn, layer, x, nrows, TTS_WINOGRAD_ZERO);
        struct tts_pairs to = {y, addend, bias, step, count, nout, taps.dilation, store};
        tts_winograd_run(nn, &layer->winograd, &to);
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
                 addend ? addend + done * nout : nullptr, store);
    }
}
