/* Reads Kokoro's symbols and styles, and writes the cards. */
#include "voice/import/kokoro.h"

#include <jansson.h>

#include "base/utf8.h"
#include "voice/import/assemble.h"
#include "voice/import/kokoro_graph.h"
#include "voice/styles.h"

/* Our vocoder, which lies beside the built-in voices; and the checksum of the weights of v1.0,
 * whose features are the only ones that it has learnt. */
#define VOCODER_FILE "kokoro-source-filter.net"
static const uint64_t v1_checksum = 0xa5e128a38cea90b3;

struct import {
    json_t *tokenizer;
    struct tts_builder model, generator;
    struct tts_buffer card;
    struct tts_error *err;
};

/* Kokoro begins and ends a sentence with '$', which is row 0. Our pipeline begins one with '^', so
 * that is given one more row, past the end of the embedding. */
static enum tts_status add_symbols(struct import *im, json_t *vocabulary)
{
    size_t nrows = tts_builder_find(&im->model, "albert.symbols")->shape[0];
    float *symbols = tts_builder_add(&im->model, "symbols", nullptr, nrows + 1, 1, 1);
    if (!symbols)
        return TTS_NO_MEMORY(im->err);
    for (void *at = json_object_iter(vocabulary); at; at = json_object_iter_next(vocabulary, at)) {
        const char *symbol = json_object_iter_key(at), *rest = symbol;
        const json_t *id = json_object_iter_value(at);
        int32_t c = *symbol ? tts_utf8_next(&rest) : 0;
        size_t row = json_is_integer(id) ? (size_t)json_integer_value(id) : nrows;
        if (c <= 0 || c == '^' || *rest || row >= nrows || symbols[row] != 0)
            return TTS_FAIL(
                im->err,
                "its tokenizer.json is another model's: the network has no row for '%.20s'",
                symbol);
        symbols[row] = (float)c;
    }
    if (symbols[0] != '$' || !json_object_get(vocabulary, " "))
        return TTS_FAIL(
            im->err,
            "its tokenizer.json is another model's: it lacks the space, or '$' as symbol 0");
    symbols[nrows] = '^';
    return TTS_OK;
}

static void write_model_card(struct tts_buffer *card, uint64_t checksum)
{
    bool has_vocoder = checksum == v1_checksum;
    tts_buffer_format(card, "tts-voice 2\nrate: %d\nhop: %d\nwidth: %d\n", TTS_KOKORO_RATE_HZ,
                      TTS_KOKORO_HOP, TTS_KOKORO_WIDTH);
    tts_buffer_format(card, "space: " TTS_KOKORO_SPACE " model=%016llx\n",
                      (unsigned long long)checksum);
    tts_card_add_field(card, "models", "kokoro");
    tts_card_add_field(card, "vocoders", has_vocoder ? "source-filter istftnet" : "istftnet");
    if (has_vocoder)
        tts_card_add_field(card, "include", VOCODER_FILE);
    tts_buffer_string(card, "carrier: none\nspelling: kokoro\ngain: 1\nwords-per-minute: 170\n");
}

static enum tts_status convert_model(struct import *im, struct tts_mapping *out,
                                     const struct tts_mapping *onnx,
                                     const struct tts_mapping *tokenizer)
{
    json_error_t fault;
    im->tokenizer = json_loadb((const char *)tokenizer->data, tokenizer->size, 0, &fault);
    if (!im->tokenizer)
        return TTS_FAIL(im->err, "its tokenizer.json is not JSON in UTF-8: line %d: %s", fault.line,
                        fault.text);
    json_t *vocabulary = json_object_get(json_object_get(im->tokenizer, "model"), "vocab");
    if (!json_is_object(vocabulary))
        return TTS_FAIL(im->err, "its tokenizer.json has no model.vocab");
    uint64_t checksum;
    TTS_TRY(tts_kokoro_read_graph(&im->model, &im->generator, &checksum, onnx->data, onnx->size,
                                  im->err));
    TTS_TRY(add_symbols(im, vocabulary));
    write_model_card(&im->card, checksum);
    const struct tts_built_net nets[] = {{"kokoro", &im->model}, {"istftnet", &im->generator}};
    return tts_assemble(out, &im->card, nets, TTS_COUNT(nets), im->err);
}

enum tts_status tts_kokoro_convert_model(struct tts_mapping *out, const struct tts_mapping *onnx,
                                         const struct tts_mapping *tokenizer, struct tts_error *err)
{
    struct import im = {.err = err};
    enum tts_status status = convert_model(&im, out, onnx, tokenizer);
    json_decref(im.tokenizer);
    tts_builder_free(&im.model);
    tts_builder_free(&im.generator);
    tts_buffer_free(&im.card);
    return status;
}

static void write_voice_card(struct tts_buffer *card, const struct tts_kokoro_speaker *speaker,
                             const char *origin)
{
    tts_buffer_string(card, "tts-voice 2\n");
    tts_card_add_field(card, "description", speaker->info.description);
    tts_card_add_field(card, "language", speaker->info.language);
    tts_card_add_field(card, "accent", speaker->accent);
    tts_card_add_field(card, "gender", speaker->info.gender);
    tts_card_add_field(card, "licence", TTS_KOKORO_LICENCE);
    tts_card_add_field(card, "origin", origin);
    tts_card_add_field(card, "include", TTS_KOKORO_MODEL_FILE);
}

enum tts_status tts_kokoro_convert_voice(struct tts_mapping *out, const struct tts_mapping *styles,
                                         const struct tts_kokoro_speaker *speaker,
                                         const char *origin, struct tts_error *err)
{
    size_t size = TTS_KOKORO_STYLE_ROWS * sizeof(struct tts_kokoro_style);
    if (styles->size != size)
        return TTS_FAIL(err,
                        "it is of the wrong size: it has %zu bytes, and a Kokoro voice has %zu",
                        styles->size, size);
    struct tts_builder builder = {};
    struct tts_buffer card = {};
    const float *values = tts_builder_add(&builder, "styles", styles->data, TTS_KOKORO_STYLE_ROWS,
                                          TTS_STYLE_WIDTH, 1);
    const char *fault = values ? tts_styles_fault(values) : nullptr;
    write_voice_card(&card, speaker, origin);
    enum tts_status status =
        fault ? TTS_FAIL(err, "%s", fault)
              : tts_assemble(out, &card, &(struct tts_built_net){"style", &builder}, 1, err);
    tts_builder_free(&builder);
    tts_buffer_free(&card);
    return status;
}
