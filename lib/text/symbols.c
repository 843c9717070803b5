/* Rules for punctuation, in any language. */
#include "text/reading.h"

const struct tts_symbol *tts_symbol_find(const struct tts_reading *r, const char *text, size_t size)
{
    for (const struct tts_symbol *symbol = r->language->symbols; symbol->written; symbol++)
        if (*symbol->written == *text && (!size || strlen(symbol->written) == size) &&
            strncmp(text, symbol->written, strlen(symbol->written)) == 0)
            return symbol;
    return nullptr;
}

bool tts_is_ornament(int32_t c)
{
    return (c >= 0x2500 && c <= 0x25FF) || c == 0x2022 || c == 0x2023 || c == 0x2043 || c == 0xB7 ||
           c == 0x2020 || c == 0x2021 || c == 0x2042 || c == 0x2766;
}

size_t tts_count_run(const char *text, const char **end)
{
    int32_t c = tts_first_char(text);
    size_t count = 0;
    *end = text;
    while (tts_utf8_next(&text) == c) {
        *end = text;
        count++;
    }
    return count;
}

bool tts_read_named_mark(struct tts_reading *r)
{
    if (!r->punctuation)
        return false;
    const char *first = r->at, *second = first, *end;
    int32_t c = tts_utf8_next(&second);
    const struct tts_symbol *symbol = tts_symbol_find(r, first, (size_t)(second - first));
    if (symbol ? symbol->level > r->punctuation
               : !tts_is_ornament(c) || r->punctuation < TTS_PUNCTUATION_ALL)
        return false;
    size_t count = tts_count_run(first, &end);
    if (count > 3 && r->language->say_run_length) {
        r->language->say_run_length(r, count);
        count = 1;
    }
    for (size_t i = 0; i < count; i++) {
        r->at = first;
        r->language->name_character(r);
    }
    /* A mark that has been named still makes its pause. */
    r->at = first;
    if (tts_is_any(c, ",;:.!?") && tts_word_ends(end))
        tts_read_punctuation(r);
    r->at = end;
    return true;
}

bool tts_read_punctuation(struct tts_reading *r)
{
    if (tts_read_quote_or_bracket(r))
        return true;
    const char *at = r->at;
    size_t ndots = *at == '.' ? strspn(at, ".") : 0, nhyphens = *at == '-' ? strspn(at, "-") : 0;
    bool alone = (unsigned char)at[-1] <= ' ' && (unsigned char)at[nhyphens] <= ' ';
    if (ndots > 1) {
        tts_say_mark(r, "...");
        at += ndots;
    } else if (tts_skip(&at, TTS_DASH) || nhyphens > 1 || (nhyphens && alone)) {
        tts_say_mark(r, TTS_DASH);
        at += nhyphens;
    } else if (tts_is_any(*at, ",;:.!?")) {
        tts_say_mark(r, (char[]){*at, '\0'});
        at++;
    } else if (tts_is_any(*at, "()[]{}|")) {
        /* An aside is set off as by commas, but "word(s)" has none. */
        if (tts_is_any(*at, "([{") ? tts_run_starts(at) : tts_word_ends(at + 1))
            tts_say_mark(r, ",");
        r->amount = TTS_NO_AMOUNT;
        at++;
    } else if (tts_is_any(*at, TTS_OPENERS "-")) {
        at++;
    }
    bool found = at != r->at;
    r->at = at;
    return found;
}

bool tts_read_star(struct tts_reading *r)
{
    const char *at = r->at;
    if (*at != '*' || at[-1] == '*' || at[1] == '*' ||
        (tts_reading_token(r)->starts_line && !tts_is_digit(at[1]) && tts_run_starts(at)))
        return false;
    const char *after = at + 1 + strspn(at + 1, TTS_CLOSERS ".,;:!?");
    bool alone = tts_run_starts(at) && (unsigned char)*after <= ' ' && !tts_passage_starts(at) &&
                 (at[1] != ' ' || at[2] != '*') && (at[-1] != ' ' || at[-2] != '*');
    bool in_code = (tts_run_starts(at) && tts_is_digit(at[1]) && !strchr(at + 1, '*')) ||
                   (at[1] == '.' && tts_is_letter(at[2]));
    bool is_grade =
        tts_is_any(at[-1], "12345") && at[-2] == ' ' && tts_is_lower(*tts_word_after(at + 1));
    if (!alone && !in_code && !is_grade)
        return false;
    r->language->name_character(r);
    return true;
}

bool tts_read_decoration(struct tts_reading *r)
{
    const struct tts_token *token = tts_reading_token(r);
    if (!tts_is_any(*r->at, "=+#~<>/\\^%@"))
        return false;
    const char *end;
    size_t run = tts_count_run(r->at, &end);
    bool margin = token->starts_line && run == token->size && *end && tts_is_any(*r->at, "#>+");
    if (run < 3 && !margin)
        return false;
    r->at = end;
    return true;
}

/* Finds the nearest quote of that kind at the edge of a word, going one way; or returns null. */
static const char *find_quote(const char *at, int step)
{
    enum { REACH = 1000 }; /* bytes */
    for (int i = 1; i < REACH && at[i * step]; i++) {
        const char *other = at + i * step;
        if (*other == *at && (tts_word_starts(other) || tts_word_ends(other + 1)) &&
            !tts_is_digit(other[-1]))
            return other;
    }
    return nullptr;
}

/* It closes a quotation if one is open, unless another quote is to come that can close that. */
bool tts_is_unit_mark(const char *at)
{
    const char *before = find_quote(at, -1), *after = find_quote(at, 1);
    bool is_open = before && tts_run_starts(before);
    return (tts_word_ends(at + 1) || at[1] == 'x') &&
           (!is_open || (after && !tts_run_starts(after)));
}
