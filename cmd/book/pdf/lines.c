/* pdftohtml writes one element on each line. Its italics and links can cross, so the whole is not
 * always well-formed XML, and it is read a line at a time. Notes about links may come
 * before an element. */
#include <stdlib.h>

#include "base/utf8.h"
#include "book/pdf/pdf.h"

enum { LENGTH_MAX = 1 << 20, SIZE_COUNTED_MAX = 512 };

struct reader {
    struct tts_pdf_layout *layout;
    struct tts_buffer font_sizes; /* long, by the font's number */
    struct tts_pdf_line line;     /* that is being gathered, if it has a page */
    long widest;                  /* of its pieces */
};

/* `name` has its quote, as in ` top="`. */
static long attribute(const char *tag, const char *name)
{
    for (; *tag && !tts_is_any(*tag, ">\n"); tag++) {
        if (*tag == *name && tts_skip(&tag, name)) {
            long value = strtol(tag, nullptr, 10);
            return TTS_MAX(TTS_MIN(value, LENGTH_MAX), -LENGTH_MAX);
        }
    }
    return 0;
}

static void add_char(struct tts_pdf_layout *layout, int32_t c, unsigned marks)
{
    size_t before = layout->text.size;
    tts_buffer_char(&layout->text, c);
    char *room = tts_buffer_grow(&layout->marks, layout->text.size - before);
    if (room)
        memset(room, (int)marks, layout->text.size - before);
}

static int32_t next_char(const char **at)
{
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#34;", "&#160;"};
    static const char meanings[] = "&<>\"\" ";
    for (size_t i = 0; **at == '&' && i < TTS_COUNT(entities); i++)
        if (tts_skip(at, entities[i]))
            return meanings[i];
    int32_t c = tts_utf8_next(at);
    return c < ' ' || c == 0xA0 ? ' ' : c;
}

/* Adds the text of the rest of the line, with one space between its words. */
static void add_content(struct tts_pdf_layout *layout, const char *at, unsigned marks)
{
    bool italic = false, bold = false;
    while (*at && *at != '\n') {
        if (*at == '<') {
            bool closes = at[1] == '/';
            const char *name = closes ? at + 2 : at + 1;
            if (tts_skip(&name, "i>"))
                italic = !closes;
            else if (tts_skip(&name, "b>"))
                bold = !closes;
            at += strcspn(at, ">\n");
            tts_skip(&at, ">");
            continue;
        }
        int32_t c = next_char(&at);
        const char *end = tts_buffer_text(&layout->text) + layout->text.size;
        if (c != ' ' || (end[-1] && end[-1] != ' '))
            add_char(layout, c, italic || bold ? marks | TTS_PDF_EMPHASIS : marks);
    }
}

static void end_text(struct tts_pdf_layout *layout)
{
    if (tts_buffer_ends_with(&layout->text, " ")) {
        tts_buffer_cut(&layout->text, layout->text.size - 1);
        tts_buffer_cut(&layout->marks, layout->text.size);
    }
    add_char(layout, '\0', 0);
}

static void end_line(struct reader *r)
{
    if (r->line.page && r->layout->text.size > r->line.begin) {
        end_text(r->layout);
        tts_buffer_add(&r->layout->lines, &r->line, sizeof r->line);
    }
    r->line = (struct tts_pdf_line){};
    r->widest = -LENGTH_MAX;
}

static void read_piece(struct reader *r, const char *tag)
{
    const long *sizes = (const long *)r->font_sizes.data;
    size_t font = (size_t)attribute(tag, " font=\"");
    long top = attribute(tag, " top=\""), bottom = top + attribute(tag, " height=\""),
         left = attribute(tag, " left=\""), width = attribute(tag, " width=\""),
         size = font < r->font_sizes.size / sizeof *sizes ? sizes[font] : bottom - top;
    struct tts_pdf_line *line = &r->line;
    long overlap = TTS_MIN(bottom, line->bottom) - TTS_MAX(top, line->top),
         gap = left - line->right;
    if (!line->page || 2 * overlap < TTS_MIN(bottom - top, line->bottom - line->top) || gap < -size)
        end_line(r);
    unsigned marks = 0;
    if (!line->page)
        *line = (struct tts_pdf_line){r->layout->text.size, r->layout->npages, .left = left};
    else if (7 * gap > TTS_MIN(size, line->font_size))
        add_content(r->layout, " ", 0);
    if (10 * size < 9 * line->font_size && 4 * (line->bottom - bottom) > line->font_size)
        marks = TTS_PDF_RAISED;
    add_content(r->layout, tag, marks);
    line->right = left + width;
    /* A large first letter, or a note's marker, does not count. */
    if (width > r->widest) {
        r->widest = width;
        line->top = top;
        line->bottom = bottom;
        line->font_size = size;
    }
}

static void read_element(struct reader *r, const char *tag)
{
    struct tts_pdf_layout *layout = r->layout;
    if (strncmp(tag, "<text ", 6) == 0) {
        if (layout->npages)
            read_piece(r, tag);
    } else if (strncmp(tag, "<fontspec ", 10) == 0) {
        long size = attribute(tag, " size=\"");
        tts_buffer_add(&r->font_sizes, &size, sizeof size);
    } else if (strncmp(tag, "<page ", 6) == 0) {
        end_line(r);
        layout->npages++;
    } else if (strncmp(tag, "<item ", 6) == 0) {
        end_line(r);
        struct tts_pdf_entry entry = {layout->text.size, attribute(tag, " page=\"")};
        add_content(layout, tag, 0);
        end_text(layout);
        tts_buffer_add(&layout->outline, &entry, sizeof entry);
    }
}

static long commonest(const size_t counts[SIZE_COUNTED_MAX])
{
    long best = 0;
    for (long i = 0; i < SIZE_COUNTED_MAX; i++)
        if (counts[i] > counts[best])
            best = i;
    return best;
}

static void measure_type(struct tts_pdf_layout *layout)
{
    size_t sizes[SIZE_COUNTED_MAX] = {}, leadings[SIZE_COUNTED_MAX] = {};
    struct tts_pdf_line *end;
    for (const struct tts_pdf_line *line = tts_pdf_lines(layout, &end); line < end; line++) {
        size_t weight = strlen(tts_pdf_text(layout, line));
        long leading = line + 1 < end ? line[1].top - line->top : 0;
        if (line->font_size > 0 && line->font_size < SIZE_COUNTED_MAX)
            sizes[line->font_size] += weight;
        if (leading > 0 && leading < SIZE_COUNTED_MAX)
            leadings[leading] += weight;
    }
    layout->font_size = commonest(sizes);
    /* Where each paragraph is one line, the commonest distance is that between paragraphs. */
    layout->leading = TTS_MIN(commonest(leadings), 5 * layout->font_size / 2);
}

enum tts_status tts_pdf_layout_read(struct tts_pdf_layout *layout, const char *xml,
                                    struct tts_error *err)
{
    struct reader r = {.layout = layout};
    add_char(layout, '\0', 0); /* so that each text has a NUL before it too */
    for (const char *at = xml; *at && !layout->text.failed; at = tts_next_line(at))
        read_element(&r, at + strcspn(at, "<\n"));
    end_line(&r);
    bool failed = r.font_sizes.failed || layout->text.failed || layout->marks.failed ||
                  layout->lines.failed || layout->outline.failed;
    tts_buffer_free(&r.font_sizes);
    if (failed)
        return TTS_NO_MEMORY(err);
    measure_type(layout);
    return TTS_OK;
}

void tts_pdf_layout_free(struct tts_pdf_layout *layout)
{
    struct tts_buffer *buffers[] = {&layout->text, &layout->marks, &layout->lines,
                                    &layout->outline};
    for (size_t i = 0; i < TTS_COUNT(buffers); i++)
        tts_buffer_free(buffers[i]);
}
