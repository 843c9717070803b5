#include "text/boundary.h"

/* Lines are seldom wrapped narrower than this, and headings are seldom wider. */
enum { USUAL_WRAP = 45 };

/* The token's last character before any closing quotes and brackets. */
static const char *last_char(const struct tts_token *token)
{
    const char *at = token->text + token->size - 1;
    while (at > token->text && !tts_is_lower(*at) && tts_is_any(*at, TTS_CLOSERS))
        at--;
    return at;
}

bool tts_ends_clause(const struct tts_token *token)
{
    return tts_is_any(*last_char(token), ",;:.!?");
}

static bool skip_bullet(const char **at)
{
    return **at & 0x80 &&
           (tts_skip(at, "•") || tts_skip(at, "⁃") || tts_skip(at, "‣") || tts_skip(at, "◦"));
}

/* Returns the number in a label such as "1." or "(b)", or 0. Letters count from 1000. */
static unsigned item_number(const struct tts_token *token)
{
    const char *at = token->text, *end = at + token->size;
    unsigned number;
    if (!tts_is_any(end[-1], ".)"))
        return 0;
    skip_bullet(&at);
    tts_skip(&at, "(");
    if (!tts_scan_digits(&at, 1, 3, &number))
        number = tts_is_lower(*at) ? 1000u + (unsigned)*at++ : 0;
    return at < end && at + strspn(at, ".)") >= end ? number : 0;
}

/* Whether the token after the first `count` begins an item, as "2." does in "1. Wash 2. Dry". */
static bool begins_next_item(const struct tts_passage *p, size_t count,
                             const struct tts_language *language)
{
    const struct tts_token *first = p->tokens, *next = first + count;
    const char *at = next->text;
    if (skip_bullet(&at))
        return true;
    if (count < 2 || !tts_is_any(next->text[next->size - 1], ".)") || !item_number(first))
        return false;
    return item_number(next) == item_number(first) + 1 &&
           next->text[next->size - 1] == first->text[first->size - 1] &&
           !tts_word_in(tts_past_openers(next[-1].text), language->leading_words) &&
           !tts_word_in(tts_past_openers(next[-1].text), language->counted_words);
}

bool tts_sentence_ends(const struct tts_passage *p, size_t count, const struct tts_reading *r)
{
    const struct tts_language *language = r->language;
    const struct tts_token *last = &p->tokens[count - 1],
                           *next = count < p->count ? last + 1 : nullptr;
    if (last->manner >= TTS_AS_CHARACTER)
        return false;
    if (next && next->manner < TTS_AS_CHARACTER && begins_next_item(p, count, language))
        return true;
    const char *mark = last_char(last);
    if (!tts_is_any(*mark, ".!?"))
        return false;
    const char *word = tts_past_openers(last->text),
               *following = next ? tts_past_openers(next->text) : "";
    int32_t first = tts_first_char(following);
    /* Punctuation alone belongs to what it follows, and "Jane.Doe@x.org" is one word. */
    if (next && ((!next->spelling_size && tts_is_any(*next->text, ".,;:!?)]")) ||
                 (next->glued &&
                  (!language->splits_glued || strpbrk(following, "@/(") || strpbrk(word, "@/")))))
        return false;
    bool spaced = mark == last->text && count > 1;
    if (*mark == '.' && (mark[-1] == '.' || (spaced && mark[-2] == '.'))) /* an ellipsis */
        return mark[1] != ']' && tts_is_upper(first) &&
               !tts_word_in(following, language->capitalized_words);
    const char *entry_end = word;
    if (tts_lexicon_match(r->lexicon, r->tag, &entry_end) && entry_end > mark)
        return language->starts_sentence && language->starts_sentence(following);
    if (item_number(last) &&
        (count == 1 || !tts_is_alnum(tts_first_char(tts_past_openers(last[-1].text))) ||
         last->starts_line))
        return false;
    if (*mark != '.' || mark + 1 < last->text + last->size) /* "Stop!" he said. */
        return !tts_is_lower(first);
    if (spaced)
        word = tts_past_openers(last[-1].text);
    return language->stop_ends_sentence(r, p, count, word, mark);
}

bool tts_line_break_ends(struct tts_wrapping *wrapping, const struct tts_token *last,
                         const struct tts_token *next, const struct tts_language *language)
{
    const char *at = next->text;
    bool bullet = (next->size == 1 && tts_is_any(*at, "-*+")) || *at == '#' || skip_bullet(&at);
    size_t full = wrapping->wrapped ? wrapping->wrapped * 3 / 4 : USUAL_WRAP;
    bool was_full = wrapping->width + 1 + next->ncharacters > full;
    /* No heading or item ends with a word that leads on to another. */
    bool unfinished = *last_char(last) == ',' ||
                      (tts_is_lower(*last_char(last)) &&
                       tts_word_in(tts_past_openers(last->text), language->leading_words));
    if (bullet || item_number(next)) {
        wrapping->in_list |= !unfinished && (bullet || !was_full || tts_ends_clause(last));
        return wrapping->in_list;
    }
    wrapping->word_per_line = (last->starts_line || wrapping->word_per_line) &&
                              !wrapping->wrapped && !was_full && !unfinished;
    if (unfinished ||
        (tts_is_lower(tts_first_char(tts_past_openers(next->text))) && !wrapping->word_per_line)) {
        wrapping->wrapped = TTS_MAX(wrapping->wrapped, wrapping->width);
        return false;
    }
    return !was_full;
}

bool tts_rejoin(struct tts_passage *passage, const struct tts_token *next,
                const struct tts_language *language)
{
    const struct tts_token *last = &passage->tokens[passage->count - 1];
    const char *hyphen = last->text + last->size - 1, *stem = hyphen;
    if (*hyphen != '-' || !last->spelling_size || last->manner || next->manner)
        return false;
    if (tts_is_digit(hyphen[-1]) && tts_is_digit(*next->text)) /* a range */
        return tts_passage_extend(passage, next, 0);
    if (!tts_is_lower(tts_first_char(next->text)) ||
        !tts_is_letter(tts_first_char(tts_utf8_back(hyphen))))
        return false;
    while (!tts_word_starts(stem))
        stem = tts_utf8_back(stem);
    bool compound = stem[-1] == '-' || tts_word_in(stem, language->hyphenated_words);
    return tts_passage_extend(passage, next, !compound);
}
