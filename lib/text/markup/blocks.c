/* Rules for Markdown's blocks. A line that is passed over leaves a blank one, and so a pause. */
#include "text/markup/markup.h"
#include "text/markup/wording.h"

static const struct tts_wording *wording(const struct tts_markup *m)
{
    return tts_wording_of(m->gatherer->language);
}

/* Plain text parts its scenes with tildes, so those open a block only if they name its language. */
static bool opens_code(const struct tts_markup *m, char character, const char *info)
{
    const char *end = tts_line_end(info);
    if (m->level == TTS_BLOCK_MARKUP)
        return character == '`' || (info < end && !memchr(info, '~', (size_t)(end - info)));
    return character == '`' && tts_past_blanks(info + strcspn(info, " \t\r\n")) == end;
}

enum tts_status tts_markup_fence(struct tts_markup *m)
{
    if (m->past_margin || strspn(m->at, "`~") < 3)
        return TTS_OK;
    const char *end = tts_line_end(m->at);
    char character;
    size_t size = tts_fence_size(m->at, &character);
    const char *info = tts_past_blanks(m->at + size);
    if (tts_markup_waits(m, end) || !size)
        return TTS_OK;
    if (m->fence_size) {
        if (size >= m->fence_size && character == m->fence_character && info == end) {
            m->fence_size = 0;
            m->at = end;
        }
        return TTS_OK;
    }
    if (!opens_code(m, character, info))
        return TTS_OK;
    m->fence_size = size;
    m->fence_character = character;
    TTS_TRY(tts_markup_end_sentence(m));
    return tts_markup_replace(m, end, m->level == TTS_BLOCK_MARKUP ? wording(m)->code : "");
}

/* The line that gives a link its address, as "[1]: https://example.org" does, is not read. */
enum tts_status tts_markup_definition(struct tts_markup *m)
{
    if (m->line_has_text || m->at[1] == '^')
        return TTS_OK;
    const char *end = tts_line_end(m->at), *target = tts_after_label(m->at);
    if (tts_markup_waits(m, target ? end : tts_markup_find(m, m->at, "]", false)) || !target)
        return TTS_OK;
    target = tts_past_blanks(target);
    const char *title = tts_past_blanks(target + strcspn(target, " \t\r\n"));
    if (target < end && tts_is_link_target(target) && (title == end || tts_is_any(*title, "\"'(")))
        m->at = end;
    return TTS_OK;
}

/* The box of an item in a list of tasks. */
enum tts_status tts_markup_task(struct tts_markup *m)
{
    if (m->past_margin || !m->line_has_text || !tts_is_any(m->at[1], " xX") ||
        tts_markup_waits(m, m->at + 2) || m->at[2] != ']' || m->at[3] != ' ')
        return TTS_OK;
    m->past_margin = true;
    return tts_markup_replace(m, m->at + 3, m->at[1] == ' ' ? "" : wording(m)->done);
}

enum tts_status tts_markup_heading(struct tts_markup *m)
{
    size_t size = strspn(m->at, "#");
    if (m->past_margin || m->at[size] != ' ')
        return TTS_OK;
    m->line_is_sentence = true;
    m->at += size;
    return tts_markup_end_sentence(m);
}

/* A rule across the page, under a heading, or under the head of a table. */
enum tts_status tts_markup_ruled_line(struct tts_markup *m)
{
    const char *end = m->at + strspn(m->at, "-=_*|: \t");
    if (m->line_has_text || tts_markup_waits(m, end) || (*end && !tts_is_any(*end, "\r\n")) ||
        end - m->at < 3)
        return TTS_OK;
    m->in_table = tts_count_columns(m->at);
    m->at = end;
    return TTS_OK;
}

/* A row is a sentence, with commas between its cells. */
enum tts_status tts_markup_cell(struct tts_markup *m)
{
    const char *next = tts_past_blanks(m->at + 1);
    bool is_first = !m->line_has_text;
    if ((!is_first && !m->is_row && !m->in_table) || tts_markup_waits(m, next))
        return TTS_OK;
    if (is_first)
        TTS_TRY(tts_markup_end_sentence(m));
    m->is_row = m->line_is_sentence = m->past_margin = true;
    bool is_last = !*next || tts_is_any(*next, "\r\n");
    return tts_markup_replace(m, m->at + 1, is_first || is_last ? "" : ", ");
}

/* What a language model thinks before it answers is not read. */
enum tts_status tts_markup_thought(struct tts_markup *m)
{
    struct tts_tag tag;
    if (!tts_scan_tag(&tag, m->at) || !tts_word_in(tag.name, " think thinking ") ||
        tag.name[tag.name_size] != '>')
        return TTS_OK;
    /* One that is mentioned in the midst of a line would silence all the rest. */
    if (tag.closing ? m->in_thought || !m->line_has_text : !m->line_has_text) {
        m->in_thought = !tag.closing;
        m->at = tag.end + 1;
    }
    return TTS_OK;
}
