/* Rewrites the lines of Markdown whose words md4c would drop. */
#include "base/utf8.h"
#include "book/readers.h"

/* The length of the code fence that begins the line, or 0. Sets *character to its ` or ~. */
static size_t fence_size(const char *line, char *character)
{
    line += strspn(line, " ");
    size_t size = strspn(line, *line == '`' ? "`" : "~");
    bool is_span = *line == '`' && memchr(line + size, '`', strcspn(line + size, "\n"));
    *character = *line;
    return size >= 3 && !is_span ? size : 0;
}

/* The number of a table's columns, if the line is the rule under its head; or 0. */
static size_t count_columns(const char *line)
{
    size_t size = strcspn(line, "\n"), count = 0;
    if (strspn(line, " \t|:-") != size || !memchr(line, '|', size))
        return 0;
    for (size_t i = 0; i < size; i++)
        if (line[i] == '-' && line[i + 1] != '-')
            count++;
    return count;
}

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

/* What follows the "[label]:" that opens the line; or null. */
static const char *after_label(const char *line)
{
    const char *close = line + strcspn(line, "]\n");
    return *line == '[' && close[0] == ']' && close[1] == ':' ? close + 2 : nullptr;
}

/* Whether the text after "[label]:" is a URL, and not prose as in "[Alice]: Hello." */
static bool is_link_target(const char *text)
{
    text += strspn(text, " \t");
    if (*text == '\n') /* it may stand on the next line */
        text += 1 + strspn(text + 1, " \t");
    for (const char *at = text; (unsigned char)*at > ' '; at++)
        if (tts_is_any(*at, "#/<@") || (tts_is_any(*at, ".:") && tts_is_alnum(at[1])))
            return true;
    return false;
}

void tts_markdown_keep_lines(struct tts_buffer *out, const char *text)
{
    size_t fence = 0, ncolumns = 0;
    char fence_character = 0, character;
    for (const char *line = text, *next; *line; line = next) {
        next = tts_next_line(line);
        size_t own_fence = fence_size(line, &character);
        const char *definition = fence ? nullptr : after_label(line);
        if (own_fence || strspn(line, " \t") == strcspn(line, "\n"))
            ncolumns = 0;
        if (definition && line[1] == '^') { /* md4c has no notes */
            tts_buffer_string(out, "\n<div class=footnote>\n\n");
            tts_buffer_add(out, definition, (size_t)(next - definition));
            tts_buffer_string(out, "\n\n</div>\n\n");
        } else if (ncolumns) {
            add_row(out, line, next, ncolumns);
        } else {
            tts_buffer_string(out, definition && !is_link_target(definition) ? "\\" : "");
            tts_buffer_add(out, line, (size_t)(next - line));
            ncolumns = fence ? 0 : count_columns(line);
        }
        if (!fence) {
            fence = own_fence;
            fence_character = character;
        } else if (own_fence >= fence && character == fence_character) {
            fence = 0;
        }
    }
}
