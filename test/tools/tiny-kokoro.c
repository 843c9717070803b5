/* tiny-kokoro SEED [DIVISOR] writes model.onnx, tokenizer.json and three voices in the current
 * folder.
 *
 * The model has the nodes of Kokoro's export that hold weights, under the same names, but it is
 * narrow and its weights are random. The nodes are not joined, so only the importer can read it.
 * A divisor of up to 16 narrows it further, to a seed for fuzzing that is too narrow to speak. */
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/utf8.h"
#include "voice/import/kokoro_layers.h"
#include "voice/styles.h"

#define PATH TTS_KOKORO_PATH
#define ALBERT "/encoder/bert/encoder/albert_layer_groups.0/albert_layers.0"
#define DECODER "/decoder/decoder"
#define GENERATOR DECODER "/generator"

enum { NSYMBOLS = 178, ALBERT_RUNS = 2, STFT_CHANNELS = 22, DURATION_BINS = 50 };

static struct widths {
    int64_t embedding, albert, lstm, block, text_in, features, generator[2];
} widths;

/* A character for each row of the embedding, with _ for a row that has no symbol. */
static const char symbols[] = "$;:,.!?__—…\"()“” \u0303ʣʥʦʨᵝꭧAI_____O_Q_ST__W_Yᵊabcdef_hijklmnopq"
                              "rstuvwxyzɑɐɒæ__βɔɕç_ɖðʤə_ɚɛɜ__ɟ_ɡ______ɥ_ɨɪʝ______ɯɰŋɳɲɴø_ɸθ"
                              "œ__ɹ_ɾɻ_ʁɽʂʃʈʧ_ʊʋ_ʌɣɤ_χʎ___ʒʔ_______ˈˌː___ʰ_ʲ____↓_→↗↘___ᵻ";

/* Protocol buffers merge when they are joined, so each node and tensor is a message of its own. */
static struct tts_buffer onnx;
static uint64_t random_state;

static void require(bool holds)
{
    if (!holds) {
        perror("tiny-kokoro");
        exit(1);
    }
}

/* Values are spread evenly, with this mean and standard deviation. */
struct spread {
    float mean, deviation;
};

static float *random_values(size_t count, struct spread spread)
{
    float *values = malloc(count * sizeof *values);
    require(values);
    for (size_t i = 0; i < count; i++) {
        random_state = random_state * 6364136223846793005 + 1442695040888963407;
        float unit = (float)(random_state >> 40) * 0x1p-23f - 1;
        values[i] = spread.mean + spread.deviation * sqrtf(3) * unit;
    }
    return values;
}

static void append(Tts__Onnx__Graph *graph)
{
    Tts__Onnx__Model model = TTS__ONNX__MODEL__INIT;
    model.graph = graph;
    uint8_t *room = tts_buffer_grow(&onnx, tts__onnx__model__get_packed_size(&model));
    require(room);
    tts__onnx__model__pack(&model, room);
}

/* The shape ends at its first 0. */
static void tensor(const char *name, int64_t nrows, int64_t ncolumns, int64_t depth,
                   struct spread spread)
{
    int64_t dims[] = {nrows, ncolumns, depth};
    Tts__Onnx__Tensor t = TTS__ONNX__TENSOR__INIT;
    size_t count = 1;
    while (t.n_dims < 3 && dims[t.n_dims])
        count *= (size_t)dims[t.n_dims++];
    t.dims = dims;
    t.name = (char *)name;
    t.has_data_type = t.has_raw_data = true;
    t.data_type = TTS_ONNX_FLOAT;
    t.raw_data =
        (ProtobufCBinaryData){count * sizeof(float), (uint8_t *)random_values(count, spread)};
    Tts__Onnx__Graph graph = TTS__ONNX__GRAPH__INIT;
    graph.n_initializer = 1;
    graph.initializer = (Tts__Onnx__Tensor *[]){&t};
    append(&graph);
    free(t.raw_data.data);
}

/* Its inputs are OWNER.0, OWNER.1 and so on. `geometry` is a stride, padding and dilation; or null.
 */
static void node(const char *path, const char *type, const char *owner, size_t ninputs,
                 int64_t *geometry)
{
    static char *const keys[] = {"strides", "pads", "dilations"};
    Tts__Onnx__Attribute attributes[3];
    for (size_t i = 0; geometry && i < 3; i++) {
        attributes[i] = (Tts__Onnx__Attribute)TTS__ONNX__ATTRIBUTE__INIT;
        attributes[i].name = keys[i];
        attributes[i].n_ints = 1;
        attributes[i].ints = &geometry[i];
    }
    const char *inputs[] = {PATH("%s.0", owner), PATH("%s.1", owner), PATH("%s.2", owner),
                            PATH("%s.3", owner)};
    tts_onnx_node n = TTS__ONNX__NODE__INIT;
    n.name = (char *)PATH("%s/%s", path, type);
    n.op_type = (char *)type;
    n.n_input = ninputs;
    n.input = (char **)inputs;
    n.n_output = 1;
    n.output = &n.name;
    n.n_attribute = geometry ? 3 : 0;
    n.attribute = (Tts__Onnx__Attribute *[]){&attributes[0], &attributes[1], &attributes[2]};
    Tts__Onnx__Graph graph = TTS__ONNX__GRAPH__INIT;
    graph.n_node = 1;
    graph.node = (tts_onnx_node *[]){&n};
    append(&graph);
}

/* Weights that multiply the size of their `nin` inputs by `gain`. */
static struct spread weights(int64_t nin, float gain)
{
    return (struct spread){0, gain / sqrtf((float)nin)};
}

static struct spread near(float mean)
{
    return (struct spread){mean, 0.1f};
}

static void table(const char *path, int64_t nrows, int64_t width)
{
    node(path, "Gather", path, 2, nullptr);
    tensor(PATH("%s.0", path), nrows, width, 0, weights(1, 1));
}

static void norm(const char *path, int64_t width)
{
    node(path, "LayerNormalization", path, 3, nullptr);
    tensor(PATH("%s.1", path), width, 0, 0, near(1));
    tensor(PATH("%s.2", path), width, 0, 0, near(0));
}

static void linear(const char *path, int64_t nin, int64_t nout, float bias)
{
    node(path, "MatMul", path, 2, nullptr);
    node(path, "Add", PATH("%s.bias", path), 2, nullptr);
    tensor(PATH("%s.1", path), nin, nout, 0, weights(nin, 1));
    tensor(PATH("%s.bias.0", path), nout, 0, 0, near(bias));
}

static void style_map(const char *path, int64_t width)
{
    node(PATH("%s/fc", path), "Gemm", path, 3, nullptr);
    tensor(PATH("%s.1", path), 2 * width, TTS_KOKORO_STYLE, 0, weights(TTS_KOKORO_STYLE, 1));
    tensor(PATH("%s.2", path), 2 * width, 0, 0, near(0));
}

static void lstm(const char *path, int64_t nin)
{
    node(path, "LSTM", path, 4, nullptr);
    tensor(PATH("%s.1", path), 2, 4 * widths.lstm, nin, weights(nin, 2));
    tensor(PATH("%s.2", path), 2, 4 * widths.lstm, widths.lstm, weights(widths.lstm, 1));
    tensor(PATH("%s.3", path), 2, 8 * widths.lstm, 0, near(0));
}

/* A stride, dilation or gain that is left 0 means 1. */
struct convolution {
    const char *path;
    int64_t nin, nout, ntaps, stride, dilation;
    float gain, bias;
    bool no_bias;
};

static void convolution(struct convolution c)
{
    int64_t stride = TTS_MAX(c.stride, 1), dilation = TTS_MAX(c.dilation, 1);
    int64_t padding = (dilation * (c.ntaps - 1) + 2 - stride) / 2;
    node(c.path, "Conv", c.path, c.no_bias ? 2 : 3, (int64_t[]){stride, padding, dilation});
    tensor(PATH("%s.1", c.path), c.nout, c.nin, c.ntaps,
           weights(c.nin * c.ntaps, c.gain > 0 ? c.gain : 1));
    if (!c.no_bias)
        tensor(PATH("%s.2", c.path), c.nout, 0, 0, near(c.bias));
}

static void block(const char *path, int64_t nin, int64_t nout, bool doubles)
{
    style_map(PATH("%s/norm1", path), nin);
    style_map(PATH("%s/norm2", path), nout);
    convolution((struct convolution){PATH("%s/conv1", path), nin, nout, .ntaps = 3});
    convolution((struct convolution){PATH("%s/conv2", path), nout, nout, .ntaps = 3});
    if (nin != nout)
        convolution((struct convolution){PATH("%s/conv1x1", path), nin, nout, 1, .no_bias = true});
    if (doubles) {
        node(PATH("%s/pool", path), "ConvTranspose", path, 3, (int64_t[]){2, 1, 1});
        tensor(PATH("%s.1", path), nin, 1, 3, weights(2, 1));
        tensor(PATH("%s.2", path), nin, 0, 0, near(0));
    }
}

static void albert()
{
    static const char *const products[] = {"attention/query", "attention/key", "attention/value",
                                           "attention/dense", "ffn",           "ffn_output"};
    table("/encoder/bert/embeddings/word_embeddings", NSYMBOLS, widths.embedding);
    table("/encoder/bert/embeddings/position_embeddings", 512, widths.embedding);
    table("/encoder/bert/embeddings/token_type_embeddings", 2, widths.embedding);
    norm("/encoder/bert/embeddings/LayerNorm", widths.embedding);
    linear("/encoder/bert/encoder/embedding_hidden_mapping_in", widths.embedding, widths.albert, 0);
    for (size_t i = 0; i < TTS_COUNT(products); i++) {
        const char *path = PATH(ALBERT "/%s", products[i]);
        linear(path, widths.albert, widths.albert, 0);
        for (int run = 1; run < ALBERT_RUNS; run++)
            node(PATH("%s_%d", path, run), "MatMul", path, 2, nullptr);
    }
    norm(ALBERT "/attention/LayerNorm", widths.albert);
    norm(ALBERT "/full_layer_layer_norm", widths.albert);
    linear("/encoder/bert_encoder", widths.albert, widths.block, 0);
}

static void contour(const char *name, float mean, float deviation)
{
    block(PATH("/encoder/%s.0", name), widths.block, widths.block, false);
    block(PATH("/encoder/%s.1", name), widths.block, widths.block / 2, true);
    block(PATH("/encoder/%s.2", name), widths.block / 2, widths.block / 2, false);
    convolution((struct convolution){PATH("/encoder/%s_proj", name), widths.block / 2, 1, 1,
                                     .gain = deviation, mean});
    convolution((struct convolution){PATH(DECODER "/%s_conv", name), 1, 1, 3, 2, .gain = 1 / mean});
}

static void predictor()
{
    for (int i = 0; i < 3; i++) {
        lstm(PATH("/encoder/predictor/text_encoder/lstms.%d", 2 * i),
             widths.block + TTS_KOKORO_STYLE);
        style_map(PATH("/encoder/predictor/text_encoder/lstms.%d", 2 * i + 1), widths.block);
    }
    lstm("/encoder/predictor/lstm", widths.block + TTS_KOKORO_STYLE);
    /* A duration is the sum of the bins' sigmoids, which this bias brings to about 2. */
    linear("/encoder/predictor/duration_proj/linear_layer", widths.block, DURATION_BINS, -3.1f);
    lstm("/encoder/shared", widths.block + TTS_KOKORO_STYLE);
    contour("F0", 150, 15);
    contour("N", 6, 0.5f);
}

static void decoder()
{
    table("/encoder/text_encoder/embedding", NSYMBOLS, widths.block);
    for (int i = 0; i < 3; i++) {
        convolution((struct convolution){PATH("/encoder/text_encoder/cnn.%d/cnn.%d.0", i, i),
                                         widths.block, widths.block, .ntaps = 5});
        norm(PATH("/encoder/text_encoder/cnn.%d/cnn.%d.1", i, i), widths.block);
    }
    lstm("/encoder/text_encoder/lstm", widths.block);
    convolution((struct convolution){DECODER "/asr_res/asr_res.0", widths.block, widths.text_in,
                                     .ntaps = 1});
    /* The two further inputs of each block are the pitch and the energy. */
    block(DECODER "/encode", widths.block + 2, widths.block, false);
    for (int i = 0; i < 3; i++)
        block(PATH(DECODER "/decode.%d", i), widths.block + widths.text_in + 2, widths.block,
              false);
    block(DECODER "/decode.3", widths.block + widths.text_in + 2, widths.features, true);
}

static void snake_block(const char *module, int64_t width, int64_t ntaps)
{
    for (int pair = 0; pair < 3; pair++) {
        for (int place = 1; place <= 2; place++) {
            const char *number = PATH("%d.%d", place, pair);
            style_map(PATH(GENERATOR "/%s/adain%s", module, number), width);
            tensor(PATH("decoder.decoder.generator.%s.alpha%s", module, number), 1, width, 1,
                   near(1));
            convolution((struct convolution){PATH(GENERATOR "/%s/convs%s", module, number), width,
                                             width, ntaps,
                                             .dilation = place == 1 ? 2 * pair + 1 : 1, 0.3f});
        }
    }
}

static void generator()
{
    const struct {
        int64_t nin, nout, stride, source_stride, source_taps, source_block_taps;
    } stages[] = {{widths.features, widths.generator[0], 10, 6, 12, 7},
                  {widths.generator[0], widths.generator[1], 6, 1, 1, 11}};
    linear(GENERATOR "/m_source/l_linear", 9, 1, 0);
    for (int i = 0; i < 2; i++) {
        int64_t nin = stages[i].nin, width = stages[i].nout, stride = stages[i].stride;
        const char *up = PATH(GENERATOR "/ups.%d", i);
        node(up, "ConvTranspose", up, 3, (int64_t[]){stride, stride / 2, 1});
        tensor(PATH("%s.1", up), nin, width, 2 * stride, weights(2 * nin, 1));
        tensor(PATH("%s.2", up), width, 0, 0, near(0));
        convolution((struct convolution){PATH(GENERATOR "/noise_convs.%d", i), STFT_CHANNELS, width,
                                         stages[i].source_taps, stages[i].source_stride,
                                         .gain = 0.3f});
        snake_block(PATH("noise_res.%d", i), width, stages[i].source_block_taps);
        for (int j = 0; j < 3; j++)
            snake_block(PATH("resblocks.%d", 3 * i + j), width, 3 + 4 * j);
    }
    convolution((struct convolution){GENERATOR "/conv_post", stages[1].nout, STFT_CHANNELS, 7,
                                     .gain = 0.4f, -0.5f});
}

static void save(const char *path, const void *data, size_t size)
{
    require(tts_file_save(path, data, size, &(struct tts_error){}) == TTS_OK);
}

static void save_tokenizer()
{
    json_t *vocabulary = json_object();
    const char *at = symbols;
    for (json_int_t row = 0; *at; row++) {
        char symbol[8] = "";
        const char *first = at;
        if (tts_utf8_next(&at) != '_')
            json_object_set_new(vocabulary, memcpy(symbol, first, (size_t)(at - first)),
                                json_integer(row));
    }
    json_t *tokenizer = json_pack("{s:{s:o}}", "model", "vocab", vocabulary);
    require(json_dump_file(tokenizer, "tokenizer.json", 0) == 0);
    json_decref(tokenizer);
}

/* As in a real voice, the rows are alike but not equal. */
static void save_voice(const char *path)
{
    float *common = random_values(TTS_STYLE_WIDTH, (struct spread){0, 0.3f});
    float *styles = random_values(TTS_STYLE_VALUES, (struct spread){0, 0.03f});
    for (size_t i = 0; i < TTS_STYLE_VALUES; i++)
        styles[i] += common[i % TTS_STYLE_WIDTH];
    save(path, styles, TTS_STYLE_VALUES * sizeof *styles);
    free(common);
    free(styles);
}

int main(int argc, char **argv)
{
    random_state = argc > 1 ? strtoull(argv[1], nullptr, 10) : 1;
    int64_t divisor = argc > 2 ? strtol(argv[2], nullptr, 10) : 1;
    require(divisor >= 1 && divisor <= 16);
    widths = (struct widths){.embedding = 32 / divisor,
                             .albert = 64 / divisor,
                             .lstm = 16 / divisor,
                             .block = 2 * (16 / divisor),
                             .text_in = 16 / divisor,
                             .features = TTS_KOKORO_FEATURES / divisor,
                             .generator = {32 / divisor, 16 / divisor}};
    albert();
    predictor();
    decoder();
    generator();
    save("model.onnx", onnx.data, onnx.size);
    save_tokenizer();
    save_voice("af_test.bin");
    save_voice("bm_test.bin");
    save_voice("ef_test.bin");
    tts_buffer_free(&onnx);
    return 0;
}
