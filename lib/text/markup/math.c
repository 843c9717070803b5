/* Rules that find TeX's mathematics among prose, prices and paths. */
#include "text/markup/formula.h"
#include "text/markup/markup.h"

static bool has_any(const char *at, const char *end, const char *characters)
{
    return at + strcspn(at, characters) < end;
}

/* Whether it has a word, and nothing that only a formula would have. */
static bool is_prose(const char *at, const char *end)
{
    if (has_any(at, end, "\\^_="))
        return false;
    bool has_operand = false;
    for (; at < end; at++) {
        if (strspn(at, "abcdefghijklmnopqrstuvwxyz") > 2)
            return true;
        has_operand |= tts_is_alnum(*at) || *at & 0x80;
    }
    return !has_operand;
}

/* Each variable is given the manner of a character, so that "2 m" is no length. */
static enum tts_status say_formula(struct tts_markup *m, const char *end)
{
    struct tts_tokenizer *t = &m->gatherer->tokenizer;
    uint64_t begin_byte = m->sources[m->at - m->text].begin_byte,
             end_byte = m->sources[end - 1 - m->text].end_byte;
    for (const char *at = tts_buffer_text(&m->formula); *at;) {
        bool is_variable = tts_skip(&at, TTS_VARIABLE_MARK) && tts_is_lower(*at | 0x20);
        if (is_variable) {
            TTS_TRY(tts_tokenizer_flush(t));
            t->manner = TTS_AS_CHARACTER;
        }
        int32_t c = *at ? tts_utf8_next(&at) : ' ';
        TTS_TRY(
            tts_tokenizer_add(t, c <= ' ' || tts_is_line_break(c) ? ' ' : c, begin_byte, end_byte));
        if (is_variable) {
            TTS_TRY(tts_tokenizer_flush(t));
            t->manner = TTS_AS_TEXT;
        }
    }
    return tts_markup_replace(m, end, "");
}

/* Reads the text up to `end`, if it is a formula. Each of its two delimiters has that size. */
static enum tts_status read_formula(struct tts_markup *m, const char *end, size_t delimiter_size)
{
    const char *tex = m->at + delimiter_size, *tex_end = end - delimiter_size;
    tts_buffer_cut(&m->formula, 0);
    if (is_prose(tex, tex_end) || !tts_tex_write(&m->formula, tex, tex_end, m->gatherer->language))
        return TTS_OK;
    return m->formula.failed ? TTS_NO_MEMORY(&m->gatherer->stage->error) : say_formula(m, end);
}

/* A formula that opens a line is displayed, and may run over several. */
static enum tts_status read_delimited(struct tts_markup *m, const char *closer)
{
    const char *close = tts_markup_find(m, m->at + 2, closer, !m->past_margin);
    if (tts_markup_waits(m, close) || *close != *closer)
        return TTS_OK;
    return read_formula(m, close + 2, 2);
}

/* Finds the next dollar sign; or else the end of the sentence, so that a price holds back no more
 * than that. */
static const char *find_dollar(const char *at)
{
    while (*at && !tts_is_any(*at, "$\r\n") && !(tts_is_any(*at, ".?") && at[1] == ' '))
        at += *at == '\\' && tts_is_any(at[1], "$\\") ? 2 : 1;
    return at;
}

/* Between two prices or two of a shell's variables, the second sign leads a word. */
enum tts_status tts_markup_dollar_math(struct tts_markup *m)
{
    int32_t previous = tts_markup_previous(m);
    if (previous == '$' || (previous < 0x80 && tts_is_alnum(previous)))
        return TTS_OK;
    if (m->at[1] == '$')
        return read_delimited(m, "$$");
    const char *close = find_dollar(m->at + 1);
    if (tts_markup_waits(m, close) || *close != '$')
        return TTS_OK;
    bool padded = m->at[1] == ' ' || close[-1] == ' ';
    bool leads_word = (tts_is_alnum(close[1]) && !tts_word_in(close + 1, " s th ")) ||
                      tts_is_any(close[1], "${(") || (close[1] == '.' && tts_is_digit(close[2]));
    if (leads_word || (padded && !has_any(m->at, close, "\\^")))
        return TTS_OK;
    return read_formula(m, close + 1, 1);
}

/* Returns the end of the groups in braces that follow one another from `at`. */
static const char *groups_end(const char *at)
{
    for (int depth = 0; *at && !tts_is_any(*at, "\r\n") && (depth || *at == '{'); at++) {
        if (*at == '{')
            depth++;
        else if (*at == '}')
            depth--;
    }
    return at;
}

/* Language models also write a few commands, and whole environments, with no delimiters. */
enum tts_status tts_markup_backslash_math(struct tts_markup *m)
{
    if (tts_is_any(m->at[1], "(["))
        return read_delimited(m, m->at[1] == '(' ? "\\)" : "\\]");
    const char *name = m->at + 1, *end = name + strspn(name, "abcdefghijklmnopqrstuvwxyz");
    if (*end != '{' || !tts_word_in(name, " begin boxed dfrac frac sqrt text textbf "))
        return TTS_OK;
    if (tts_word_in(name, " begin ")) {
        end = tts_markup_find(m, end, "\\end{", true);
        if (tts_markup_waits(m, end) || !tts_skip(&end, "\\end"))
            return TTS_OK;
    }
    end = groups_end(end);
    return tts_markup_waits(m, end) ? TTS_OK : read_formula(m, end, 0);
}
