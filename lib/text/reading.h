/* Tokens to spoken words. At each place in a token, the first rule that fits says what is there. */
#ifndef TTS_TEXT_READING_H
#define TTS_TEXT_READING_H

#include "base/buffer.h"
#include "text/token.h"

struct tts_reading {
    bool english, british;
    struct tts_buffer said; /* the line so far */
    uint64_t nwords;        /* said for this token */

    const struct tts_token *before, *token, *next; /* in the sentence, or NULL */
    const char *at;                                /* what is left of the token */

    /* What one rule leaves for the next. */
    enum tts_amount { TTS_NO_AMOUNT, TTS_ONE, TTS_MANY } amount; /* the last words were a number */
    const char *owed; /* to be said after the next token, as "dollars" is in "$5 million" */
};

/* If it fits at reading->at, says something, steps past it and returns true. */
typedef bool tts_rule(struct tts_reading *reading);

/* Adds token `index` of a sentence to reading->said. */
void tts_read_token(struct tts_reading *reading, const struct tts_token *tokens, size_t count,
                    size_t index);

/* For rules. */

/* One or more words, with a space between each two. */
void tts_say(struct tts_reading *reading, const char *words);
void tts_say_part(struct tts_reading *reading, const char *word, size_t size);
/* Puts punctuation after the last word, unless stronger punctuation is there. */
void tts_say_mark(struct tts_reading *reading, const char *mark);
/* Steps past text, if it is there. */
bool tts_skip(const char **at, const char *text);

static inline bool tts_word_ends(const char *at)
{
    return !tts_is_alnum(tts_first_char(at));
}

static inline bool tts_at_core(const struct tts_reading *reading)
{
    return reading->at == tts_token_core(reading->token);
}

#endif
