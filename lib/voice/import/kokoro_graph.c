/* Says which module of the export becomes which of our layers. */
#include "voice/import/kokoro_graph.h"

#include <math.h>

#include "base/file.h"
#include "base/utf8.h"
#include "voice/import/kokoro_layers.h"

#define EMBEDDINGS "/encoder/bert/embeddings"
#define ALBERT "/encoder/bert/encoder/albert_layer_groups.0/albert_layers.0"
#define TEXT "/encoder/text_encoder"
#define PREDICTOR "/encoder/predictor"
#define DECODER "/decoder/decoder"
#define GENERATOR DECODER "/generator"

struct layer {
    tts_kokoro_copier *copy;
    const char *name, *path;
};

/* Copies layers whose names and paths follow the given ones. */
static enum tts_status copy_layers(struct tts_kokoro_reader *r, const char *name, const char *path,
                                   const struct layer *layers, size_t count)
{
    for (const struct layer *layer = layers; layer < layers + count; layer++)
        TTS_TRY(layer->copy(r, TTS_KOKORO_PATH("%s%s", name, layer->name),
                            TTS_KOKORO_PATH("%s%s", path, layer->path)));
    return TTS_OK;
}

/* An AdaIN block has a shortcut if it changes the width, and a pool if it doubles the length. */
static enum tts_status copy_block(struct tts_kokoro_reader *r, const char *name, const char *path)
{
    static const struct layer always[] = {{tts_kokoro_copy_style_map, ".norm1", "/norm1"},
                                          {tts_kokoro_copy_convolution, ".conv1", "/conv1"},
                                          {tts_kokoro_copy_style_map, ".norm2", "/norm2"},
                                          {tts_kokoro_copy_convolution, ".conv2", "/conv2"}};
    const char *shortcut = TTS_KOKORO_PATH("%s/conv1x1", path),
               *pool = TTS_KOKORO_PATH("%s/pool", path);
    if (tts_kokoro_has(r, shortcut, "Conv"))
        TTS_TRY(tts_kokoro_copy_convolution(r, TTS_KOKORO_PATH("%s.shortcut", name), shortcut));
    if (tts_kokoro_has(r, pool, "ConvTranspose"))
        TTS_TRY(tts_kokoro_copy_doubling(r, TTS_KOKORO_PATH("%s.upsample", name), pool));
    return copy_layers(r, name, path, always, TTS_COUNT(always));
}

static enum tts_status copy_halving(struct tts_kokoro_reader *r, const char *name, const char *path)
{
    return tts_kokoro_copy_strided(r, name, path, 2);
}

/* ALBERT runs one layer many times, and each run is a set of nodes that use the same weights. */
static enum tts_status count_runs(struct tts_kokoro_reader *r, const char *name, const char *path)
{
    const Tts__Onnx__Graph *graph = r->onnx.graph;
    const char *weights = nullptr;
    float count = 0;
    for (size_t i = 0; i < graph->n_node; i++) {
        const tts_onnx_node *node = graph->node[i];
        if (strncmp(node->name, path, strlen(path)) != 0 || !tts_onnx_is(node, "MatMul", 2))
            continue;
        if (weights && strcmp(node->input[1], weights) != 0)
            return TTS_FAIL(r->onnx.err, TTS_OTHER_EXPORT "its ALBERT has more than one layer");
        weights = node->input[1];
        count++;
    }
    tts_builder_add(r->to, name, &count, 1, 1, 1);
    return TTS_OK;
}

static const struct layer model_layers[] = {
    {tts_kokoro_copy_table, "albert.symbols", EMBEDDINGS "/word_embeddings"},
    {tts_kokoro_copy_positions, "albert.positions", EMBEDDINGS},
    {tts_kokoro_copy_norm, "albert.embedding_norm", EMBEDDINGS "/LayerNorm"},
    {tts_kokoro_copy_linear, "albert.in", "/encoder/bert/encoder/embedding_hidden_mapping_in"},
    {tts_kokoro_copy_qkv, "albert.qkv", ALBERT "/attention"},
    {tts_kokoro_copy_linear, "albert.out", ALBERT "/attention/dense"},
    {tts_kokoro_copy_norm, "albert.attention_norm", ALBERT "/attention/LayerNorm"},
    {tts_kokoro_copy_linear, "albert.up", ALBERT "/ffn"},
    {tts_kokoro_copy_linear, "albert.down", ALBERT "/ffn_output"},
    {tts_kokoro_copy_norm, "albert.norm", ALBERT "/full_layer_layer_norm"},
    {count_runs, "albert.nlayers", ALBERT "/ffn_output"},
    {tts_kokoro_copy_linear, "albert.project", "/encoder/bert_encoder"},

    {tts_kokoro_copy_styled_lstm, "prosody.0.lstm", PREDICTOR "/text_encoder/lstms.0"},
    {tts_kokoro_copy_style_map, "prosody.0.norm", PREDICTOR "/text_encoder/lstms.1"},
    {tts_kokoro_copy_styled_lstm, "prosody.1.lstm", PREDICTOR "/text_encoder/lstms.2"},
    {tts_kokoro_copy_style_map, "prosody.1.norm", PREDICTOR "/text_encoder/lstms.3"},
    {tts_kokoro_copy_styled_lstm, "prosody.2.lstm", PREDICTOR "/text_encoder/lstms.4"},
    {tts_kokoro_copy_style_map, "prosody.2.norm", PREDICTOR "/text_encoder/lstms.5"},
    {tts_kokoro_copy_styled_lstm, "duration.lstm", PREDICTOR "/lstm"},
    {tts_kokoro_copy_linear, "duration.out", PREDICTOR "/duration_proj/linear_layer"},

    {tts_kokoro_copy_styled_lstm, "contour.lstm", "/encoder/shared"},
    {copy_block, "pitch.0", "/encoder/F0.0"},
    {copy_block, "pitch.1", "/encoder/F0.1"},
    {copy_block, "pitch.2", "/encoder/F0.2"},
    {tts_kokoro_copy_convolution, "pitch.out", "/encoder/F0_proj"},
    {copy_block, "energy.0", "/encoder/N.0"},
    {copy_block, "energy.1", "/encoder/N.1"},
    {copy_block, "energy.2", "/encoder/N.2"},
    {tts_kokoro_copy_convolution, "energy.out", "/encoder/N_proj"},

    {tts_kokoro_copy_table, "text.embedding", TEXT "/embedding"},
    {tts_kokoro_copy_convolution, "text.0.conv", TEXT "/cnn.0/cnn.0.0"},
    {tts_kokoro_copy_norm, "text.0.norm", TEXT "/cnn.0/cnn.0.1"},
    {tts_kokoro_copy_convolution, "text.1.conv", TEXT "/cnn.1/cnn.1.0"},
    {tts_kokoro_copy_norm, "text.1.norm", TEXT "/cnn.1/cnn.1.1"},
    {tts_kokoro_copy_convolution, "text.2.conv", TEXT "/cnn.2/cnn.2.0"},
    {tts_kokoro_copy_norm, "text.2.norm", TEXT "/cnn.2/cnn.2.1"},
    {tts_kokoro_copy_lstm, "text.lstm", TEXT "/lstm"},

    {copy_halving, "decoder.pitch_in", DECODER "/F0_conv"},
    {copy_halving, "decoder.energy_in", DECODER "/N_conv"},
    {tts_kokoro_copy_convolution, "decoder.text_in", DECODER "/asr_res/asr_res.0"},
    {copy_block, "decoder.0", DECODER "/encode"},
    {copy_block, "decoder.1", DECODER "/decode.0"},
    {copy_block, "decoder.2", DECODER "/decode.1"},
    {copy_block, "decoder.3", DECODER "/decode.2"},
    {copy_block, "decoder.4", DECODER "/decode.3"}};

/* A block of the generator has three pairs of steps, each an AdaIN, a Snake and a convolution. The
 * export numbers a step by its place in the pair, from 1, and then by the pair. We count through.
 */
static enum tts_status copy_snake_block(struct tts_kokoro_reader *r, const char *name,
                                        const char *module)
{
    for (size_t step = 0; step < 6; step++) {
        const char *number = TTS_KOKORO_PATH("%zu.%zu", step % 2 + 1, step / 2);
        TTS_TRY(
            tts_kokoro_copy_style_map(r, TTS_KOKORO_PATH("%s.%zu.norm", name, step),
                                      TTS_KOKORO_PATH(GENERATOR "/%s/adain%s", module, number)));
        TTS_TRY(tts_kokoro_copy_dilated(r, TTS_KOKORO_PATH("%s.%zu.conv", name, step),
                                        TTS_KOKORO_PATH(GENERATOR "/%s/convs%s", module, number)));
        /* A Snake is no module, so its nodes are only numbered. But its factors keep their name. */
        struct tts_onnx_array alpha;
        TTS_TRY(tts_onnx_find(
            &r->onnx, TTS_KOKORO_PATH("decoder.decoder.generator.%s.alpha%s", module, number),
            &alpha));
        tts_builder_add(r->to, TTS_KOKORO_PATH("%s.%zu.alpha", name, step), alpha.bytes,
                        alpha.count, 1, 1);
    }
    return TTS_OK;
}

static enum tts_status copy_generator(struct tts_kokoro_reader *r)
{
    enum { BLOCKS_PER_STAGE = 3 };
    /* The source comes at the last stage's rate, so an earlier one takes it with a stride. */
    static const struct {
        int64_t up, source;
    } strides[] = {{10, 6}, {6, 1}};
    TTS_TRY(tts_kokoro_copy_linear(r, "harmonics", GENERATOR "/m_source/l_linear"));
    for (size_t i = 0; i < TTS_COUNT(strides); i++) {
        TTS_TRY(tts_kokoro_copy_upsampling(r, TTS_KOKORO_PATH("stage.%zu.up", i),
                                           TTS_KOKORO_PATH(GENERATOR "/ups.%zu", i),
                                           strides[i].up));
        TTS_TRY(tts_kokoro_copy_strided(r, TTS_KOKORO_PATH("stage.%zu.source_in", i),
                                        TTS_KOKORO_PATH(GENERATOR "/noise_convs.%zu", i),
                                        strides[i].source));
        TTS_TRY(copy_snake_block(r, TTS_KOKORO_PATH("stage.%zu.source", i),
                                 TTS_KOKORO_PATH("noise_res.%zu", i)));
        for (size_t j = 0; j < BLOCKS_PER_STAGE; j++)
            TTS_TRY(copy_snake_block(r, TTS_KOKORO_PATH("stage.%zu.block.%zu", i, j),
                                     TTS_KOKORO_PATH("resblocks.%zu", i * BLOCKS_PER_STAGE + j)));
    }
    return tts_kokoro_copy_dilated(r, "out", GENERATOR "/conv_post");
}

/* A reduced export also lacks nodes that we look for, but this is the cause to name. */
static enum tts_status check_precision(const struct tts_onnx *onnx)
{
    for (size_t i = 0; i < onnx->graph->n_initializer; i++) {
        int32_t type = onnx->graph->initializer[i]->data_type;
        if (type == TTS_ONNX_UINT8 || type == TTS_ONNX_INT8 || type == TTS_ONNX_HALF)
            return TTS_FAIL(onnx->err,
                            "it is quantised to %s; import the full model.onnx, of 32-bit floats",
                            type == TTS_ONNX_HALF ? "half floats" : "integers");
    }
    return TTS_OK;
}

/* A layer that was not copied would be left out of the speech without a word. */
static enum tts_status check_all_copied(const struct tts_kokoro_reader *r)
{
    size_t count = 0;
    for (size_t i = 0; i < r->onnx.graph->n_node; i++) {
        const tts_onnx_node *node = r->onnx.graph->node[i];
        bool inverse_stft = strstr(node->name, "/istft/") != nullptr;
        if (tts_word_in(node->op_type, " conv convtranspose gemm lstm ") && !inverse_stft)
            count++;
    }
    if (count != r->nlayers)
        return TTS_FAIL(r->onnx.err, TTS_OTHER_EXPORT "it has %zu layers, and not %zu", count,
                        r->nlayers);
    return TTS_OK;
}

static enum tts_status check_finite(const struct tts_builder *builder, struct tts_error *err)
{
    const float *values = (const float *)builder->values.data;
    if (tts_builder_failed(builder))
        return TTS_NO_MEMORY(err);
    for (size_t i = 0; i < builder->values.size / sizeof *values; i++)
        if (!isfinite(values[i]))
            return TTS_FAIL(err, "one of its weights is NaN or infinite");
    return TTS_OK;
}

static uint64_t checksum_of(const Tts__Onnx__Graph *graph)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < graph->n_initializer; i++) {
        const Tts__Onnx__Tensor *t = graph->initializer[i];
        if (t->data_type == TTS_ONNX_FLOAT)
            sum += tts_checksum(t->raw_data.data, t->raw_data.len / 8 * 8);
    }
    return sum;
}

static enum tts_status read_graph(struct tts_kokoro_reader *r, struct tts_builder *model,
                                  struct tts_builder *generator, uint64_t *checksum)
{
    TTS_TRY(check_precision(&r->onnx));
    r->to = model;
    TTS_TRY(copy_layers(r, "", "", model_layers, TTS_COUNT(model_layers)));
    r->to = generator;
    TTS_TRY(copy_generator(r));
    TTS_TRY(check_all_copied(r));
    TTS_TRY(check_finite(model, r->onnx.err));
    TTS_TRY(check_finite(generator, r->onnx.err));
    *checksum = checksum_of(r->onnx.graph);
    return TTS_OK;
}

enum tts_status tts_kokoro_read_graph(struct tts_builder *model, struct tts_builder *generator,
                                      uint64_t *checksum, const void *data, size_t size,
                                      struct tts_error *err)
{
    struct tts_kokoro_reader r = {};
    enum tts_status status = tts_onnx_open(&r.onnx, data, size, err);
    if (status == TTS_OK)
        status = read_graph(&r, model, generator, checksum);
    tts_onnx_close(&r.onnx);
    return status;
}
