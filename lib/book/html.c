/* HTML and XHTML, through libxml2's forgiving parser, which never loads an entity or a DTD. */
#include <libxml/HTMLparser.h>
#include <libxml/parserInternals.h>

#include "base/utf8.h"
#include "book/readers.h"

enum { MARKER_MAX = 16 }; /* bytes. What is longer is text, whatever its element is called */

/* An element that is being watched, by its depth; 0 for none. */
struct span {
    size_t depth, begin, nblocks; /* where it began: in the text, and among the blocks */
};

struct walker {
    struct tts_book *book;
    const struct tts_anchors *anchors;
    size_t depth, unseen, heading, code, title; /* the last four are the depths of such elements */
    struct span marker, link, raised, omitted;
    enum tts_omission marker_kind, omitted_kind;
    struct tts_buffer page_title;
    struct tts_error fault;
};

static const char *attribute(const xmlChar **pairs, const char *name)
{
    while (pairs && *pairs && strcmp((const char *)*pairs, name) != 0)
        pairs += 2;
    return !pairs || !*pairs ? NULL : pairs[1] ? (const char *)pairs[1] : "";
}

bool tts_has_name(const char *list, const char *names)
{
    while (list && *(list += strspn(list, " \t\r\n"))) {
        char name[40];
        int size = (int)TTS_MIN(strcspn(list, " \t\r\n"), 1000);
        if (snprintf(name, sizeof name, " %.*s ", size, list) < (int)sizeof name &&
            strstr(names, name))
            return true;
        list += size;
    }
    return false;
}

static bool is_typed(const xmlChar **pairs, const char *types, const char *classes)
{
    return tts_has_name(attribute(pairs, "epub:type"), types) ||
           tts_has_name(attribute(pairs, "role"), types) ||
           tts_has_name(attribute(pairs, "class"), classes);
}

static bool is_block(const char *tag)
{
    return tts_has_name(tag, " address article aside blockquote body caption center dd details div "
                             "dl dt fieldset figcaption figure footer form header hgroup legend li "
                             "main nav ol p pre section summary table tr ul ");
}

static unsigned heading_level(const char *tag)
{
    return tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6' && !tag[2] ? (unsigned)(tag[1] - '0')
                                                                      : 0;
}

static void watch(const struct walker *w, struct span *span)
{
    if (!span->depth)
        *span = (struct span){w->depth, w->book->text.size, w->book->blocks.size};
}

/* Inside a heading, all is one line. */
static void part(struct walker *w, enum tts_block_kind kind)
{
    if (w->heading)
        w->book->space_due = true;
    else
        tts_book_break(w->book, kind, 0);
}

static void watch_apparatus(struct walker *w, const char *tag, const xmlChar **pairs)
{
    const char *href = attribute(pairs, "href");
    bool page = is_typed(pairs, " pagebreak doc-pagebreak ",
                         " pagenum pageno page-number pagebreak x-ebookmaker-pageno ");
    if (!w->marker.depth && (page || is_typed(pairs, " noteref backlink doc-noteref doc-backlink ",
                                              " fnanchor noteref footnote-ref footnote-back "))) {
        watch(w, &w->marker);
        w->marker_kind = page ? TTS_OMIT_PAGE : TTS_OMIT_MARKER;
    }
    if (href && strchr(href, '#') && *tag == 'a')
        watch(w, &w->link);
    bool contents =
        strcmp(tag, "nav") == 0 || is_typed(pairs, " toc doc-toc landmarks page-list ", " ");
    bool note = w->book->skip_notes && is_typed(pairs,
                                                " footnote footnotes endnote endnotes rearnote "
                                                "rearnotes doc-footnote doc-endnote doc-endnotes ",
                                                " footnote footnotes endnote endnotes ");
    if (!w->omitted.depth && (contents || note)) {
        tts_book_break(w->book, TTS_BLOCK_PARAGRAPH, 0);
        watch(w, &w->omitted);
        w->omitted_kind = note ? TTS_OMIT_NOTE : TTS_OMIT_CONTENTS;
    }
}

static void on_start(void *self, const xmlChar *name, const xmlChar **pairs)
{
    struct walker *w = self;
    const char *tag = (const char *)name,
               *id = attribute(pairs, *tag == 'a' && !attribute(pairs, "id") ? "name" : "id");
    unsigned level = heading_level(tag);
    w->depth++;
    if (!w->title && !w->page_title.size && strcmp(tag, "title") == 0)
        w->title = w->depth;
    if (!w->unseen && (tts_has_name(tag, " desc rp rt script style template title ") ||
                       attribute(pairs, "hidden")))
        w->unseen = w->depth;
    if (level && !w->heading) {
        if (level == 1 && w->book->exported) {
            tts_book_break(w->book, TTS_BLOCK_PARAGRAPH, 0);
            tts_book_begin_chapter(w->book, "");
        }
        tts_book_break(w->book, TTS_BLOCK_HEADING, level);
        w->heading = w->depth;
    } else if (is_block(tag) || tts_has_name(tag, " br hr ")) {
        part(w, is_block(tag) ? TTS_BLOCK_PARAGRAPH
                : *tag == 'b' ? TTS_BLOCK_LINE
                              : TTS_BLOCK_SCENE);
    } else if (tts_has_name(tag, " td th ") && w->book->text.size > w->book->open.begin) {
        part(w, TTS_BLOCK_PARAGRAPH);
    } else if (strcmp(tag, "sup") == 0) {
        watch(w, &w->raised);
    }
    if (!w->code && strcmp(tag, "pre") == 0)
        w->code = w->depth;
    w->book->open.is_code |= strcmp(tag, "code") == 0;
    const char *title = id && w->anchors ? w->anchors->title(w->anchors->self, id) : NULL;
    if (title)
        tts_book_begin_chapter(w->book, title);
    if (!w->book->keep_all && !w->book->exported)
        watch_apparatus(w, tag, pairs);
}

/* Takes back the text since the span began, if that is short and lies in the open block. */
static bool cut(struct walker *w, const struct span *span, enum tts_omission why)
{
    struct tts_book *book = w->book;
    size_t size = book->text.size - span->begin;
    if (span->nblocks != book->blocks.size || book->text.size <= span->begin || size > MARKER_MAX ||
        book->keep_all)
        return false;
    book->space_due |= book->text.data[span->begin] == ' ';
    tts_book_omit(book, why, book->text.data + span->begin, size);
    tts_buffer_cut(&book->text, span->begin);
    return true;
}

/* Raised figures are a note's marker in a link, or after a word; and otherwise a power. */
static void end_raised(struct walker *w)
{
    struct tts_book *book = w->book;
    size_t begin = w->raised.begin;
    if (w->raised.nblocks != book->blocks.size || book->text.size <= begin)
        return;
    const char *text = book->text.data + begin, *base = text;
    while (base > tts_block_text(book, &book->open) && text - base < 3 && base[-1] != ' ' &&
           !tts_is_digit(base[-1]))
        base--;
    bool figures = !text[strspn(text, "0123456789-")],
         after_word = text - base == 3 || (base < text && tts_is_any(text[-1], ",;:.!?\""));
    bool linked = w->link.depth || (w->link.begin >= begin && w->link.nblocks == book->blocks.size);
    if (((linked || (figures && after_word) || *text == '*') &&
         cut(w, &w->raised, TTS_OMIT_MARKER)) ||
        !figures || !tts_buffer_grow(&book->text, 1))
        return;
    memmove(book->text.data + begin + 1, book->text.data + begin, book->text.size - begin - 1);
    book->text.data[begin] = after_word || begin == book->open.begin ? ' ' : '^';
}

/* Whether the element that is ending is that one, which is then forgotten. */
static bool ends(const struct walker *w, size_t *depth)
{
    bool same = *depth && *depth == w->depth;
    *depth = same ? 0 : *depth;
    return same;
}

static void on_end(void *self, const xmlChar *name)
{
    struct walker *w = self;
    if (ends(w, &w->marker.depth))
        cut(w, &w->marker, w->marker_kind);
    if (ends(w, &w->raised.depth))
        end_raised(w);
    if (ends(w, &w->omitted.depth))
        tts_book_omit_since(w->book, w->omitted.nblocks, w->omitted_kind);
    if (ends(w, &w->heading) || is_block((const char *)name)) {
        part(w, TTS_BLOCK_PARAGRAPH);
        w->book->open.is_code = false;
    }
    size_t *others[] = {&w->link.depth, &w->unseen, &w->code, &w->title};
    for (size_t i = 0; i < TTS_COUNT(others); i++)
        ends(w, others[i]);
    w->depth -= w->depth > 0;
}

static void on_text(void *self, const xmlChar *bytes, int size)
{
    struct walker *w = self;
    const char *at = (const char *)bytes, *end = at + size;
    if (w->title)
        tts_buffer_add(&w->page_title, at, (size_t)size);
    if (w->unseen)
        return;
    for (const char *newline;
         (w->code || w->book->exported) && (newline = memchr(at, '\n', (size_t)(end - at)));
         at = newline + 1) {
        tts_book_write(w->book, at, (size_t)(newline - at));
        part(w, TTS_BLOCK_LINE);
    }
    tts_book_write(w->book, at, (size_t)(end - at));
}

/* Those of our own export. */
static void on_comment(void *self, const xmlChar *comment)
{
    struct walker *w = self;
    const char *at = (const char *)comment;
    char chapter[TTS_TITLE_MAX];
    char *field = tts_skip(&at, " title:")      ? w->book->title
                  : tts_skip(&at, " author:")   ? w->book->author
                  : tts_skip(&at, " language:") ? w->book->language
                  : tts_skip(&at, " chapter:")  ? chapter
                                                : NULL;
    if (field && w->book->exported)
        tts_title_set(field, at, strlen(at));
    if (field == chapter && w->book->exported) {
        tts_book_break(w->book, TTS_BLOCK_PARAGRAPH, 0);
        tts_book_begin_chapter(w->book, chapter);
    }
}

/* It mends faults of markup. These are the ones after which text would be lost. */
static void on_error(void *self, xmlErrorPtr error)
{
    struct walker *w = self;
    bool grave =
        error->domain == XML_FROM_I18N || error->code == XML_ERR_NO_MEMORY ||
        error->code == XML_ERR_INVALID_ENCODING || error->code == XML_ERR_UNSUPPORTED_ENCODING ||
        error->code == XML_ERR_INTERNAL_ERROR || error->code == XML_ERR_COMMENT_NOT_FINISHED;
    if (grave && !w->fault.message[0])
        tts_error_set(&w->fault, "on line %d: %.*s", error->line,
                      (int)strcspn(error->message, "\n"), error->message);
}

/* XHTML may have these, and HTML's parser would drop what they hold. */
static void unwrap_cdata(struct tts_buffer *bytes)
{
    char *out = bytes->data;
    bool inside = false;
    for (const char *at = bytes->data; *at;) {
        if (*at == (inside ? ']' : '<') && tts_skip(&at, inside ? "]]>" : "<![CDATA["))
            inside = !inside;
        else
            *out++ = *at++;
    }
    tts_buffer_cut(bytes, (size_t)(out - bytes->data));
}

enum tts_status tts_read_html(struct tts_book *book, struct tts_buffer *bytes,
                              const struct tts_anchors *anchors, struct tts_error *err)
{
    if (!bytes->size)
        return TTS_OK;
    /* What is not UTF-8 is read as it says that it is. */
    bool utf8 = tts_utf8_span(bytes->data) == bytes->size;
    if (utf8) {
        unwrap_cdata(bytes);
        tts_buffer_drop(bytes, strncmp(bytes->data, "\uFEFF", 3) == 0 ? 3 : 0);
    }
    struct walker w = {book, .anchors = anchors};
    xmlSetStructuredErrorFunc(&w, on_error);
    htmlParserCtxtPtr parser = htmlCreateMemoryParserCtxt(bytes->data, (int)bytes->size);
    if (!parser) {
        xmlSetStructuredErrorFunc(NULL, NULL);
        return bytes->size ? TTS_NO_MEMORY(err) : TTS_OK;
    }
    htmlCtxtUseOptions(parser, HTML_PARSE_RECOVER | HTML_PARSE_NONET | XML_PARSE_HUGE |
                                   (utf8 ? HTML_PARSE_IGNORE_ENC : 0));
    *parser->sax = (xmlSAXHandler){.startElement = on_start,
                                   .endElement = on_end,
                                   .characters = on_text,
                                   .ignorableWhitespace = on_text,
                                   .cdataBlock = on_text,
                                   .comment = on_comment};
    parser->userData = &w;
    if (utf8) {
        xmlSwitchEncoding(parser, XML_CHAR_ENCODING_UTF8);
        parser->encoding = xmlStrdup(BAD_CAST "UTF-8");
    }
    htmlParseDocument(parser);
    xmlSetStructuredErrorFunc(NULL, NULL);
    htmlFreeParserCtxt(parser);
    tts_book_break(book, TTS_BLOCK_PARAGRAPH, 0);
    if (!book->title[0] && !anchors)
        tts_title_set(book->title, tts_buffer_text(&w.page_title), w.page_title.size);
    tts_buffer_free(&w.page_title);
    return w.fault.message[0] ? TTS_FAIL(err, "its HTML cannot be read, %s", w.fault.message)
                              : TTS_OK;
}
