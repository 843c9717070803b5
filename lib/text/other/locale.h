/* What the Unicode CLDR knows of a language, through ICU: how it spells numbers, which plural form
 * follows each, and its names for units and months. */
#ifndef TTS_TEXT_OTHER_LOCALE_H
#define TTS_TEXT_OTHER_LOCALE_H

#include "base/icu.h"
#include "text/reading.h"

enum { TTS_PHRASE_SIZE = 768, TTS_MONTH_SIZE = 48 };

struct tts_locale {
    const struct tts_icu *icu;
    char language[TTS_LANGUAGE_MAX]; /* with no region */
    UNumberFormat *speller;          /* null if ICU cannot spell the language's numbers */
    UPluralRules *plurals;
    char thousands;                  /* the separator, as the tokenizer writes it */
    char months[12][TTS_MONTH_SIZE]; /* in the form that a date has */
};

/* The plural forms that the languages here have. A fraction mostly takes the last. */
enum tts_plural { TTS_PLURAL_ONE, TTS_PLURAL_FEW, TTS_PLURAL_MANY, TTS_PLURAL_OTHER };
extern const char *const tts_plural_names[];

/* Sets reading->locale. Returns false on failure, or if ICU is not installed. */
bool tts_locale_get(struct tts_reading *reading);

/* Spells with a set of rules such as "cardinal-feminine". False if the language lacks that set. */
bool tts_locale_spell(const struct tts_locale *locale, char words[TTS_PHRASE_SIZE], double value,
                      const char *rules);
enum tts_plural tts_locale_plural(const struct tts_locale *locale, double value);
/* Finds a string by a path such as "units/length/meter/one", in one of ICU's packages such as
 * "unit". Where it is a pattern for a number and a noun, only the noun is kept. */
bool tts_locale_find(const struct tts_locale *locale, char words[TTS_PHRASE_SIZE],
                     const char *package, const char *path);

#endif
