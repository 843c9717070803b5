/* What the readers of the several formats share. */
#ifndef TTS_BOOK_READERS_H
#define TTS_BOOK_READERS_H

#include "book/book.h"

/* blocks.c. A failure of memory shows in the book's buffers. */

/* Adds to the open block, with each run of white space as one space. */
void tts_book_write(struct tts_book *book, const char *text, size_t size);
/* Closes the open block. The next is of that kind, or a stronger one that has had no text yet. */
void tts_book_break(struct tts_book *book, enum tts_block_kind kind, unsigned level);
/* Begins a chapter before the open block. An empty title stands for the chapter's first heading. */
void tts_book_begin_chapter(struct tts_book *book, const char *title);
void tts_book_omit(struct tts_book *book, enum tts_omission why, const char *text, size_t size);
void tts_book_omit_blocks(struct tts_book *book, struct tts_block_of_text *block,
                          const struct tts_block_of_text *end, enum tts_omission why);
/* Closes the open block, and leaves out all since book->blocks had that size. */
void tts_book_omit_since(struct tts_book *book, size_t size, enum tts_omission why);
/* Whether it has a letter or a digit. */
bool tts_has_words(const char *text);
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

/* The readers. Text is UTF-8, and is followed by a NUL. */

void tts_read_plain(struct tts_book *book, const char *text);
enum tts_status tts_read_markdown(struct tts_book *book, const char *text, struct tts_error *err);
enum tts_status tts_read_epub(struct tts_book *book, const struct tts_buffer *bytes,
                              struct tts_error *err);

/* Gives the title of the chapter that begins at the element with that id; or NULL. */
struct tts_anchors {
    const char *(*title)(void *self, const char *id);
    void *self;
};
/* It may change the bytes. `anchors` may be NULL. */
enum tts_status tts_read_html(struct tts_book *book, struct tts_buffer *bytes,
                              const struct tts_anchors *anchors, struct tts_error *err);
/* Whether the words of `list`, which is an attribute's value or NULL, hold one of `names`. */
bool tts_has_name(const char *list, const char *names);

/* Whether a line has the form of a chapter's title: "Chapter 3", "IV. THE WHALE", "Epilogue". */
bool tts_is_chapter_title(const char *text);
/* The size of the Roman numeral in capitals that text begins with, as a word; or 0. */
size_t tts_numeral_size(const char *text);

/* What is done once all is read: omit.c, and then chapters.c. */
void tts_book_omit_apparatus(struct tts_book *book);
enum tts_status tts_book_find_chapters(struct tts_book *book, struct tts_error *err);

#endif
