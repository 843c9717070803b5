/* Reads Markdown by converting it to HTML. */
#include <md4c-html.h>

#include "base/utf8.h"
#include "book/readers.h"

static void add_html(const char *text, MD_SIZE size, void *html)
{
    size_t nshielded = strlen(TTS_SHIELDED_BRACKET);
    const char *end = text + size;
    for (const char *at = text; (at = memchr(at, *TTS_SHIELDED_BRACKET, (size_t)(end - at)));
         at++) {
        if ((size_t)(end - at) >= nshielded && memcmp(at, TTS_SHIELDED_BRACKET, nshielded) == 0) {
            tts_buffer_add(html, text, (size_t)(at - text));
            tts_buffer_string(html, "&lt;");
            text = at + nshielded;
        }
    }
    tts_buffer_add(html, text, (size_t)(end - text));
}

/* Whether the line is `text`, apart from trailing spaces. */
static bool line_is(const char *line, const char *text)
{
    return tts_skip(&line, text) && strcspn(line, "\n") == strspn(line, " \t");
}

static bool is_yaml_key(const char *line)
{
    const char *at = line;
    for (const char *next = at; tts_is_alnum(tts_utf8_next(&next)) || tts_is_any(*at, "-_.\"'");)
        at = next;
    return at > line && at[0] == ':' && (!at[1] || tts_is_any(at[1], " \t\n"));
}

/* Returns the line that closes the YAML front matter, or null. Prose between two horizontal rules
 * looks much the same, so every line between must be a key or the continuation of one. */
static const char *front_matter_end(const char *text)
{
    bool has_key = false, after_blank = false;
    for (const char *line = tts_next_line(text); line_is(text, "---") && *line;
         line = tts_next_line(line)) {
        if (line_is(line, "---") || line_is(line, "..."))
            return has_key ? line : nullptr;
        bool blank = line_is(line, ""), key = is_yaml_key(line);
        bool continues = has_key && (tts_is_any(*line, " \t") || (!after_blank && *line == '-'));
        if (!blank && !key && !continues && !(*line == '#' && is_yaml_key(tts_next_line(line))))
            return nullptr;
        has_key = has_key || key;
        after_blank = blank;
    }
    return nullptr;
}

/* Takes the title and the author from any front matter, and returns what follows that. */
static const char *read_front_matter(struct tts_book *book, const char *text)
{
    const char *first = tts_next_line(text), *end = front_matter_end(text);
    if (!end)
        return text;
    for (const char *line = first; line < end; line = tts_next_line(line)) {
        char *field = tts_skip(&line, "lang:") ? book->language : tts_book_field(book, &line);
        line += strspn(line, " ");
        size_t size = strcspn(line, "\n");
        bool quoted = size > 1 && tts_is_any(*line, "\"'") && line[size - 1] == *line;
        if (field)
            tts_title_set(field, quoted ? line + 1 : line, quoted ? size - 2 : size);
    }
    if (book->keep_all)
        tts_book_write(book, first, (size_t)(end - first));
    else
        tts_book_omit(book, TTS_OMIT_FRONT_MATTER, tts_count_words(first, (size_t)(end - first)));
    return tts_next_line(end);
}

enum tts_status tts_read_markdown(struct tts_book *book, const char *text, struct tts_error *err)
{
    struct tts_buffer shielded = {}, source = {}, html = {};
    book->is_markdown = true;
    book->exported = tts_skip(&(const char *){text}, "<!-- title:");
    tts_markdown_shield_text(&shielded, read_front_matter(book, text));
    tts_markdown_keep_lines(&source, tts_buffer_text(&shielded));
    tts_buffer_string(&html, "<!doctype html><body>");
    bool done = md_html(tts_buffer_text(&source), (MD_SIZE)source.size, add_html, &html,
                        MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH, 0) == 0 &&
                !shielded.failed && !source.failed && !html.failed;
    tts_buffer_free(&shielded);
    tts_buffer_free(&source);
    xmlDoc *page = nullptr;
    enum tts_status status = done ? tts_html_parse(&page, &html, err) : TTS_NO_MEMORY(err);
    tts_buffer_free(&html);
    if (status == TTS_OK)
        status = tts_read_page(book, page, nullptr, err);
    xmlFreeDoc(page);
    return status;
}
