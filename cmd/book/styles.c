/* Keeps what the markup says of each part of a book's text. That lies beside the text, as a sorted
 * list of the places where it changes, so that the rules that read the text never meet it. */
#include "book/readers.h"

bool tts_text_style_same(struct tts_text_style a, struct tts_text_style b)
{
    return a.voice == b.voice && a.language == b.language && a.emphasis == b.emphasis &&
           a.voice_is_inline == b.voice_is_inline;
}

static struct tts_run *runs_of(const struct tts_book *book, struct tts_run **end)
{
    struct tts_run *runs = (void *)tts_buffer_text(&book->runs);
    *end = runs + book->runs.size / sizeof *runs;
    return runs;
}

uint32_t tts_book_add_name(struct tts_book *book, const char *name)
{
    if (!*name)
        return 0;
    if (!book->names.size)
        tts_buffer_add(&book->names, "", 1);
    uint32_t place = (uint32_t)book->names.size;
    tts_buffer_add(&book->names, name, strlen(name) + 1);
    return book->names.failed ? 0 : place;
}

void tts_book_mark_run(struct tts_book *book, const char *text)
{
    struct tts_run run = {(uint32_t)book->text.size, .style = book->style}, *end,
                   *first = runs_of(book, &end);
    while (end > first && end[-1].begin >= run.begin) /* their text has been taken back */
        end--;
    tts_buffer_cut(&book->runs, (size_t)(end - first) * sizeof run);
    uintptr_t offset = book->node ? (uintptr_t)text - (uintptr_t)book->node->content : 0;
    if (book->node && offset < book->node_size) {
        run.node = book->node;
        run.offset = (uint32_t)offset;
    }
    struct tts_run last = end > first ? end[-1] : (struct tts_run){};
    if (run.node || last.node || !tts_text_style_same(run.style, last.style))
        tts_buffer_add(&book->runs, &run, sizeof run);
}

struct tts_run *tts_book_runs_from(const struct tts_book *book, size_t offset, struct tts_run **end)
{
    struct tts_run *low = runs_of(book, end), *high = *end;
    while (low < high) {
        struct tts_run *middle = low + (high - low) / 2;
        if (middle->begin < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The run that holds the byte before that offset. */
static struct tts_run run_before(const struct tts_book *book, size_t offset)
{
    struct tts_run *end, *next = tts_book_runs_from(book, offset, &end);
    return next > runs_of(book, &end) ? next[-1] : (struct tts_run){};
}

bool tts_block_next_stretch(const struct tts_book *book, const struct tts_chapter *chapter,
                            const struct tts_block_of_text *block, struct tts_stretch *stretch)
{
    const char *text = tts_buffer_text(&book->text);
    size_t begin = stretch->text ? (size_t)(stretch->text - text) + stretch->size : block->begin,
           block_end = (size_t)block->begin + block->size;
    if (begin >= block_end)
        return false;
    struct tts_run *end, *next = tts_book_runs_from(book, begin + 1, &end),
                         run = run_before(book, begin + 1);
    /* A voice that was already speaking before this chapter has ended with the one before. */
    if (run.style.voice == run_before(book, chapter->blocks->begin).style.voice)
        run.style.voice = 0;
    size_t size = (next < end ? TTS_MIN(next->begin, block_end) : block_end) - begin;
    *stretch = (struct tts_stretch){text + begin, size, run};
    return true;
}
