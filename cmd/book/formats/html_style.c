#include "book/formats/html_style.h"

#include <stdio.h>

#include "base/language.h"
#include "base/utf8.h"
#include "stream/packet.h"

/* Takes the node's words from *room, and is false as soon as there are more. */
static bool words_fit(const xmlNode *node, size_t *room)
{
    enum { BYTES_MAX = 200 };
    if (node->type == XML_TEXT_NODE && node->content) {
        const char *text = (const char *)node->content;
        size_t size = strnlen(text, BYTES_MAX), count = tts_count_words(text, size);
        if (size == BYTES_MAX || count > *room)
            return false;
        *room -= count;
    }
    for (node = node->type == XML_ELEMENT_NODE ? node->children : nullptr; node; node = node->next)
        if (!words_fit(node, room))
            return false;
    return true;
}

/* As in <b>T</b>he. */
static bool is_initial(const xmlNode *element)
{
    const xmlNode *inner = element->children, *next = element->next;
    if (!inner || !xmlNodeIsText(inner) || !next || !xmlNodeIsText(next))
        return false;
    return xmlUTF8Strsize(inner->content, 1) == xmlUTF8Strsize(inner->content, 2) &&
           tts_is_letter(tts_first_char((const char *)next->content));
}

static bool is_emphasis(const struct tts_book *book, const xmlNode *element, struct tts_style css)
{
    if (!tts_xml_is(element, " b em i strong ") &&
        !(css.stands_out && tts_xml_is(element, " span ")))
        return false;
    /* In an export the user has the last word. */
    return book->exported || (!css.floats && !is_initial(element) &&
                              words_fit(element, &(size_t){TTS_EMPHASIS_WORDS_MAX}));
}

void tts_style_follow(struct tts_book *book, const xmlNode *element, struct tts_style css,
                      bool in_heading)
{
    if (!in_heading && !book->style.emphasis)
        book->style.emphasis = is_emphasis(book, element, css);
    /* Tools give a whole page their own language, whatever the text's is. */
    if (!element->properties || tts_xml_is(element, " html body "))
        return;
    const char *name = tts_xml_has(element, "xml:lang") ? "xml:lang" : "lang";
    char language[TTS_LANGUAGE_MAX];
    snprintf(language, sizeof language, "%s", tts_xml_attribute(element, name));
    tts_replace(language, '_', '-');
    if (!*language || tts_language_check(language, &(struct tts_error){}) != TTS_OK)
        return;
    bool is_own = tts_language_same(language, book->language);
    book->style.language = is_own ? 0 : tts_book_add_name(book, language);
}

bool tts_style_read_comment(struct tts_book *book, const xmlNode *comment)
{
    char text[TTS_TITLE_MAX];
    tts_title_set(text, (const char *)comment->content, strlen((const char *)comment->content));
    const char *name = text;
    if (!book->is_markdown || !tts_skip(&name, "voice:"))
        return false;
    tts_skip(&name, " ");
    struct tts_text_style *style = &book->style;
    bool is_inline = !tts_xml_is(comment->parent, " blockquote body div ");
    if (!is_inline)
        book->standing_voice = tts_book_add_name(book, name);
    style->voice_is_inline = is_inline && *name;
    style->voice = style->voice_is_inline ? tts_book_add_name(book, name) : book->standing_voice;
    return true;
}
