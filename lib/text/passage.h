/* A sentence's tokens, joined into one string so that a rule can read across them. */
#ifndef TTS_TEXT_PASSAGE_H
#define TTS_TEXT_PASSAGE_H

#include "text/token.h"

enum { TTS_PASSAGE_MAX = 240 }; /* tokens; it has room for one more */

/* All zero is an empty passage. The string has a NUL before it as well as after it. Tokens are
 * separated by a space, or where their manners differ by a tab, which no rule reads across. */
struct tts_passage {
    size_t count;
    struct tts_token tokens[TTS_PASSAGE_MAX + 1];
    char text[(TTS_PASSAGE_MAX + 1) * TTS_TOKEN_ROOM],
        spellings[(TTS_PASSAGE_MAX + 1) * TTS_TOKEN_ROOM];
};

/* The token may be one that the passage held further on. */
void tts_passage_add(struct tts_passage *passage, const struct tts_token *token);
void tts_passage_drop_last(struct tts_passage *passage);
/* Adds token to the last one, whose final `ncut` bytes it replaces. False if there is no room. */
bool tts_passage_extend(struct tts_passage *passage, const struct tts_token *token, size_t ncut);
/* Adds a token of punctuation to the last one. False if there is no room. */
bool tts_passage_attach(struct tts_passage *passage, const struct tts_token *token);

/* emphasis.c. Gives emphasis to the words that asterisks or underscores enclose. */
void tts_passage_find_emphasis(struct tts_passage *passage);

/* The functions below inspect the context of a position in the passage's string. */

static inline const char *tts_past_space(const char *at)
{
    return *at == ' ' ? at + 1 : at;
}

static inline const char *tts_before_space(const char *at)
{
    return at[-1] == ' ' ? at - 1 : at;
}

/* The start of the next word, if only a space and opening marks lie between; or "". */
static inline const char *tts_word_after(const char *at)
{
    return *at == ' ' ? tts_past_openers(at + 1) : "";
}

/* The start of the previous word, if only a space or a stop and a space lie between; or "". */
const char *tts_word_before(const char *at);

static inline bool tts_word_starts(const char *at)
{
    return !tts_is_alnum(tts_first_char(tts_utf8_back(at)));
}

/* Whether nothing but opening marks lies between it and the last white space. */
bool tts_run_starts(const char *at);
/* Whether no letter or digit comes before it, or after it. Each checks only a few characters. */
bool tts_passage_starts(const char *at);
bool tts_passage_ends(const char *at);

/* The size of the full stop at `at`, which some texts set off by a space; or 0. */
static inline size_t tts_stop_size(const char *at)
{
    if (at[0] == '.')
        return at[1] == '.' ? 0 : 1;
    return at[0] == ' ' && at[1] == '.' && (!at[2] || (at[2] == ' ' && at[3] != '.')) ? 2 : 0;
}

#endif
