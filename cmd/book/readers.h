/* What the readers of the several formats share. */
#ifndef TTS_BOOK_READERS_H
#define TTS_BOOK_READERS_H

#include <string.h>

#include "book/book.h"
#include "book/formats/css.h"
#include "text/markup/syntax.h"

/* blocks.c. A failure of memory shows in the book's buffers. */

/* Adds to the open block, with each run of white space as one space. */
void tts_book_write(struct tts_book *book, const char *text, size_t size);
/* Closes the open block and opens one of that kind; but LINE after no text opens a paragraph. */
void tts_book_break(struct tts_book *book, enum tts_block_kind kind, unsigned level);
/* Begins a chapter before the open block. An empty title stands for the chapter's first heading. */
void tts_book_begin_chapter(struct tts_book *book, const char *title);
void tts_book_omit(struct tts_book *book, enum tts_omission why, size_t nwords);
void tts_book_omit_blocks(struct tts_book *book, struct tts_block_of_text *block,
                          const struct tts_block_of_text *end, enum tts_omission why);
/* Closes the open block, and leaves out all since book->blocks had that size. */
void tts_book_omit_since(struct tts_book *book, size_t size, enum tts_omission why);
/* Whether it has a letter or a digit. */
bool tts_has_words(const char *text);
/* Steps past "title:", "author:" or "language:", and returns that field of the book; or null. */
char *tts_book_field(struct tts_book *book, const char **at);
/* As a single line, cut between characters if it is too long. */
void tts_title_set(char title[TTS_TITLE_MAX], const char *text, size_t size);
size_t tts_count_words(const char *text, size_t size);

static inline struct tts_block_of_text *tts_book_blocks(const struct tts_book *book,
                                                        struct tts_block_of_text **end)
{
    struct tts_block_of_text *blocks = (void *)tts_buffer_text(&book->blocks);
    *end = blocks + book->blocks.size / sizeof *blocks;
    return blocks;
}

/* styles.c */

/* Returns its place, for a style. Each call gives a new one, unless the name is empty. */
uint32_t tts_book_add_name(struct tts_book *book, const char *name);
/* Notes the book's present style, and the source, for text that is about to be added. */
void tts_book_mark_run(struct tts_book *book, const char *text);
/* The first run that begins at that place in the text, or later. *end follows the last of all. */
struct tts_run *tts_book_runs_from(const struct tts_book *book, size_t offset,
                                   struct tts_run **end);

/* The readers. Text is UTF-8 with no carriage returns, and is followed by a NUL. */

void tts_read_plain(struct tts_book *book, const char *text);
enum tts_status tts_read_markdown(struct tts_book *book, const char *text, struct tts_error *err);
typedef enum tts_status tts_binary_reader(struct tts_book *book, const struct tts_buffer *bytes,
                                          struct tts_error *err);
tts_binary_reader tts_read_epub, tts_read_pdf, tts_read_docx, tts_read_odt, tts_read_rtf;
enum tts_status tts_read_fb2(struct tts_book *book, xmlDoc *document, struct tts_error *err);
/* Adds the RTF to out, with its characters in the one form that pandoc reads rightly. */
enum tts_status tts_rtf_mend(struct tts_buffer *out, const struct tts_buffer *bytes,
                             struct tts_error *err);
/* If a page has a main part or an article, removes the rest, and any notices about cookies. */
void tts_keep_article(struct tts_book *book, xmlDoc *page);

static inline const char *tts_next_line(const char *line)
{
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

/* What an EPUB knows about one of its pages. */
struct tts_page_context {
    /* The title of the chapter that begins at the element with that id; or null. */
    const char *(*title)(void *self, const char *id);
    /* Lends the sheet that the page links to, which is empty if the book lacks it. */
    enum tts_status (*stylesheet)(void *self, const char *link, const struct tts_stylesheet **sheet,
                                  struct tts_error *err);
    void *self;
};
/* `context` is null for a page that is the whole book. */
enum tts_status tts_read_page(struct tts_book *book, xmlDoc *page,
                              const struct tts_page_context *context, struct tts_error *err);
/* The id by which a link finds the element; or "". */
const char *tts_page_anchor(const xmlNode *element);
/* As tts_title_set, with the text of an element, which may be null. */
void tts_title_from(char title[TTS_TITLE_MAX], const xmlNode *element);
/* Adds the formula to out, without its annotations. If there is wording for the language, it
 * replaces the signs that would be misread. A book that names no language is taken as English. */
void tts_mathml_write(struct tts_buffer *out, xmlNode *math, const char *language);

/* Stands for a "<" that is text. Unicode keeps this character for a program's own use. */
#define TTS_SHIELDED_BRACKET "\uFDD0"
/* Adds Markdown to out, with that in place of each "<" that would wrongly begin HTML. */
void tts_markdown_shield_text(struct tts_buffer *out, const char *text);
/* Adds Markdown to out, with notes as HTML, and with no words that its rules would drop. */
void tts_markdown_keep_lines(struct tts_buffer *out, const char *text);

/* Whether c ends a sentence or a part of one, so that a note's marker may follow it. */
bool tts_ends_sentence_part(int32_t c);
/* Whether a line has the form of a chapter's title: "Chapter 3", "IV. THE WHALE", "Epilogue". */
bool tts_is_chapter_title(const char *text);
/* In a book that marks no chapters, makes a heading of each paragraph that has that form. */
void tts_book_find_titles(struct tts_book *book);
/* The size of the Roman numeral in capitals that text begins with, as a word; or 0. */
size_t tts_numeral_size(const char *text);

/* After reading: drop licences and note markers (omit.c), then find chapters (chapters.c). */
void tts_book_omit_apparatus(struct tts_book *book);
enum tts_status tts_book_find_chapters(struct tts_book *book, struct tts_error *err);

#endif
