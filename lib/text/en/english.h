/* What the text stage knows of English. */
#ifndef TTS_TEXT_EN_ENGLISH_H
#define TTS_TEXT_EN_ENGLISH_H

#include <strings.h>

#include "text/reading.h"

extern const struct tts_language tts_english;
extern const struct tts_symbol tts_english_symbols[];

/* Every region but the United States gets British wording. A bare "en" is American. */
static inline bool tts_is_british(const struct tts_reading *reading)
{
    return reading->tag[2] && strncasecmp(reading->tag, "en-US", 5) != 0;
}

/* Whether it is a, e, i, o, u or y, in either case. */
static inline bool tts_is_vowel(char c)
{
    enum { VOWEL_BITS = 0x1104111 }; /* bit 0 stands for a */
    return tts_is_lower(c | 0x20) && (VOWEL_BITS >> ((c | 0x20) - 'a') & 1);
}

/* lists.c: word lists in the form that tts_word_in takes. */

extern const char tts_sentence_starters[], tts_leading_words[], tts_prepositions[],
    tts_hyphenated_words[], tts_counted_words[], tts_regnal_names[], tts_labelled_words[],
    tts_short_words[], tts_acronyms[], tts_initialisms[], tts_interjections[], tts_streets[],
    tts_code_words[], tts_software[], tts_numbered_books[], tts_file_types[],
    tts_capitalized_words[], tts_determiners[], tts_function_words[], tts_speech_verbs[],
    tts_portions[], tts_stages[], tts_time_zones[];

/* context.c. A cue is a word of a list, within so many words of a place in the passage. */

bool tts_cue_before(const char *at, size_t nwords, const char *cues);
bool tts_cue_after(const char *at, size_t nwords, const char *cues);
/* On either side, within about a clause. */
bool tts_cue_near(const char *at, const char *cues);
/* The start of the number that ends there, or one space before. */
const char *tts_number_before(const char *at);
bool tts_is_plural_noun(const char *word);
/* Whether the measure from `begin` to `end` describes a noun, and so is singular: "a 5 km run". */
bool tts_modifies_noun(const char *begin, const char *end);

/* sentences.c. The first two are as in struct tts_language. */

bool tts_stop_ends_sentence(const struct tts_reading *reading, const struct tts_passage *passage,
                            size_t count, const char *word, const char *stop);
enum tts_verdict tts_judge_later(const struct tts_passage *passage, size_t count);
/* For a word that is not among the known abbreviations. */
bool tts_looks_abbreviated(const char *word, const char *stop);

/* suffixes.c */

/* Whether the s at `letter` makes a plural, as in "the under-21s", and does not mean seconds. */
bool tts_is_plural_number(const char *number, const char *letter);
/* Whether two words are parts of one sum of pounds, shillings and pence. */
bool tts_sum_goes_on(const char *word, const char *next);

/* abbreviations.c */

struct tts_abbreviation {
    const char *written, *said; /* written in lower case, without its last stop */
    enum {
        TTS_TITLE,         /* comes before a name, with or without a stop */
        TTS_BEFORE_NAME,   /* is a title only when a name follows */
        TTS_BEFORE_NUMBER, /* is an abbreviation only when a number follows */
        TTS_IN_DATE,       /* beside a number or a month */
        TTS_AFTER_NAME,    /* follows a name, with or without a stop */
        TTS_AFTER_TOWN,    /* follows the name of a town and a comma */
        TTS_BETWEEN_NAMES, /* has a stop, and a name on each side */
        TTS_BEFORE_WORD,   /* is a word too, unless it has a stop that ends no sentence */
        TTS_NEVER_LAST,    /* cannot end a sentence */
        TTS_WITH_STOP,
        TTS_ANYWHERE /* with or without a stop */
    } use;
};

/* The abbreviation at that place in a passage; or null. */
const struct tts_abbreviation *tts_abbreviation_find(const char *text);
bool tts_abbreviation_may_end(const struct tts_abbreviation *entry);
/* The length of the "U.S." or "J." or "a.m" that text begins with; or 0. */
size_t tts_initials_size(const char *text);
/* Whether it is a word with a capital that is more likely to begin a sentence than to be a name. */
bool tts_starts_sentence(const char *text);
/* Steps past an abbreviation's stop, unless it also ends the sentence, and then past any 's. */
void tts_skip_stop(struct tts_reading *reading, bool may_end);

/* numerals.c */

enum tts_form { TTS_CARDINAL, TTS_ORDINAL, TTS_PLURAL, TTS_FRACTIONS /* as in "fifths" */ };
constexpr uint64_t TTS_NUMBER_MAX = 999999999999999999u;

void tts_say_number(struct tts_reading *reading, uint64_t number, enum tts_form form);
void tts_say_year(struct tts_reading *reading, uint64_t year, enum tts_form form);
/* Says a number from 100 to 9999 in two halves, as in "twelve oh five". */
void tts_say_pairs(struct tts_reading *reading, uint64_t number);
/* Gives that form to the number that has just been said. */
void tts_inflect(struct tts_reading *reading, enum tts_form form);
void tts_say_digits(struct tts_reading *reading, const char *digits, size_t count);
/* Says the number, and then the singular or the plural noun. */
void tts_say_count(struct tts_reading *reading, uint64_t number, const char *one, const char *many);
void tts_say_whole(struct tts_reading *r, const struct tts_number *n, enum tts_form form);
void tts_say_decimal(struct tts_reading *r, const struct tts_number *n);

/* dates.c, times.c, units.c, addresses.c, words.c and symbols.c */

/* From 1 to 12, for a month's name or its abbreviation; or 0. */
unsigned tts_month(const char *text);
/* Likewise, from 1 for Monday. */
unsigned tts_weekday(const char *text);
void tts_say_day_of_month(struct tts_reading *reading, unsigned month, unsigned day,
                          bool day_first);
bool tts_is_am_pm(const char *text);
bool tts_is_unit(const char *text);
/* The name of the American state whose code is there; or null. */
const char *tts_state_name(const char *text);
/* Whether the name of a street comes after `at`, as "N. Elm St" or "5th Avenue" does. */
bool tts_street_follows(const char *at);
/* Whether those letters make no word or name, whatever their case. */
bool tts_is_initialism(const char *text, size_t size);
/* Whether English could say those ASCII letters as a word. */
bool tts_is_pronounceable(const char *text, size_t size);
/* If 's comes next, adds it to the last word. */
bool tts_say_possessive(struct tts_reading *reading);
void tts_name_character(struct tts_reading *reading);

/* The rules. Each class of text has one, in the file that its name suggests. */
tts_rule tts_read_abbreviation, tts_read_initials, tts_read_roman, tts_read_word, tts_read_dialect,
    tts_read_literal, tts_read_symbol, tts_read_stars, tts_read_emoji, tts_read_inner_stop;
tts_rule tts_read_number, tts_read_say_as, tts_read_fraction, tts_read_operator,
    tts_read_times_sign, tts_read_power, tts_read_unit, tts_read_dose_interval, tts_read_suffix,
    tts_read_money, tts_read_old_money, tts_read_spaced_thousands;
tts_rule tts_read_slashed_pair, tts_read_score, tts_read_batting_average;
tts_rule tts_read_date, tts_read_day, tts_read_calendar_range, tts_read_time, tts_read_zone;
tts_rule tts_read_telephone, tts_read_lettered_telephone, tts_read_identifier, tts_read_port,
    tts_read_version, tts_read_code, tts_read_house_number, tts_read_state, tts_read_party,
    tts_read_compass;

#endif
