#include "text/other/locale.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/cache.h"

enum { UNITS_MAX = TTS_PHRASE_SIZE / 3 }; /* of UTF-16, each of which takes up to three bytes */

const char *const tts_plural_names[] = {"one", "few", "many", "other"};

/* Leaves out what is not spoken, and makes each space a plain one. */
static bool copy_words(const struct tts_icu *icu, char *words, const UChar *wide, int32_t size)
{
    UErrorCode code = U_ZERO_ERROR;
    icu->u_strToUTF8(words, TTS_PHRASE_SIZE - 1, &size, wide, size, &code);
    if (U_FAILURE(code))
        return false;
    words[size] = '\0';
    char *out = words;
    for (const char *at = words; *at;) {
        if (tts_skip(&at, " ") || tts_skip(&at, "\u00A0") || tts_skip(&at, "\u202F")) {
            if (out > words)
                *out++ = ' ';
        } else if (!tts_skip(&at, "{0}") && !tts_skip(&at, "\u00AD") && !tts_skip(&at, "\u200B")) {
            *out++ = *at++;
        }
    }
    *out = '\0';
    return out > words;
}

bool tts_locale_spell(const struct tts_locale *locale, char words[TTS_PHRASE_SIZE], double value,
                      const char *rules)
{
    const struct tts_icu *icu = locale->icu;
    char name[64];
    UChar wide[UNITS_MAX];
    int32_t size = 0;
    UErrorCode code = U_ZERO_ERROR;
    snprintf(name, sizeof name, "%%spellout-%s", rules);
    icu->u_strFromUTF8(wide, UNITS_MAX, &size, name, -1, &code);
    icu->unum_setTextAttribute(locale->speller, UNUM_DEFAULT_RULESET, wide, size, &code);
    size = icu->unum_formatDouble(locale->speller, value, wide, UNITS_MAX, nullptr, &code);
    return U_SUCCESS(code) && copy_words(icu, words, wide, size);
}

enum tts_plural tts_locale_plural(const struct tts_locale *locale, double value)
{
    UChar wide[8];
    char name[TTS_PHRASE_SIZE];
    UErrorCode code = U_ZERO_ERROR;
    int32_t size = locale->icu->uplrules_select(locale->plurals, value, wide, 8, &code);
    if (U_FAILURE(code) || !copy_words(locale->icu, name, wide, size))
        return TTS_PLURAL_OTHER;
    enum tts_plural plural = TTS_PLURAL_ONE;
    while (plural < TTS_PLURAL_OTHER && strcmp(name, tts_plural_names[plural]) != 0)
        plural++;
    return plural;
}

bool tts_locale_find(const struct tts_locale *locale, char words[TTS_PHRASE_SIZE],
                     const char *package, const char *path)
{
    const struct tts_icu *icu = locale->icu;
    char name[32];
    snprintf(name, sizeof name, "ICUDATA-%s", package ? package : "");
    UErrorCode code = U_ZERO_ERROR;
    UResourceBundle *found =
        icu->ures_openDirect(package ? name : nullptr, locale->language, &code);
    for (size_t size; *path && U_SUCCESS(code); path += size + strspn(path + size, "/")) {
        size = strcspn(path, "/");
        snprintf(name, sizeof name, "%.*s", (int)size, path);
        UResourceBundle *outer = found;
        found =
            tts_is_digit(*name)
                ? icu->ures_getByIndex(outer, (int32_t)strtol(name, nullptr, 10), nullptr, &code)
                : icu->ures_getByKey(outer, name, nullptr, &code);
        icu->ures_close(outer);
    }
    int32_t size = 0;
    const UChar *wide = icu->ures_getString(found, &size, &code);
    bool copied = U_SUCCESS(code) && copy_words(icu, words, wide, size);
    icu->ures_close(found);
    return copied;
}

static char thousands_separator(const struct tts_icu *icu, const char *tag, UErrorCode *code)
{
    UChar separator = ' ';
    UNumberFormat *decimal = icu->unum_open(UNUM_DECIMAL, nullptr, 0, tag, nullptr, code);
    icu->unum_getSymbol(decimal, UNUM_GROUPING_SEPARATOR_SYMBOL, &separator, 1, code);
    icu->unum_close(decimal);
    if (separator == 0x2019)
        return '\'';
    return (char)(separator < 0x80 ? separator : ' ');
}

static void read_months(struct tts_locale *locale)
{
    for (size_t i = 0; i < TTS_COUNT(locale->months); i++) {
        char path[64], name[TTS_PHRASE_SIZE];
        snprintf(path, sizeof path, "calendar/gregorian/monthNames/format/wide/%zu", i);
        if (tts_locale_find(locale, name, nullptr, path) && strlen(name) < TTS_MONTH_SIZE)
            memcpy(locale->months[i], name, strlen(name) + 1);
    }
}

static enum tts_status load(void *value, const void *request, struct tts_error *err)
{
    struct tts_locale *locale = value;
    const char *tag = request;
    TTS_TRY(tts_icu(&locale->icu, err));
    const struct tts_icu *icu = locale->icu;
    size_t size = strcspn(tag, "-");
    snprintf(locale->language, sizeof locale->language, "%.*s", (int)size, tag);
    UErrorCode code = U_ZERO_ERROR;
    locale->thousands = thousands_separator(icu, tag, &code);
    locale->plurals = icu->uplrules_open(tag, &code);
    locale->speller = icu->unum_open(UNUM_SPELLOUT, nullptr, 0, tag, nullptr, &code);
    /* ICU silently falls back to another language if it lacks this one. Chinese and Japanese keep
     * their digits, which espeak-ng reads better than it reads Chinese characters. */
    const char *found = U_SUCCESS(code)
                            ? icu->unum_getLocaleByType(locale->speller, ULOC_ACTUAL_LOCALE, &code)
                            : nullptr;
    if (!found || tts_word_in(tag, " ja yue zh ") || strcspn(found, "_") != size ||
        strncmp(found, tag, size) != 0) {
        icu->unum_close(locale->speller);
        locale->speller = nullptr;
    }
    read_months(locale);
    return code == U_MEMORY_ALLOCATION_ERROR ? TTS_NO_MEMORY(err) : TTS_OK;
}

static void release(void *value)
{
    struct tts_locale *locale = value;
    if (locale->speller)
        locale->icu->unum_close(locale->speller);
    if (locale->plurals)
        locale->icu->uplrules_close(locale->plurals);
}

bool tts_locale_get(struct tts_reading *r)
{
    /* Opening one is slow. It is exclusive because spelling changes the speller's set of rules. */
    static const struct tts_cache_kind kind = {sizeof(struct tts_locale), load, release,
                                               .exclusive = true};
    if (!r->locale && tts_reading_icu(r)) {
        r->locale = tts_cache_get(&tts_shared_cache, &kind, r->tag, strlen(r->tag), r->tag,
                                  &r->stage->error);
        r->failed |= !r->locale;
    }
    return r->locale;
}
