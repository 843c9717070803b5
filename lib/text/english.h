/* What the text stage knows of English. */
#ifndef TTS_TEXT_ENGLISH_H
#define TTS_TEXT_ENGLISH_H

#include "text/reading.h"

/* words.c */

struct tts_abbreviation {
    const char *written, *said; /* written without its last stop */
    enum {
        TTS_TITLE,         /* leads on to a name, with or without a stop */
        TTS_BEFORE_NAME,   /* is a title only when a name follows */
        TTS_BEFORE_NUMBER, /* otherwise it is a word, or something else */
        TTS_IN_DATE,       /* beside a number */
        TTS_LEADS_ON,      /* cannot end a sentence */
        TTS_ANYWHERE
    } use;
};

/* The abbreviation that text begins with, given the tokens round it, which may be NULL; or NULL. */
const struct tts_abbreviation *tts_abbreviation_find(const char *text,
                                                     const struct tts_token *before,
                                                     const struct tts_token *next);
/* The length of the "U.S." or "J." or "a.m" that text begins with; or 0. */
size_t tts_initials_size(const char *text);
/* Whether it is a word with a capital that is more likely to begin a sentence than to be a name. */
bool tts_starts_sentence(const char *text);
bool tts_leads_on(const char *text);
bool tts_is_month(const char *text);
tts_rule tts_read_abbreviation, tts_read_initials, tts_read_roman, tts_read_symbol;

/* numerals.c */

enum tts_form { TTS_CARDINAL, TTS_ORDINAL, TTS_PLURAL, TTS_FRACTIONS /* as in "fifths" */ };
#define TTS_NUMBER_MAX 999999999999999999u

void tts_say_number(struct tts_reading *reading, uint64_t number, enum tts_form form);
void tts_say_year(struct tts_reading *reading, uint64_t year, enum tts_form form);
void tts_say_digits(struct tts_reading *reading, const char *digits, size_t count);

/* digits.c */

struct tts_number {
    const char *whole, *fraction; /* digits; the whole part may have commas */
    size_t whole_size, ndigits, nfraction;
    uint64_t value; /* of the whole part, if it has at most 18 digits */
};

size_t tts_count_digits(const char *at);
/* Each scan steps past what it finds. */
/* From least to most digits, if no more follow. */
bool tts_scan_digits(const char **at, size_t least, size_t most, unsigned *value);
/* As in 12, 1,234.5 or .5 */
bool tts_scan_number(const char **at, struct tts_number *n);
/* A hyphen is a minus only where it cannot be joining two things. */
bool tts_scan_minus(const struct tts_reading *r, const char **at);
void tts_say_whole(struct tts_reading *r, const struct tts_number *n, enum tts_form form);
void tts_say_decimal(struct tts_reading *r, const struct tts_number *n);

/* money.c and numbers.c */

tts_rule tts_read_money, tts_read_time, tts_read_date, tts_read_code, tts_read_fraction,
    tts_read_number, tts_read_unit;

#endif
