/* Omits what is recognised by its text: Project Gutenberg's boilerplate, page numbers and notes. */
#include <stdlib.h>
#include <strings.h>

#include "base/utf8.h"
#include "book/readers.h"

enum { LABEL_MAX = 12 };

static bool begins(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

/* Project Gutenberg's "*** START OF THE PROJECT GUTENBERG EBOOK". */
static bool is_gutenberg_marker(const char *text, const char *word)
{
    return tts_skip(&text, "***") && begins(text + (*text == ' '), word) &&
           strstr(text, "PROJECT GUTENBERG");
}

static void read_header(struct tts_book *book, const struct tts_block_of_text *block,
                        const struct tts_block_of_text *end)
{
    for (; block < end; block++) {
        const char *text = tts_block_text(book, block);
        char *field = tts_skip(&text, "Title: ") ? book->title : nullptr;
        if (!field && tts_skip(&text, "Author: "))
            field = book->author;
        if (field && (!*field || strstr(field, "Project Gutenberg")))
            tts_title_set(field, text, strlen(text));
    }
}

/* Returns the first block after the paragraph that begins at `block`. */
static struct tts_block_of_text *paragraph_end(struct tts_block_of_text *block,
                                               const struct tts_block_of_text *end)
{
    while (++block < end && block->kind == TTS_BLOCK_LINE)
        ;
    return block;
}

/* A header with no START marker ends with the last of its usual fields. */
static struct tts_block_of_text *stray_header_end(const struct tts_book *book,
                                                  struct tts_block_of_text *block,
                                                  const struct tts_block_of_text *end)
{
    static const char *const fields[] = {
        "The Project Gutenberg", "This eBook is for", "Title:",    "Author:",       "Last Updated:",
        "Posting Date:",         "Release Date:",     "Language:", "Character set", "Produced by"};
    size_t i = 0;
    while (block < end && i < TTS_COUNT(fields)) {
        if (begins(tts_block_text(book, block), fields[i++])) {
            block = paragraph_end(block, end);
            i = 0;
        }
    }
    return block;
}

static void omit_gutenberg(struct tts_book *book)
{
    struct tts_block_of_text *end, *outside = tts_book_blocks(book, &end);
    enum tts_omission why = TTS_OMIT_HEADER;
    for (struct tts_block_of_text *block = outside, *next; block < end; block = next) {
        const char *text = tts_block_text(book, block);
        next = block + 1;
        if (outside && is_gutenberg_marker(text, "START OF")) {
            next = tts_ends_with(text, "***") ? next : paragraph_end(block, end);
            while (next < end && (next->kind == TTS_BLOCK_SCENE ||
                                  begins(tts_block_text(book, next), "Produced by") ||
                                  begins(tts_block_text(book, next), "E-text prepared by")))
                next = paragraph_end(next, end);
            read_header(book, outside, block);
            tts_book_omit_blocks(book, outside, next, why);
            outside = nullptr;
        } else if ((!outside || why == TTS_OMIT_HEADER) &&
                   (is_gutenberg_marker(text, "END OF") ||
                    begins(text, "End of Project Gutenberg") ||
                    begins(text, "End of the Project Gutenberg"))) {
            outside = block;
            why = TTS_OMIT_LICENCE;
        }
    }
    if (outside && why == TTS_OMIT_LICENCE)
        tts_book_omit_blocks(book, outside, end, why);
    for (struct tts_block_of_text *block = tts_book_blocks(book, &end); block + 1 < end; block++)
        if (block->kind < TTS_BLOCK_SCENE &&
            begins(tts_block_text(book, block), "The Project Gutenberg EBook of") &&
            begins(tts_block_text(book, block + 1), "This eBook is for the use"))
            tts_book_omit_blocks(book, block, stray_header_end(book, block, end), TTS_OMIT_HEADER);
}

bool tts_ends_sentence_part(int32_t c)
{
    return tts_is_any(c, ",;:.!?\"'") || c == 0x2019 || c == 0x201D || c == 0xBB || c == 0x2026;
}

enum { NOTES_MAX = 1000 };

/* Finds the numbers of the book's notes: blocks that open with "[12]" or "[Footnote 12". */
static void find_notes(const struct tts_book *book, bool has_note[NOTES_MAX])
{
    struct tts_block_of_text *end;
    for (const struct tts_block_of_text *block = tts_book_blocks(book, &end); block < end;
         block++) {
        const char *at = tts_block_text(book, block);
        bool bracket = tts_skip(&at, "["), named = tts_skip(&at, "Footnote ");
        long number = (bracket || named) && tts_is_digit(*at) ? strtol(at, nullptr, 10) : 0;
        if (number > 0 && number < NOTES_MAX)
            has_note[number] = true;
    }
}

/* The size of the "[Pg 12]", "[12]" or "[^a]" at `at`; or 0. `kept` is the text before it, less any
 * markers, and ends at `kept_end`. */
static size_t marker_size(const char *kept, const char *kept_end, const char *at,
                          const bool has_note[NOTES_MAX], enum tts_omission *why)
{
    const char *label = at + 1;
    bool page = tts_skip(&label, "Pg ") || tts_skip(&label, "pg ") || tts_skip(&label, "Page "),
         named = !page && tts_skip(&label, "^");
    size_t size = 0;
    while (size < LABEL_MAX &&
           (named ? tts_is_alnum(label[size]) || label[size] == '-'
                  : tts_is_any(label[size], page ? "0123456789ivxlc" : "0123456789*")))
        size++;
    if (!size || label[size] != ']')
        return 0;
    *why = page ? TTS_OMIT_PAGE : TTS_OMIT_MARKER;
    size_t whole = (size_t)(label + size + 1 - at);
    if (page || named)
        return whole;
    /* A marker follows its text closely, and "[1888]" is a year. After a word it could be an index,
     * as in "array[2]", so there it has to have its note. */
    if (size > 3 || kept_end - kept < 2 || kept_end[-1] == ' ')
        return 0;
    long number = strtol(label, nullptr, 10);
    bool marks = *label == '*' ||
                 (number && tts_ends_sentence_part(tts_first_char(tts_utf8_back(kept_end)))) ||
                 (has_note[number] && kept_end[-2] != ' ');
    return marks ? whole : 0;
}

static void omit_markers(struct tts_book *book, struct tts_block_of_text *block,
                         const bool has_note[NOTES_MAX])
{
    char *text = book->text.data + block->begin, *out = text;
    struct tts_run *runs_end, *run = tts_book_runs_from(book, block->begin, &runs_end);
    for (const char *at = text; *at;) {
        for (; run < runs_end && book->text.data + run->begin <= at; run++) {
            run->offset += (uint32_t)(at - book->text.data) - run->begin;
            run->begin = (uint32_t)(out - book->text.data);
        }
        enum tts_omission why;
        size_t size = *at == '[' ? marker_size(text, out, at, has_note, &why) : 0;
        if (size) {
            tts_book_omit(book, why, tts_count_words(at, size));
            at += size;
            if (*at == ' ' && (out == text || out[-1] == ' '))
                at++;
        } else {
            *out++ = *at++;
        }
    }
    if (out > text && out[-1] == ' ')
        out--;
    *out = '\0';
    block->size = (uint32_t)(out - text);
    if (!block->size)
        block->kind = TTS_BLOCK_LEFT_OUT;
}

void tts_book_omit_apparatus(struct tts_book *book)
{
    bool has_note[NOTES_MAX] = {};
    omit_gutenberg(book);
    find_notes(book, has_note);
    struct tts_block_of_text *end;
    for (struct tts_block_of_text *block = tts_book_blocks(book, &end); block < end; block++) {
        const char *text = tts_block_text(book, block);
        if (book->skip_notes && block->kind == TTS_BLOCK_PARAGRAPH && begins(text, "[Footnote"))
            tts_book_omit_blocks(book, block, paragraph_end(block, end), TTS_OMIT_NOTE);
        if (block->kind != TTS_BLOCK_LEFT_OUT && block->kind != TTS_BLOCK_CHAPTER &&
            !block->is_code && strchr(text, '['))
            omit_markers(book, block, has_note);
    }
}
