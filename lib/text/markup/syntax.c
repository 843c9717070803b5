#include "text/markup/syntax.h"

size_t tts_fence_size(const char *line, char *character)
{
    line += strspn(line, " ");
    size_t size = strspn(line, *line == '`' ? "`" : "~");
    bool is_span = *line == '`' && line[size + strcspn(line + size, "`\r\n")] == '`';
    *character = *line;
    return size >= 3 && !is_span ? size : 0;
}

size_t tts_count_columns(const char *line)
{
    size_t size = strspn(line, " \t|:-"), count = 0;
    if (line + size != tts_line_end(line) || !memchr(line, '|', size))
        return 0;
    for (size_t i = 0; i < size; i++)
        if (line[i] == '-' && line[i + 1] != '-')
            count++;
    return count;
}

const char *tts_after_label(const char *line)
{
    const char *close = line + strcspn(line, "]\r\n");
    return *line == '[' && close[0] == ']' && close[1] == ':' ? close + 2 : nullptr;
}

bool tts_is_link_target(const char *text)
{
    text = tts_past_blanks(text);
    if (*text == '\n') /* it may stand on the next line */
        text = tts_past_blanks(text + 1);
    for (const char *at = text; (unsigned char)*at > ' '; at++)
        if (tts_is_any(*at, "#/<@") || (tts_is_any(*at, ".:") && tts_is_alnum(at[1])))
            return true;
    return false;
}

bool tts_scan_tag(struct tts_tag *tag, const char *at)
{
    at++;
    tag->closing = tts_skip(&at, "/");
    tag->name = at;
    while ((*at > 0 && tts_is_alnum(*at)) || *at == '-')
        at++;
    tag->name_size = (size_t)(at - tag->name);
    if (!tag->name_size || !tts_is_letter(*tag->name) || (*at && !tts_is_any(*at, " \t\r\n/>")))
        return false;
    tag->end = at + strcspn(at, "<>");
    tag->has_values = memchr(at, '=', (size_t)(tag->end - at));
    return true;
}
