#include "voice/import/kokoro_layers.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "stream/kokoro_frames.h"

enum { DILATION_MAX = 64 };

const char *tts_kokoro_format(char *path, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, TTS_KOKORO_PATH_SIZE, format, arguments);
    va_end(arguments);
    return path;
}

bool tts_kokoro_has(const struct tts_kokoro_reader *r, const char *path, const char *type)
{
    return tts_onnx_named(&r->onnx, TTS_KOKORO_PATH("%s/%s", path, type)) != nullptr;
}

static enum tts_status find_node(struct tts_kokoro_reader *r, const char *path, const char *type,
                                 size_t ninputs, const tts_onnx_node **node)
{
    *node = tts_onnx_named(&r->onnx, TTS_KOKORO_PATH("%s/%s", path, type));
    if (!*node || strcmp((*node)->op_type, type) != 0 || (*node)->n_input < ninputs)
        return TTS_FAIL(r->onnx.err, TTS_OTHER_EXPORT "it has no node %s/%s", path, type);
    return TTS_OK;
}

static enum tts_status find_input(struct tts_kokoro_reader *r, const char *path, const char *type,
                                  size_t input, struct tts_onnx_array *out)
{
    const tts_onnx_node *node;
    TTS_TRY(find_node(r, path, type, input + 1, &node));
    return tts_onnx_find(&r->onnx, node->input[input], out);
}

static enum tts_status require_shape(struct tts_kokoro_reader *r, const char *path, bool holds)
{
    if (!holds)
        return TTS_FAIL(r->onnx.err, TTS_OTHER_EXPORT "its %s has another shape", path);
    return TTS_OK;
}

/* Returns null if memory runs out, which the builder remembers. */
static float *add(struct tts_kokoro_reader *r, const char *name, const char *suffix,
                  const void *values, size_t nrows, size_t ncolumns)
{
    return tts_builder_add(r->to, TTS_KOKORO_PATH("%s%s", name, suffix), values, nrows, ncolumns,
                           1);
}

static enum tts_status copy_input(struct tts_kokoro_reader *r, const char *name, const char *suffix,
                                  const char *path, const char *type, size_t input)
{
    struct tts_onnx_array array;
    TTS_TRY(find_input(r, path, type, input, &array));
    tts_builder_add(r->to, TTS_KOKORO_PATH("%s%s", name, suffix), array.bytes, array.shape[0],
                    array.shape[1], array.shape[2]);
    return TTS_OK;
}

enum tts_status tts_kokoro_copy_table(struct tts_kokoro_reader *r, const char *name,
                                      const char *path)
{
    return copy_input(r, name, "", path, "Gather", 0);
}

enum tts_status tts_kokoro_copy_positions(struct tts_kokoro_reader *r, const char *name,
                                          const char *path)
{
    struct tts_onnx_array positions, types;
    TTS_TRY(
        find_input(r, TTS_KOKORO_PATH("%s/position_embeddings", path), "Gather", 0, &positions));
    TTS_TRY(find_input(r, TTS_KOKORO_PATH("%s/token_type_embeddings", path), "Gather", 0, &types));
    size_t width = positions.shape[1];
    TTS_TRY(require_shape(r, path, positions.shape[2] == 1 && types.shape[1] == width));
    float *to = add(r, name, "", positions.bytes, positions.shape[0], width);
    for (size_t i = 0; to && i < positions.count; i++)
        to[i] += tts_onnx_value(&types, i % width);
    return TTS_OK;
}

enum tts_status tts_kokoro_copy_norm(struct tts_kokoro_reader *r, const char *name,
                                     const char *path)
{
    TTS_TRY(copy_input(r, name, ".gamma", path, "LayerNormalization", 1));
    return copy_input(r, name, ".beta", path, "LayerNormalization", 2);
}

/* Stacks up to three layers of one shape. Each is a MatMul by [in][out], and then an Add. */
static enum tts_status copy_products(struct tts_kokoro_reader *r, const char *name,
                                     const char *const *paths, size_t count)
{
    struct tts_onnx_array weights[3], biases[3];
    for (size_t i = 0; i < count; i++) {
        TTS_TRY(find_input(r, paths[i], "MatMul", 1, &weights[i]));
        TTS_TRY(find_input(r, paths[i], "Add", 0, &biases[i]));
        TTS_TRY(require_shape(r, paths[i],
                              biases[i].count == weights[0].shape[1] &&
                                  weights[i].count == weights[0].shape[0] * biases[i].count));
    }
    size_t nin = weights[0].shape[0], nout = weights[0].shape[1];
    float *to = add(r, name, ".weight", nullptr, count * nout, nin);
    for (size_t row = 0; to && row < count * nout; row++)
        for (size_t in = 0; in < nin; in++)
            to[row * nin + in] = tts_onnx_value(&weights[row / nout], in * nout + row % nout);
    to = add(r, name, ".bias", nullptr, count * nout, 1);
    for (size_t row = 0; to && row < count * nout; row++)
        to[row] = tts_onnx_value(&biases[row / nout], row % nout);
    return TTS_OK;
}

enum tts_status tts_kokoro_copy_linear(struct tts_kokoro_reader *r, const char *name,
                                       const char *path)
{
    return copy_products(r, name, &path, 1);
}

enum tts_status tts_kokoro_copy_qkv(struct tts_kokoro_reader *r, const char *name, const char *path)
{
    const char *paths[] = {TTS_KOKORO_PATH("%s/query", path), TTS_KOKORO_PATH("%s/key", path),
                           TTS_KOKORO_PATH("%s/value", path)};
    return copy_products(r, name, paths, TTS_COUNT(paths));
}

enum tts_status tts_kokoro_copy_style_map(struct tts_kokoro_reader *r, const char *name,
                                          const char *path)
{
    const char *layer = TTS_KOKORO_PATH("%s/fc", path);
    r->nlayers++;
    TTS_TRY(copy_input(r, name, ".weight", layer, "Gemm", 1));
    return copy_input(r, name, ".bias", layer, "Gemm", 2);
}

/* Adds `count` columns, from `first`, of the matrices [2][gates][in] of both directions. */
static void add_columns(struct tts_kokoro_reader *r, const char *name, const char *suffix,
                        const struct tts_onnx_array *w, size_t first, size_t count)
{
    size_t nrows = w->shape[0] * w->shape[1];
    float *to = add(r, name, suffix, nullptr, nrows, count);
    for (size_t row = 0; to && row < nrows; row++)
        for (size_t i = 0; i < count; i++)
            to[row * count + i] = tts_onnx_value(w, row * w->shape[2] + first + i);
}

static enum tts_status copy_lstm(struct tts_kokoro_reader *r, const char *name, const char *path,
                                 size_t style_width)
{
    /* [2][gates][in], [2][gates][gates / 4], and [2][the input's gates, then the recurrent ones] */
    struct tts_onnx_array input, recurrent, biases;
    TTS_TRY(find_input(r, path, "LSTM", 1, &input));
    TTS_TRY(find_input(r, path, "LSTM", 2, &recurrent));
    TTS_TRY(find_input(r, path, "LSTM", 3, &biases));
    size_t ngates = input.shape[1], nin = input.shape[2], width = recurrent.shape[2];
    TTS_TRY(require_shape(r, path,
                          input.shape[0] == 2 && nin > style_width && ngates == 4 * width &&
                              recurrent.count == 2 * ngates * width && biases.count == 4 * ngates));
    r->nlayers++;

    add_columns(r, name, ".input.weight", &input, 0, nin - style_width);
    float *to = add(r, name, ".input.bias", nullptr, 2 * ngates, 1);
    for (size_t row = 0; to && row < 2 * ngates; row++) {
        size_t at = row / ngates * 2 * ngates + row % ngates;
        to[row] = tts_onnx_value(&biases, at) + tts_onnx_value(&biases, at + ngates);
    }
    if (style_width) {
        add_columns(r, name, ".style.weight", &input, nin - style_width, style_width);
        add(r, name, ".style.bias", nullptr, 2 * ngates, 1);
    }
    for (size_t i = 0; i < 2; i++) {
        const char *direction = TTS_KOKORO_PATH("%s.%s", name, i ? "backward" : "forward");
        add(r, direction, ".weight", recurrent.bytes + i * ngates * width * sizeof(float), ngates,
            width);
        add(r, direction, ".bias", nullptr, ngates, 1);
    }
    return TTS_OK;
}

enum tts_status tts_kokoro_copy_lstm(struct tts_kokoro_reader *r, const char *name,
                                     const char *path)
{
    return copy_lstm(r, name, path, 0);
}

enum tts_status tts_kokoro_copy_styled_lstm(struct tts_kokoro_reader *r, const char *name,
                                            const char *path)
{
    return copy_lstm(r, name, path, TTS_KOKORO_STYLE);
}

/* Our layers take the stride and the padding for granted, so both are checked here. */
static enum tts_status copy_taps(struct tts_kokoro_reader *r, const char *name, const char *path,
                                 const char *type, int64_t stride, int64_t dilation)
{
    const tts_onnx_node *node;
    struct tts_onnx_array w;
    TTS_TRY(find_node(r, path, type, 2, &node));
    TTS_TRY(tts_onnx_find(&r->onnx, node->input[1], &w));
    int64_t span = dilation * ((int64_t)w.shape[2] - 1) + 1;
    TTS_TRY(require_shape(r, path,
                          tts_onnx_int(node, "strides", 1) == stride &&
                              tts_onnx_int(node, "dilations", 1) == dilation &&
                              tts_onnx_int(node, "pads", 0) == (span - stride + 1) / 2));
    r->nlayers++;
    tts_builder_add(r->to, TTS_KOKORO_PATH("%s.weight", name), w.bytes, w.shape[0], w.shape[1],
                    w.shape[2]);
    if (node->n_input > 2)
        return copy_input(r, name, ".bias", path, type, 2);
    add(r, name, ".bias", nullptr, w.shape[0], 1);
    return TTS_OK;
}

enum tts_status tts_kokoro_copy_convolution(struct tts_kokoro_reader *r, const char *name,
                                            const char *path)
{
    return copy_taps(r, name, path, "Conv", 1, 1);
}

enum tts_status tts_kokoro_copy_dilated(struct tts_kokoro_reader *r, const char *name,
                                        const char *path)
{
    const tts_onnx_node *node;
    TTS_TRY(find_node(r, path, "Conv", 2, &node));
    int64_t dilation = tts_onnx_int(node, "dilations", 1);
    TTS_TRY(require_shape(r, path, dilation >= 1 && dilation <= DILATION_MAX));
    add(r, name, ".dilation", &(float){(float)dilation}, 1, 1);
    return copy_taps(r, name, path, "Conv", 1, dilation);
}

enum tts_status tts_kokoro_copy_doubling(struct tts_kokoro_reader *r, const char *name,
                                         const char *path)
{
    return copy_taps(r, name, path, "ConvTranspose", 2, 1);
}

enum tts_status tts_kokoro_copy_strided(struct tts_kokoro_reader *r, const char *name,
                                        const char *path, int64_t stride)
{
    return copy_taps(r, name, path, "Conv", stride, 1);
}

enum tts_status tts_kokoro_copy_upsampling(struct tts_kokoro_reader *r, const char *name,
                                           const char *path, int64_t stride)
{
    const tts_onnx_node *node;
    TTS_TRY(find_node(r, path, "ConvTranspose", 3, &node));
    TTS_TRY(require_shape(r, path,
                          tts_onnx_int(node, "strides", 1) == stride &&
                              tts_onnx_int(node, "dilations", 1) == 1));
    TTS_TRY(tts_onnx_add_transposed(&r->onnx, node, r->to, TTS_KOKORO_PATH("%s.weight", name)));
    r->nlayers++;
    add(r, name, ".dilation", &(float){1}, 1, 1);
    return copy_input(r, name, ".bias", path, "ConvTranspose", 2);
}
