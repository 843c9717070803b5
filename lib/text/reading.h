/* Turns a passage into spoken words. At each position, the first of the language's rules that
 * matches says what is there. */
#ifndef TTS_TEXT_READING_H
#define TTS_TEXT_READING_H

#include "stream/stage.h"
#include "text/language.h"
#include "text/lexicon.h"

struct tts_reading {
    struct tts_stage *stage; /* for its options and its error */
    const char *tag;         /* of the language */
    const struct tts_language *language;
    const struct tts_grammar *grammar; /* for a language other than English */
    const struct tts_lexicon *lexicon;
    enum tts_punctuation punctuation;
    bool all_punctuation;           /* the voice is to be given quotes and brackets */
    struct tts_passage *respelling; /* these two are made when they are first needed */
    struct tts_locale *locale;

    struct tts_buffer said; /* the line so far */
    bool has_ipa;
    bool failed; /* the stage's error says why */

    const char *at;                  /* what is left of the passage */
    struct tts_token *token, *final; /* the token last known to hold `at`, and the last token */

    /* Context that one rule passes to the next. */
    enum tts_amount {
        TTS_NO_AMOUNT,
        TTS_ONE,     /* the last words were a number that takes a singular, */
        TTS_MANY,    /* or a plural, */
        TTS_DAY,     /* or a day of the month, */
        TTS_DATE,    /* or a whole date, */
        TTS_NAME,    /* or the number of a model or a flight, */
        TTS_ADDRESS, /* or a host's address, */
        TTS_MEASURE  /* or a number with its unit */
    } amount;
    uint64_t value;          /* the whole part of the last number */
    const char *literal_end; /* the end of the latest address or file name */
    bool ambiguous_letter;   /* the last word was a letter that could be taken for a word */
    char openers[8];         /* a quote and a bracket, if they are due before the next word */
    bool in_single_quotes, in_double_quotes;
    bool bracket_in_word; /* the last bracket opened inside a word, as in "word(s)" */
};

/* Both borrow the language's tag. Change the language only between passages. */
void tts_reading_init(struct tts_reading *reading, struct tts_stage *stage, const char *language);
void tts_reading_set_language(struct tts_reading *reading, const char *language);
/* Returns null if ICU cannot be loaded. */
const struct tts_icu *tts_reading_icu(struct tts_reading *r);
void tts_reading_release(struct tts_reading *reading);
/* Adds to reading->said, and sets each token's count of words. */
enum tts_status tts_read_passage(struct tts_reading *reading, struct tts_passage *passage);

/* saying.c, for rules. A word is credited to the token that reading->at is in. */

struct tts_token *tts_reading_token(struct tts_reading *reading);
/* Adds words that are separated by single spaces. */
void tts_say(struct tts_reading *reading, const char *words);
void tts_say_part(struct tts_reading *reading, const char *word, size_t size);
/* Adds the letter as a lone capital, which tts-g2p reads by its name. */
void tts_say_letter(struct tts_reading *reading, int32_t c);
/* Says the letters up to `end` by name, and steps past them. */
void tts_spell(struct tts_reading *reading, const char *end);
/* Adds letters to the last word, inside any quotes and brackets that have closed it. */
void tts_say_ending(struct tts_reading *reading, const char *ending);
/* Puts punctuation after the last word, unless stronger punctuation is there. */
void tts_say_mark(struct tts_reading *reading, const char *mark);

/* symbols.c */

/* The first rule names a mark if the level of punctuation asks for it. The second makes a pause. */
tts_rule tts_read_named_mark, tts_read_punctuation;
/* Names an asterisk that is neither emphasis, a bullet nor the mark of a note. */
tts_rule tts_read_star;
/* Passes over the marks of a heading or a quotation, and a line drawn with one character. */
tts_rule tts_read_decoration;
/* Whether the quote at `at`, which follows a number, is the sign of inches or of feet. */
bool tts_is_unit_mark(const char *at);
/* Finds the symbol that text begins with, of `size` bytes unless that is 0; or returns null. */
const struct tts_symbol *tts_symbol_find(const struct tts_reading *reading, const char *text,
                                         size_t size);
/* Counts how often the first character is repeated, and sets *end to the end of that run. */
size_t tts_count_run(const char *text, const char **end);
/* Whether it only decorates, as a bullet or the edge of a box does. */
bool tts_is_ornament(int32_t c);

/* quotes.c */

/* Keeps the mark, if the voice is to be given it. */
tts_rule tts_read_quote_or_bracket;
/* Call this between lines, so that a stray mark cannot affect the next. */
void tts_forget_quotes(struct tts_reading *reading);

/* digits.c. Each scan advances past what it finds. */

struct tts_number {
    const char *whole, *fraction; /* digits; the whole part may have commas */
    size_t whole_size, ndigits, nfraction;
    uint64_t value; /* of the whole part, if it has at most 18 digits */
};

size_t tts_count_digits(const char *at);
/* Fails unless the run of digits is from `least` to `most` long. */
bool tts_scan_digits(const char **at, size_t least, size_t most, unsigned *value);
/* Accepts forms such as 12, 1,234.5 and .5. */
bool tts_scan_number(const char **at, struct tts_number *n);
/* A hyphen is a minus sign only where it cannot be joining two things. */
bool tts_scan_minus(const char **at);
/* Whether only digits, operators and variables lie between `at` and an equals sign. */
bool tts_in_equation(const char *at);
/* The value of a well-formed Roman numeral, in either case; or 0. */
unsigned tts_roman_value(const char *text, size_t size);

static inline bool tts_after_number(const struct tts_reading *reading)
{
    return reading->amount == TTS_ONE || reading->amount == TTS_MANY;
}

#endif
