/* A sentence's tokens, laid end to end as one string, so that a rule can read across them. */
#ifndef TTS_TEXT_PASSAGE_H
#define TTS_TEXT_PASSAGE_H

#include "text/token.h"

enum { TTS_PASSAGE_MAX = 240 }; /* tokens; it has room for one more */

/* All zero is an empty one. A NUL lies before the string, as after it. Tokens are parted by a
 * space; or by a tab, which no rule reads across, where their manners differ. */
struct tts_passage {
    size_t count;
    struct tts_token tokens[TTS_PASSAGE_MAX + 1];
    char text[(TTS_PASSAGE_MAX + 1) * TTS_TOKEN_ROOM],
        spellings[(TTS_PASSAGE_MAX + 1) * TTS_TOKEN_ROOM];
};

void tts_passage_add(struct tts_passage *passage, const struct tts_token *token);
void tts_passage_drop_last(struct tts_passage *passage);
/* Adds token to the last one, whose final `ncut` bytes it replaces. False if there is no room. */
bool tts_passage_extend(struct tts_passage *passage, const struct tts_token *token, size_t ncut);

/* For looking round a place in the string. */

/* Past one space, if there is one. */
static inline const char *tts_gap(const char *at)
{
    return at + (*at == ' ');
}

/* The start of the next word, if only a space and opening marks lie between; or "". */
static inline const char *tts_word_after(const char *at)
{
    return *at == ' ' ? tts_core(at + 1) : "";
}

/* The start of the letters and digits that end before a space, or a stop and a space; or "". */
const char *tts_word_before(const char *at);

static inline bool tts_word_starts(const char *at)
{
    return !tts_is_alnum(tts_first_char(tts_utf8_back(at)));
}

/* Whether nothing but opening marks lies between it and the last white space. */
bool tts_run_starts(const char *at);
/* Whether no letter or digit comes before it; and after it. Each looks a few characters only. */
bool tts_passage_starts(const char *at);
bool tts_passage_ends(const char *at);

/* The size of the full stop at `at`, which some texts set off by a space; or 0. */
static inline size_t tts_stop_size(const char *at)
{
    if (at[0] == '.')
        return at[1] != '.';
    return at[0] == ' ' && at[1] == '.' && (!at[2] || (at[2] == ' ' && at[3] != '.')) ? 2 : 0;
}

#endif
