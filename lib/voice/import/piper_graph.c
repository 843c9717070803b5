/* PyTorch's ONNX exporter renames constants that it folds, merges equal tensors, and keeps strides
 * and dilations only in the nodes. So tensors are found by how the graph uses them: a convolution
 * by its bias, which keeps its name, and an embedding table by the input that indexes it. */
#include "voice/import/piper_graph.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/utf8.h"
#include "voice/import/onnx.h"

enum {
    CHAIN_MAX = 8,
    NAME_BYTES = 60,
    WHOLE_NAME_SIZE = sizeof(((struct tts_tensor *)nullptr)->name)
};

struct reader {
    struct tts_onnx onnx;
    struct tts_builder *vits, *decoder;
    struct tts_error *err;
};

/* Gives the network that a tensor belongs to, and its name there. The decoder's lose their prefix.
 */
static struct tts_builder *place(const struct reader *r, const char *name, const char *suffix,
                                 char whole[WHOLE_NAME_SIZE])
{
    bool decoder = tts_skip(&name, "dec.");
    snprintf(whole, WHOLE_NAME_SIZE, "%.*s%s", NAME_BYTES, name, suffix);
    return decoder ? r->decoder : r->vits;
}

static enum tts_status put(struct reader *r, const char *name, const char *suffix,
                           const struct tts_onnx_array *array)
{
    char whole[WHOLE_NAME_SIZE];
    const size_t *shape = array->shape;
    if (!tts_builder_add(place(r, name, suffix, whole), whole, array->bytes, shape[0], shape[1],
                         shape[2]))
        return TTS_NO_MEMORY(r->err);
    return TTS_OK;
}

static enum tts_status copy(struct reader *r, const char *name, const char *suffix,
                            const char *source)
{
    struct tts_onnx_array array;
    TTS_TRY(tts_onnx_find(&r->onnx, source, &array));
    if (strstr(name, "emb_rel_") && array.shape[0] == 1) /* one table for all the heads */
        array =
            (struct tts_onnx_array){array.bytes, {array.shape[1], array.shape[2], 1}, array.count};
    return put(r, name, suffix, &array);
}

static enum tts_status read_convolution(struct reader *r, const tts_onnx_node *n)
{
    if (n->n_input == 2) /* only the last has no bias */
        return copy(r, "dec.conv_post", ".weight", n->input[1]);
    const char *bias = n->input[2];
    if (!tts_ends_with(bias, ".bias") || strlen(bias) > NAME_BYTES)
        return TTS_FAIL(r->err, "it is not a Piper voice: one of its layers is called %.80s", bias);
    char name[NAME_BYTES], whole[WHOLE_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)(strlen(bias) - strlen(".bias")), bias);
    TTS_TRY(tts_onnx_is(n, "Conv", 3)
                ? copy(r, name, ".weight", n->input[1])
                : tts_onnx_add_transposed(&r->onnx, n, place(r, name, ".weight", whole), whole));
    TTS_TRY(copy(r, name, ".bias", bias));
    float dilation = (float)tts_onnx_int(n, "dilations", 1);
    return put(r, name, ".dilation",
               &(struct tts_onnx_array){(const char *)&dilation, {1, 1, 1}, 1});
}

/* Evaluates exp(-logs), however much of that the exporter has already folded into a constant. */
static enum tts_status read_scale(struct reader *r, const char *name, float scale[2], size_t depth)
{
    const tts_onnx_node *producer = tts_onnx_producer(&r->onnx, name);
    if (producer && depth < CHAIN_MAX &&
        (tts_onnx_is(producer, "Exp", 1) || tts_onnx_is(producer, "Neg", 1))) {
        TTS_TRY(read_scale(r, producer->input[0], scale, depth + 1));
        for (size_t i = 0; i < 2; i++)
            scale[i] = tts_onnx_is(producer, "Exp", 1) ? expf(scale[i]) : -scale[i];
        return TTS_OK;
    }
    struct tts_onnx_array array;
    TTS_TRY(tts_onnx_find(&r->onnx, name, &array));
    if (array.count != 2)
        return TTS_FAIL(r->err, "its %.80s has the wrong shape", name);
    memcpy(scale, array.bytes, 2 * sizeof *scale);
    return TTS_OK;
}

/* The last step of the durations is (x - m) * scale. */
static enum tts_status read_affine(struct reader *r, const tts_onnx_node *subtraction)
{
    TTS_TRY(copy(r, "dp.flows.0.m", "", subtraction->input[1]));
    for (size_t i = 0; i < r->onnx.graph->n_node; i++) {
        const tts_onnx_node *n = r->onnx.graph->node[i];
        if (tts_onnx_is(n, "Mul", 2) && strcmp(n->input[0], subtraction->output[0]) == 0) {
            float scale[2];
            TTS_TRY(read_scale(r, n->input[1], scale, 0));
            return put(r, "dp.flows.0.scale", "",
                       &(struct tts_onnx_array){(const char *)scale, {2, 1, 1}, 2});
        }
    }
    return TTS_OK;
}

static enum tts_status read_node(struct reader *r, const tts_onnx_node *n)
{
    if (tts_onnx_is(n, "Conv", 2) || tts_onnx_is(n, "ConvTranspose", 3))
        return read_convolution(r, n);
    if (tts_onnx_is(n, "Sub", 2) && strcmp(n->input[1], "dp.flows.0.m") == 0)
        return read_affine(r, n);
    if (tts_onnx_is(n, "Gather", 2) && strcmp(n->input[1], "input") == 0)
        return copy(r, "embedding", "", n->input[0]);
    if (tts_onnx_is(n, "Gather", 2) && strcmp(n->input[1], "sid") == 0) {
        TTS_TRY(copy(r, "dec.speakers", "", n->input[0]));
        return copy(r, "speakers", "", n->input[0]);
    }
    for (size_t i = 0; i < n->n_input; i++) {
        const char *name = n->input[i];
        bool kept = tts_ends_with(name, ".gamma") || tts_ends_with(name, ".beta") ||
                    tts_ends_with(name, ".emb_rel_k") || tts_ends_with(name, ".emb_rel_v");
        if (kept && !tts_builder_find(r->vits, name))
            TTS_TRY(copy(r, name, "", name));
    }
    return TTS_OK;
}

static enum tts_status read_graph(struct reader *r)
{
    static const char *const required[] = {"enc_p.proj.bias", "flow.flows.0.pre.bias",
                                           "dp.flows.3.pre.bias", "dec.conv_pre.bias",
                                           "dec.ups.0.bias"};
    for (size_t i = 0; i < TTS_COUNT(required); i++)
        if (!tts_onnx_constant(&r->onnx, required[i]))
            return TTS_FAIL(
                r->err,
                "it is not a Piper voice, but a network of another architecture: it has no %s",
                required[i]);
    for (size_t i = 0; i < r->onnx.graph->n_node; i++)
        TTS_TRY(read_node(r, r->onnx.graph->node[i]));
    return TTS_OK;
}

enum tts_status tts_piper_read_graph(struct tts_builder *vits, struct tts_builder *decoder,
                                     const void *data, size_t size, struct tts_error *err)
{
    struct reader r = {.vits = vits, decoder, err};
    enum tts_status status = tts_onnx_open(&r.onnx, data, size, err);
    if (status == TTS_OK)
        status = read_graph(&r);
    tts_onnx_close(&r.onnx);
    return status;
}
