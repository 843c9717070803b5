/* A PDF says only where each piece of text is drawn. From that we make lines, leave out those in
 * the margins, and join the rest into a page of HTML. */
#ifndef TTS_BOOK_PDF_PDF_H
#define TTS_BOOK_PDF_PDF_H

#include "book/readers.h"

enum tts_pdf_mark { TTS_PDF_EMPHASIS = 1 << 0, TTS_PDF_RAISED = 1 << 1 };

/* Lengths are in thirds of a point, from the page's top left corner. */
struct tts_pdf_line {
    size_t begin; /* in the layout's text, where a NUL follows */
    long page, top, bottom, left, right;
    long font_size;
    bool left_out;
    bool is_title;  /* it spells the title of its chapter */
    size_t chapter; /* where the title of one that begins here lies in the layout's text; or 0 */
};

struct tts_pdf_entry {
    size_t title; /* in the layout's text */
    long page;
};

/* All zero is an empty one. */
struct tts_pdf_layout {
    struct tts_buffer text, marks; /* the second has the tts_pdf_marks of each byte of the first */
    struct tts_buffer lines;       /* in the order in which they are drawn */
    struct tts_buffer outline;     /* struct tts_pdf_entry */
    long npages;
    long font_size, leading; /* of most of the text. The second is from one line to the next */
};

/* lines.c: reads what pdftohtml -xml writes. */
enum tts_status tts_pdf_layout_read(struct tts_pdf_layout *layout, const char *xml,
                                    struct tts_error *err);
void tts_pdf_layout_free(struct tts_pdf_layout *layout);

/* margins.c: leaves out running heads, page numbers and tables of contents. */
void tts_pdf_omit_margins(struct tts_pdf_layout *layout, struct tts_book *book);

/* paragraphs.c: gives the book the lines that remain. */
enum tts_status tts_pdf_join_lines(const struct tts_pdf_layout *layout, struct tts_book *book,
                                   struct tts_error *err);

/* pdf.c: all of those, in turn. */
enum tts_status tts_read_pdf_xml(struct tts_book *book, const char *xml, struct tts_error *err);

static inline struct tts_pdf_line *tts_pdf_lines(const struct tts_pdf_layout *layout,
                                                 struct tts_pdf_line **end)
{
    struct tts_pdf_line *lines = (void *)tts_buffer_text(&layout->lines);
    *end = lines + layout->lines.size / sizeof *lines;
    return lines;
}

static inline const char *tts_pdf_text(const struct tts_pdf_layout *layout,
                                       const struct tts_pdf_line *line)
{
    return layout->text.data + line->begin;
}

/* Whether its type is larger than the text's, as a heading's is. */
static inline bool tts_pdf_is_large(const struct tts_pdf_layout *layout,
                                    const struct tts_pdf_line *line)
{
    return 100 * line->font_size > 112 * layout->font_size;
}

#endif
