/* PyTorch's ONNX exporter renames constants that it folds, merges equal tensors, and keeps strides
 * and dilations only in the nodes. So tensors are found by how the graph uses them: a convolution
 * by its bias, which keeps its name, and an embedding table by the input that indexes it. */
#include "voice/import/onnx.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/utf8.h"
#include "onnx.pb-c.h"

enum {
    FLOAT = 1,
    NODES_MAX = 50000,
    TENSORS_MAX = 2000,
    CHAIN_MAX = 8,
    NAME_BYTES = 60,
    VALUES_MAX = 1 << 28
};

typedef Tts__Onnx__Node node;
typedef Tts__Onnx__Tensor tensor;

struct reader {
    const Tts__Onnx__Graph *graph;
    struct tts_builder *vits, *decoder;
    size_t ntensors, nvalues;
    struct tts_error *err;
};

struct array {
    const char *bytes; /* of floats, not aligned */
    size_t shape[3], count;
};

static bool is_op(const node *n, const char *type, size_t ninputs)
{
    return strcmp(n->op_type, type) == 0 && n->n_input >= ninputs && n->n_output == 1;
}

static const Tts__Onnx__Attribute *attribute(const node *n, const char *name)
{
    for (size_t i = 0; i < n->n_attribute; i++)
        if (strcmp(n->attribute[i]->name, name) == 0)
            return n->attribute[i];
    return NULL;
}

static int64_t first_int(const node *n, const char *name, int64_t otherwise)
{
    const Tts__Onnx__Attribute *found = attribute(n, name);
    return found && found->n_ints ? found->ints[0] : otherwise;
}

static const node *producer_of(const struct reader *r, const char *name)
{
    for (size_t i = 0; i < r->graph->n_node; i++)
        if (r->graph->node[i]->n_output == 1 && strcmp(r->graph->node[i]->output[0], name) == 0)
            return r->graph->node[i];
    return NULL;
}

/* An initializer or a Constant, perhaps behind Identity nodes. NULL if it is computed. */
static const tensor *constant(const struct reader *r, const char *name)
{
    for (size_t step = 0; step < CHAIN_MAX; step++) {
        for (size_t i = 0; i < r->graph->n_initializer; i++)
            if (strcmp(r->graph->initializer[i]->name, name) == 0)
                return r->graph->initializer[i];
        const node *producer = producer_of(r, name);
        if (producer && is_op(producer, "Constant", 0) && attribute(producer, "value"))
            return attribute(producer, "value")->t;
        if (!producer || !is_op(producer, "Identity", 1))
            return NULL;
        name = producer->input[0];
    }
    return NULL;
}

static enum tts_status find_array(struct reader *r, const char *name, struct array *out)
{
    const tensor *t = constant(r, name);
    if (!t || t->data_type != FLOAT)
        return TTS_FAIL(r->err, "its %.80s is not stored as 32-bit floats, as Piper exports it",
                        name);
    *out = (struct array){t->n_float_data ? (const char *)t->float_data
                                          : (const char *)t->raw_data.data,
                          {1, 1, 1},
                          1};
    bool ok = t->n_dims <= 3;
    for (size_t i = 0; ok && i < t->n_dims; i++) {
        ok = t->dims[i] > 0 && t->dims[i] <= 1 << 16;
        out->shape[i] = (size_t)t->dims[i];
        out->count *= out->shape[i];
    }
    if (!ok || out->count * sizeof(float) !=
                   (t->n_float_data ? t->n_float_data * sizeof(float) : t->raw_data.len))
        return TTS_FAIL(r->err, "its %.80s is damaged, or lies in another file", name);
    r->nvalues += out->count;
    if (++r->ntensors > TENSORS_MAX || r->nvalues > VALUES_MAX)
        return TTS_FAIL(r->err, "it has over %d tensors, or over 1 GiB of them", TENSORS_MAX);
    return TTS_OK;
}

/* The decoder's tensors lose their prefix. */
static float *add(struct reader *r, const char *name, const char *suffix, const struct array *array)
{
    bool decoder = strncmp(name, "dec.", 4) == 0;
    char whole[sizeof(((struct tts_tensor *)NULL)->name)];
    snprintf(whole, sizeof whole, "%.*s%s", NAME_BYTES, decoder ? name + 4 : name, suffix);
    return tts_builder_add(decoder ? r->decoder : r->vits, whole, array->bytes, array->shape[0],
                           array->shape[1], array->shape[2]);
}

static enum tts_status put(struct reader *r, const char *name, const char *suffix,
                           const struct array *array)
{
    return add(r, name, suffix, array) ? TTS_OK : TTS_NO_MEMORY(r->err);
}

static enum tts_status copy(struct reader *r, const char *name, const char *suffix,
                            const char *source)
{
    struct array array;
    TTS_TRY(find_array(r, source, &array));
    if (strstr(name, "emb_rel_") && array.shape[0] == 1) /* one table for all the heads */
        array = (struct array){array.bytes, {array.shape[1], array.shape[2], 1}, array.count};
    return put(r, name, suffix, &array);
}

/* [in][out][taps * stride] becomes a plain convolution, [stride * out][in][taps], whose every step
 * makes `stride` rows. */
static enum tts_status put_transposed(struct reader *r, const char *name, const node *n)
{
    struct array w;
    TTS_TRY(find_array(r, n->input[1], &w));
    size_t nin = w.shape[0], nout = w.shape[1], size = w.shape[2],
           stride = (size_t)first_int(n, "strides", 1);
    if (!stride || size % stride || (size_t)first_int(n, "pads", 0) * 2 != size - stride)
        return TTS_FAIL(r->err, "its %s has a stride or padding that Piper's voices do not", name);
    size_t ntaps = size / stride;
    float *to = add(r, name, ".weight", &(struct array){.shape = {stride * nout, nin, ntaps}});
    if (!to)
        return TTS_NO_MEMORY(r->err);
    for (size_t row = 0; row < stride * nout; row++)
        for (size_t in = 0; in < nin; in++)
            for (size_t tap = ntaps; tap--;)
                memcpy(to++,
                       w.bytes + ((in * nout + row % nout) * size + tap * stride + row / nout) *
                                     sizeof *to,
                       sizeof *to);
    return TTS_OK;
}

static enum tts_status read_convolution(struct reader *r, const node *n)
{
    if (n->n_input == 2) /* only the last has no bias */
        return copy(r, "dec.conv_post", ".weight", n->input[1]);
    const char *bias = n->input[2];
    if (!tts_ends_with(bias, ".bias") || strlen(bias) > NAME_BYTES)
        return TTS_FAIL(r->err, "it is not a Piper voice: one of its layers is called %.80s", bias);
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)(strlen(bias) - strlen(".bias")), bias);
    TTS_TRY(is_op(n, "Conv", 3) ? copy(r, name, ".weight", n->input[1])
                                : put_transposed(r, name, n));
    TTS_TRY(copy(r, name, ".bias", bias));
    float dilation = (float)first_int(n, "dilations", 1);
    return put(r, name, ".dilation", &(struct array){(const char *)&dilation, {1, 1, 1}, 1});
}

/* Evaluates exp(-logs), however much of that the exporter has already folded into a constant. */
static enum tts_status read_scale(struct reader *r, const char *name, float scale[2], size_t depth)
{
    const node *producer = producer_of(r, name);
    if (producer && depth < CHAIN_MAX && (is_op(producer, "Exp", 1) || is_op(producer, "Neg", 1))) {
        TTS_TRY(read_scale(r, producer->input[0], scale, depth + 1));
        for (size_t i = 0; i < 2; i++)
            scale[i] = is_op(producer, "Exp", 1) ? expf(scale[i]) : -scale[i];
        return TTS_OK;
    }
    struct array array;
    TTS_TRY(find_array(r, name, &array));
    if (array.count != 2)
        return TTS_FAIL(r->err, "its %.80s has the wrong shape", name);
    memcpy(scale, array.bytes, 2 * sizeof *scale);
    return TTS_OK;
}

/* The last step of the durations is (x - m) * scale. */
static enum tts_status read_affine(struct reader *r, const node *subtraction)
{
    TTS_TRY(copy(r, "dp.flows.0.m", "", subtraction->input[1]));
    for (size_t i = 0; i < r->graph->n_node; i++) {
        const node *n = r->graph->node[i];
        if (is_op(n, "Mul", 2) && strcmp(n->input[0], subtraction->output[0]) == 0) {
            float scale[2];
            TTS_TRY(read_scale(r, n->input[1], scale, 0));
            return put(r, "dp.flows.0.scale", "",
                       &(struct array){(const char *)scale, {2, 1, 1}, 2});
        }
    }
    return TTS_OK;
}

static enum tts_status read_node(struct reader *r, const node *n)
{
    if (is_op(n, "Conv", 2) || is_op(n, "ConvTranspose", 3))
        return read_convolution(r, n);
    if (is_op(n, "Sub", 2) && strcmp(n->input[1], "dp.flows.0.m") == 0)
        return read_affine(r, n);
    if (is_op(n, "Gather", 2) && strcmp(n->input[1], "input") == 0)
        return copy(r, "embedding", "", n->input[0]);
    if (is_op(n, "Gather", 2) && strcmp(n->input[1], "sid") == 0) {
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
    if (r->graph->n_node > NODES_MAX || r->graph->n_initializer > NODES_MAX)
        return TTS_FAIL(r->err, "it is not a Piper voice: it has over %d nodes", NODES_MAX);
    for (size_t i = 0; i < TTS_COUNT(required); i++)
        if (!constant(r, required[i]))
            return TTS_FAIL(
                r->err,
                "it is not a Piper voice, but a network of another architecture: it has no %s",
                required[i]);
    for (size_t i = 0; i < r->graph->n_node; i++)
        TTS_TRY(read_node(r, r->graph->node[i]));
    return TTS_OK;
}

enum tts_status tts_onnx_read(struct tts_builder *vits, struct tts_builder *decoder,
                              const void *data, size_t size, struct tts_error *err)
{
    Tts__Onnx__Model *model = tts__onnx__model__unpack(NULL, size, data);
    enum tts_status status =
        model && model->graph
            ? read_graph(&(struct reader){model->graph, vits, decoder, .err = err})
            : TTS_FAIL(err, "it is not an ONNX file, or is cut short");
    if (model)
        tts__onnx__model__free_unpacked(model, NULL);
    return status;
}
