/* A passage to spoken words. At each place in it, the first rule that fits says what is there. */
#ifndef TTS_TEXT_READING_H
#define TTS_TEXT_READING_H

#include "stream/stage.h"
#include "text/lexicon.h"
#include "text/passage.h"

struct tts_reading {
    struct tts_stage *stage; /* for its options and its error */
    const char *language;
    bool english, british;
    const struct tts_lexicon *lexicon;
    enum tts_punctuation punctuation;
    struct tts_passage *respelling; /* these two are made when they are first needed */
    struct tts_foreign *foreign;

    struct tts_buffer said; /* the line so far */
    bool has_ipa;
    bool failed; /* the stage's error says why */

    const char *at;                  /* what is left of the passage */
    struct tts_token *token, *final; /* `at` is in the first, or was lately */

    /* What one rule leaves for the next. */
    enum tts_amount {
        TTS_NO_AMOUNT,
        TTS_ONE,    /* the last words were a number that takes a singular, */
        TTS_MANY,   /* or a plural, */
        TTS_DAY,    /* or a day of the month, */
        TTS_MEASURE /* or a number with its unit */
    } amount;
    uint64_t value;          /* the whole part of the last number */
    const char *literal_end; /* of the address or file name that `at` is in, if it lies ahead */
    bool open_a;             /* the last word was the letter A, where an article could stand */
};

/* If it fits at reading->at, says something, steps past it and returns true. */
typedef bool tts_rule(struct tts_reading *reading);

/* Both borrow the language's tag. The second comes between passages. */
void tts_reading_init(struct tts_reading *reading, struct tts_stage *stage, const char *language);
void tts_reading_set_language(struct tts_reading *reading, const char *language);
/* NULL if ICU cannot be had. */
const struct tts_icu *tts_reading_icu(struct tts_reading *r);
void tts_reading_release(struct tts_reading *reading);
/* Adds to reading->said, and sets each token's count of words. */
enum tts_status tts_read_passage(struct tts_reading *reading, struct tts_passage *passage);

/* saying.c, for rules. A word is credited to the token that reading->at is in. */

struct tts_token *tts_reading_token(struct tts_reading *reading);
/* One or more words, with a space between each two. */
void tts_say(struct tts_reading *reading, const char *words);
void tts_say_part(struct tts_reading *reading, const char *word, size_t size);
/* A capital, alone, is the name of its letter. */
void tts_say_letter(struct tts_reading *reading, int32_t c);
/* Says the letters up to `end` by name, and steps past them. */
void tts_spell(struct tts_reading *reading, const char *end);
/* Puts punctuation after the last word, unless stronger punctuation is there. */
void tts_say_mark(struct tts_reading *reading, const char *mark);
/* If 's comes next, adds it to the last word. */
bool tts_say_possessive(struct tts_reading *reading);

/* symbols.c */

/* Punctuation that the level asks to have named; and that which only makes a pause. */
tts_rule tts_read_named_mark, tts_read_punctuation;
/* Says the name of the character at reading->at, and steps past it. */
void tts_name_character(struct tts_reading *reading);
/* Whether it only decorates, as a bullet or the edge of a box does. */
bool tts_is_ornament(int32_t c);

static inline bool tts_after_number(const struct tts_reading *reading)
{
    return reading->amount == TTS_ONE || reading->amount == TTS_MANY;
}

#endif
