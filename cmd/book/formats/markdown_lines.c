/* Rewrites the lines of Markdown whose words md4c would drop or misread. */
#include "base/utf8.h"
#include "book/readers.h"

/* Cells past the last column join that one. */
static void add_row(struct tts_buffer *out, const char *line, const char *end, size_t ncolumns)
{
    const char *first = line + strspn(line, " \t");
    bool in_code = false;
    for (const char *at = line; at < end; at++) {
        bool escaped = at > line && at[-1] == '\\';
        if (*at == '`' && !escaped)
            in_code = !in_code;
        bool ends_cell = *at == '|' && at > first && !escaped && !in_code;
        tts_buffer_add(out, ends_cell && ncolumns == 1 ? " " : at, 1);
        if (ends_cell && ncolumns > 1)
            ncolumns--;
    }
}

/* Such a line would be raw HTML and no part of a paragraph, unless something comes before it. */
static bool opens_with_comment(const char *line)
{
    const char *end = line + strcspn(line, "\n");
    if (!tts_skip(&line, "<!--"))
        return false;
    while (tts_skip(&line, " ") || tts_skip(&line, "\u00A0"))
        ;
    if (!tts_skip(&line, "voice:"))
        return false;
    while (line < end && !tts_skip(&line, "-->"))
        line++;
    return line + strspn(line, " \t") < end;
}

void tts_markdown_keep_lines(struct tts_buffer *out, const char *text)
{
    size_t fence = 0, ncolumns = 0;
    char fence_character = 0, character;
    for (const char *line = text, *next; *line; line = next) {
        next = tts_next_line(line);
        size_t own_fence = tts_fence_size(line, &character);
        const char *definition = fence ? nullptr : tts_after_label(line);
        if (own_fence || strspn(line, " \t") == strcspn(line, "\n"))
            ncolumns = 0;
        if (definition && line[1] == '^') { /* md4c has no notes */
            tts_buffer_string(out, "\n<div class=footnote>\n\n");
            tts_buffer_add(out, definition, (size_t)(next - definition));
            tts_buffer_string(out, "\n\n</div>\n\n");
        } else if (ncolumns) {
            add_row(out, line, next, ncolumns);
        } else {
            tts_buffer_string(out, !fence && opens_with_comment(line) ? "<span></span>" : "");
            tts_buffer_string(out, definition && !tts_is_link_target(definition) ? "\\" : "");
            tts_buffer_add(out, line, (size_t)(next - line));
            ncolumns = fence ? 0 : tts_count_columns(line);
        }
        if (!fence) {
            fence = own_fence;
            fence_character = character;
        } else if (own_fence >= fence && character == fence_character) {
            fence = 0;
        }
    }
}
