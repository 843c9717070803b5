#include "acoustic/kokoro/albert.h"

enum { HEAD_SIZE = 64, LAYERS_MAX = 24 };

/* ALBERT's layer norms have an epsilon of 1e-12, and ours a far larger one. Only the embeddings are
 * small enough for that to show, so they are magnified first. */
constexpr float EMBEDDING_GAIN = 1024;

void tts_albert_bind(struct tts_albert *a, struct tts_weights *w)
{
    size_t narrow = tts_weights_size(w, "albert.symbols", "", 1),
           width = a->width = tts_weights_size(w, "albert.in.bias", "", 0),
           nunits = tts_weights_size(w, "albert.up.bias", "", 0);
    tts_weights_require(w, narrow % TTS_PANEL == 0 && width % HEAD_SIZE == 0, "albert");
    a->nids = tts_weights_size(w, "albert.symbols", "", 0);
    a->npositions = tts_weights_size(w, "albert.positions", "", 0);
    a->nlayers = tts_weights_number(w, "albert.nlayers", "", LAYERS_MAX);
    a->symbols = tts_weights_table(w, "albert.symbols", "", a->nids, narrow, narrow);
    a->positions = tts_weights_table(w, "albert.positions", "", a->npositions, narrow, narrow);
    tts_norm_bind(&a->embedding_norm, w, "albert.embedding_norm", narrow);
    TTS_BIND_LINEAR(&a->in, w, "albert.", "in", .nin = narrow, .nout = width, .exact = true);
    TTS_BIND_LINEAR(&a->qkv, w, "albert.", "qkv", .nin = width, .nout = 3 * width);
    TTS_BIND_LINEAR(&a->out, w, "albert.", "out", .nin = width, .nout = width);
    tts_norm_bind(&a->attention_norm, w, "albert.attention_norm", width);
    TTS_BIND_LINEAR(&a->up, w, "albert.", "up", .nin = width, .nout = nunits);
    TTS_BIND_LINEAR(&a->down, w, "albert.", "down", .nin = nunits, .nout = width);
    tts_norm_bind(&a->norm, w, "albert.norm", width);
    TTS_BIND_LINEAR(&a->project, w, "albert.", "project", .nin = width,
                    .nout = tts_weights_size(w, "albert.project.bias", "", 0));
}

struct layer {
    const struct tts_albert *albert;
    const struct tts_sequence *x;
    struct tts_attended attended;
};

/* All of a layer that comes after its queries, keys and values, in place. */
static void finish_layer(struct tts_nn *nn, const void *self, size_t first, size_t count)
{
    const struct layer *layer = self;
    const struct tts_albert *a = layer->albert;
    size_t width = a->width, nunits = a->up.matrix.nout;
    float *x = tts_sequence_row(layer->x, first), *inner = nn->gathered;
    for (size_t done = 0; done < count; done += TTS_NN_ROWS)
        tts_attend(nn, &layer->attended, inner + done * width, first + done,
                   TTS_MIN(count - done, TTS_NN_ROWS));
    tts_linear_run(nn, &a->out, x, inner, width, count, TTS_STORE_ADD);
    tts_norm_run(nn, &a->attention_norm, x, count, false);
    tts_linear_run(nn, &a->up, inner, x, width, count, TTS_STORE);
    nn->kernels->gelu_tanh(inner, count * nunits);
    tts_linear_run(nn, &a->down, x, inner, nunits, count, TTS_STORE_ADD);
    tts_norm_run(nn, &a->norm, x, count, false);
}

static void embed(struct tts_nn *nn, const struct tts_albert *a, struct tts_sequence *y,
                  const uint16_t *ids, size_t count)
{
    size_t width = a->embedding_norm.width;
    if (!tts_sequence_shape(nn, y, count, width))
        return;
    for (size_t row = 0; row < count; row++)
        for (size_t i = 0; i < width; i++)
            y->rows[row * width + i] =
                (a->symbols[ids[row] * width + i] + a->positions[row * width + i]) * EMBEDDING_GAIN;
    tts_norm_run(nn, &a->embedding_norm, y->rows, count, false);
}

void tts_albert_run(struct tts_nn *nn, const struct tts_albert *a, struct tts_sequence *y,
                    const uint16_t *ids, size_t count, struct tts_sequence scratch[2])
{
    struct tts_sequence *x = &scratch[0], *qkv = &scratch[1], *keys = y;
    embed(nn, a, y, ids, count);
    tts_sequence_linear(nn, &a->in, x, (struct tts_input){.x = y}, TTS_STORE);
    for (size_t i = 0; i < a->nlayers; i++) {
        tts_sequence_linear(nn, &a->qkv, qkv, (struct tts_input){.x = x}, TTS_STORE);
        if (!tts_sequence_shape(nn, keys, TTS_PADDED(count), a->width))
            break;
        tts_pack_keys(keys->rows, qkv->rows + a->width, qkv->width, count, a->width);
        struct layer layer = {
            a, x, {qkv->rows, keys->rows, count, a->width, .nheads = a->width / HEAD_SIZE}};
        tts_share_rows(nn, count, tts_even_piece(count), finish_layer, &layer);
    }
    tts_sequence_linear(nn, &a->project, y, (struct tts_input){.x = x}, TTS_STORE);
}
