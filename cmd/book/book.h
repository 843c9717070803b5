/* A book as blocks of text, whatever form it came in. See tts-book(1). */
#ifndef TTS_BOOK_BOOK_H
#define TTS_BOOK_BOOK_H

#include <libxml/tree.h>

#include "base/buffer.h"

enum { TTS_BOOK_TEXT_MAX = 64 << 20, TTS_CHAPTERS_MAX = 9999, TTS_TITLE_MAX = 400 };

struct tts_block_of_text {
    uint32_t begin, size; /* in the book's text, where a NUL follows */
    enum tts_block_kind {
        TTS_BLOCK_PARAGRAPH,
        TTS_BLOCK_LINE, /* goes on from the block before, on a new line */
        TTS_BLOCK_HEADING,
        TTS_BLOCK_SCENE,   /* a break, with no text */
        TTS_BLOCK_CHAPTER, /* begins one. Its text is the title, which is not spoken */
        TTS_BLOCK_LEFT_OUT
    } kind;
    unsigned level; /* of a heading, from 1 */
    bool is_code;
};

/* What the markup says of how some text is spoken. */
struct tts_text_style {
    uint32_t voice, language; /* for tts_book_name */
    bool voice_is_inline;     /* it was set within a paragraph, and so holds for quotes too */
    bool emphasis;
};

/* The text from `begin` to the next run. */
struct tts_run {
    uint32_t begin;
    uint32_t offset; /* where that text begins in `node` */
    xmlNode *node;   /* of text, if the book keeps its source and the text is from there; or null */
    struct tts_text_style style;
};

struct tts_chapter {
    char title[TTS_TITLE_MAX];
    const struct tts_block_of_text *blocks, *end; /* some of them may be left out */
    size_t nbytes, nwords;
    bool chosen;
};

enum tts_omission {
    TTS_OMIT_HEADER,
    TTS_OMIT_LICENCE,
    TTS_OMIT_CONTENTS,
    TTS_OMIT_PAGE,
    TTS_OMIT_MARKER,
    TTS_OMIT_NOTE,
    TTS_OMIT_LINE_NUMBER,
    TTS_OMIT_FRONT_MATTER,
    TTS_OMIT_HIDDEN,
    TTS_OMIT_DESCRIPTION,
    TTS_OMIT_ALTERNATIVE,
    TTS_OMIT_CODE,
    TTS_OMIT_RUNNING_HEAD,
    TTS_OMIT_SURROUNDINGS,
    TTS_OMIT_PICTURE_PAGE,
    TTS_OMIT_EMPTY,
    TTS_OMISSIONS
};

/* Zero it, and set the first four fields, before reading. */
struct tts_book {
    const char *encoding; /* or null */
    bool keep_all, skip_notes;
    bool keeps_source; /* it has to be an EPUB, and `source` is then kept */

    char title[TTS_TITLE_MAX], author[TTS_TITLE_MAX], language[TTS_TITLE_MAX];
    struct tts_buffer cover;
    struct tts_buffer text, blocks, runs, names;
    struct tts_epub_source *source;
    struct tts_chapter *chapters;
    size_t nchapters;
    struct {
        size_t count, nwords;
    } omitted[TTS_OMISSIONS];
    bool is_markdown;
    bool exported; /* it is our own export, from which nothing more is left out */

    /* The block that is being written. */
    struct tts_block_of_text open;
    bool space_due;
    struct tts_text_style style;
    uint32_t standing_voice; /* that a comment on a line of its own has set */
    xmlNode *node;           /* that is being read, if the source is kept; or null */
    size_t node_size;
};

enum tts_status tts_book_read(struct tts_book *book, const char *path, struct tts_error *err);
/* `path` gives the format, where the bytes do not, and the title, where the book does not. */
enum tts_status tts_book_parse(struct tts_book *book, struct tts_buffer *bytes, const char *path,
                               struct tts_error *err);
void tts_book_free(struct tts_book *book);

/* chapters.c */

/* `ranges` is such as "1,4-6,9-"; or null, for all. */
enum tts_status tts_book_choose(struct tts_book *book, const char *ranges, struct tts_error *err);
/* Splits the chosen chapters into nshards of about equal length, and keeps shard number `shard`. */
enum tts_status tts_book_shard(struct tts_book *book, size_t shard, size_t nshards,
                               struct tts_error *err);

/* language.c. Each fails if `voice`, which speaks `language`, cannot read the chosen chapters: by
 * the script that most of their letters are in, and by the language that the book declares. */
enum tts_status tts_book_check_script(const struct tts_book *book, const char *voice,
                                      const char *language, struct tts_error *err);
enum tts_status tts_book_check_language(const struct tts_book *book, const char *voice,
                                        const char *language, struct tts_error *err);

/* styles.c */

/* A part of a block that lies in one run. */
struct tts_stretch {
    const char *text;
    size_t size;
    struct tts_run run;
};

/* Steps to the block's next stretch, from one that is all zero at first. False after the last. */
bool tts_block_next_stretch(const struct tts_book *book, const struct tts_chapter *chapter,
                            const struct tts_block_of_text *block, struct tts_stretch *stretch);
bool tts_text_style_same(struct tts_text_style a, struct tts_text_style b);

/* The name of a voice or a language. That at 0 is empty. */
static inline const char *tts_book_name(const struct tts_book *book, uint32_t place)
{
    return tts_buffer_text(&book->names) + place;
}

/* export.c: the chosen chapters, in a form that reads back as they are. */
void tts_book_export(const struct tts_book *book, struct tts_buffer *out);

static inline const char *tts_block_text(const struct tts_book *book,
                                         const struct tts_block_of_text *block)
{
    return tts_buffer_text(&book->text) + block->begin;
}

#endif
