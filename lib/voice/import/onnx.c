#include "voice/import/onnx.h"

#include <string.h>

enum { NODES_MAX = 50000, ARRAYS_MAX = 2000, CHAIN_MAX = 8, VALUES_MAX = 1 << 28 };

enum tts_status tts_onnx_open(struct tts_onnx *onnx, const void *data, size_t size,
                              struct tts_error *err)
{
    *onnx = (struct tts_onnx){tts__onnx__model__unpack(nullptr, size, data), .err = err};
    if (!onnx->model || !onnx->model->graph)
        return TTS_FAIL(err, "it is not an ONNX file, or is cut short");
    onnx->graph = onnx->model->graph;
    if (onnx->graph->n_node > NODES_MAX || onnx->graph->n_initializer > NODES_MAX)
        return TTS_FAIL(err, "it has over %d nodes", NODES_MAX);
    return TTS_OK;
}

void tts_onnx_close(struct tts_onnx *onnx)
{
    if (onnx->model)
        tts__onnx__model__free_unpacked(onnx->model, nullptr);
    *onnx = (struct tts_onnx){};
}

bool tts_onnx_is(const tts_onnx_node *node, const char *type, size_t ninputs)
{
    return strcmp(node->op_type, type) == 0 && node->n_input >= ninputs && node->n_output == 1;
}

static const Tts__Onnx__Attribute *find_attribute(const tts_onnx_node *node, const char *name)
{
    for (size_t i = 0; i < node->n_attribute; i++)
        if (strcmp(node->attribute[i]->name, name) == 0)
            return node->attribute[i];
    return nullptr;
}

int64_t tts_onnx_int(const tts_onnx_node *node, const char *attribute, int64_t otherwise)
{
    const Tts__Onnx__Attribute *found = find_attribute(node, attribute);
    return found && found->n_ints ? found->ints[0] : otherwise;
}

const tts_onnx_node *tts_onnx_named(const struct tts_onnx *onnx, const char *name)
{
    for (size_t i = 0; i < onnx->graph->n_node; i++)
        if (strcmp(onnx->graph->node[i]->name, name) == 0)
            return onnx->graph->node[i];
    return nullptr;
}

const tts_onnx_node *tts_onnx_producer(const struct tts_onnx *onnx, const char *value)
{
    for (size_t i = 0; i < onnx->graph->n_node; i++) {
        const tts_onnx_node *node = onnx->graph->node[i];
        if (node->n_output == 1 && strcmp(node->output[0], value) == 0)
            return node;
    }
    return nullptr;
}

const Tts__Onnx__Tensor *tts_onnx_constant(const struct tts_onnx *onnx, const char *value)
{
    for (size_t step = 0; step < CHAIN_MAX; step++) {
        for (size_t i = 0; i < onnx->graph->n_initializer; i++)
            if (strcmp(onnx->graph->initializer[i]->name, value) == 0)
                return onnx->graph->initializer[i];
        const tts_onnx_node *producer = tts_onnx_producer(onnx, value);
        if (producer && tts_onnx_is(producer, "Constant", 0) && find_attribute(producer, "value"))
            return find_attribute(producer, "value")->t;
        if (!producer || !tts_onnx_is(producer, "Identity", 1))
            return nullptr;
        value = producer->input[0];
    }
    return nullptr;
}

enum tts_status tts_onnx_find(struct tts_onnx *onnx, const char *value, struct tts_onnx_array *out)
{
    const Tts__Onnx__Tensor *t = tts_onnx_constant(onnx, value);
    if (!t || t->data_type != TTS_ONNX_FLOAT)
        return TTS_FAIL(onnx->err, "its %.80s is not stored as 32-bit floats", value);
    const void *bytes = t->n_float_data ? (const void *)t->float_data : t->raw_data.data;
    size_t nbytes = t->n_float_data ? t->n_float_data * sizeof(float) : t->raw_data.len;
    *out = (struct tts_onnx_array){bytes, {1, 1, 1}, 1};
    bool ok = t->n_dims <= 3;
    for (size_t i = 0; ok && i < t->n_dims; i++) {
        ok = t->dims[i] > 0 && t->dims[i] <= 1 << 16;
        out->shape[i] = (size_t)t->dims[i];
        out->count *= out->shape[i];
    }
    if (!ok || out->count * sizeof(float) != nbytes)
        return TTS_FAIL(onnx->err, "its %.80s is damaged, or lies in another file", value);
    onnx->nvalues += out->count;
    if (++onnx->narrays > ARRAYS_MAX || onnx->nvalues > VALUES_MAX)
        return TTS_FAIL(onnx->err, "it has over %d tensors, or over 1 GiB of them", ARRAYS_MAX);
    return TTS_OK;
}

float tts_onnx_value(const struct tts_onnx_array *array, size_t index)
{
    float value;
    memcpy(&value, array->bytes + index * sizeof value, sizeof value);
    return value;
}

enum tts_status tts_onnx_add_transposed(struct tts_onnx *onnx, const tts_onnx_node *node,
                                        struct tts_builder *builder, const char *name)
{
    struct tts_onnx_array w;
    TTS_TRY(tts_onnx_find(onnx, node->input[1], &w));
    size_t nin = w.shape[0], nout = w.shape[1], size = w.shape[2],
           stride = (size_t)tts_onnx_int(node, "strides", 1);
    if (!stride || size % stride || (size_t)tts_onnx_int(node, "pads", 0) * 2 != size - stride)
        return TTS_FAIL(onnx->err, "its %s has a stride or padding that cannot be run", name);
    size_t ntaps = size / stride;
    float *to = tts_builder_add(builder, name, nullptr, stride * nout, nin, ntaps);
    if (!to)
        return TTS_NO_MEMORY(onnx->err);
    for (size_t row = 0; row < stride * nout; row++) {
        size_t out = row % nout, phase = row / nout;
        for (size_t in = 0; in < nin; in++)
            for (size_t tap = ntaps; tap--;)
                *to++ = tts_onnx_value(&w, (in * nout + out) * size + tap * stride + phase);
    }
    return TTS_OK;
}
