/* VITS's text encoder: a Transformer with relative position embeddings (Shaw and others, 2018). */
#include <math.h>
#include <string.h>

#include "acoustic/vits.h"
#include "nn/packing.h"

enum { OFFSETS_MAX = 2 * TTS_PANEL, MARGIN = TTS_TAPS_MAX / 2 };

static void bind_relative(struct tts_vits_layer *layer, struct tts_weights *w, const char *name,
                          size_t noffsets, size_t head_size)
{
    const struct tts_tensor *keys = tts_weights_need(w, name, "emb_rel_k", noffsets, head_size, 1);
    struct tts_packing p =
        tts_packing_take(&layer->relative_keys, w, head_size, OFFSETS_MAX, false);
    for (size_t offset = 0; w->filling && offset < noffsets; offset++) {
        float row[TTS_WIDTH_MAX];
        tts_packing_read(w, keys, offset, row);
        tts_packing_put(&p, offset, row);
    }
    const float *values =
        tts_weights_table(w, name, "emb_rel_v", noffsets, head_size, TTS_PADDED(head_size));
    layer->relative_values = (struct tts_matrix){values, noffsets, TTS_PADDED(head_size),
                                                 TTS_PADDED(head_size), .panel_stride = TTS_PANEL};
}

static void bind_layer(struct tts_vits_text *text, struct tts_weights *w, size_t i)
{
    struct tts_vits_layer *layer = &text->layers[i];
    struct tts_linear *projections[] = {&layer->q, &layer->k, &layer->v, &layer->out};
    const char *name = TTS_NAME("enc_p.encoder.attn_layers.%zu.", i);
    size_t width = text->width;
    for (size_t j = 0; j < TTS_COUNT(projections); j++)
        TTS_BIND_LINEAR(projections[j], w, name, TTS_NAME("conv_%c", "qkvo"[j]), .nin = width,
                        .nout = width, .exact = true);
    bind_relative(layer, w, name, text->noffsets, text->head_size);
    name = TTS_NAME("enc_p.encoder.ffn_layers.%zu.", i);
    size_t hidden = tts_weights_size(w, "enc_p.encoder.ffn_layers.0.conv_1.bias", "", 0);
    text->nunits = TTS_PADDED(hidden);
    text->is_sparse = w->precision == TTS_PRECISION_INT8;
    if (text->is_sparse) {
        tts_sparse_ffn_bind(&layer->sparse, w, name, width, hidden);
    } else {
        TTS_BIND_LINEAR(&layer->up, w, name, "conv_1", nullptr, width, hidden, .convolution = true);
        TTS_BIND_LINEAR(&layer->down, w, name, "conv_2", nullptr, hidden, width,
                        .convolution = true);
    }
    for (size_t j = 0; j < 2; j++)
        tts_norm_bind(&layer->norms[j], w, TTS_NAME("enc_p.encoder.norm_layers_%zu.%zu", j + 1, i),
                      width);
}

void tts_vits_text_bind(struct tts_vits_text *text, struct tts_weights *w)
{
    const char *offsets = "enc_p.encoder.attn_layers.0.emb_rel_k";
    size_t width = text->width = tts_weights_size(w, "embedding", "", 1);
    text->nids = tts_weights_size(w, "embedding", "", 0);
    text->embedding = tts_weights_table(w, "embedding", "", text->nids, width, TTS_PADDED(width));
    text->noffsets = tts_weights_size(w, offsets, "", 0);
    text->head_size = tts_weights_size(w, offsets, "", 1);
    tts_weights_require(
        w, text->noffsets % 2 && text->noffsets < OFFSETS_MAX && width % text->head_size == 0,
        offsets);
    text->depth = tts_weights_count(w, "enc_p.encoder.attn_layers", ".emb_rel_k", TTS_DEPTH_MAX);
    for (size_t i = 0; i < text->depth; i++)
        bind_layer(text, w, i);
    TTS_BIND_LINEAR(&text->prior, w, "", "enc_p.proj", .nin = width,
                    .nout = 2 * (size_t)w->source->width, .exact = true);
}

struct tts_vits_text_state tts_vits_text_new(struct tts_nn *nn, const struct tts_vits_text *text)
{
    size_t width = TTS_PADDED(text->width), widest = TTS_MAX(4 * width, text->nunits);
    return (struct tts_vits_text_state){
        tts_nn_rows(nn, TTS_IDS_MAX, width, MARGIN),
        tts_nn_rows(nn, TTS_IDS_MAX, text->prior.matrix.nout, 0),
        tts_nn_rows(nn, TTS_IDS_MAX + 2 * TTS_PANEL, widest, 0),
    };
}

/* The queries of up to TTS_NN_ROWS rows from `first` on, and the keys and values of all. */
struct head {
    const float *queries;
    struct tts_matrix keys, values;
    size_t first, count;
};

/* Leaves [count][the head's size, padded] in nn->prepared. */
static void run_head(struct tts_nn *nn, const struct tts_vits_text *text,
                     const struct tts_vits_layer *layer, const struct head *h)
{
    const struct tts_kernels *kernels = nn->kernels;
    size_t stride = TTS_PADDED(text->width), nrows = h->values.nin, padded = h->keys.nout;
    float relative[TTS_NN_ROWS][OFFSETS_MAX];
    kernels->multiply(nn->hidden, padded, h->queries, stride, h->count, &h->keys, TTS_STORE);
    kernels->multiply(relative[0], OFFSETS_MAX, h->queries, stride, h->count, &layer->relative_keys,
                      TTS_STORE);
    for (size_t i = 0; i < h->count; i++) {
        float *scores = nn->hidden + i * padded;
        size_t from = h->first + i - text->noffsets / 2; /* before the first row, it wraps round */
        for (size_t offset = 0; offset < text->noffsets; offset++)
            if (from + offset < nrows)
                scores[from + offset] += relative[i][offset];
        kernels->softmax(scores, nrows, 1 / sqrtf((float)text->head_size), 0, 0);
        for (size_t offset = 0; offset < text->noffsets; offset++)
            relative[i][offset] = from + offset < nrows ? scores[from + offset] : 0;
    }
    kernels->multiply(nn->prepared, h->values.nout, nn->hidden, padded, h->count, &h->values,
                      TTS_STORE);
    kernels->multiply(nn->prepared, h->values.nout, relative[0], OFFSETS_MAX, h->count,
                      &layer->relative_values, TTS_STORE_ADD);
}

static void attend(struct tts_nn *nn, const struct tts_vits_text *text,
                   const struct tts_vits_layer *layer, struct tts_vits_text_state *s, size_t nrows)
{
    size_t stride = TTS_PADDED(text->width), head_size = text->head_size;
    /* A head is read in whole panels, so the last may overrun v into k. The excess is discarded. */
    float *q = s->scratch, *v = q + nrows * stride, *k = v + nrows * stride,
          *cells = k + nrows * stride;
    tts_linear_run(nn, &layer->q, q, s->hidden, stride, nrows, TTS_STORE);
    tts_linear_run(nn, &layer->k, k, s->hidden, stride, nrows, TTS_STORE);
    tts_linear_run(nn, &layer->v, v, s->hidden, stride, nrows, TTS_STORE);
    tts_pack_keys(cells, k, stride, nrows, stride);
    for (size_t at = 0; at < text->width; at += head_size) {
        struct head h = {
            .keys = {cells + at * TTS_PANEL, head_size, TTS_PADDED(nrows), TTS_PANEL,
                     .panel_stride = stride * TTS_PANEL},
            .values = {v + at, nrows, TTS_PADDED(head_size), stride, .panel_stride = TTS_PANEL},
        };
        for (; h.first < nrows; h.first += h.count) {
            h.count = TTS_MIN(nrows - h.first, TTS_NN_ROWS);
            h.queries = q + h.first * stride + at;
            run_head(nn, text, layer, &h);
            for (size_t i = 0; i < h.count; i++) /* each result takes its query's place */
                memcpy(q + (h.first + i) * stride + at, nn->prepared + i * h.values.nout,
                       head_size * sizeof *q);
        }
    }
    nn->macs += (double)(2 * nrows * nrows * text->width);
    tts_linear_run(nn, &layer->out, s->hidden, q, stride, nrows, TTS_STORE_ADD);
}

static void clear_margins(float *x, size_t nrows, size_t width)
{
    memset(x - MARGIN * width, 0, MARGIN * width * sizeof *x);
    memset(x + nrows * width, 0, MARGIN * width * sizeof *x);
}

static void feed_forward(struct tts_nn *nn, const struct tts_vits_text *text,
                         const struct tts_vits_layer *layer, struct tts_vits_text_state *s,
                         size_t nrows)
{
    size_t width = TTS_PADDED(text->width), nunits = text->nunits;
    float *x = s->hidden, *y = s->scratch + MARGIN * TTS_MAX(width, nunits);
    clear_margins(x, nrows, width);
    if (text->is_sparse) {
        tts_sparse_ffn_run(nn, &layer->sparse, y, x, nrows);
        tts_add_rows(x, width, y, width, nrows, width);
        return;
    }
    tts_linear_run(nn, &layer->up, y, x - layer->up.ntaps / 2 * width, width, nrows,
                   TTS_STORE_RELU);
    clear_margins(y, nrows, nunits);
    tts_linear_run(nn, &layer->down, x, y - layer->down.ntaps / 2 * nunits, nunits, nrows,
                   TTS_STORE_ADD);
}

void tts_vits_text_run(struct tts_nn *nn, const struct tts_vits_text *text,
                       struct tts_vits_text_state *s, const uint16_t *ids, size_t count)
{
    size_t stride = TTS_PADDED(text->width);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < stride; j++)
            s->hidden[i * stride + j] =
                text->embedding[ids[i] * stride + j] * sqrtf((float)text->width);
    for (size_t i = 0; i < text->depth && !tts_nn_cancelled(nn); i++) {
        const struct tts_vits_layer *layer = &text->layers[i];
        attend(nn, text, layer, s, count);
        tts_norm_run(nn, &layer->norms[0], s->hidden, count, false);
        tts_nn_lap(nn, "encoder attention");
        feed_forward(nn, text, layer, s, count);
        tts_norm_run(nn, &layer->norms[1], s->hidden, count, false);
        tts_nn_lap(nn, "encoder convolutions");
    }
    tts_linear_run(nn, &text->prior, s->prior, s->hidden, stride, count, TTS_STORE);
}
