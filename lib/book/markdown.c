/* Markdown in, by way of HTML; and Markdown out, for the user to edit. */
#include <md4c-html.h>

#include "base/utf8.h"
#include "book/readers.h"

static void add_html(const char *text, MD_SIZE size, void *html)
{
    tts_buffer_add(html, text, size);
}

/* Takes the title and the author from the YAML that may open it, and returns what follows that. */
static const char *read_front_matter(struct tts_book *book, const char *text)
{
    const char *line = text, *end = strncmp(text, "---", 3) == 0 ? strstr(text, "\n---") : NULL;
    const char *first = text + strcspn(text, "\n");
    if (!end || first[1 + strspn(first + 1, "abcdefghijklmnopqrstuvwxyz-_")] != ':')
        return text;
    while ((line += strcspn(line, "\n") + 1) < end) {
        char *field = tts_skip(&line, "title:")    ? book->title
                      : tts_skip(&line, "author:") ? book->author
                      : tts_skip(&line, "lang:")   ? book->language
                                                   : NULL;
        line += strspn(line, " ");
        size_t size = strcspn(line, "\r\n"),
               quoted = size > 1 && tts_is_any(*line, "\"'") && line[size - 1] == *line;
        if (field)
            tts_title_set(field, line + quoted, size - 2 * quoted);
    }
    return end + strlen("\n---");
}

/* md4c has no notes, and would take a short one for the definition of a link. */
static void copy_with_notes(const struct tts_book *book, struct tts_buffer *out, const char *text)
{
    for (size_t size; *text; text += size) {
        size = strcspn(text, "\n");
        size += text[size] != '\0';
        const char *label_end = text[0] == '[' && text[1] == '^' ? memchr(text, ']', size) : NULL;
        const char *note =
            label_end && label_end[1] == ':' && !book->exported ? label_end + 2 : text;
        tts_buffer_string(out, note > text ? "\n<div class=footnote>\n\n" : "");
        tts_buffer_add(out, note, size - (size_t)(note - text));
        tts_buffer_string(out, note > text ? "\n\n</div>\n\n" : "");
    }
}

enum tts_status tts_read_markdown(struct tts_book *book, const char *text, struct tts_error *err)
{
    struct tts_buffer source = {0}, html = {0};
    book->exported = tts_skip(&(const char *){text}, "<!-- title:");
    copy_with_notes(book, &source, read_front_matter(book, text));
    bool done = md_html(tts_buffer_text(&source), (MD_SIZE)source.size, add_html, &html,
                        MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH, 0) == 0;
    enum tts_status status = done && !html.failed && !source.failed
                                 ? tts_read_html(book, &html, NULL, err)
                                 : TTS_NO_MEMORY(err);
    tts_buffer_free(&source);
    tts_buffer_free(&html);
    return status;
}

static void add_escaped(struct tts_buffer *out, const char *text)
{
    const char *first_mark = text + strspn(text, "0123456789");
    for (const char *at = text; *at; at++) {
        if (tts_is_any(*at, "\\*_`[]<&#|~") ||
            (at == first_mark && tts_is_any(*at, at == text ? "-+>=" : ".)")))
            tts_buffer_string(out, "\\");
        tts_buffer_add(out, at, 1);
    }
}

static void add_comment(struct tts_buffer *out, const char *key, const char *value)
{
    tts_buffer_format(out, "<!-- %s: ", key);
    for (; *value; value++) /* two hyphens could end it */
        tts_buffer_format(out, value[0] == '-' && value[1] == '-' ? "%c " : "%c", *value);
    tts_buffer_string(out, " -->");
}

static void export_chapter(const struct tts_book *book, const struct tts_chapter *chapter,
                           struct tts_buffer *out)
{
    bool begun = false;
    for (const struct tts_block_of_text *block = chapter->blocks; block < chapter->end; block++) {
        if (block->kind >= TTS_BLOCK_CHAPTER)
            continue;
        bool heading = block->kind == TTS_BLOCK_HEADING,
             title = !begun && heading && strcmp(tts_block_text(book, block), chapter->title) == 0;
        if (!begun && !title) {
            tts_buffer_string(out, "\n\n");
            add_comment(out, "chapter", chapter->title);
        }
        tts_buffer_string(out, block->kind == TTS_BLOCK_LINE && begun ? "\n" : "\n\n");
        tts_buffer_string(out, title                            ? "# "
                               : heading                        ? "## "
                               : block->kind == TTS_BLOCK_SCENE ? "***"
                                                                : "");
        add_escaped(out, tts_block_text(book, block));
        begun = true;
    }
}

void tts_book_export(const struct tts_book *book, struct tts_buffer *out)
{
    add_comment(out, "title", book->title);
    tts_buffer_string(out, "\n");
    add_comment(out, "author", book->author);
    tts_buffer_string(out, "\n");
    add_comment(out, "language", book->language);
    for (size_t i = 0; i < book->nchapters; i++)
        if (book->chapters[i].chosen)
            export_chapter(book, &book->chapters[i], out);
    tts_buffer_string(out, "\n");
}
