/* Turns the tree of a page of HTML, XHTML or SVG into blocks. Whatever its body holds that is not
 * spoken is counted, and keep_all speaks it. */
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "book/formats/html_omit.h"
#include "book/formats/html_style.h"

struct walker {
    struct tts_book *book;
    const struct tts_page_context *context;
    struct tts_stylesheet sheet; /* the page's own, which comes after those that it links to */
    const struct tts_stylesheet *sheets[TTS_STYLESHEETS_MAX + 1];
    struct tts_reading_place place;
    bool in_heading, in_pre;
    /* A list item's number, and a drop cap given as an image. Both are held until the next text,
     * which may be in a nested block. */
    char item_label[32], initial[16];
};

static void walk(struct walker *w, xmlNode *node);
static void walk_content(struct walker *w, xmlNode *node, struct tts_style style);

/* A heading stays on one line, so a break inside it becomes a space. */
static void add_break(struct walker *w, enum tts_block_kind kind)
{
    if (w->in_heading)
        w->book->space_due = true;
    else
        tts_book_break(w->book, kind, 0);
}

static void write_string(struct walker *w, const char *text)
{
    tts_book_write(w->book, text, strlen(text));
}

/* Writes the item number and the drop cap that precede `text`. Returns the rest of the text. */
static const char *write_pending(struct walker *w, const char *text)
{
    const char *word = text + strspn(text, " \t\r\n");
    write_string(w, w->item_label);
    if (w->initial[0]) {
        /* The image of a first letter may replace that letter in the text, or only repeat it. */
        const char *letter = tts_utf8_back(w->initial + strlen(w->initial));
        bool repeated = strncmp(word, letter, strlen(letter)) == 0,
             is_word = word > text && tts_is_any(*letter, "AIO");
        tts_book_write(w->book, w->initial,
                       repeated ? (size_t)(letter - w->initial) : strlen(w->initial));
        text = is_word ? text : word;
    }
    w->item_label[0] = w->initial[0] = '\0';
    return text;
}

static void write_text(struct walker *w, const char *text)
{
    if ((w->item_label[0] || w->initial[0]) && text[strspn(text, " \t\r\n")])
        text = write_pending(w, text);
    while ((w->in_pre || w->book->exported) && strchr(text, '\n')) {
        size_t size = strcspn(text, "\n");
        tts_book_write(w->book, text, size);
        add_break(w, TTS_BLOCK_LINE);
        text += size + 1;
    }
    write_string(w, text);
}

/* Text that the page does not display is counted as omitted, or spoken with keep_all. */
static void write_hidden(struct walker *w, const char *text, enum tts_omission why)
{
    if (!tts_has_words(text))
        return;
    if (!w->book->keep_all) {
        tts_book_omit(w->book, why, tts_count_words(text, strlen(text)));
        return;
    }
    w->book->space_due = true;
    write_text(w, text);
    w->book->space_due = true;
}

static void begin_any_chapter(struct walker *w, const xmlNode *node)
{
    if (!w->context || !node->properties)
        return;
    const char *title = w->context->title(w->context->self, tts_page_anchor(node));
    if (title)
        tts_book_begin_chapter(w->book, title);
}

const char *tts_page_anchor(const xmlNode *element)
{
    return tts_xml_attribute(
        element, tts_xml_has(element, "id") || !tts_xml_is(element, " a ") ? "id" : "name");
}

static void omit_element(struct walker *w, xmlNode *node, enum tts_omission why)
{
    tts_book_omit(w->book, why, tts_count_node_words(node));
    if (why == TTS_OMIT_CONTENTS || why == TTS_OMIT_NOTE)
        add_break(w, TTS_BLOCK_PARAGRAPH);
    /* A marker may hold the only space between two words, and a verse's number stands for one. */
    const xmlNode *first = node->children;
    if (why == TTS_OMIT_LINE_NUMBER || (why <= TTS_OMIT_MARKER && first && xmlNodeIsText(first) &&
                                        tts_is_any(*first->content, " \t\r\n")))
        w->book->space_due = true;
    begin_any_chapter(w, node);
    TTS_XML_EACH (inner, node, nullptr)
        begin_any_chapter(w, inner);
}

static void walk_children(struct walker *w, const xmlNode *node)
{
    for (xmlNode *child = node->children; child; child = child->next)
        walk(w, child);
}

static void walk_ordered_list(struct walker *w, xmlNode *list)
{
    enum { NUMBER_MAX = 999999999 };
    long step = tts_xml_has(list, "reversed") ? -1 : 1;
    long number = step < 0 ? (long)xmlChildElementCount(list) : 1;
    if (tts_xml_has(list, "start"))
        number = strtol(tts_xml_attribute(list, "start"), nullptr, 10);
    bool lettered = tts_has_name(tts_xml_attribute(list, "type"), " a A ");
    for (xmlNode *child = list->children; child; child = child->next) {
        bool item = tts_xml_is(child, " li ");
        if (item && tts_xml_has(child, "value"))
            number = strtol(tts_xml_attribute(child, "value"), nullptr, 10);
        number = TTS_MAX(TTS_MIN(number, NUMBER_MAX), -NUMBER_MAX);
        struct tts_style style = item ? tts_style_of(w->sheets, child) : (struct tts_style){};
        if (item && !style.unnumbered) {
            size_t size = strlen(w->item_label); /* an item may open with a list of its own */
            if (lettered && number >= 1 && number <= 26)
                snprintf(w->item_label + size, sizeof w->item_label - size, "%c) ",
                         (int)('A' + number - 1));
            else
                snprintf(w->item_label + size, sizeof w->item_label - size, "%ld. ", number);
        }
        walk(w, child);
        if (item) {
            w->item_label[0] = '\0';
            number += style.display == TTS_DISPLAY_NONE ? 0 : step;
        }
    }
}

static void walk_heading(struct walker *w, xmlNode *node, unsigned level)
{
    if (level == 1 && w->book->exported) {
        tts_book_break(w->book, TTS_BLOCK_PARAGRAPH, 0);
        tts_book_begin_chapter(w->book, "");
    }
    tts_book_break(w->book, TTS_BLOCK_HEADING, level);
    begin_any_chapter(w, node);
    w->in_heading = true;
    walk_content(w, node, (struct tts_style){});
    w->in_heading = false;
    tts_book_break(w->book, TTS_BLOCK_PARAGRAPH, 0);
}

static const char *text_after(const xmlNode *node)
{
    const xmlNode *next = node->next;
    return next && next->type == XML_TEXT_NODE && next->content ? (const char *)next->content : "";
}

/* A superscript after a term is an exponent, unless it is an ending as in 1st or Mme. */
static void walk_superscript(struct walker *w, const xmlNode *node)
{
    char text[TTS_MARKER_MAX + 1] = "";
    const char *end, *word = tts_last_letters(w->book, &end), *rest = text;
    bool is_short = tts_short_text_add(text, node),
         opens = w->book->text.size == w->book->open.begin;
    bool minus = tts_skip(&rest, "-") || tts_skip(&rest, "−");
    bool digits = is_short && *rest && !rest[strspn(rest, "0123456789")];
    bool after_term =
        !opens && (word == end ? tts_is_any(end[-1], "0123456789)]|") : tts_utf8_back(end) == word);
    bool symbolic = is_short && (minus || strpbrk(text, "+/0123456789") ||
                                 (tts_is_any(*text, "abcijkmnpqtxyzN") && !text[1]));
    const char *after = text_after(node);
    bool numerator =
        tts_skip(&after, "⁄") || (strcmp(after, "/") == 0 && tts_xml_is(node->next->next, " sub "));
    if (numerator) {
        w->book->space_due = true;
        walk_children(w, node);
    } else if (digits && !opens && !w->book->space_due && (after_term || word < end)) {
        write_string(w, minus ? "^-" : "^");
        write_string(w, rest);
    } else if (after_term && symbolic && !w->book->space_due) {
        write_string(w, text[1] ? "^(" : "^");
        walk_children(w, node);
        write_string(w, text[1] ? ")" : "");
    } else { /* such as the number that opens a note, or the 14 of carbon-14 */
        w->book->space_due |= digits;
        walk_children(w, node);
        w->book->space_due |= digits;
    }
}

static void walk_image(struct walker *w, const xmlNode *node)
{
    const char *alt = tts_xml_attribute(node, "alt"), *at = alt;
    while (at - alt < 6 && (tts_skip(&at, "“") || tts_skip(&at, "‘") || tts_skip(&at, "\"")))
        ;
    if (!*at || !tts_is_upper(tts_utf8_next(&at)) || *at) {
        write_hidden(w, alt, TTS_OMIT_DESCRIPTION);
        return;
    }
    write_string(w, w->initial);
    snprintf(w->initial, sizeof w->initial, "%s", alt);
}

static void walk_formula(struct walker *w, xmlNode *math)
{
    struct tts_buffer text = {};
    tts_mathml_write(&text, math, w->book->language);
    w->book->text.failed |= text.failed;
    const char *end;
    w->book->space_due |= tts_last_letters(w->book, &end) < end;
    write_text(w, tts_buffer_text(&text));
    tts_buffer_free(&text);
    w->book->space_due |= !tts_word_ends(text_after(math));
    TTS_XML_EACH (node, math, "annotation")
        if (node->children && xmlNodeIsText(node->children))
            write_hidden(w, (const char *)node->children->content, TTS_OMIT_ALTERNATIVE);
}

static void walk_content(struct walker *w, xmlNode *node, struct tts_style style)
{
    bool in_pre = w->in_pre, in_link = w->place.in_link;
    struct tts_text_style outer = w->book->style;
    tts_style_follow(w->book, node, style, w->in_heading);
    w->in_pre |= tts_xml_is(node, " pre ");
    w->place.in_link |= tts_is_link_within(node);
    w->book->open.is_code |= tts_xml_is(node, " code ");
    if (tts_xml_is(node, " ol ") && !style.unnumbered)
        walk_ordered_list(w, node);
    else if (tts_xml_is(node, " img "))
        walk_image(w, node);
    else if (tts_xml_is(node, " math "))
        walk_formula(w, node);
    else
        walk_children(w, node);
    w->in_pre = in_pre;
    w->place.in_link = in_link;
    w->book->style = outer;
    if (!outer.voice_is_inline)
        w->book->style.voice = w->book->standing_voice;
}

/* Breaks before or after an element that stands on lines of its own. */
static void break_at(struct walker *w, const xmlNode *node, struct tts_style style)
{
    if (style.display != TTS_DISPLAY_INLINE && tts_xml_is(node, TTS_HTML_BLOCKS)) {
        add_break(w, TTS_BLOCK_PARAGRAPH);
        w->book->open.is_code = false;
        return;
    }
    /* A span that floats is a large first letter. In SVG, a text or a span that has its own place
     * is a line. */
    bool line = (style.display == TTS_DISPLAY_BLOCK && !style.floats) ||
                tts_xml_is(node, " text ") ||
                (tts_xml_is(node, " tspan ") &&
                 (tts_xml_has(node, "x") || tts_xml_has(node, "y") || tts_xml_has(node, "dy")));
    if (line && w->book->text.size > w->book->open.begin)
        add_break(w, TTS_BLOCK_LINE);
}

static void walk_element(struct walker *w, xmlNode *node)
{
    struct tts_book *book = w->book;
    struct tts_style style = tts_style_of(w->sheets, node);
    enum tts_omission why = tts_unseen_kind(node, style);
    if (why == TTS_OMISSIONS && !book->exported)
        why = tts_apparatus_kind(&w->place, node);
    if (why != TTS_OMISSIONS && !book->keep_all) {
        omit_element(w, node, why);
        return;
    }
    const char *tag = tts_xml_name(node);
    bool heading = tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6' && !tag[2];
    if (heading && !w->in_heading) {
        walk_heading(w, node, (unsigned)(tag[1] - '0'));
        return;
    }
    bool apart = why != TTS_OMISSIONS || heading || tts_xml_is(node, " button ");
    book->space_due |= apart;
    if (tts_xml_is(node, " br hr "))
        add_break(w, *tag == 'b' ? TTS_BLOCK_LINE : TTS_BLOCK_SCENE);
    else
        break_at(w, node, style);
    begin_any_chapter(w, node);
    if (tts_xml_is(node, " sup ") && why == TTS_OMISSIONS)
        walk_superscript(w, node);
    else
        walk_content(w, node, style);
    if (!tts_xml_is(node, " br hr "))
        break_at(w, node, style);
    book->space_due |= apart;
}

/* Our own export keeps its titles in comments. */
static void walk_comment(struct walker *w, const xmlNode *comment)
{
    const char *text = (const char *)comment->content;
    if (tts_style_read_comment(w->book, comment))
        return;
    char chapter[TTS_TITLE_MAX];
    const char *at = text;
    char *field = nullptr;
    if (w->book->exported && tts_skip(&at, " "))
        field = tts_skip(&at, "chapter:") ? chapter : tts_book_field(w->book, &at);
    if (field)
        tts_title_set(field, at, strlen(at));
    else
        write_hidden(w, text, TTS_OMIT_CODE);
    if (field == chapter) {
        tts_book_break(w->book, TTS_BLOCK_PARAGRAPH, 0);
        tts_book_begin_chapter(w->book, chapter);
    }
}

static void walk_text(struct walker *w, xmlNode *node)
{
    const char *text = (const char *)node->content;
    if (w->book->keeps_source) {
        w->book->node = node;
        w->book->node_size = strlen(text);
    }
    write_text(w, text);
    w->book->node = nullptr;
}

/* The head of a page is about the page, and is no part of its text. */
static void walk(struct walker *w, xmlNode *node)
{
    if (node->type == XML_TEXT_NODE && node->content)
        walk_text(w, node);
    else if (node->type == XML_COMMENT_NODE && node->content)
        walk_comment(w, node);
    else if (node->type == XML_ELEMENT_NODE && !tts_xml_is(node, " head "))
        walk_element(w, node);
}

static enum tts_status read_styles(struct walker *w, xmlNode *root, struct tts_error *err)
{
    size_t nsheets = 0;
    TTS_XML_EACH (node, root, nullptr) {
        if (!tts_xml_is(node, " link style "))
            continue;
        const char *media = tts_xml_attribute(node, "media"), *rel = tts_xml_attribute(node, "rel");
        if (!tts_css_is_for_screen(media, strlen(media)))
            continue;
        for (const xmlNode *text = node->children; text; text = text->next)
            if (text->type != XML_ELEMENT_NODE && text->content)
                tts_stylesheet_add(&w->sheet, (const char *)text->content);
        if (w->context && tts_has_name(rel, " stylesheet ") && !tts_has_name(rel, " alternate ") &&
            nsheets < TTS_STYLESHEETS_MAX - 1)
            TTS_TRY(w->context->stylesheet(w->context->self, tts_xml_attribute(node, "href"),
                                           &w->sheets[nsheets++], err));
    }
    w->sheets[nsheets] = &w->sheet;
    return w->sheet.failed ? TTS_NO_MEMORY(err) : TTS_OK;
}

void tts_title_from(char title[TTS_TITLE_MAX], const xmlNode *element)
{
    char *text = element ? (char *)xmlNodeGetContent(element) : nullptr;
    tts_title_set(title, text ? text : "", text ? strlen(text) : 0);
    xmlFree(text);
}

enum tts_status tts_read_page(struct tts_book *book, xmlDoc *page,
                              const struct tts_page_context *context, struct tts_error *err)
{
    xmlNode *root = xmlDocGetRootElement(page), *head = tts_xml_next(root, root, "head");
    const char *language =
        tts_xml_attribute(root, tts_xml_has(root, "xml:lang") ? "xml:lang" : "lang");
    if (!book->language[0])
        tts_title_set(book->language, language, strlen(language));
    if (!book->title[0] && !context)
        tts_title_from(book->title, tts_xml_next(head, head, "title"));
    struct walker w = {book, context, .place = {.book = book}};
    enum tts_status status = read_styles(&w, root, err);
    if (status == TTS_OK)
        walk(&w, root);
    write_string(&w, w.initial);
    tts_book_break(book, TTS_BLOCK_PARAGRAPH, 0);
    tts_stylesheet_free(&w.sheet);
    return status;
}
