/* The text that is held, and the order of the rules that read it. */
#include "text/markup/markup.h"

constexpr char ERASED = (char)0xFF; /* which is no part of UTF-8 */

/* Where a rule applies. */
enum { IN_PROSE = 1, IN_SPAN = 2, IN_CODE = 4, IN_THOUGHT = 8 };

static const struct {
    const char *first_characters;
    enum tts_markup_level level;
    unsigned places;
    tts_markup_rule *read;
} rules[] = {
    {"`~", TTS_INLINE_MARKUP, IN_PROSE | IN_CODE, tts_markup_fence},
    {"<", TTS_BLOCK_MARKUP, IN_PROSE | IN_THOUGHT, tts_markup_thought},
    {"-=_*|:", TTS_BLOCK_MARKUP, IN_PROSE, tts_markup_ruled_line},
    {"#", TTS_BLOCK_MARKUP, IN_PROSE, tts_markup_heading},
    {"|", TTS_BLOCK_MARKUP, IN_PROSE, tts_markup_cell},
    {"`", TTS_INLINE_MARKUP, IN_PROSE | IN_SPAN, tts_markup_code_span},
    {"$", TTS_FORMULAS, IN_PROSE, tts_markup_dollar_math},
    {"\\", TTS_FORMULAS, IN_PROSE, tts_markup_backslash_math},
    {"\\", TTS_INLINE_MARKUP, IN_PROSE, tts_markup_escape},
    {"~", TTS_INLINE_MARKUP, IN_PROSE, tts_markup_strike},
    {"[", TTS_INLINE_MARKUP, IN_PROSE, tts_markup_definition},
    {"[", TTS_INLINE_MARKUP, IN_PROSE, tts_markup_task},
    {"[", TTS_INLINE_MARKUP, IN_PROSE, tts_markup_note_mark},
    {"[!", TTS_INLINE_MARKUP, IN_PROSE, tts_markup_link},
    {"&", TTS_INLINE_MARKUP, IN_PROSE, tts_markup_entity},
    {"<", TTS_INLINE_MARKUP, IN_PROSE, tts_markup_autolink},
    {"<", TTS_INLINE_MARKUP, IN_PROSE, tts_markup_comment},
    {"<", TTS_INLINE_MARKUP, IN_PROSE, tts_markup_tag},
};

bool tts_markup_waits(struct tts_markup *m, const char *furthest)
{
    m->waiting =
        m->complete && furthest >= m->complete && m->text + m->size - m->at < TTS_MARKUP_MAX;
    return m->waiting;
}

const char *tts_markup_find(const struct tts_markup *m, const char *from, const char *closer,
                            bool may_wrap)
{
    may_wrap &= !m->gatherer->stage->setup->options.lines;
    for (;; from++) {
        from += strcspn(from, (char[]){*closer, '\r', '\n', '\0'});
        if (!*from || tts_skip(&(const char *){from}, closer))
            return from;
        if (*from == *closer)
            continue;
        const char *next_line = from[0] == '\r' && from[1] == '\n' ? from + 2 : from + 1;
        next_line = tts_past_blanks(next_line);
        if (!may_wrap || tts_is_any(*next_line, "\r\n"))
            return from;
    }
}

void tts_markup_erase(struct tts_markup *m, const char *begin, const char *end)
{
    memset(m->text + (begin - m->text), ERASED, (size_t)(end - begin));
}

enum tts_status tts_markup_replace(struct tts_markup *m, const char *end, const char *words)
{
    const char *begin = m->at;
    m->at = end;
    for (const char *at = begin; at < end; at++) /* so that a message can still name its line */
        if (*at == '\n')
            m->gatherer->nlines_read++;
    return tts_tokenizer_add_text(&m->gatherer->tokenizer, words,
                                  m->sources[begin - m->text].begin_byte,
                                  m->sources[end - 1 - m->text].end_byte);
}

enum tts_status tts_markup_end_sentence(struct tts_markup *m)
{
    return m->gatherer->stage->setup->options.lines
               ? tts_tokenizer_flush(&m->gatherer->tokenizer)
               : tts_gatherer_break(m->gatherer, TTS_USUAL_PAUSE, false);
}

static enum tts_status end_line(struct tts_markup *m)
{
    bool is_sentence = m->line_is_sentence;
    m->in_table &= m->line_has_text;
    m->line_has_text = m->past_margin = m->line_is_sentence = m->is_row = false;
    m->span_size = 0;
    return is_sentence ? tts_markup_end_sentence(m) : TTS_OK;
}

static inline bool is_skipping(const struct tts_markup *m)
{
    return m->in_thought || (m->fence_size && m->level == TTS_BLOCK_MARKUP);
}

/* Hands a character to the tokenizer, unless it is in a block that is not read. */
static inline enum tts_status pass(struct tts_markup *m, int32_t c, uint64_t begin_byte,
                                   uint64_t end_byte)
{
    if (!tts_is_line_break(c)) {
        m->line_has_text |= c > ' ' && c != 0xFEFF;
        m->past_margin = m->past_margin || (c != 0xFEFF && !tts_is_any(c, " \t>-*+.)0123456789"));
        if (is_skipping(m))
            return TTS_OK;
    } else if (c != '\n' || tts_markup_previous(m) != '\r') {
        TTS_TRY(end_line(m));
    }
    return tts_tokenizer_add(&m->gatherer->tokenizer, c, begin_byte, end_byte);
}

/* A quick test, which most characters fail, of whether any rule may begin with it. */
static inline bool may_be_markup(const struct tts_markup *m, int32_t c)
{
    if (c >= 0x80 || c == ' ' || tts_is_lower(c | 0x20))
        return false;
    return m->level && tts_is_any(c, m->line_has_text ? "!#$&<[\\`|~" : "!#$&<[\\`|~-=_*:");
}

static unsigned place_of(const struct tts_markup *m)
{
    const struct tts_tokenizer *t = &m->gatherer->tokenizer;
    if (t->in_brackets || t->escape_state != TTS_IN_TEXT || (t->inline_ipa && t->previous == '['))
        return 0;
    if (m->in_thought)
        return IN_THOUGHT;
    if (m->fence_size)
        return IN_CODE;
    return m->span_size ? IN_SPAN : IN_PROSE;
}

static enum tts_status apply_rules(struct tts_markup *m)
{
    const char *first = m->at;
    unsigned place = place_of(m);
    /* The rules see no more than the limit, so that it does not matter how the input was cut. */
    char *limit = m->text + TTS_MIN(m->size, (size_t)(first - m->text) + TTS_MARKUP_MAX);
    char covered = *limit;
    *limit = '\0';
    enum tts_status status = TTS_OK;
    for (size_t i = 0; i < TTS_COUNT(rules) && status == TTS_OK && m->at == first && !m->waiting;
         i++)
        if (rules[i].level <= m->level && rules[i].places & place &&
            strchr(rules[i].first_characters, *first) && !tts_markup_waits(m, first))
            status = rules[i].read(m);
    *limit = covered;
    m->line_has_text |= m->at > first;
    return status;
}

static enum tts_status read_next(struct tts_markup *m)
{
    const char *first = m->at;
    if (*first == ERASED || tts_utf8_continues(*first)) {
        m->at++;
        return TTS_OK;
    }
    if (may_be_markup(m, (unsigned char)*first))
        TTS_TRY(apply_rules(m));
    if (m->at > first || m->waiting)
        return TTS_OK;
    size_t i = (size_t)(first - m->text);
    return pass(m, tts_utf8_next(&m->at), m->sources[i].begin_byte, m->sources[i].end_byte);
}

/* Scripts that have no spaces have no markup either, so any of their bytes ends a word. */
static const char *last_word(const struct tts_markup *m)
{
    const char *at = m->text + m->size;
    while (at > m->text && (unsigned char)at[-1] > ' ' && !(at[-1] & 0x80))
        at--;
    return at;
}

enum tts_status tts_markup_drain(struct tts_markup *m, bool ended)
{
    m->text[m->size] = '\0';
    m->complete = ended ? nullptr : last_word(m);
    m->waiting = false;
    for (m->at = m->text; *m->at && !m->waiting;)
        TTS_TRY(read_next(m));
    size_t nread = (size_t)(m->at - m->text);
    m->size -= nread;
    memmove(m->text, m->at, m->size);
    memmove(m->sources, m->sources + nread, m->size * sizeof *m->sources);
    return TTS_OK;
}

/* Whether more text can make no difference to the character, which therefore need not be held. */
static inline bool is_plain(const struct tts_markup *m, int32_t c)
{
    return !m->size && !may_be_markup(m, c);
}

enum tts_status tts_markup_add(struct tts_markup *m, int32_t c, uint64_t begin_byte,
                               uint64_t end_byte)
{
    if (is_plain(m, c))
        return pass(m, c, begin_byte, end_byte);
    size_t end = m->size + (size_t)utf8proc_encode_char(c, (uint8_t *)m->text + m->size);
    for (; m->size < end; m->size++) {
        m->sources[m->size].begin_byte = begin_byte;
        m->sources[m->size].end_byte = end_byte;
    }
    /* Most of what is held is decided by the end of its word. */
    bool first_word_ends = c <= ' ' && !m->waiting;
    return first_word_ends || m->size >= TTS_MARKUP_ROOM ? tts_markup_drain(m, false) : TTS_OK;
}

size_t tts_markup_add_letters(struct tts_markup *m, const char *text, size_t size,
                              uint64_t begin_byte)
{
    if (m->size || !m->line_has_text || !m->past_margin || is_skipping(m))
        return 0;
    return tts_tokenizer_add_letters(&m->gatherer->tokenizer, text, size, begin_byte);
}

void tts_markup_init(struct tts_markup *m, struct tts_gatherer *gatherer)
{
    const struct tts_setup *setup = gatherer->stage->setup;
    m->gatherer = gatherer;
    if (setup->options.spell || setup->options.punctuation == TTS_PUNCTUATION_ALL)
        m->level = TTS_NO_MARKUP;
    else if (setup->formulas_only)
        m->level = TTS_FORMULAS;
    else
        m->level = setup->options.markdown ? TTS_BLOCK_MARKUP : TTS_INLINE_MARKUP;
}

void tts_markup_release(struct tts_markup *m)
{
    tts_buffer_free(&m->formula);
}
