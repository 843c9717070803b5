#include "text/passage.h"

enum { LOOKAROUND = 8 }; /* bytes */

void tts_passage_add(struct tts_passage *p, const struct tts_token *token)
{
    struct tts_token *added = &p->tokens[p->count];
    *added = *token;
    added->text = p->text + 1;
    added->spelling = p->spellings;
    if (p->count++) {
        const struct tts_token *last = added - 1;
        added->text = last->text + last->size;
        added->spelling = last->spelling + last->spelling_size;
        if (!token->glued)
            *added->text++ =
                last->manner == token->manner && token->manner < TTS_AS_CHARACTER ? ' ' : '\t';
    }
    memmove(added->text, token->text, token->size + 1);
    memmove(added->spelling, token->spelling, token->spelling_size);
}

void tts_passage_drop_last(struct tts_passage *p)
{
    if (--p->count)
        p->tokens[p->count - 1].text[p->tokens[p->count - 1].size] = '\0';
}

bool tts_passage_extend(struct tts_passage *p, const struct tts_token *token, size_t ncut)
{
    struct tts_token *last = &p->tokens[p->count - 1];
    if (last->size + token->size > TTS_TOKEN_MAX ||
        last->spelling_size + token->spelling_size >= TTS_TOKEN_MAX)
        return false;
    memcpy(last->text + last->size - ncut, token->text, token->size + 1);
    last->size += token->size - ncut;
    if (!ncut)
        last->spelling[last->spelling_size++] = '-';
    memcpy(last->spelling + last->spelling_size, token->spelling, token->spelling_size);
    last->spelling_size += token->spelling_size;
    last->end_byte = token->end_byte;
    return true;
}

bool tts_passage_attach(struct tts_passage *p, const struct tts_token *token)
{
    struct tts_token *last = &p->tokens[p->count - 1];
    if (last->size + token->size > TTS_TOKEN_MAX || last->manner >= TTS_AS_CHARACTER)
        return false;
    memcpy(last->text + last->size, token->text, token->size + 1);
    last->size += token->size;
    return true;
}

const char *tts_word_before(const char *at)
{
    if (!*at || *--at != ' ')
        return "";
    if (at[-1] == '.')
        at -= at[-2] == ' ' ? 2 : 1;
    const char *end = at;
    while (!tts_word_starts(at))
        at = tts_utf8_back(at);
    return at < end ? at : "";
}

bool tts_run_starts(const char *at)
{
    for (size_t i = 0; i < LOOKAROUND && tts_is_any(at[-1], TTS_OPENERS "<"); i++)
        at--;
    return (unsigned char)at[-1] <= ' ';
}

bool tts_passage_starts(const char *at)
{
    const char *from = at;
    while (at[-1] && from - at < LOOKAROUND && tts_word_starts(at))
        at = tts_utf8_back(at);
    return !at[-1];
}

bool tts_passage_ends(const char *at)
{
    const char *from = at;
    while (*at && at - from < LOOKAROUND && tts_word_ends(at))
        tts_utf8_next(&at);
    return !*at;
}
