/* Multi-head self-attention over a whole sentence, for the acoustic models' encoder. */
#include <math.h>
#include <stdlib.h>

#include "base/cache.h"
#include "nn/nn.h"

void tts_attention_bind(struct tts_attention *layer, struct tts_weights *weights, const char *name,
                        size_t width)
{
    layer->nheads = tts_weights_size(weights, "slopes", "", 0);
    tts_weights_require(weights, layer->nheads && width % (layer->nheads * TTS_PANEL) == 0,
                        "slopes");
    layer->slopes = tts_weights_table(weights, "slopes", "", layer->nheads, 1, 1);
    TTS_BIND_LINEAR(&layer->qkv, weights, name, "qkv", .norm = "norm", .nin = width,
                    .nout = 3 * width);
    TTS_BIND_LINEAR(&layer->out, weights, name, "out", .nin = width, .nout = width);
}

static enum tts_status allocate_scratch(void *scratch, const void *size, struct tts_error *err)
{
    *(float **)scratch = aligned_alloc(64, *(const size_t *)size);
    return *(float **)scratch ? TTS_OK : TTS_NO_MEMORY(err);
}

static void free_scratch(void *scratch)
{
    free(*(float **)scratch);
}

float *const *tts_attention_scratch(size_t width, size_t nrows)
{
    static const struct tts_cache_kind kind = {sizeof(float *), allocate_scratch, free_scratch,
                                               .exclusive = true};
    size_t size = TTS_PADDED(nrows) * 4 * width * sizeof(float);
    return tts_cache_get(&tts_shared_cache, &kind, &size, sizeof size, &size,
                         &(struct tts_error){});
}

void tts_pack_keys(float *cells, const float *keys, size_t stride, size_t nrows, size_t width)
{
    for (size_t row = 0; row < TTS_PADDED(nrows); row += 4) {
        float *to = cells + row / TTS_PANEL * width * TTS_PANEL + row % TTS_PANEL;
        const float *from[4];
        for (size_t j = 0; j < 4; j++)
            from[j] = keys + TTS_MIN(row + j, nrows - 1) * stride;
        for (size_t i = 0; i < width; i++)
            for (size_t j = 0; j < 4; j++)
                to[i * TTS_PANEL + j] = from[j][i];
    }
}

void tts_attend(struct tts_nn *nn, const struct tts_attended *s, float *y, size_t first,
                size_t count)
{
    const struct tts_kernels *kernels = nn->kernels;
    size_t width = s->width, head_size = width / s->nheads, padded = TTS_PADDED(s->nrows);
    float *scores = nn->hidden;
    for (size_t head = 0, at = 0; head < s->nheads; head++, at += head_size) {
        struct tts_matrix keys = {s->keys + at * TTS_PANEL, head_size, padded,
                                  .step_stride = TTS_PANEL, .panel_stride = width * TTS_PANEL};
        struct tts_matrix values = {s->qkv + 2 * width + at, s->nrows, head_size,
                                    .step_stride = 3 * width, .panel_stride = TTS_PANEL};
        kernels->multiply(scores, padded, s->qkv + first * 3 * width + at, 3 * width, count, &keys,
                          TTS_STORE);
        for (size_t i = 0; i < count; i++)
            kernels->softmax(scores + i * padded, s->nrows, 1 / sqrtf((float)head_size),
                             s->slopes ? s->slopes[head] : 0, first + i);
        kernels->multiply(y + at, width, scores, padded, count, &values, TTS_STORE);
    }
    nn->macs += (double)(2 * count * s->nrows * width);
}

void tts_attention_run(struct tts_nn *nn, const struct tts_attention *layer, float *x, size_t nrows,
                       float *scratch)
{
    size_t width = layer->out.matrix.nout;
    float *qkv = scratch, *keys = scratch + nrows * 3 * width;
    tts_linear_run(nn, &layer->qkv, qkv, x, width, nrows, TTS_STORE);
    tts_pack_keys(keys, qkv + width, 3 * width, nrows, width);
    struct tts_attended sentence = {qkv, keys, nrows, width, layer->nheads, layer->slopes};
    for (size_t row = 0, count; row < nrows; row += count) {
        count = TTS_MIN(nrows - row, TTS_NN_ROWS);
        tts_attend(nn, &sentence, nn->mixed, row, count);
        tts_linear_run(nn, &layer->out, x + row * width, nn->mixed, width, count, TTS_STORE_ADD);
    }
}
