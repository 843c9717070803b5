#include "text/boundary.h"

#include "text/english.h"

/* Lines are seldom wrapped narrower than this, and headings are seldom wider. */
enum { USUAL_WRAP = 45 };

/* The token's last character before any closing quotes and brackets. */
static const char *tail(const struct tts_token *token)
{
    const char *at = token->text + token->size - 1;
    while (at > token->text && !tts_is_lower(*at) && tts_is_any(*at, TTS_CLOSERS))
        at--;
    return at;
}

bool tts_ends_clause(const struct tts_token *token)
{
    return tts_is_any(*tail(token), ",;:.!?");
}

/* As in "1." or "b)". */
static bool is_item_number(const struct tts_token *token)
{
    size_t size = strspn(token->text, "0123456789");
    if (!size && tts_is_lower(token->text[0]))
        size = 1;
    return size && size <= 3 && tts_is_any(token->text[size], ".)") &&
           !token->text[size + strspn(token->text + size, ".)")];
}

/* "U.S." or "J." may or may not end a sentence. It does before a word that is no name. */
static bool initial_ends(const struct tts_token *last, const struct tts_token *before,
                         const char *next)
{
    bool pronoun = strcmp(tts_token_core(last), "I.") == 0 &&
                   !tts_is_upper(tts_first_char(tts_token_core(before)));
    return pronoun ? tts_is_upper(tts_first_char(next)) : tts_starts_sentence(next);
}

bool tts_sentence_ends(const struct tts_token *tokens, size_t count, const struct tts_token *next,
                       bool english)
{
    const struct tts_token *last = &tokens[count - 1], *before = count > 1 ? last - 1 : NULL;
    const char *mark = tail(last);
    if (!tts_is_any(*mark, ".!?"))
        return false;
    const char *word = tts_token_core(last), *following = tts_token_core(next);
    int32_t first = tts_first_char(following);
    if (tts_is_any(first, ".,;:!?") && !next->spelling_size)
        return false;
    if (*mark == '.' && (mark == last->text || mark[-1] == '.')) /* an ellipsis */
        return tts_is_upper(first) && !tts_word_in(following, " i ");
    if (*mark != '.' || mark[1]) /* "Stop!" he said. */
        return !tts_is_lower(first);
    if (is_item_number(last) && (count == 1 || !before->spelling_size || last->starts_line))
        return false;
    const struct tts_abbreviation *short_form =
        english ? tts_abbreviation_find(word, before, next) : NULL;
    if (short_form && word + strlen(short_form->written) == mark)
        return (short_form->use == TTS_ANYWHERE || short_form->use == TTS_IN_DATE) &&
               tts_starts_sentence(following);
    if (word + tts_initials_size(word) > mark)
        return initial_ends(last, before, following);
    return true;
}

bool tts_line_break_ends(struct tts_wrapping *wrapping, const struct tts_token *last,
                         const struct tts_token *next)
{
    bool bullet = (!next->spelling_size && next->size == 1 && tts_is_any(next->text[0], "-*")) ||
                  strncmp(next->text, "•", 3) == 0 || next->text[0] == '#';
    size_t full = wrapping->wrapped ? wrapping->wrapped * 3 / 4 : USUAL_WRAP;
    bool ran_out = wrapping->width + 1 + next->ncharacters > full;
    /* No heading or item ends with a word that leads on to another. */
    bool open =
        *tail(last) == ',' || (tts_is_lower(*tail(last)) && tts_leads_on(tts_token_core(last)));
    if (bullet || is_item_number(next)) {
        wrapping->in_list |= !open && (bullet || !ran_out || tts_ends_clause(last));
        return wrapping->in_list;
    }
    bool lone_word = last->starts_line && !wrapping->wrapped && !ran_out;
    if (open || (tts_is_lower(tts_first_char(tts_token_core(next))) && !lone_word)) {
        wrapping->wrapped = TTS_MAX(wrapping->wrapped, wrapping->width);
        return false;
    }
    return !ran_out;
}

bool tts_rejoin(struct tts_token *last, const struct tts_token *next)
{
    if (last->size < 2 || last->text[last->size - 1] != '-' || !last->spelling_size ||
        !tts_is_lower(tts_first_char(next->text)) || last->size + next->size > TTS_TOKEN_MAX ||
        last->spelling_size + next->spelling_size > TTS_TOKEN_MAX)
        return false;
    const char *letter = last->text + last->size - 2;
    while (tts_utf8_continues(*letter))
        letter--;
    if (!tts_is_letter(tts_first_char(letter)))
        return false;
    memcpy(last->text + last->size - 1, next->text, next->size + 1);
    last->size += next->size - 1;
    memcpy(last->spelling + last->spelling_size, next->spelling, next->spelling_size);
    last->spelling_size += next->spelling_size;
    last->end_byte = next->end_byte;
    return true;
}
