/* Joins a PDF's lines into paragraphs and headings, and its broken words into whole ones. */
#include <libxml/hash.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "book/pdf/pdf.h"
#include "g2p/en/dictionary.h"

#define SOFT_HYPHEN "\u00AD"

enum { NEIGHBOURS = 4 }; /* lines on each side, by which the column's edges are judged */
enum { WORD_MAX = 128 }; /* bytes */

struct joiner {
    const struct tts_pdf_layout *layout;
    const struct tts_pdf_line *lines, *end;
    xmlHashTable *words; /* in lower case, with any hyphens inside them */
    xmlNode *body, *block;
    struct tts_buffer pending; /* text that is not yet in the block */
    unsigned marks;            /* of that text */
};

/* Adds the word at `at` in lower case, as far as it fits, and returns its end. */
static const char *add_word(char word[WORD_MAX], const char *at)
{
    size_t size = strlen(word);
    while (tts_is_letter(tts_first_char(at)) ||
           (*at == '-' && size && tts_is_letter(tts_first_char(at + 1)))) {
        int32_t c = utf8proc_tolower(tts_utf8_next(&at));
        if (size < WORD_MAX - 8)
            size += (size_t)utf8proc_encode_char(c, (uint8_t *)word + size);
    }
    word[size] = '\0';
    return at;
}

/* The two halves of a broken word are not counted. */
static void gather_words(struct joiner *j)
{
    bool is_second_half = false;
    for (const struct tts_pdf_line *line = j->lines; line < j->end; line++) {
        const char *text = tts_pdf_text(j->layout, line);
        for (const char *at = text; *at && !line->left_out; is_second_half = false) {
            char word[WORD_MAX] = "";
            at = add_word(word, at);
            if (!*word)
                tts_utf8_next(&at);
            else if (!is_second_half && strcmp(at, "-") != 0)
                xmlHashAddEntry(j->words, BAD_CAST word, j);
        }
        is_second_half = is_second_half || tts_ends_with(text, "-");
    }
}

static bool is_known(const struct joiner *j, const char *word)
{
    return xmlHashLookup(j->words, BAD_CAST word);
}

/* Whether the hyphen at the end of a line is there only because the line ends. The rest of the book
 * is the best witness of how the word is spelt. */
static bool hyphen_is_soft(const struct joiner *j, const char *text, const char *next)
{
    const char *hyphen = text + strlen(text) - 1, *begin = hyphen;
    while (begin > text && tts_is_letter(tts_first_char(tts_utf8_back(begin))))
        begin = tts_utf8_back(begin);
    char first[WORD_MAX] = "", second[WORD_MAX] = "", whole[2 * WORD_MAX];
    add_word(first, begin);
    add_word(second, next);
    if (!*first || !*second)
        return false;
    snprintf(whole, sizeof whole, "%s-%s", first, second);
    if (is_known(j, whole))
        return false;
    snprintf(whole, sizeof whole, "%s%s", first, second);
    if (is_known(j, whole) ||
        tts_dictionary_find((char[TTS_SOUNDS_SIZE]){}, whole, strlen(whole), true))
        return true;
    bool are_words =
        strlen(first) > 2 && strlen(second) > 2 && is_known(j, first) && is_known(j, second);
    /* A capital begins a word of its own, unless all are capitals. */
    return !are_words && tts_is_upper(tts_first_char(next)) ==
                             tts_is_upper(tts_first_char(tts_utf8_back(hyphen)));
}

static bool ends_sentence(const char *text)
{
    int32_t last = tts_first_char(tts_utf8_back(text + strlen(text)));
    return (tts_ends_sentence_part(last) && last != ',' && last != ';') ||
           tts_is_among(last, ")“«—");
}

/* The edges of the column that the line is in. */
static void find_column(const struct joiner *j, const struct tts_pdf_line *line, long *left,
                        long *right)
{
    *left = line->left;
    *right = line->right;
    for (const struct tts_pdf_line *other = line - TTS_MIN(line - j->lines, NEIGHBOURS);
         other < j->end && other - line <= NEIGHBOURS; other++) {
        if (other->page == line->page && !other->left_out && other->left < line->right &&
            other->right > line->left) {
            *left = TTS_MIN(*left, other->left);
            *right = TTS_MAX(*right, other->right);
        }
    }
}

/* Whether the next line's first word would have had room to spare on this one. */
static bool ends_early(const struct joiner *j, const struct tts_pdf_line *line,
                       const struct tts_pdf_line *next)
{
    const char *text = tts_pdf_text(j->layout, next);
    long left, right, nbytes = (long)strlen(text) + 1;
    find_column(j, line, &left, &right);
    long word_width = (next->right - next->left) * (long)strcspn(text, " ") / nbytes;
    return line->right + word_width + 2 * line->font_size < right;
}

static bool is_heading(const struct joiner *j, const struct tts_pdf_line *line)
{
    return line->is_title || tts_pdf_is_large(j->layout, line);
}

static bool begins_block(const struct joiner *j, const struct tts_pdf_line *last,
                         const struct tts_pdf_line *line)
{
    if (line->chapter || is_heading(j, line) != is_heading(j, last))
        return true;
    long distance = line->top - last->top;
    bool is_below = line->page == last->page && distance > 0;
    if (is_heading(j, line))
        return !is_below || distance > 2 * last->font_size || line->font_size != last->font_size;
    if (is_below && 10 * distance > 13 * j->layout->leading)
        return true;
    const char *text = tts_pdf_text(j->layout, line);
    long left, right;
    find_column(j, line, &left, &right);
    bool is_indented = 2 * (line->left - left) > line->font_size;
    return ends_sentence(tts_pdf_text(j->layout, last)) && !tts_is_lower(tts_first_char(text)) &&
           (is_indented || ends_early(j, last, line));
}

static void flush(struct joiner *j)
{
    const xmlChar *text = BAD_CAST tts_buffer_text(&j->pending);
    if (*text && j->marks)
        xmlNewTextChild(j->block, nullptr, BAD_CAST(j->marks & TTS_PDF_RAISED ? "sup" : "i"), text);
    else if (*text)
        xmlAddChild(j->block, xmlNewDocText(j->body->doc, text));
    tts_buffer_cut(&j->pending, 0);
}

static void begin_block(struct joiner *j, const struct tts_pdf_line *line)
{
    const char *name = "p";
    if (is_heading(j, line))
        name = 10 * line->font_size > 13 * j->layout->font_size ? "h1" : "h2";
    flush(j);
    j->block = xmlNewChild(j->body, nullptr, BAD_CAST name, nullptr);
    char id[24];
    snprintf(id, sizeof id, "%zu", line->chapter);
    if (line->chapter)
        xmlNewProp(j->block, BAD_CAST "id", BAD_CAST id);
}

static void add_byte(struct joiner *j, char byte, unsigned marks)
{
    /* Italics go on over a space, so that a long stretch of them is seen to be long. */
    if (marks != j->marks && (byte != ' ' || j->marks & TTS_PDF_RAISED)) {
        flush(j);
        j->marks = marks;
    }
    tts_buffer_add(&j->pending, &byte, 1);
}

/* `next` is the line that goes on from it; or null. */
static void add_line(struct joiner *j, const struct tts_pdf_line *line,
                     const struct tts_pdf_line *next)
{
    const char *text = tts_pdf_text(j->layout, line);
    size_t size = strlen(text);
    bool is_broken = next && size > 1 && text[size - 1] == '-' && !tts_is_any(text[size - 2], " -");
    if (is_broken && hyphen_is_soft(j, text, tts_pdf_text(j->layout, next)))
        size--;
    if (tts_ends_with(text, SOFT_HYPHEN)) {
        size -= strlen(SOFT_HYPHEN);
        is_broken = true;
    }
    for (size_t i = 0; i < size; i++)
        add_byte(j, text[i], (unsigned char)j->layout->marks.data[line->begin + i]);
    if (!is_broken)
        add_byte(j, ' ', 0);
}

static const struct tts_pdf_line *first_kept(const struct joiner *j,
                                             const struct tts_pdf_line *line)
{
    while (line < j->end && line->left_out)
        line++;
    return line < j->end ? line : nullptr;
}

static void add_lines(struct joiner *j)
{
    bool goes_on = false;
    for (const struct tts_pdf_line *line = first_kept(j, j->lines), *next; line; line = next) {
        if (!goes_on)
            begin_block(j, line);
        next = first_kept(j, line + 1);
        goes_on = next && !begins_block(j, line, next);
        add_line(j, line, goes_on ? next : nullptr);
    }
    flush(j);
}

/* A block's id is the place of its chapter's title. */
static const char *title_at(void *self, const char *id)
{
    const struct joiner *j = self;
    return *id ? j->layout->text.data + strtoul(id, nullptr, 10) : nullptr;
}

enum tts_status tts_pdf_join_lines(const struct tts_pdf_layout *layout, struct tts_book *book,
                                   struct tts_error *err)
{
    struct tts_pdf_line *end, *lines = tts_pdf_lines(layout, &end);
    xmlDoc *page = xmlNewDoc(nullptr);
    struct joiner j = {layout, lines, end, xmlHashCreate(0),
                       .body = xmlNewDocNode(page, nullptr, BAD_CAST "body", nullptr)};
    xmlDocSetRootElement(page, j.body);
    gather_words(&j);
    add_lines(&j);
    enum tts_status status =
        j.pending.failed
            ? TTS_NO_MEMORY(err)
            : tts_read_page(book, page, &(struct tts_page_context){title_at, .self = &j}, err);
    tts_buffer_free(&j.pending);
    xmlHashFree(j.words, nullptr);
    xmlFreeDoc(page);
    return status;
}
