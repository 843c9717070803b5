/* A line is in the margin if it is the highest or the lowest on its page, and comes again on a page
 * nearby but for its number. Any other that stands apart at that same height is then in the margin
 * too, as the head of a chapter of two pages is. */
#include <limits.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "book/pdf/pdf.h"

enum { NEARBY = 4 };    /* pages */
enum { TOLERANCE = 4 }; /* of a line's height on the page */
enum { ROWS = 2 };      /* that a margin may have */
enum { ROW_LINES_MAX = 4 };

/* The lines of one page that lie side by side at its top, or at its bottom. */
struct row {
    struct tts_pdf_line *lines[ROW_LINES_MAX];
    size_t count;
    bool stands_apart; /* from the next line inwards */
    bool is_running;
};

/* How far a line is from that end of the page, give or take a constant. */
static long depth_of(const struct tts_pdf_line *line, bool at_top)
{
    return at_top ? line->top : -line->bottom;
}

static struct row outermost_row(const struct tts_pdf_layout *layout, struct tts_pdf_line *first,
                                const struct tts_pdf_line *end, bool at_top)
{
    long least = LONG_MAX, next = LONG_MAX;
    for (const struct tts_pdf_line *line = first; line < end; line++)
        if (!line->left_out)
            least = TTS_MIN(least, depth_of(line, at_top));
    struct row row = {};
    for (struct tts_pdf_line *line = first; line < end; line++) {
        if (line->left_out)
            continue;
        if (depth_of(line, at_top) > least + layout->font_size / 2)
            next = TTS_MIN(next, depth_of(line, at_top));
        else if (row.count == ROW_LINES_MAX || line->is_title || tts_pdf_is_large(layout, line))
            return (struct row){};
        else
            row.lines[row.count++] = line;
    }
    row.stands_apart = next == LONG_MAX || 4 * (next - least) >= 5 * layout->leading;
    return row;
}

/* Passes over a number, in figures or in lower-case Roman, and gives its value; or 0 for a Roman.
 */
static bool skip_number(const char **at, const char *text, long *value)
{
    size_t size = *at == text || (*at)[-1] == ' ' ? strspn(*at, "ivxlc") : 0;
    *value = 0;
    if (size && size < 9 && (!(*at)[size] || (*at)[size] == ' ')) {
        *at += size;
        return true;
    }
    if (!tts_is_digit(**at))
        return false;
    *value = strtol(*at, (char **)at, 10) & 0xFFFFFF;
    return true;
}

/* Whether two texts are the same, but for numbers that differ as their pages do. */
static bool comes_again(const char *first, const char *second, long pages_apart)
{
    const char *a = first, *b = second;
    while (*a && *b) {
        long x, y;
        bool has_x = skip_number(&a, first, &x), has_y = skip_number(&b, second, &y);
        if (has_x != has_y || (has_x ? x && y && x != y && y - x != pages_apart : *a++ != *b++))
            return false;
    }
    return !*a && !*b;
}

/* Such as 12, xii, - 12 - and Page 3 of 9. */
static bool is_page_number(const char *text)
{
    size_t nnumbers = 0;
    for (const char *at = text; *at;) {
        if (skip_number(&at, text, &(long){}))
            nnumbers++;
        else if (tts_word_in(at, " of p page "))
            at += strcspn(at, " .0123456789");
        else if (tts_is_letter(tts_utf8_next(&at)))
            return false;
    }
    return nnumbers == 1 || nnumbers == 2;
}

static bool are_level(const struct row *a, const struct row *b)
{
    return a->count && b->count && labs(a->lines[0]->top - b->lines[0]->top) <= TOLERANCE;
}

/* The number at the very start or the very end of the text; or 0. */
static long outer_number(const char *text)
{
    const char *digits = text + strlen(text);
    while (digits > text && tts_is_digit(digits[-1]))
        digits--;
    return strtol(*digits ? digits : text, nullptr, 10) & 0xFFFF;
}

/* The words of a head change with the chapter, and then only its page's number shows what it is. */
static bool repeats(const struct tts_pdf_layout *layout, const struct row *a, const struct row *b)
{
    if (!are_level(a, b))
        return false;
    const char *first = tts_pdf_text(layout, a->lines[0]),
               *second = tts_pdf_text(layout, b->lines[0]);
    long pages_apart = b->lines[0]->page - a->lines[0]->page, number = outer_number(first);
    bool is_numbered = a->stands_apart && b->stands_apart && number && number + pages_apart > 0 &&
                       outer_number(second) == number + pages_apart;
    return is_numbered || comes_again(first, second, pages_apart);
}

/* A row is running if it repeats: once if it stands apart, and otherwise on most pages nearby. */
static bool is_running(const struct tts_pdf_layout *layout, const struct row *rows, long page)
{
    long count = 0, first = TTS_MAX(page - NEARBY, 0),
         end = TTS_MIN(page + NEARBY + 1, layout->npages);
    for (long other = first; other < end; other++)
        if (other != page && repeats(layout, &rows[page], &rows[other]))
            count++;
    return rows[page].stands_apart ? count > 0 : count >= 2 && 3 * count >= end - first;
}

/* Most of the pages nearby that have a row at that height must have a running one. */
static bool is_in_margin(const struct tts_pdf_layout *layout, const struct row *rows, long page)
{
    long votes = 0;
    for (long other = TTS_MAX(page - NEARBY, 0); other <= page + NEARBY && other < layout->npages;
         other++)
        if (are_level(&rows[page], &rows[other]))
            votes += rows[other].is_running ? 1 : -1;
    return votes > 0 && (rows[page].is_running || rows[page].stands_apart);
}

static void omit_row(const struct tts_pdf_layout *layout, const struct row *row,
                     struct tts_book *book)
{
    for (size_t i = 0; i < row->count; i++) {
        const char *text = tts_pdf_text(layout, row->lines[i]);
        tts_book_omit(book, is_page_number(text) ? TTS_OMIT_PAGE : TTS_OMIT_RUNNING_HEAD,
                      tts_count_words(text, strlen(text)));
        row->lines[i]->left_out = true;
    }
}

/* `rows` has room for one for each page. */
static void omit_rows(struct tts_pdf_layout *layout, struct row *rows, bool at_top,
                      struct tts_book *book)
{
    struct tts_pdf_line *end;
    for (struct tts_pdf_line *first = tts_pdf_lines(layout, &end), *last = first; first < end;
         first = last) {
        while (last < end && last->page == first->page)
            last++;
        rows[first->page - 1] = outermost_row(layout, first, last, at_top);
    }
    for (long page = 0; page < layout->npages; page++)
        rows[page].is_running = is_running(layout, rows, page);
    for (long page = 0; page < layout->npages; page++) {
        const struct row *row = &rows[page];
        /* At the top, a number alone may be a chapter's. */
        bool is_folio = !at_top && row->count == 1 && row->stands_apart &&
                        is_page_number(tts_pdf_text(layout, row->lines[0]));
        if (is_folio || is_in_margin(layout, rows, page))
            omit_row(layout, row, book);
    }
}

/* An entry of a table of contents has a row of dots that leads to its page. */
static void omit_contents(struct tts_pdf_layout *layout, struct tts_book *book)
{
    struct tts_pdf_line *end;
    for (struct tts_pdf_line *line = tts_pdf_lines(layout, &end); line < end; line++) {
        const char *text = tts_pdf_text(layout, line), *dots = strstr(text, ". . . . .");
        dots = dots ? dots : strstr(text, ".....");
        if (dots && !line->left_out && is_page_number(dots)) {
            tts_book_omit(book, TTS_OMIT_CONTENTS,
                          tts_count_words(text, (size_t)(dots - text)) + 1);
            line->left_out = true;
        }
    }
}

void tts_pdf_omit_margins(struct tts_pdf_layout *layout, struct tts_book *book)
{
    struct row *rows = calloc((size_t)layout->npages + 1, sizeof *rows);
    book->blocks.failed |= !rows;
    for (size_t i = 0; rows && i < ROWS; i++) {
        omit_rows(layout, rows, true, book);
        omit_rows(layout, rows, false, book);
    }
    free(rows);
    omit_contents(layout, book);
}
