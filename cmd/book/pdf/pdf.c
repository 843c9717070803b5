/* Reads a PDF through poppler's programs, and finds its outline's chapters among its lines. */
#include "book/pdf/pdf.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "book/programs.h"

enum { TITLE_LINES_MAX = 5 };

static int32_t next_alnum(const char **at)
{
    while (**at && tts_word_ends(*at))
        tts_utf8_next(at);
    return **at ? utf8proc_tolower(tts_utf8_next(at)) : 0;
}

/* If the title goes on with the letters and digits of the text, passes over them. */
static bool skip_title(const char **title, const char *text)
{
    const char *at = *title;
    for (int32_t c; (c = next_alnum(&text));)
        if (next_alnum(&at) != c)
            return false;
    bool advanced = at > *title && tts_word_ends(at);
    *title = advanced ? at : *title;
    return advanced;
}

/* A title may take several lines. Returns their number, if they spell all of it; or 0. */
static size_t count_title_lines(const struct tts_pdf_layout *layout, const char *title,
                                const struct tts_pdf_line *first, const struct tts_pdf_line *end)
{
    const struct tts_pdf_line *line = first;
    const char *text = tts_pdf_text(layout, line);
    /* An outline may leave out the numbers of the headings. */
    if (tts_is_digit(*text) && !tts_is_digit(*title) &&
        skip_title(&title, text + strspn(text, "0123456789.")))
        line++;
    while (line < end && line - first < TITLE_LINES_MAX &&
           skip_title(&title, tts_pdf_text(layout, line)))
        line++;
    return tts_has_words(title) ? 0 : (size_t)(line - first);
}

static struct tts_pdf_line *first_of_page(const struct tts_pdf_layout *layout, long page)
{
    struct tts_pdf_line *high, *low = tts_pdf_lines(layout, &high);
    while (low < high) {
        struct tts_pdf_line *middle = low + (high - low) / 2;
        if (middle->page < page)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* An entry names only a page. Its chapter begins at the largest lines there that spell its title,
 * or at the lowest of them, as a running head may spell it too; or else at the top. */
static void place_entry(struct tts_pdf_layout *layout, const struct tts_pdf_entry *entry)
{
    enum { PAGE_LINES_MAX = 400 };
    struct tts_pdf_line *end, *first = first_of_page(layout, entry->page), *best = first;
    tts_pdf_lines(layout, &end);
    size_t nlines = 0;
    for (struct tts_pdf_line *line = first;
         line < end && line->page == entry->page && line - first < PAGE_LINES_MAX; line++) {
        size_t count = count_title_lines(layout, layout->text.data + entry->title, line, end);
        bool is_better = !nlines || line->font_size > best->font_size ||
                         (line->font_size == best->font_size && best == first);
        if (count && !line->is_title && is_better) {
            best = line;
            nlines = count;
        }
    }
    /* Large lines just above the title, such as "Chapter 3", belong to it. */
    struct tts_pdf_line *begin = best;
    while (begin > first && tts_pdf_is_large(layout, begin - 1) && !begin[-1].is_title)
        begin--;
    for (size_t i = 0; i < nlines; i++)
        best[i].is_title = true;
    if (begin < end && entry->page > 0 && (nlines || !begin->chapter))
        begin->chapter = entry->title;
}

/* A chapter that was to begin at a running head begins at the line after it. */
static void pass_chapters_on(struct tts_pdf_layout *layout)
{
    struct tts_pdf_line *end;
    for (struct tts_pdf_line *line = tts_pdf_lines(layout, &end); line + 1 < end; line++)
        if (line->left_out && !line[1].chapter)
            line[1].chapter = line->chapter;
}

static enum tts_status read_layout(struct tts_book *book, struct tts_pdf_layout *layout,
                                   struct tts_error *err)
{
    const struct tts_pdf_entry *entries = (const struct tts_pdf_entry *)layout->outline.data;
    size_t nentries = layout->outline.size / sizeof *entries;
    if (nentries > TTS_CHAPTERS_MAX)
        return TTS_FAIL(err, "it has over %d chapters", TTS_CHAPTERS_MAX);
    for (size_t i = 0; i < nentries; i++)
        place_entry(layout, &entries[i]);
    if (!book->keep_all)
        tts_pdf_omit_margins(layout, book);
    pass_chapters_on(layout);
    long nwith_text = 0, last_page = 0;
    struct tts_pdf_line *end;
    for (const struct tts_pdf_line *line = tts_pdf_lines(layout, &end); line < end; line++) {
        if (!line->left_out && line->page != last_page) {
            nwith_text++;
            last_page = line->page;
        }
    }
    if (!nwith_text)
        return TTS_FAIL(err, "the PDF has no text layer, as a scan has none; a program for OCR, "
                             "such as ocrmypdf, can add one");
    book->omitted[TTS_OMIT_PICTURE_PAGE].count += (size_t)(layout->npages - nwith_text);
    TTS_TRY(tts_pdf_join_lines(layout, book, err));
    tts_book_find_titles(book);
    return TTS_OK;
}

enum tts_status tts_read_pdf_xml(struct tts_book *book, const char *xml, struct tts_error *err)
{
    struct tts_pdf_layout layout = {};
    enum tts_status status = tts_pdf_layout_read(&layout, xml, err);
    if (status == TTS_OK)
        status = read_layout(book, &layout, err);
    tts_pdf_layout_free(&layout);
    return status;
}

/* Poppler goes on past most faults, and many are harmless. These are those that lose text. */
static enum tts_status check(const struct tts_program_run *run, struct tts_error *err)
{
    static const char *const losses[] = {"flate stream", "LZW stream", "Kid object",
                                         "page contents", "Page count"};
    const char *messages = tts_buffer_text(&run->messages);
    if (strstr(messages, "Incorrect password"))
        return TTS_FAIL(err, "the PDF is encrypted, and needs a password");
    if (strstr(messages, "Copying of text"))
        return TTS_FAIL(err, "the PDF is encrypted, and forbids the copying of its text");
    const char *cause = run->succeeded ? nullptr : messages;
    for (size_t i = 0; !cause && i < TTS_COUNT(losses); i++)
        cause = strstr(messages, losses[i]);
    while (cause && cause > messages && cause[-1] != '\n')
        cause--;
    return cause ? TTS_FAIL(err, "the PDF is damaged: %.*s", (int)strcspn(cause, "\n"), cause)
                 : TTS_OK;
}

static void read_information(struct tts_book *book, const char *line)
{
    for (; *line; line = tts_next_line(line)) {
        char *field = tts_skip(&line, "Title:") ? book->title : nullptr;
        if (!field && tts_skip(&line, "Author:"))
            field = book->author;
        if (field && !*field && tts_utf8_span(line) >= strcspn(line, "\n"))
            tts_title_set(field, line, strcspn(line, "\n"));
    }
}

static bool has_trailer(const struct tts_buffer *bytes)
{
    enum { TAIL = 1 << 16 };
    for (size_t i = bytes->size - TTS_MIN(bytes->size, TAIL); i + 5 <= bytes->size; i++)
        if (memcmp(bytes->data + i, "%%EOF", 5) == 0)
            return true;
    return false;
}

enum tts_status tts_read_pdf(struct tts_book *book, const struct tts_buffer *bytes,
                             struct tts_error *err)
{
    if (!has_trailer(bytes))
        return TTS_FAIL(err, "the PDF is damaged: it is cut short, or is no PDF");
    /* Hidden text is what OCR lays over a scan. */
    struct tts_program_run layout = {(const char *[]){"pdftohtml", "-xml", "-stdout", "-i",
                                                      "-hidden", "-zoom", "3", "-enc", "UTF-8",
                                                      "/dev/stdin", nullptr},
                                     "PDF", .input = bytes},
                           information = {
                               (const char *[]){"pdfinfo", "-enc", "UTF-8", "/dev/stdin", nullptr},
                               "PDF", .input = bytes};
    enum tts_status status = tts_program_run(&layout, err);
    if (status == TTS_OK)
        status = check(&layout, err);
    if (status == TTS_OK)
        status = tts_program_run(&information, err);
    if (status == TTS_OK) {
        read_information(book, tts_buffer_text(&information.output));
        status = tts_read_pdf_xml(book, tts_buffer_text(&layout.output), err);
    }
    tts_program_free(&layout);
    tts_program_free(&information);
    return status;
}
