/* Reads a Piper voice's JSON, checks it against the networks, and writes the card. */
#include "voice/import/piper.h"

#include <jansson.h>
#include <stdio.h>
#include <strings.h>

#include "base/utf8.h"
#include "nn/nn.h"
#include "voice/import/assemble.h"
#include "voice/import/piper_graph.h"

enum { SYMBOLS_MAX = 1024 };

struct import {
    json_t *config;
    struct tts_builder vits, decoder;
    struct tts_buffer card;
    struct tts_error *err;
    size_t nsymbols;
    float symbols[SYMBOLS_MAX], ids[SYMBOLS_MAX + 1];
};

static json_t *member(const struct import *im, const char *object, const char *key)
{
    return json_object_get(object ? json_object_get(im->config, object) : im->config, key);
}

static double number(const struct import *im, const char *object, const char *key, double otherwise)
{
    const json_t *value = member(im, object, key);
    return json_is_number(value) ? json_number_value(value) : otherwise;
}

static size_t dimension(const struct tts_builder *builder, const char *name, size_t axis)
{
    const struct tts_tensor *tensor = tts_builder_find(builder, name);
    return tensor ? tensor->shape[axis] : 0;
}

/* -1 unless it is one id that the network has. */
static float id_of(const struct import *im, const char *symbol)
{
    const json_t *ids = member(im, "phoneme_id_map", symbol), *id = json_array_get(ids, 0);
    bool known = json_array_size(ids) == 1 && json_is_integer(id) && json_integer_value(id) >= 0 &&
                 (size_t)json_integer_value(id) < dimension(&im->vits, "embedding", 0);
    return known ? (float)json_integer_value(id) : -1;
}

static bool is_one_character(const char *text)
{
    if (!text || !*text)
        return false;
    tts_utf8_next(&text);
    return !*text;
}

/* For punctuation that espeak-ng also writes inside words, where Piper takes it as it comes. */
static void add_stand_in(struct import *im, const char *mark, int32_t stand_in)
{
    if (id_of(im, mark) < 0 || im->nsymbols == SYMBOLS_MAX)
        return;
    im->symbols[im->nsymbols] = (float)stand_in;
    im->ids[im->nsymbols++] = id_of(im, mark);
    tts_buffer_string(&im->card, mark);
}

static enum tts_status read_symbols(struct import *im)
{
    for (const char *needed = "_^$ "; *needed; needed++)
        if (id_of(im, (char[]){*needed, '\0'}) < 0)
            return TTS_FAIL(im->err, "its .json has no id for '%c' in phoneme_id_map", *needed);
    tts_buffer_string(&im->card, "marks: -");
    json_t *map = member(im, nullptr, "phoneme_id_map");
    for (void *at = json_object_iter(map); at; at = json_object_iter_next(map, at)) {
        const char *symbol = json_object_iter_key(at);
        /* Old voices list symbols that their network has no row for. */
        if (!is_one_character(symbol) || id_of(im, symbol) < 0 || *symbol == '_')
            continue;
        if (im->nsymbols == SYMBOLS_MAX)
            return TTS_FAIL(im->err, "its .json has over %d symbols", SYMBOLS_MAX);
        int32_t c = tts_first_char(symbol);
        im->symbols[im->nsymbols] = (float)c;
        im->ids[im->nsymbols++] = id_of(im, symbol);
        if (tts_is_digit(c) || tts_is_upper(c) || tts_is_any(c, "\"#"))
            tts_buffer_char(&im->card, c);
    }
    add_stand_in(im, ".", TTS_RETROFLEX);
    if (tts_language_same(json_string_value(member(im, "espeak", "voice")), "da"))
        add_stand_in(im, "?", TTS_STOD);
    tts_buffer_char(&im->card, '\n');
    im->ids[im->nsymbols] = id_of(im, "_");
    tts_builder_add(&im->vits, "symbols", im->symbols, im->nsymbols, 1, 1);
    tts_builder_add(&im->vits, "ids", im->ids, im->nsymbols + 1, 1, 1);
    return TTS_OK;
}

static enum tts_status read_clusters(struct import *im)
{
    const json_t *list = member(im, nullptr, "vowel_clusters");
    float clusters[SYMBOLS_MAX][3];
    size_t count = json_array_size(list);
    for (size_t i = 0; i < count; i++) {
        const json_t *cluster = json_array_get(list, i);
        const char *parts[] = {json_string_value(json_array_get(cluster, 0)),
                               json_string_value(json_array_get(cluster, 1))};
        if (i == SYMBOLS_MAX || json_array_size(cluster) != 2 || !is_one_character(parts[0]) ||
            !is_one_character(parts[1]))
            return TTS_FAIL(im->err, "its .json has vowel_clusters that are not pairs");
        for (size_t j = 0; j < 2; j++) {
            size_t row = 0;
            while (row < im->nsymbols && im->symbols[row] != (float)tts_first_char(parts[j]))
                row++;
            clusters[i][j] = (float)row;
        }
        char both[16];
        snprintf(both, sizeof both, "%s%s", parts[0], parts[1]);
        clusters[i][2] = id_of(im, both);
        if (clusters[i][2] < 0)
            return TTS_FAIL(im->err, "its .json has no id for the cluster '%s'", both);
    }
    if (count)
        tts_builder_add(&im->vits, "clusters", clusters[0], count, 3, 1);
    return TTS_OK;
}

static void read_speakers(struct import *im, size_t count)
{
    json_t *map = member(im, nullptr, "speaker_id_map");
    size_t default_id = (size_t)TTS_MIN(TTS_MAX(number(im, nullptr, "default_speaker_id", 0), 0),
                                        (double)count - 1);
    struct tts_buffer name = {};
    tts_buffer_string(&im->card, "speakers:");
    for (size_t id = 0; id < count; id++) {
        void *at = json_object_iter(map);
        while (at && json_number_value(json_object_iter_value(at)) != (double)id)
            at = json_object_iter_next(map, at);
        tts_buffer_char(&im->card, ' ');
        size_t begin = im->card.size;
        tts_card_add_text(&im->card, at ? json_object_iter_key(at) : "", '_');
        if (im->card.size == begin)
            tts_buffer_number(&im->card, id);
        if (id == default_id && !im->card.failed)
            tts_buffer_string(&name, im->card.data + begin);
    }
    tts_buffer_format(&im->card, "\nspeaker: %s\n", tts_buffer_text(&name));
    tts_buffer_free(&name);
}

static enum tts_status read_sizes(struct import *im)
{
    double hop = 1;
    for (size_t i = 0;; i++) {
        const char *weight = TTS_NAME("ups.%zu.weight", i), *bias = TTS_NAME("ups.%zu.bias", i);
        if (!dimension(&im->decoder, bias, 0))
            break;
        hop *=
            (double)dimension(&im->decoder, weight, 0) / (double)dimension(&im->decoder, bias, 0);
    }
    size_t nspeakers = TTS_MAX(dimension(&im->vits, "speakers", 0), 1);
    const struct {
        const char *key;
        double found;
    } sizes[] = {{"num_symbols", (double)dimension(&im->vits, "embedding", 0)},
                 {"num_speakers", (double)nspeakers}};
    for (size_t i = 0; i < TTS_COUNT(sizes); i++) {
        double declared = number(im, nullptr, sizes[i].key, sizes[i].found);
        if (declared != sizes[i].found)
            return TTS_FAIL(
                im->err, "its .json is another voice's: %s is %.0f there, and %.0f in the network",
                sizes[i].key, declared, sizes[i].found);
    }
    double rate_hz = number(im, "audio", "sample_rate", 0);
    if (rate_hz < 8000 || rate_hz > 96000)
        return TTS_FAIL(im->err, "its .json has no audio.sample_rate from 8000 to 96000");
    if (nspeakers > 4096)
        return TTS_FAIL(im->err, "it has over 4096 speakers");
    tts_buffer_format(&im->card, "rate: %.0f\nhop: %.0f\nwidth: %zu\n", rate_hz, hop,
                      dimension(&im->decoder, "conv_pre.weight", 1));
    if (nspeakers > 1)
        read_speakers(im, nspeakers);
    return TTS_OK;
}

static enum tts_status read_scales(struct import *im)
{
    static const char *const keys[] = {"noise_scale", "length_scale", "noise_w"};
    float scales[] = {0.667f, 1, 0.8f};
    for (size_t i = 0; i < TTS_COUNT(keys); i++) {
        double value =
            member(im, "inference", keys[i]) ? number(im, "inference", keys[i], -1) : scales[i];
        if (value < 0 || value > 10)
            return TTS_FAIL(im->err, "its .json has no inference.%s from 0 to 10", keys[i]);
        scales[i] = (float)value;
    }
    tts_builder_add(&im->vits, "scales", scales, TTS_COUNT(scales), 1, 1);
    return TTS_OK;
}

static enum tts_status read_languages(struct import *im)
{
    const char *type = json_string_value(member(im, nullptr, "phoneme_type"));
    /* Some trainers wrote Python's name for the value. */
    if (type && strcmp(type, "espeak") != 0 && strcmp(type, "PhonemeType.ESPEAK") != 0)
        return TTS_FAIL(im->err, "its phonemes are of the type '%.40s', and we have only espeak",
                        type);
    const char *accent = json_string_value(member(im, "espeak", "voice")),
               *code = json_string_value(member(im, "language", "code"));
    if (!accent || tts_language_check(accent, im->err) != TTS_OK)
        return TTS_FAIL(im->err, "its .json names no espeak.voice, such as en-us");
    char language[TTS_LANGUAGE_MAX];
    snprintf(language, sizeof language, "%s", code ? code : "");
    tts_replace(language, '_', '-');
    tts_card_add_field(&im->card, "language",
                       tts_language_check(language, im->err) == TTS_OK ? language : accent);
    tts_card_add_field(&im->card, "accent", strcmp(accent, "cmn") == 0 ? TTS_MANDARIN : accent);
    const char *dataset = json_string_value(member(im, nullptr, "dataset")),
               *quality = json_string_value(member(im, "audio", "quality"));
    char description[TTS_CARD_TEXT_MAX];
    snprintf(description, sizeof description, "Piper's %.80s%s%.40s", dataset ? dataset : "voice",
             quality ? ", " : "", quality ? quality : "");
    tts_card_add_field(&im->card, "description", description);
    return TTS_OK;
}

/* A MODEL_CARD has a line "* License: ..." for its data. */
static void read_licence(struct import *im, const struct tts_mapping *card)
{
    char text[8192];
    snprintf(text, sizeof text, "%.*s", (int)TTS_MIN(card->size, sizeof text),
             card->data ? (const char *)card->data : "");
    const char *licence = card->data ? "unknown: its MODEL_CARD names none"
                                     : "unknown: its MODEL_CARD could not be had";
    for (char *rest, *line = strtok_r(text, "\r\n", &rest); line;
         line = strtok_r(nullptr, "\r\n", &rest)) {
        line += strspn(line, "*- ");
        const char *value = strchr(line, ':');
        if (strncasecmp(line, "licen", 5) == 0 && value && *(value += strspn(value, ":* \t"))) {
            licence = value;
            break;
        }
    }
    tts_card_add_field(&im->card, "licence", licence);
}

static enum tts_status assemble_voice(struct import *im, struct tts_voice *voice)
{
    /* A latent suits only the decoder that it was trained with. */
    tts_buffer_format(
        &im->card, "space: vits-latent decoder=%016llx\n",
        (unsigned long long)tts_checksum(im->decoder.values.data, im->decoder.values.size));
    const struct tts_built_net nets[] = {{"vits", &im->vits}, {"hifi-gan", &im->decoder}};
    TTS_TRY(tts_assemble(&voice->file, &im->card, nets, TTS_COUNT(nets), im->err));
    return tts_voice_parse(voice, voice->file.data, voice->file.size, im->err);
}

static enum tts_status read_json(struct import *im, const struct tts_piper *piper)
{
    const char *json = (const char *)piper->json.data;
    size_t skip = piper->json.size >= 3 && memcmp(json, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t fault;
    im->config = json_loadb(json + skip, piper->json.size - skip, 0, &fault);
    if (!im->config)
        return TTS_FAIL(im->err, "its .json is not JSON in UTF-8: line %d: %s", fault.line,
                        fault.text);
    tts_buffer_string(&im->card, "tts-voice 1\n");
    return read_languages(im);
}

static enum tts_status convert(struct import *im, struct tts_voice *voice,
                               const struct tts_piper *piper)
{
    TTS_TRY(read_json(im, piper));
    TTS_TRY(
        tts_piper_read_graph(&im->vits, &im->decoder, piper->onnx.data, piper->onnx.size, im->err));
    TTS_TRY(read_sizes(im));
    TTS_TRY(read_scales(im));
    TTS_TRY(read_symbols(im));
    TTS_TRY(read_clusters(im));
    tts_buffer_string(&im->card,
                      "models: vits\nvocoders: hifi-gan\ngain: 1\nwords-per-minute: 175\n");
    read_licence(im, &piper->card);
    tts_card_add_field(&im->card, "origin", piper->origin);
    tts_buffer_format(&im->card, "stamp: %016llx\n", (unsigned long long)tts_piper_stamp(piper));
    return assemble_voice(im, voice);
}

static enum tts_status end_import(struct import *im, const struct tts_piper *piper,
                                  enum tts_status status)
{
    json_decref(im->config);
    tts_builder_free(&im->vits);
    tts_builder_free(&im->decoder);
    tts_buffer_free(&im->card);
    return status == TTS_OK
               ? TTS_OK
               : TTS_FAIL(im->err, "cannot import %s: %s", piper->name, im->err->message);
}

enum tts_status tts_piper_check_json(const struct tts_piper *piper, struct tts_error *err)
{
    struct import im = {.err = err};
    return end_import(&im, piper, read_json(&im, piper));
}

enum tts_status tts_piper_convert(struct tts_voice *voice, const struct tts_piper *piper,
                                  struct tts_error *err)
{
    struct import im = {.err = err};
    enum tts_status status = end_import(&im, piper, convert(&im, voice, piper));
    if (status != TTS_OK)
        tts_voice_close(voice);
    return status;
}
