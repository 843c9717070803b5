/* Rules for Markdown's forms within a line. The tokenizer and the reading deal with emphasis. */
#include "text/markup/markup.h"

enum { NESTING_MAX = 3 }; /* of brackets in a link */

/* Nothing between backticks is markup. They are handed on, as a level of punctuation names them. */
enum tts_status tts_markup_code_span(struct tts_markup *m)
{
    size_t size = strspn(m->at, "`");
    if (!m->span_size || m->span_size == size)
        m->span_size = m->span_size ? 0 : size;
    for (size_t i = 0; i < size; i++)
        TTS_TRY(tts_markup_replace(m, m->at + 1, "`"));
    return TTS_OK;
}

/* In a path or a regular expression, a backslash is no escape. */
enum tts_status tts_markup_escape(struct tts_markup *m)
{
    const struct tts_tokenizer *t = &m->gatherer->tokenizer;
    bool in_path = memchr(t->text, '\\', t->token.size) || t->previous == ':';
    bool escapes = tts_is_any(m->at[1], "#$%&*<>_`|~") ||
                   (m->level == TTS_BLOCK_MARKUP && tts_is_any(m->at[1], "!()+-.[]{}"));
    if (!escapes || in_path)
        return TTS_OK;
    return tts_markup_replace(m, m->at + 2, (char[]){m->at[1], '\0'});
}

/* The words that are struck through are still there to be seen, and so are read. */
enum tts_status tts_markup_strike(struct tts_markup *m)
{
    int32_t previous = tts_markup_previous(m);
    if (strspn(m->at, "~") == 2 && previous != '~' &&
        (previous > ' ' || (unsigned char)m->at[2] > ' '))
        m->at += 2;
    return TTS_OK;
}

/* Whether a number in brackets would be the object of the last word, as in "the answer is [3]". */
static bool last_word_leads_on(const struct tts_gatherer *g)
{
    if (!g->passage.count)
        return true;
    const char *word = tts_past_openers(g->passage.tokens[g->passage.count - 1].text);
    const struct tts_language *language = g->reading.language;
    return !tts_is_alnum(tts_first_char(word)) || tts_word_in(word, language->leading_words) ||
           tts_word_in(word, language->counted_words) ||
           tts_word_in(word,
                       " choose enter option press reference return returns see select type ");
}

/* Returns the end of a run of marks such as [3], [4][5] or [1,2]; or else `at`. */
static const char *citations_end(const char *at)
{
    unsigned number;
    for (const char *next = at; tts_skip(&next, "["); at = next) {
        do {
            if (*next == '0' || !tts_scan_digits(&next, 1, 3, &number))
                return at;
        } while (tts_skip(&next, ",") || tts_skip(&next, "-"));
        if (!tts_skip(&next, "]"))
            break;
    }
    return at;
}

/* Leaves out [^note]; and a number in brackets where it can only be a citation. An index, as in
 * list[3], has a short name before it or no punctuation after it. */
enum tts_status tts_markup_note_mark(struct tts_markup *m)
{
    const char *end = m->at + strcspn(m->at, "] \t\r\n");
    if (m->at[1] == '^' && *end == ']' && end > m->at + 2 &&
        strspn(m->at + 2, "0123456789_abcdefghijklmnopqrstuvwxyz") == (size_t)(end - m->at - 2)) {
        m->at = !m->line_has_text && end[1] == ':' ? end + 2 : end + 1;
        return TTS_OK;
    }
    end = citations_end(m->at);
    if (!m->line_has_text || *end == '(' || !tts_word_ends(end))
        return TTS_OK;
    const struct tts_token *word = &m->gatherer->tokenizer.token;
    int32_t previous = tts_markup_previous(m);
    bool ends_clause = !*end || tts_is_any(*end, ".,;\r\n");
    if (tts_is_among(previous, ".,;!?\"”") ||
        (ends_clause && (word->size ? tts_is_letter(previous) && word->size > 5
                                    : !last_word_leads_on(m->gatherer))))
        m->at = end;
    return TTS_OK;
}

/* Finds the bracket that closes the one at `at`; or else the place where that became hopeless. */
static const char *find_partner(const struct tts_markup *m, const char *at, char closer,
                                bool may_wrap)
{
    const char *end = tts_markup_find(m, at, (char[]){closer, '\0'}, may_wrap);
    unsigned nopened = 0;
    for (const char *inner = at + 1; inner < end && *end == closer; inner++) {
        if (*inner == *at && ++nopened == NESTING_MAX)
            return inner;
        if (*inner == *at)
            end = tts_markup_find(m, end + 1, (char[]){closer, '\0'}, may_wrap);
    }
    return end;
}

/* Whether the text in parentheses is one word, with or without a title in quotes. */
static bool is_destination(const char *at, const char *end)
{
    at += strcspn(at, " \t");
    return at > end || (tts_is_any(at[1], "\"'") && end[-1] == at[1]);
}

/* A link or a picture is read as its label. */
enum tts_status tts_markup_link(struct tts_markup *m)
{
    const char *open = *m->at == '!' ? m->at + 1 : m->at;
    int32_t previous = tts_markup_previous(m);
    if (*open != '[' || (open > m->at && previous > ' ' && previous != '('))
        return TTS_OK;
    const char *close = find_partner(m, open, ']', m->level == TTS_BLOCK_MARKUP);
    if (tts_markup_waits(m, close) || *close != ']' || !tts_is_any(close[1], "(["))
        return TTS_OK;
    char closer = close[1] == '(' ? ')' : ']';
    const char *end = find_partner(m, close + 1, closer, false);
    if (tts_markup_waits(m, end) || *end != closer)
        return TTS_OK;
    /* Code has both forms, as in handlers[i](x) and grid[i][j]; but not after a space. */
    bool glued = (previous < 0x80 && tts_is_alnum(previous)) || tts_is_any(previous, "])");
    bool is_link =
        closer == ')'
            ? is_destination(close, end) && (!glued || tts_is_link_target(close + 1))
            : !glued && close - open > 3 && !tts_is_digit(open[1]) &&
                  (end[-1] == '[' || tts_is_digit(close[2]) ||
                   memchr(open, ' ', (size_t)(close - open)) || m->level == TTS_BLOCK_MARKUP);
    if (!is_link)
        return TTS_OK;
    /* A citation that is also a link has only its number for a label. */
    bool is_citation = m->line_has_text && (citations_end(open) > open ||
                                            (open[1] == '[' && citations_end(open + 1) == close));
    tts_markup_erase(m, is_citation && !last_word_leads_on(m->gatherer) ? open : close, end + 1);
    m->at = open + 1;
    return TTS_OK;
}

/* An address in angle brackets is read without them. */
enum tts_status tts_markup_autolink(struct tts_markup *m)
{
    const char *end = m->at + 1 + strcspn(m->at + 1, "<> \t\r\n");
    const char *mark = m->at + strcspn(m->at, "@:>");
    if (tts_markup_waits(m, end) || *end != '>' || mark >= end ||
        (*mark == ':' && mark[1] != '/' && strncmp(m->at, "<mailto", 7) != 0))
        return TTS_OK;
    tts_markup_erase(m, end, end + 1);
    m->at++;
    return TTS_OK;
}
