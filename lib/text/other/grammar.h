/* What a language needs beyond the CLDR: how a numeral agrees with the words round it, how times
 * and dates are said, and its abbreviations. Each language has a file with one of these. */
#ifndef TTS_TEXT_OTHER_GRAMMAR_H
#define TTS_TEXT_OTHER_GRAMMAR_H

#include "text/reading.h"

/* A number that counts no noun has no gender, and takes the form that is used in counting. */
enum tts_gender { TTS_NO_GENDER, TTS_MASCULINE, TTS_FEMININE, TTS_NEUTER, TTS_NGENDERS };
enum tts_case {
    TTS_NOMINATIVE,
    TTS_GENITIVE,
    TTS_DATIVE,
    TTS_ACCUSATIVE,
    TTS_INSTRUMENTAL,
    TTS_LOCATIVE,
    TTS_NCASES
};

struct tts_agreement {
    enum tts_gender gender;
    enum tts_case noun_case;
};

/* A noun that the CLDR lacks, or has in too formal a way. */
struct tts_own_noun {
    /* A list, in which the case counts. A currency goes by its ISO code, and its cents by that code
     * after a cent sign. */
    const char *written;
    /* Parted by bars. With two, they are the singular and the plural; with four, see tts_plural. */
    const char *forms;
    enum tts_gender gender;
};

struct tts_short_form {
    const char *written,
        *said; /* a space may follow each stop, and the first letter has any case */
    enum { TTS_MID_SENTENCE, TTS_MAY_END, TTS_ONLY_BEFORE_NUMBER, TTS_ONLY_BEFORE_NAME } use;
};

/* A noun that makes the number before it an ordinal, and shows its case. */
struct tts_ordinal_noun {
    const char *abbreviation, *forms[TTS_NCASES];
};

/* A list has a space before and after each word, and is in lower case. Any field may be zero. */
struct tts_grammar {
    /* Numbers. With no word for the decimal point, ICU reads a fraction in its own way. */
    const char *minus, *plus, *point, *range;
    void (*say_decimal)(struct tts_reading *reading, const struct tts_number *n,
                        enum tts_case noun_case);
    size_t fraction_digits_max;   /* that are read as one number; more are read singly */
    const char *fractions[5];     /* a half, a third, two thirds, a quarter and three quarters */
    const char *one;              /* in place of ICU's word */
    const char *one_before_vowel; /* in the feminine */

    /* Agreement. A noun has the gender whose list has its longest ending, or else is masculine. */
    const char *endings[TTS_NGENDERS];
    const char *feminine_after_two; /* endings, where "two" is followed by another case */
    const char *case_endings[TTS_NCASES], *prepositions[TTS_NCASES];
    const char *place_prepositions; /* take the locative with an ordinal */
    const char *not_nouns;          /* that often follow a number */
    const char *labels;             /* are followed by a number that counts nothing, as "page" is */
    bool capitalized_nouns;
    /* ICU's sets of rules for cardinals, if they are not named by gender and case. */
    const char *cardinal_rules[TTS_NCASES][TTS_NGENDERS];

    /* Ordinals. One that is written with its ending takes the first of these sets of rules that
     * gives that ending. */
    const char *ordinal_rules;
    bool degree_sign_is_ordinal;
    const char *sentence_starters; /* before which a stop does not make an ordinal */
    /* Says the ordinal at reading->at, where ICU has none or its gender and case do not settle it.
     */
    bool (*say_ordinal)(struct tts_reading *reading, uint64_t value,
                        struct tts_agreement agreement);
    unsigned roman_ordinal_max; /* a greater Roman numeral is a cardinal */
    const char *regnal_articles[TTS_NGENDERS];
    const char *centuries; /* nouns beside which even one letter is a Roman numeral */
    struct tts_ordinal_noun year, century;

    /* Times and dates. The patterns are words, and names in braces, which dates.c knows. */
    const char *on_the_hour, *time, *seconds, *date, *date_year;
    const char *hour_marks;    /* letters that may part hours from minutes */
    const char *clock_words;   /* may follow a time, and are not said again */
    const char *clock_openers; /* after which 14.30 is a time */
    const char *year_words;    /* may follow a date, and are not said again */
    enum tts_gender hour_gender;
    unsigned day_ordinal_max; /* a later day of the month is a cardinal */
    struct tts_agreement day; /* the usual form of that ordinal */
    const char *today;        /* after which it is in the nominative */

    /* Quantities. Each table ends with a row of zeros. */
    const struct tts_own_noun *nouns, *scales;    /* a scale is a noun such as "million" */
    const char *after_scale, *after_scale_elided; /* as in "millions de" and "millions d'euros" */
    const char *before_cents;
    bool always_names_cents; /* and not only when there are no whole units */

    const struct tts_short_form *short_forms;
};

extern const struct tts_grammar tts_german, tts_french, tts_spanish, tts_italian, tts_portuguese,
    tts_dutch, tts_russian, tts_polish;

/* That of a language that has none is all zero. */
const struct tts_grammar *tts_grammar_find(const char *tag);

/* Whether the word that begins the text is in the list, in any case. The list may be null. */
bool tts_listed(const char *text, const char *list);
/* Where the letters that begin the text end. */
const char *tts_past_letters(const char *text);

/* The case that the preposition before `at` governs, or else the nominative. */
enum tts_case tts_case_before(const struct tts_grammar *grammar, const char *at, bool is_ordinal);
/* Of the word that begins the text, when it follows that number. */
enum tts_gender tts_gender_of(const struct tts_grammar *grammar, const char *noun, uint64_t number,
                              enum tts_case noun_case);
/* For the number that is written from `at` to `end`, by the words on each side. */
struct tts_agreement tts_agreement_of(const struct tts_grammar *grammar, const char *at,
                                      const char *end, uint64_t number, bool is_ordinal);

#endif
