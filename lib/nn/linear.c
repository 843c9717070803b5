/* Linear layers, convolutions and layer norms: binding their weights, and running them. */
#include "nn/packing.h"

enum { CACHED_WEIGHTS_MAX = 1 << 18 }; /* bytes that stay in any L2 cache */

struct tensors {
    const struct tts_tensor *weight, *bias, *norm_gain, *norm_bias;
};

/* Sums in lanes, which a compiler may turn into vector code without changing the result. */
static float dot(const float *a, const float *b, size_t count)
{
    float lanes[TTS_PANEL] = {}, sum = 0;
    for (size_t i = 0; i < count; i += TTS_PANEL)
        for (size_t j = 0; j < TTS_PANEL; j++)
            lanes[j] += a[i + j] * b[i + j];
    for (size_t j = 0; j < TTS_PANEL; j++)
        sum += lanes[j];
    return sum;
}

/* A norm's gain and bias are folded in: W (gain x + bias) + b = (W gain) x + (W bias + b). */
static void pack(const struct tts_packing *p, const struct tensors *t, struct tts_weights *weights)
{
    float row[TTS_WIDTH_MAX] = {}, gain[TTS_WIDTH_MAX], bias[TTS_WIDTH_MAX];
    size_t nout = t->weight->shape[0], nin = t->weight->shape[1];
    tts_weights_read(weights, t->bias, 0, nout, p->bias);
    if (t->norm_gain) {
        tts_weights_read(weights, t->norm_gain, 0, nin, gain);
        tts_weights_read(weights, t->norm_bias, 0, nin, bias);
    }
    for (size_t out = 0; out < nout; out++) {
        tts_packing_read(weights, t->weight, out, row);
        if (t->norm_gain) {
            p->bias[out] += dot(row, bias, nin);
            for (size_t i = 0; i < nin; i++)
                row[i] *= gain[i];
        }
        tts_packing_put(p, out, row);
    }
}

void tts_linear_bind(struct tts_linear *layer, struct tts_weights *weights, const char *prefix,
                     struct tts_linear_spec spec)
{
    const char *name = TTS_NAME("%s%s", prefix, spec.name);
    layer->ntaps = tts_weights_size(weights, name, ".weight", 2);
    layer->int8 = weights->precision == TTS_PRECISION_INT8 && !spec.exact;
    layer->normalize = spec.norm;
    size_t nin = TTS_PADDED(spec.nin) * layer->ntaps, nout = TTS_PADDED(spec.nout);
    bool taps_suit = layer->ntaps == 1;
    if (spec.convolution)
        taps_suit = (layer->ntaps % 2 || spec.strided) && layer->ntaps <= TTS_TAPS_MAX;
    tts_weights_require(weights,
                        taps_suit && nin <= TTS_WIDTH_MAX && (!spec.norm || nin == spec.nin), name);

    struct tensors t = {};
    t.weight = tts_weights_need(weights, name, ".weight", spec.nout, spec.nin, layer->ntaps);
    t.bias = tts_weights_need(weights, name, ".bias", spec.nout, 1, 1);
    if (spec.norm) {
        const char *norm = TTS_NAME("%s%s", prefix, spec.norm);
        t.norm_gain = tts_weights_need(weights, norm, ".weight", spec.nin, 1, 1);
        t.norm_bias = tts_weights_need(weights, norm, ".bias", spec.nin, 1, 1);
    }
    struct tts_packing p = tts_packing_take(&layer->matrix, weights, nin, nout, layer->int8);
    if (weights->filling)
        pack(&p, &t, weights);
}

void tts_head_bind(struct tts_linear *layer, struct tts_weights *weights, const char *prefix,
                   size_t nin, size_t nout, bool exact)
{
    TTS_BIND_LINEAR(layer, weights, prefix, "out", "norm", nin, nout, .exact = exact);
}

void tts_linear_run(struct tts_nn *nn, const struct tts_linear *layer, float *y, const float *x,
                    size_t x_stride, size_t nrows, enum tts_store store)
{
    const struct tts_kernels *kernels = nn->kernels;
    const struct tts_matrix *m = &layer->matrix;
    nn->macs += (double)(nrows * m->nin * m->nout);
    size_t most =
        layer->int8 && m->nin * m->nout > CACHED_WEIGHTS_MAX ? TTS_NN_MANY_ROWS : TTS_NN_ROWS;
    for (size_t count; nrows; nrows -= count, x += count * x_stride, y += count * m->nout) {
        count = layer->int8 || layer->normalize ? TTS_MIN(nrows, most) : nrows;
        if (layer->int8) {
            struct tts_range ranges[TTS_NN_MANY_ROWS];
            uint8_t *levels = (uint8_t *)nn->prepared;
            kernels->quantize(levels, ranges, x, x_stride, count, m->nin, layer->normalize);
            kernels->multiply_int8(y, m->nout, levels, ranges, count, m, store);
        } else if (layer->normalize) {
            kernels->normalize(nn->prepared, x, x_stride, count, m->nin);
            kernels->multiply(y, m->nout, nn->prepared, m->nin, count, m, store);
        } else {
            kernels->multiply(y, m->nout, x, x_stride, count, m, store);
        }
    }
}

void tts_convolution_run(struct tts_nn *nn, const struct tts_linear *layer,
                         struct tts_history *history, float *y, struct tts_rows *x)
{
    tts_history_join(history, x);
    tts_linear_run(nn, layer, y, x->at, history->width, x->count, TTS_STORE);
    x->at = y;
}

void tts_norm_bind(struct tts_norm *norm, struct tts_weights *weights, const char *name,
                   size_t width)
{
    norm->gain = tts_weights_table(weights, name, ".gamma", width, 1, 1);
    norm->bias = tts_weights_table(weights, name, ".beta", width, 1, 1);
    norm->width = width;
}

void tts_norm_run(struct tts_nn *nn, const struct tts_norm *norm, float *x, size_t nrows, bool gelu)
{
    nn->kernels->layer_norm(x, nrows, norm->width, norm->gain, norm->bias, gelu);
}

void tts_add_rows(float *restrict y, size_t y_stride, const float *restrict x, size_t x_stride,
                  size_t nrows, size_t width)
{
    for (; nrows--; y += y_stride, x += x_stride)
        for (size_t i = 0; i < width; i++)
            y[i] += x[i];
}
