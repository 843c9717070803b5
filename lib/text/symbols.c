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
