#include "book/formats/html_omit.h"

#include <stdlib.h>

#include "base/utf8.h"

bool tts_short_text_add(char text[TTS_MARKER_MAX + 1], const xmlNode *element)
{
    for (const xmlNode *node = element->children; node; node = node->next) {
        if (node->type == XML_ELEMENT_NODE && !tts_short_text_add(text, node))
            return false;
        if (node->type != XML_TEXT_NODE)
            continue;
        const char *more = (const char *)node->content;
        more += strspn(more, " \t\r\n");
        size_t size = strlen(text), nmore = strnlen(more, TTS_MARKER_MAX + 1);
        if (size + nmore > TTS_MARKER_MAX)
            return false;
        memcpy(text + size, more, nmore + 1);
    }
    return true;
}

size_t tts_count_node_words(const xmlNode *node)
{
    const char *text = node->type == XML_TEXT_NODE || node->type == XML_COMMENT_NODE
                           ? (const char *)node->content
                           : tts_xml_attribute(node, "alt");
    size_t count = text ? tts_count_words(text, strlen(text)) : 0;
    for (node = node->type == XML_ELEMENT_NODE ? node->children : nullptr; node; node = node->next)
        count += tts_count_node_words(node);
    return count;
}

static bool is_typed(const xmlNode *node, const char *types, const char *classes)
{
    return tts_has_name(tts_xml_attribute(node, "epub:type"), types) ||
           tts_has_name(tts_xml_attribute(node, "role"), types) ||
           tts_has_name(tts_xml_attribute(node, "class"), classes);
}

bool tts_is_link_within(const xmlNode *node)
{
    return tts_xml_is(node, " a ") && strchr(tts_xml_attribute(node, "href"), '#');
}

const char *tts_last_letters(const struct tts_book *book, const char **end)
{
    const char *block = tts_block_text(book, &book->open), *word;
    word = *end = tts_buffer_text(&book->text) + book->text.size;
    while (word > block && *end - word < 2 * TTS_MARKER_MAX &&
           tts_is_letter(tts_first_char(tts_utf8_back(word))))
        word = tts_utf8_back(word);
    return word;
}

/* A superscript number is a note's marker if it is a link, or follows punctuation or a word. After
 * a word, 2 and 3 may be exponents, so they count only if they are the next note's number. */
static bool is_note_superscript(const struct tts_reading_place *place, xmlNode *sup,
                                const char *text)
{
    const char *end, *word = tts_last_letters(place->book, &end);
    if (place->in_link || tts_is_link_within(xmlFirstElementChild(sup)) || *text == '*')
        return true;
    if (!tts_is_digit(*text) || text[strspn(text, "0123456789,- ")] ||
        place->book->text.size == place->book->open.begin)
        return false;
    if (word == end)
        return tts_ends_sentence_part(tts_first_char(tts_utf8_back(end)));
    long number = strtol(text, nullptr, 10);
    return tts_utf8_back(end) - word >= 2 &&
           !tts_word_in(word, " cos cosh cot coth csc exp log mol sec sin sinh tan tanh ") &&
           ((number != 2 && number != 3) || number == place->last_marker + 1);
}

enum tts_omission tts_apparatus_kind(struct tts_reading_place *place, xmlNode *node)
{
    bool is_superscript = tts_xml_is(node, " sup ");
    if (!node->properties && !is_superscript)
        return tts_xml_is(node, " nav ") ? TTS_OMIT_CONTENTS : TTS_OMISSIONS;
    if (place->book->skip_notes &&
        is_typed(node,
                 " footnote footnotes endnote endnotes rearnote rearnotes "
                 "doc-footnote doc-endnote doc-endnotes ",
                 " footnote footnotes endnote endnotes "))
        return TTS_OMIT_NOTE;
    if (tts_xml_is(node, " nav ") || is_typed(node, " toc doc-toc landmarks page-list ", " "))
        return TTS_OMIT_CONTENTS;
    char text[TTS_MARKER_MAX + 1] = "";
    if (!tts_short_text_add(text, node) || !*text)
        return TTS_OMISSIONS;
    if (is_typed(node, " pagebreak doc-pagebreak ",
                 " pagenum pageno page-number pagebreak x-ebookmaker-pageno "))
        return TTS_OMIT_PAGE;
    if (strpbrk(text, "0123456789") &&
        is_typed(node, " ",
                 " lnum linenum lineno line-num line-number linenumber vnum versenum verse-num "
                 "verse-number versenumber "))
        return TTS_OMIT_LINE_NUMBER;
    if (!is_typed(node, " noteref backlink doc-noteref doc-backlink ",
                  " fnanchor noteref footnote-ref footnote-back ") &&
        !(is_superscript && is_note_superscript(place, node, text)))
        return TTS_OMISSIONS;
    place->last_marker = strtol(text + strcspn(text, "0123456789"), nullptr, 10);
    return TTS_OMIT_MARKER;
}

enum tts_omission tts_unseen_kind(const xmlNode *node, struct tts_style style)
{
    if (tts_xml_is(node, " script style "))
        return TTS_OMIT_CODE;
    if (tts_xml_is(node, " desc title "))
        return TTS_OMIT_DESCRIPTION;
    if (tts_xml_is(node, " rp rt ") ||
        (tts_xml_is(node, " case ") && tts_xml_is(node->parent, " switch ") &&
         tts_xml_is(xmlLastElementChild(node->parent), " default ")))
        return TTS_OMIT_ALTERNATIVE;
    /* A page that hides all of itself has a script to show it. */
    bool hidden = style.display == TTS_DISPLAY_NONE || tts_xml_has(node, "hidden");
    if (hidden && !tts_xml_is(node, " html body "))
        return TTS_OMIT_HIDDEN;
    return tts_xml_is(node, " datalist metadata template ") ? TTS_OMIT_HIDDEN : TTS_OMISSIONS;
}
