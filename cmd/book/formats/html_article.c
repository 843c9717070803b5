/* Finds the article in a page that was saved from the web, and takes away what surrounds it. */
#include <strings.h>

#include "base/utf8.h"
#include "book/formats/html_omit.h"

enum { NOTICE_WORDS_MAX = 300 };

static bool is_main(const xmlNode *node)
{
    return (tts_xml_is(node, " main ") ||
            tts_has_name(tts_xml_attribute(node, "role"), " main ")) &&
           !tts_xml_has(node, "hidden");
}

/* The first of the longest articles, or else what holds them all, as it does a book's chapters. */
static xmlNode *find_content(xmlNode *body)
{
    TTS_XML_EACH (node, body, nullptr)
        if (is_main(node) && tts_count_node_words(node))
            return node;
    xmlNode *longest = nullptr;
    size_t most = 0, total = 0;
    for (xmlNode *node = body; (node = tts_xml_next(body, node, "article"));) {
        size_t nwords = tts_count_node_words(node);
        total += nwords;
        if (nwords > most) {
            longest = node;
            most = nwords;
        }
        while (xmlLastElementChild(node)) /* so that no article inside it is counted again */
            node = xmlLastElementChild(node);
    }
    while (longest && longest != body && 3 * most < 2 * total) {
        longest = longest->parent;
        most = tts_count_node_words(longest);
    }
    return longest;
}

static bool has_part(const char *names, const char *part)
{
    for (; *names; names++)
        if (strncasecmp(names, part, strlen(part)) == 0)
            return true;
    return false;
}

/* A recipe may have "cookie" in its class too. */
static bool names_notice(const char *names)
{
    static const char *const kinds[] = {"banner", "bar",    "dialog", "law",
                                        "modal",  "notice", "popup"};
    for (size_t i = 0; i < TTS_COUNT(kinds) && has_part(names, "cookie"); i++)
        if (has_part(names, kinds[i]))
            return true;
    return has_part(names, "consent") || has_part(names, "gdpr");
}

static bool is_notice(const xmlNode *node)
{
    if (!tts_xml_is(node, " aside dialog div footer form header section "))
        return false;
    bool is_marked = tts_xml_is(node, " dialog ") ||
                     tts_has_name(tts_xml_attribute(node, "role"),
                                  " alertdialog dialog menu menubar navigation search ") ||
                     names_notice(tts_xml_attribute(node, "class")) ||
                     names_notice(tts_xml_attribute(node, "id"));
    return is_marked && tts_count_node_words(node) <= NOTICE_WORDS_MAX;
}

static void take_away(struct tts_book *book, xmlNode *node)
{
    if (tts_xml_is(node, " script style ")) /* which the reader has a use for, or counts */
        return;
    tts_book_omit(book, TTS_OMIT_SURROUNDINGS, tts_count_node_words(node));
    xmlUnlinkNode(node);
    xmlFreeNode(node);
}

static void take_away_notices(struct tts_book *book, xmlNode *element)
{
    for (xmlNode *child = xmlFirstElementChild(element), *next; child; child = next) {
        next = xmlNextElementSibling(child);
        if (is_notice(child))
            take_away(book, child);
        else
            take_away_notices(book, child);
    }
}

void tts_keep_article(struct tts_book *book, xmlDoc *page)
{
    xmlNode *body = tts_xml_next((xmlNode *)page, (xmlNode *)page, "body"),
            *content = find_content(body);
    if (!content)
        return;
    /* Its headline may lie outside it. */
    xmlNode *headline =
        tts_xml_next(content, content, "h1") ? nullptr : tts_xml_next(body, body, "h1");
    for (const xmlNode *node = content; headline && node; node = node->parent)
        if (node == headline)
            headline = nullptr;
    if (headline && content->children) {
        xmlUnlinkNode(headline);
        xmlAddPrevSibling(content->children, headline);
    }
    take_away_notices(book, content);
    for (xmlNode *kept = content; kept != body; kept = kept->parent) {
        for (xmlNode *node = kept->parent->children, *next; node; node = next) {
            next = node->next;
            if (node != kept)
                take_away(book, node);
        }
    }
}
