/* Emphasis that is typed as *this*, **this** or _this_. */
#include "text/passage.h"

/* The asterisk or underscore that stands before the token's word, or 0. */
static char opening_mark(const struct tts_token *token)
{
    const char *word = tts_past_openers(token->text);
    for (const char *at = token->text; at < word && !tts_word_ends(word); at++)
        if (tts_is_any(*at, "*_"))
            return *at;
    return 0;
}

/* Whether the mark is among the punctuation that follows the token's word. */
static bool is_closed_by(const struct tts_token *token, char mark)
{
    bool found = false;
    for (const char *at = token->text + token->size; at > token->text;) {
        at = tts_utf8_back(at);
        if (!tts_word_ends(at))
            return found;
        found |= *at == mark;
    }
    return false;
}

void tts_passage_find_emphasis(struct tts_passage *passage)
{
    struct tts_token *end = passage->tokens + passage->count;
    for (struct tts_token *first = passage->tokens; first < end; first++) {
        char mark = first->manner == TTS_AS_TEXT ? opening_mark(first) : 0;
        if (!mark)
            continue;
        struct tts_token *last = first;
        while (last < end && last < first + TTS_EMPHASIS_WORDS_MAX && !is_closed_by(last, mark))
            last++;
        if (last == end || last == first + TTS_EMPHASIS_WORDS_MAX)
            continue;
        for (struct tts_token *token = first; token <= last; token++)
            token->prosody.emphasis = TTS_MAX(token->prosody.emphasis, 1);
        first = last;
    }
}
