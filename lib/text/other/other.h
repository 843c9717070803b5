/* The rules for every language but English. The CLDR gives most of the words, and a grammar the
 * rest. What neither knows is left to espeak-ng. */
#ifndef TTS_TEXT_OTHER_OTHER_H
#define TTS_TEXT_OTHER_OTHER_H

#include "text/other/grammar.h"
#include "text/other/locale.h"

extern const struct tts_language tts_other_language;

/* numerals.c. All but the first need reading->locale and its speller. */

/* Accepts either decimal separator. The thousands may be parted by a space, or by the locale's own
 * separator, or by the other one where that cannot be a decimal point. */
bool tts_other_scan_number(const struct tts_locale *locale, const char **at, struct tts_number *n);
/* Returns false if the language lacks that set of rules. */
bool tts_other_spell(struct tts_reading *reading, double value, const char *rules);
/* With the nearest set of rules of a kind, such as "ordinal", that the language has. */
bool tts_other_spell_agreeing(struct tts_reading *reading, double value, const char *kind,
                              struct tts_agreement agreement);
void tts_other_say_cardinal(struct tts_reading *reading, uint64_t value,
                            struct tts_agreement agreement);
/* Returns false if the language has no ordinals. */
bool tts_other_say_ordinal(struct tts_reading *reading, uint64_t value,
                           struct tts_agreement agreement);
void tts_other_say_digits(struct tts_reading *reading, const char *digits, size_t count);
/* The digits after the point, as a whole number. */
uint64_t tts_fraction_value(const struct tts_number *n);
/* With any fraction. */
void tts_other_say_number(struct tts_reading *reading, const struct tts_number *n,
                          struct tts_agreement agreement);

/* Says the number and returns true, if it is a "one" that loses its vowel before that noun. */
bool tts_say_elided_one(struct tts_reading *reading, const struct tts_number *n,
                        struct tts_agreement agreement, const char *noun);

/* nouns.c */

/* A unit, a currency, or a word such as "million". */
struct tts_noun {
    const struct tts_own_noun *own; /* or null, if the CLDR has it */
    const char *name;               /* of a unit, such as "length/meter"; or of a currency */
    const char *per;                /* the unit that it is divided by, or null */
    bool is_money;
};

/* Each advances past what it finds, and returns false if nothing is there. */
bool tts_scan_unit(const struct tts_reading *reading, const char **at, struct tts_noun *noun);
bool tts_scan_currency(const struct tts_reading *reading, const char **at, struct tts_noun *noun);
bool tts_scan_scale(const struct tts_reading *reading, const char **at, struct tts_noun *noun);
/* The hundredth part of a currency, if the grammar names it. */
bool tts_find_cents(const struct tts_reading *reading, const struct tts_noun *currency,
                    struct tts_noun *cents);
void tts_say_noun(struct tts_reading *reading, const struct tts_noun *noun, enum tts_plural plural,
                  enum tts_case noun_case);
/* As in "millions d'euros". */
void tts_say_after_scale(struct tts_reading *reading, const struct tts_noun *noun);
/* Says the number and then the noun, each in the form that suits the other. */
void tts_say_counted(struct tts_reading *reading, const struct tts_number *n,
                     const struct tts_noun *noun, enum tts_case noun_case);

/* words.c */

/* Where the word or number that begins there ends, with any punctuation inside it. */
const char *tts_other_word_end(const struct tts_reading *reading, const char *word);
/* Copies the text up to `end` as one word, and advances. */
void tts_other_say_verbatim(struct tts_reading *reading, const char *end);
/* Whether the number from `word` to `mark` is made an ordinal by that full stop. */
bool tts_has_ordinal_stop(const struct tts_reading *reading, const char *word, const char *mark);
/* Steps past an abbreviation's stop, unless it also ends the sentence. */
void tts_other_skip_stop(const char **at);
bool tts_other_stop_ends_sentence(const struct tts_reading *reading,
                                  const struct tts_passage *passage, size_t count, const char *word,
                                  const char *stop);
void tts_other_name_character(struct tts_reading *reading);

/* ordinals.c */

/* If `noun` comes at `end`, says the ordinal and the noun in their case, and advances past both. */
bool tts_read_with_ordinal_noun(struct tts_reading *reading, uint64_t value, const char *end,
                                const struct tts_ordinal_noun *noun);

/* Whether the language has a speller, which this loads. The rules for digits begin with it. */
bool tts_other_can_spell(struct tts_reading *reading);

/* The rules, each in the file that its name suggests. */
tts_rule tts_read_other_time, tts_read_other_date, tts_read_other_day, tts_read_other_ordinal,
    tts_read_other_roman, tts_read_other_quantity, tts_read_other_fraction,
    tts_read_other_telephone, tts_read_other_operator, tts_read_short_form, tts_read_other_word;

#endif
