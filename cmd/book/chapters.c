/* Finds a book's chapters, and chooses among them. */
#include <stdlib.h>

#include "base/utf8.h"
#include "book/readers.h"

enum { LEVELS = 7 };

/* The heading level that begins chapters: the highest used twice. 0 if chapters are marked. */
static unsigned chapter_level(const struct tts_book *book)
{
    size_t counts[LEVELS] = {};
    struct tts_block_of_text *end;
    for (const struct tts_block_of_text *block = tts_book_blocks(book, &end); block < end;
         block++) {
        if (block->kind == TTS_BLOCK_CHAPTER)
            return 0;
        if (block->kind == TTS_BLOCK_HEADING)
            counts[block->level]++;
    }
    for (unsigned level = 1; level < LEVELS; level++)
        if (counts[level] > 1)
            return level;
    return 1;
}

static bool begins_chapter(const struct tts_book *book, const struct tts_block_of_text *block,
                           unsigned level)
{
    /* A book's chapters may lie under its parts. */
    return block->kind == TTS_BLOCK_CHAPTER ||
           (level && block->kind == TTS_BLOCK_HEADING &&
            (block->level <= level ||
             (block->level == level + 1 && tts_is_chapter_title(tts_block_text(book, block)))));
}

/* Fills in a chapter's title and size. Returns false if it has no words. */
static bool describe(const struct tts_book *book, struct tts_chapter *chapter)
{
    bool spoken = false;
    for (const struct tts_block_of_text *block = chapter->blocks; block < chapter->end; block++) {
        const char *text = tts_block_text(book, block);
        if (!chapter->title[0] &&
            (block->kind == TTS_BLOCK_CHAPTER || (block->kind == TTS_BLOCK_HEADING && !spoken)))
            tts_title_set(chapter->title, text, block->size);
        if (block->kind < TTS_BLOCK_SCENE) {
            spoken = spoken || tts_has_words(text);
            chapter->nbytes += block->size + 1;
            chapter->nwords += tts_count_words(text, block->size);
        }
    }
    if (!chapter->title[0])
        memcpy(chapter->title, book->title, sizeof chapter->title);
    return spoken;
}

enum tts_status tts_book_find_chapters(struct tts_book *book, struct tts_error *err)
{
    struct tts_buffer chapters = {};
    struct tts_block_of_text *end, *block = tts_book_blocks(book, &end);
    unsigned level = chapter_level(book);
    while (block < end && book->nchapters <= TTS_CHAPTERS_MAX) {
        struct tts_chapter chapter = {.blocks = block, .chosen = true};
        while (++block < end && !begins_chapter(book, block, level))
            ;
        chapter.end = block;
        if (describe(book, &chapter)) {
            tts_buffer_add(&chapters, &chapter, sizeof chapter);
            book->nchapters++;
        } else if (chapter.blocks->kind == TTS_BLOCK_CHAPTER) {
            book->omitted[TTS_OMIT_EMPTY].count++;
        }
    }
    book->chapters = (struct tts_chapter *)chapters.data;
    if (chapters.failed)
        return TTS_NO_MEMORY(err);
    if (book->nchapters > TTS_CHAPTERS_MAX)
        return TTS_FAIL(err, "it has over %d chapters", TTS_CHAPTERS_MAX);
    for (size_t i = 0; !book->nchapters && i < TTS_OMISSIONS; i++)
        if (book->omitted[i].nwords)
            return TTS_FAIL(err, "it has no text but what is left out, which --keep-all reads");
    return book->nchapters ? TTS_OK : TTS_FAIL(err, "it has no text");
}

static bool read_number(const char **at, size_t *number)
{
    char *end;
    if (!tts_is_digit(**at))
        return false;
    *number = strtoul(*at, &end, 10);
    *at = end;
    return true;
}

enum tts_status tts_book_choose(struct tts_book *book, const char *ranges, struct tts_error *err)
{
    for (size_t i = 0; i < book->nchapters; i++)
        book->chapters[i].chosen = !ranges;
    for (const char *at = ranges; at; at = *at ? at + 1 : nullptr) {
        size_t first = 1, last = book->nchapters;
        at += strspn(at, " ");
        bool given = read_number(&at, &first);
        if (tts_skip(&at, "-"))
            given |= read_number(&at, &last);
        else
            last = first;
        if (!given || (*at && *at != ','))
            return TTS_FAIL(err, "--chapters takes a list such as 1,4-6,9- and not '%s'", ranges);
        if (!first || first > last || last > book->nchapters)
            return TTS_FAIL(
                err, "the book's chapters run from 1 to %zu, and '%s' does not fit; see --list",
                book->nchapters, ranges);
        while (first <= last)
            book->chapters[first++ - 1].chosen = true;
    }
    return TTS_OK;
}

static int longest_first(const void *first, const void *second)
{
    const struct tts_chapter *a = *(struct tts_chapter *const *)first,
                             *b = *(struct tts_chapter *const *)second;
    if (a->nbytes != b->nbytes)
        return a->nbytes > b->nbytes ? -1 : 1;
    return (a > b) - (a < b);
}

/* Each chapter, longest first, goes to the shard with the least text so far. */
enum tts_status tts_book_shard(struct tts_book *book, size_t shard, size_t nshards,
                               struct tts_error *err)
{
    nshards = TTS_MIN(nshards, book->nchapters);
    void **order = calloc(book->nchapters, sizeof *order);
    size_t *loads = calloc(nshards, sizeof *loads), count = 0;
    for (size_t i = 0; order && loads && i < book->nchapters; i++)
        if (book->chapters[i].chosen)
            order[count++] = &book->chapters[i];
    if (count)
        qsort(order, count, sizeof *order, longest_first);
    for (size_t i = 0; i < count; i++) {
        struct tts_chapter *chapter = order[i];
        size_t least = 0;
        for (size_t j = 1; j < nshards; j++)
            if (loads[j] < loads[least])
                least = j;
        loads[least] += chapter->nbytes;
        chapter->chosen = least == shard;
    }
    free(order);
    free(loads);
    return count ? TTS_OK : TTS_NO_MEMORY(err);
}
