/* Writes a book as Markdown, for the user to edit. */
#include "base/utf8.h"
#include "book/readers.h"

/* `block` is the text of the whole block, whose start could be taken for that of a list. */
static void add_escaped(struct tts_buffer *out, const char *block, const char *at, const char *end)
{
    enum { ITEM_DIGITS_MAX = 9 };
    const char *first_mark = block;
    while (tts_is_digit(*first_mark) && first_mark - block < ITEM_DIGITS_MAX)
        first_mark++;
    for (; at < end; at++) {
        if (tts_is_any(*at, "\\*_`[]<&#|~") ||
            (at == first_mark && tts_is_any(*at, at == block ? "-+>=" : ".)")))
            tts_buffer_string(out, "\\");
        tts_buffer_add(out, at, 1);
    }
}

static void add_comment(struct tts_buffer *out, const char *key, const char *value)
{
    tts_buffer_format(out, "<!-- %s: ", key);
    for (; *value; value++) /* two hyphens could end it */
        tts_buffer_format(out, value[0] == '-' && value[1] == '-' ? "%c " : "%c", *value);
    tts_buffer_string(out, " -->");
}

/* Asterisks count as emphasis only if they touch a word, so they go inside any punctuation. */
static void add_stretch(struct tts_buffer *out, const struct tts_book *book, const char *block,
                        const struct tts_stretch *stretch)
{
    const char *end = stretch->text + stretch->size, *first = stretch->text, *last = end;
    while (first < end && tts_word_ends(first))
        tts_utf8_next(&first);
    while (last > first && tts_word_ends(tts_utf8_back(last)))
        last = tts_utf8_back(last);
    const char *language = first < last ? tts_book_name(book, stretch->run.style.language) : "";
    bool emphasis = first < last && stretch->run.style.emphasis;
    add_escaped(out, block, stretch->text, first);
    if (*language)
        tts_buffer_format(out, "<span lang=\"%s\">", language);
    if (emphasis && tts_buffer_ends_with(out, "*") && first == stretch->text && first > block &&
        first[-1] != '*')
        tts_buffer_cut(out, out->size - 1); /* it goes on from the stretch before */
    else if (emphasis)
        tts_buffer_string(out, "*");
    add_escaped(out, block, first, last);
    tts_buffer_string(out, emphasis ? "*" : "");
    tts_buffer_string(out, *language ? "</span>" : "");
    add_escaped(out, block, last, end);
}

/* The voices that comments have set so far: for the chapter, and within the paragraph. */
struct voices {
    uint32_t standing, current;
};

static void add_text(struct tts_buffer *out, const struct tts_book *book,
                     const struct tts_chapter *chapter, const struct tts_block_of_text *block,
                     struct voices *voices)
{
    for (struct tts_stretch stretch = {}; tts_block_next_stretch(book, chapter, block, &stretch);) {
        struct tts_text_style style = stretch.run.style;
        if (style.voice != voices->current)
            add_comment(out, "voice",
                        style.voice_is_inline ? tts_book_name(book, style.voice) : "");
        voices->current = style.voice;
        add_stretch(out, book, tts_block_text(book, block), &stretch);
    }
}

/* A voice that holds for several paragraphs is set on a line of its own. */
static void begin_paragraph(struct tts_buffer *out, const struct tts_book *book,
                            const struct tts_chapter *chapter,
                            const struct tts_block_of_text *block, struct voices *voices)
{
    struct tts_stretch stretch = {};
    while (tts_block_next_stretch(book, chapter, block, &stretch) &&
           stretch.run.style.voice_is_inline)
        ;
    struct tts_text_style style = stretch.run.style;
    if (stretch.text && !style.voice_is_inline && style.voice != voices->standing) {
        tts_buffer_string(out, "\n\n");
        add_comment(out, "voice", tts_book_name(book, style.voice));
        voices->standing = style.voice;
    }
    voices->current = voices->standing;
    tts_buffer_string(out, "\n\n");
}

static void export_chapter(const struct tts_book *book, const struct tts_chapter *chapter,
                           struct tts_buffer *out)
{
    bool begun = false;
    struct voices voices = {};
    for (const struct tts_block_of_text *block = chapter->blocks; block < chapter->end; block++) {
        if (block->kind >= TTS_BLOCK_CHAPTER)
            continue;
        bool heading = block->kind == TTS_BLOCK_HEADING,
             title = !begun && heading && strcmp(tts_block_text(book, block), chapter->title) == 0;
        if (!begun && !title) {
            tts_buffer_string(out, "\n\n");
            add_comment(out, "chapter", chapter->title);
        }
        if (block->kind == TTS_BLOCK_LINE && begun)
            tts_buffer_string(out, "\n");
        else
            begin_paragraph(out, book, chapter, block, &voices);
        if (heading)
            tts_buffer_string(out, title ? "# " : "## ");
        else if (block->kind == TTS_BLOCK_SCENE)
            tts_buffer_string(out, "***");
        add_text(out, book, chapter, block, &voices);
        begun = true;
    }
}

void tts_book_export(const struct tts_book *book, struct tts_buffer *out)
{
    add_comment(out, "title", book->title);
    tts_buffer_string(out, "\n");
    add_comment(out, "author", book->author);
    tts_buffer_string(out, "\n");
    add_comment(out, "language", book->language);
    for (size_t i = 0; i < book->nchapters; i++)
        if (book->chapters[i].chosen)
            export_chapter(book, &book->chapters[i], out);
    tts_buffer_string(out, "\n");
}
