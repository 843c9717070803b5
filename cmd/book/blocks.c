/* Builds a book's list of text blocks, for the readers of every format. */
#include "base/utf8.h"
#include "book/readers.h"

static bool is_space(int32_t c)
{
    return c <= ' ' || (c >= 0x7F && (c <= 0xA0 || (utf8proc_category(c) >= UTF8PROC_CATEGORY_ZS &&
                                                    utf8proc_category(c) <= UTF8PROC_CATEGORY_ZP)));
}

void tts_book_write(struct tts_book *book, const char *text, size_t size)
{
    for (const char *at = text, *end = text + size;
         at < end && book->text.size <= TTS_BOOK_TEXT_MAX;) {
        const char *first = at, *next = at;
        while (at < end && !is_space(tts_utf8_next(&next)))
            at = next;
        if (at > first && book->space_due && book->text.size > book->open.begin)
            tts_buffer_string(&book->text, " ");
        if (at > first) {
            tts_book_mark_run(book, first);
            tts_buffer_add(&book->text, first, (size_t)(at - first));
        }
        book->space_due = at < end;
        at = next;
    }
}

bool tts_has_words(const char *text)
{
    while (*text && tts_word_ends(text) &&
           utf8proc_category(tts_first_char(text)) != UTF8PROC_CATEGORY_ND)
        tts_utf8_next(&text);
    return *text;
}

static void add_block(struct tts_book *book, struct tts_block_of_text block)
{
    tts_buffer_add(&book->text, "", 1);
    tts_buffer_add(&book->blocks, &block, sizeof block);
    book->open.begin = (uint32_t)book->text.size;
}

void tts_book_break(struct tts_book *book, enum tts_block_kind kind, unsigned level)
{
    struct tts_block_of_text block = book->open;
    block.size = (uint32_t)(book->text.size - block.begin);
    const char *text = tts_block_text(book, &block);
    bool ornament =
        block.size && !block.is_code && !tts_has_words(text) &&
        (strpbrk(text, "*#~=_") || strstr(text, "--") || strstr(text, "⁂") || strstr(text, "•"));
    if (ornament)
        tts_buffer_cut(&book->text, block.begin);
    else if (block.size)
        add_block(book, block);
    if (ornament || kind == TTS_BLOCK_SCENE)
        add_block(book, (struct tts_block_of_text){book->open.begin, .kind = TTS_BLOCK_SCENE});
    /* Two line breaks in a row end a paragraph. */
    bool after_gap =
        kind == TTS_BLOCK_SCENE || (kind == TTS_BLOCK_LINE && (!block.size || ornament));
    book->open.kind = after_gap ? TTS_BLOCK_PARAGRAPH : kind;
    book->open.level = level;
}

void tts_book_begin_chapter(struct tts_book *book, const char *title)
{
    size_t begin = book->open.begin, size = strlen(title), nopen = book->text.size - begin;
    if (!tts_buffer_grow(&book->text, size + 1))
        return;
    memmove(book->text.data + begin + size + 1, book->text.data + begin, nopen);
    memcpy(book->text.data + begin, title, size + 1);
    struct tts_block_of_text block = {(uint32_t)begin, (uint32_t)size, .kind = TTS_BLOCK_CHAPTER};
    tts_buffer_add(&book->blocks, &block, sizeof block);
    book->open.begin += (uint32_t)size + 1;
    struct tts_run *end;
    for (struct tts_run *run = tts_book_runs_from(book, begin, &end); run < end; run++)
        run->begin += (uint32_t)size + 1;
}

size_t tts_count_words(const char *text, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)text[i] > ' ' && (!i || (unsigned char)text[i - 1] <= ' '))
            count++;
    return count;
}

void tts_book_omit(struct tts_book *book, enum tts_omission why, size_t nwords)
{
    if (nwords)
        book->omitted[why].count++;
    book->omitted[why].nwords += nwords;
}

void tts_book_omit_blocks(struct tts_book *book, struct tts_block_of_text *block,
                          const struct tts_block_of_text *end, enum tts_omission why)
{
    size_t nwords = 0;
    for (; block < end; block++) {
        if (block->kind >= TTS_BLOCK_CHAPTER)
            continue;
        nwords += tts_count_words(tts_block_text(book, block), block->size);
        block->kind = TTS_BLOCK_LEFT_OUT;
    }
    tts_book_omit(book, why, nwords);
}

void tts_book_omit_since(struct tts_book *book, size_t size, enum tts_omission why)
{
    tts_book_break(book, TTS_BLOCK_PARAGRAPH, 0);
    struct tts_block_of_text *end, *blocks = tts_book_blocks(book, &end);
    tts_book_omit_blocks(book, blocks + size / sizeof *blocks, end, why);
}

char *tts_book_field(struct tts_book *book, const char **at)
{
    if (tts_skip(at, "title:"))
        return book->title;
    if (tts_skip(at, "author:"))
        return book->author;
    return tts_skip(at, "language:") ? book->language : nullptr;
}

void tts_title_set(char title[TTS_TITLE_MAX], const char *text, size_t size)
{
    size_t used = 0;
    bool after_gap = false;
    for (const char *at = text; at < text + size && used < TTS_TITLE_MAX - 6;) {
        int32_t c = tts_utf8_next(&at);
        if (!is_space(c) && after_gap && used)
            title[used++] = ' ';
        after_gap = is_space(c);
        if (!after_gap)
            used += (size_t)utf8proc_encode_char(c, (uint8_t *)title + used);
    }
    title[used] = '\0';
}
