#include "voice/list.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"

void tts_voice_describe(struct tts_voice_info *info, const struct tts_voice *voice)
{
    const char *description = tts_voice_field(voice, "description"),
               *gender = tts_voice_field(voice, "gender");
    *info = (struct tts_voice_info){.rate_hz = voice->rate_hz};
    snprintf(info->name, sizeof info->name, "%.255s", voice->asked);
    snprintf(info->language, sizeof info->language, "%s", voice->language);
    snprintf(info->description, sizeof info->description, "%s", description ? description : "");
    snprintf(info->gender, sizeof info->gender, "%s", gender ? gender : "");
    info->description[tts_utf8_span(info->description)] = '\0';
}

static void add_voice(struct tts_voice_list *list, const char *name, bool first)
{
    struct tts_voice voice = {};
    struct tts_error fault;
    if (tts_voice_open(&voice, name, &fault) != TTS_OK) {
        list->skipped = fault;
        return;
    }
    size_t place = first ? 0 : list->count;
    memmove(list->voices + place + 1, list->voices + place,
            (list->count++ - place) * sizeof *list->voices);
    tts_voice_describe(&list->voices[place], &voice);
    tts_voice_close(&voice);
}

enum tts_status tts_voice_list_read(struct tts_voice_list *list, const char *first,
                                    struct tts_error *err)
{
    struct tts_buffer names = {};
    size_t count = tts_store_names(&names);
    tts_voice_list_clear(list);
    list->voices = names.failed ? nullptr : calloc(count + 1, sizeof *list->voices);
    for (const char *name = names.data; list->voices && count--; name += TTS_NAME_MAX)
        if (!tts_voice_named(list, name))
            add_voice(list, name, strcmp(name, tts_voice_or_default(first)) == 0);
    tts_buffer_free(&names);
    return list->voices ? TTS_OK : TTS_NO_MEMORY(err);
}

void tts_voice_list_clear(struct tts_voice_list *list)
{
    free(list->voices);
    *list = (struct tts_voice_list){.prefers_speed = list->prefers_speed};
}

const struct tts_voice_info *tts_voice_named(const struct tts_voice_list *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->voices[i].name, name) == 0)
            return &list->voices[i];
    return nullptr;
}

/* A voice has its grade at the end of its description. These are from worst to best, with Piper's
 * among Kokoro's. Null stands for any other: Piper's of high quality, or a student of Piper. */
static const char *const grades[] = {
    ", x_low",    ", grade F+", ", low",          ", grade D-", ", grade D",  ", grade D+",
    ", medium",   nullptr,      ", after Kokoro", ", ungraded", ", grade C-", ", grade C",
    ", grade C+", ", grade B-", ", grade B",      ", grade B+", ", grade A-", ", grade A"};

static unsigned quality_of(const struct tts_voice_info *voice)
{
    unsigned otherwise = 0;
    for (unsigned i = 0; i < TTS_COUNT(grades); i++) {
        if (!grades[i])
            otherwise = i;
        else if (tts_ends_with(voice->description, grades[i]))
            return i;
    }
    return otherwise;
}

/* Each outweighs all those after it, and the quality. */
enum { RIGHT_GENDER = 512, RIGHT_REGION = 256, FIRST_OF_LIST = 128, QUICK = 64, SPEAKS = 32 };
static_assert(TTS_COUNT(grades) <= SPEAKS, "the quality must count for least");

/* 0 if it will not do. */
static unsigned merit_of(const struct tts_voice_list *list, const struct tts_voice_info *voice,
                         const char *language, const char *gender)
{
    bool right_gender = gender && strcmp(voice->gender, gender) == 0;
    if (!tts_language_same(voice->language, language) ||
        (gender && voice->gender[0] && !right_gender))
        return 0;
    unsigned merit = SPEAKS + quality_of(voice);
    /* Where the tag names no region, the first voice's stands in for it. */
    const char *region = strpbrk(language, "-_") ? language : list->voices[0].language;
    if (right_gender)
        merit += RIGHT_GENDER;
    if (tts_language_covers(region, voice->language))
        merit += RIGHT_REGION;
    if (voice == list->voices)
        merit += FIRST_OF_LIST;
    if (list->prefers_speed && strncmp(voice->description, "Kokoro,", strlen("Kokoro,")) != 0)
        merit += QUICK;
    return merit;
}

const struct tts_voice_info *tts_voice_best(const struct tts_voice_list *list, const char *language,
                                            const char *gender, size_t skip)
{
    const struct tts_voice_info *best = nullptr;
    /* Each round takes the voices of one merit, and finds the next lower that any voice has. */
    for (unsigned merit = 2 * RIGHT_GENDER, next = 0; merit > 0; merit = next, next = 0) {
        for (size_t i = 0; i < list->count; i++) {
            unsigned own = merit_of(list, &list->voices[i], language, gender);
            if (own < merit)
                next = TTS_MAX(next, own);
            if (own != merit)
                continue;
            best = &list->voices[i];
            if (skip-- == 0)
                return best;
        }
        if (best && merit >= RIGHT_GENDER && next < RIGHT_GENDER)
            break;
    }
    return best;
}

enum tts_status tts_voice_list_new(struct tts_voice_list **out, struct tts_error *err)
{
    if (!(*out = calloc(1, sizeof **out)))
        return TTS_NO_MEMORY(err);
    if (tts_voice_list_read(*out, nullptr, err) == TTS_OK)
        return TTS_OK;
    free(*out);
    *out = nullptr;
    return TTS_FAILED;
}

const struct tts_voice_info *tts_voice_list_at(const struct tts_voice_list *list, size_t index)
{
    return index < list->count ? &list->voices[index] : nullptr;
}

void tts_voice_list_free(struct tts_voice_list *list)
{
    if (list)
        tts_voice_list_clear(list);
    free(list);
}
