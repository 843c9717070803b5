/* Reads a voice file. */
#include "voice/voice.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "voice/import/kokoro.h"
#include "voice/import/piper.h"
#include "voice/styles.h"

static const char signature[] = "tts-voice ";
/* Version 2 added the key "include". */
enum { NEWEST_VERSION = 2 };

const char *tts_voice_field(const struct tts_voice *voice, const char *key)
{
    for (size_t i = 0; i < voice->nfields; i++)
        if (strcmp(voice->fields[i].key, key) == 0)
            return voice->fields[i].value;
    return nullptr;
}

/* English voices were first made with no carrier on their cards, and were all run with this one. */
static const char *implied_carrier(const struct tts_voice *voice)
{
    return tts_language_same(voice->language, "en") ? "ɪt ɪz ðə wˈɜːd" : "";
}

bool tts_voice_field_matters(const struct tts_voice *voice, const struct tts_field *field)
{
    if (strcmp(field->key, "carrier") == 0)
        return strcmp(voice->carrier, implied_carrier(voice)) != 0;
    return strcmp(field->key, "gender") != 0;
}

const struct tts_mapping *tts_voice_file_of(const struct tts_voice *voice,
                                            const struct tts_net *net)
{
    for (size_t i = 0; i < voice->nincluded; i++)
        if ((uintptr_t)net - (uintptr_t)voice->included[i].data < voice->included[i].size)
            return &voice->included[i];
    return &voice->file;
}

struct tts_net_source tts_voice_source(const struct tts_voice *voice, const struct tts_net *net)
{
    const struct tts_mapping *file = tts_voice_file_of(voice, net);
    return (struct tts_net_source){
        net,        voice->asked,  file->stamp, .mapped = file->data, .width = voice->width,
        voice->hop, voice->rate_hz};
}

/* The network named by the first `size` bytes of name. */
static const struct tts_net *find_net(const struct tts_voice *voice, const char *name, size_t size)
{
    for (size_t i = 0; i < voice->nnets; i++)
        if (strlen(voice->nets[i]->name) == size && memcmp(voice->nets[i]->name, name, size) == 0)
            return voice->nets[i];
    return nullptr;
}

enum tts_status tts_voice_verify(const struct tts_voice *voice, const struct tts_net *net,
                                 struct tts_error *err)
{
    if (tts_net_intact(net, tts_voice_source(voice, net).mapped))
        return TTS_OK;
    /* Opening finds any damage that a write did. This is damage that the disk did. */
    if (tts_stem(voice->asked, TTS_ONNX) && !voice->no_disk_cache && tts_piper_forget(voice->asked))
        return TTS_FAIL(err, "the cache's copy of %s was damaged, and is now deleted: try again",
                        voice->asked);
    return TTS_VOICE_DAMAGED(err, voice, "the checksum of %s is wrong", net->name);
}

/* Steps over one name of a list, and returns its length. */
static size_t next_name(const char **list)
{
    size_t size = strcspn(*list, " ");
    *list += size + strspn(*list + size, " ");
    return size;
}

enum tts_status tts_voice_net(const struct tts_voice *voice, const char *list, const char *name,
                              const struct tts_net **net, struct tts_error *err)
{
    for (const char *at = list, *first; *(first = at);) {
        *net = find_net(voice, first, next_name(&at));
        if (!name || strcmp((*net)->name, name) == 0)
            return TTS_OK;
    }
    return TTS_FAIL(err, "the voice %s has no %s '%s'; it has: %s", voice->asked,
                    list == voice->models ? "model" : "vocoder", name ? name : "", list);
}

enum tts_status tts_voice_speaker(const struct tts_voice *voice, const char *name, size_t *number,
                                  struct tts_error *err)
{
    name = name ? name : tts_voice_field(voice, "speaker");
    *number = 0;
    if (!name)
        return TTS_OK;
    for (const char *at = voice->speakers, *first; *(first = at); ++*number)
        if (next_name(&at) == strlen(name) && strncmp(first, name, strlen(name)) == 0)
            return TTS_OK;
    char *end;
    if (tts_is_digit(*name) && (*number = strtoul(name, &end, 10)) < voice->nspeakers && !*end)
        return TTS_OK;
    if (voice->nspeakers == 1)
        return TTS_FAIL(err, "the voice %s has no speaker '%s'; its only one is 0", voice->asked,
                        name);
    return TTS_FAIL(
        err, "the voice %s has no speaker '%s'; they are 0 to %zu, and tts-voice info names them",
        voice->asked, name, voice->nspeakers - 1);
}

void tts_voice_space(const struct tts_voice *voice, size_t speaker, char space[TTS_SPACE_MAX])
{
    size_t length = (size_t)snprintf(space, TTS_SPACE_MAX, "%s", voice->space);
    if (voice->nspeakers > 1)
        snprintf(space + length, TTS_SPACE_MAX - length, " speaker=%zu", speaker);
}

static enum tts_status split_card(struct tts_voice *voice, char *at, struct tts_error *err)
{
    for (char *next; *at; at = next) {
        size_t size = strcspn(at, "\r\n");
        next = at + size + strspn(at + size, "\r\n");
        while (size && at[size - 1] == ' ')
            size--;
        at[size] = '\0';
        char *colon = strstr(at, ": ");
        if (size && (!colon || voice->nfields == TTS_FIELDS_MAX))
            return TTS_VOICE_DAMAGED(err, voice, "its card has the line '%.40s'", at);
        if (colon) {
            *colon = '\0';
            voice->fields[voice->nfields++] =
                (struct tts_field){at, colon + 1 + strspn(colon + 1, " ")};
        }
    }
    return TTS_OK;
}

double tts_card_number(const char *text)
{
    double value = 0, unit = 1;
    for (; tts_is_digit(*text); text++)
        value = value * 10 + (*text - '0');
    if (*text == '.')
        for (text++; tts_is_digit(*text); text++)
            value += (*text - '0') * (unit /= 10);
    return *text ? -1 : value;
}

static enum tts_status read_fields(struct tts_voice *voice, struct tts_error *err)
{
    const struct {
        const char *key, **value;
        size_t limit;
    } texts[] = {{"language", &voice->language, TTS_LANGUAGE_MAX},
                 {"accent", &voice->accent, TTS_LANGUAGE_MAX},
                 {"space", &voice->space, TTS_SPACE_MAX},
                 {"models", &voice->models, TTS_CARD_MAX},
                 {"vocoders", &voice->vocoders, TTS_CARD_MAX}};
    for (size_t i = 0; i < TTS_COUNT(texts); i++) {
        const char *value = *texts[i].value = tts_voice_field(voice, texts[i].key);
        if (!value || strlen(value) >= texts[i].limit ||
            (texts[i].limit == TTS_LANGUAGE_MAX && tts_language_check(value, err) != TTS_OK))
            return TTS_VOICE_DAMAGED(err, voice, "its card has no valid %s", texts[i].key);
    }
    struct {
        const char *key;
        double least, most, value;
    } numbers[] = {{"rate", 8000, 192000, 0},
                   {"hop", 1, 8192, 0},
                   {"width", 1, 1024, 0},
                   {"gain", 0.001, 1000, 0},
                   {"words-per-minute", 10, 1000, 0}};
    for (size_t i = 0; i < TTS_COUNT(numbers); i++) {
        const char *text = tts_voice_field(voice, numbers[i].key);
        numbers[i].value = text ? tts_card_number(text) : -1;
        if (numbers[i].value < numbers[i].least || numbers[i].value > numbers[i].most)
            return TTS_VOICE_DAMAGED(err, voice, "its card has no valid %s", numbers[i].key);
    }
    voice->marks = tts_voice_field(voice, "marks");
    const char *carrier = tts_voice_field(voice, "carrier");
    if (!carrier)
        carrier = implied_carrier(voice);
    voice->carrier = strcmp(carrier, "none") == 0 ? "" : carrier;
    if (!(voice->speakers = tts_voice_field(voice, "speakers")))
        voice->speakers = "0";
    voice->nspeakers = 0;
    for (const char *at = voice->speakers; *at; next_name(&at))
        voice->nspeakers++;
    voice->rate_hz = (uint32_t)numbers[0].value;
    voice->hop = (uint32_t)numbers[1].value;
    voice->width = (uint32_t)numbers[2].value;
    voice->gain = (float)numbers[3].value;
    voice->words_per_minute = (float)numbers[4].value;
    return TTS_OK;
}

static bool has_card(const char *data, size_t size)
{
    return size >= sizeof signature && memcmp(data, signature, sizeof signature - 1) == 0;
}

static enum tts_status read_card(struct tts_voice *voice, const char *data, size_t size,
                                 struct tts_error *err)
{
    size_t room = TTS_CARD_MAX - voice->card_size;
    const char *end = memchr(data, '\0', TTS_MIN(size, room));
    if (!end)
        return TTS_VOICE_DAMAGED(err, voice, "%s",
                                 size < room ? "it is cut short" : "its card has no end");
    size_t card_size = (size_t)(end - data) + 1;
    char *at = memcpy(voice->card + voice->card_size, data, card_size);
    voice->card_size += card_size;
    if (at[tts_utf8_span(at)])
        return TTS_VOICE_DAMAGED(err, voice, "%s", "its card is not UTF-8");
    unsigned long version = strtoul(at + sizeof signature - 1, &at, 10);
    if (version < 1 || version > NEWEST_VERSION)
        return TTS_FAIL(err,
                        "the voice %s is of version %lu, and this program reads versions 1 to %d",
                        voice->asked, version, NEWEST_VERSION);
    return split_card(voice, at, err);
}

enum tts_status tts_voice_parse_part(struct tts_voice *voice, const void *data, size_t size,
                                     struct tts_error *err)
{
    const char *bytes = data;
    size_t at = 0;
    if (has_card(bytes, size)) {
        TTS_TRY(read_card(voice, bytes, size, err));
        at = TTS_ROUND_UP(strlen(bytes) + 1, TTS_NET_ALIGNMENT);
        while (at < size && !bytes[at])
            at += TTS_NET_ALIGNMENT;
    }
    for (; at < size; at += voice->nets[voice->nnets - 1]->size) {
        const char *fault = voice->nnets == TTS_NETS_MAX ? "it has over 16 networks"
                                                         : tts_net_check(bytes + at, size - at);
        if (fault)
            return TTS_VOICE_DAMAGED(err, voice, "%s", fault);
        voice->nets[voice->nnets++] = (const struct tts_net *)(bytes + at);
    }
    return TTS_OK;
}

/* `name` is that of a file in the store. */
static enum tts_status include(struct tts_voice *voice, const char *name, struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    if (voice->nincluded == TTS_INCLUDES_MAX || strchr(name, '/'))
        return TTS_VOICE_DAMAGED(err, voice, "it cannot include %.80s", name);
    if (!tts_store_find(path, name)) {
        bool model = strcmp(name, TTS_KOKORO_MODEL_FILE) == 0;
        return TTS_FAIL(err, "the voice %s needs %.80s, which is not installed%s", voice->asked,
                        name, model ? TTS_KOKORO_ADVICE : "");
    }
    struct tts_mapping *file = &voice->included[voice->nincluded];
    if (tts_mapping_open(file, path, err) != TTS_OK)
        return TTS_FAIL(err, "the voice %s cannot open %s", voice->asked, err->message);
    voice->nincluded++;
    voice->stamp += file->stamp;
    if (tts_voice_parse_part(voice, file->data, file->size, err) != TTS_OK)
        return TTS_FAIL(err, "%s (in %s)", err->message, path);
    return TTS_OK;
}

static enum tts_status check_nets(const struct tts_voice *voice, const char *list,
                                  struct tts_error *err)
{
    for (const char *name; *(name = list);) {
        size_t length = next_name(&list);
        if (!find_net(voice, name, length))
            return TTS_VOICE_DAMAGED(err, voice, "it lacks its network %.*s", (int)length, name);
    }
    return TTS_OK;
}

enum tts_status tts_voice_parse(struct tts_voice *voice, const void *data, size_t size,
                                struct tts_error *err)
{
    voice->nfields = voice->nnets = voice->card_size = 0;
    voice->stamp = voice->file.stamp;
    if (!has_card(data, size))
        return TTS_FAIL(err, "%s is not a voice file", voice->asked);
    TTS_TRY(tts_voice_parse_part(voice, data, size, err));
    /* An included file adds to the fields, so those that it includes are reached in their turn. */
    for (size_t i = 0; i < voice->nfields; i++)
        if (strcmp(voice->fields[i].key, "include") == 0)
            TTS_TRY(include(voice, voice->fields[i].value, err));
    TTS_TRY(read_fields(voice, err));
    TTS_TRY(check_nets(voice, voice->models, err));
    TTS_TRY(check_nets(voice, voice->vocoders, err));
    return tts_styles_bind(voice, find_net(voice, "style", strlen("style")), err);
}
