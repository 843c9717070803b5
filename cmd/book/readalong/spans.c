/* First each text node is cut at its clips. Then, from the leaves up, an inline element that holds
 * a part of only one sentence counts as that part, and neighbours of one sentence share a span. So
 * no element is ever split, and the page looks as it did. A node's _private is its first clip. */
#include <stdio.h>

#include "base/utf8.h"
#include "book/readalong/readalong.h"

#define SPACES " \t\r\n"
#define INLINE_ELEMENTS                                                                            \
    " a abbr acronym b bdi bdo big br cite code del dfn em font i img ins kbd mark q ruby s samp " \
    "small span strike strong sub sup time tspan tt u var wbr "

/* xmlAddPrevSibling would merge it with the text beside it. */
static void insert_text(xmlNode *next, const char *text, const char *end, struct tts_clip *clip)
{
    if (text == end)
        return;
    xmlNode *node = xmlNewDocTextLen(next->doc, BAD_CAST text, (int)(end - text));
    node->_private = clip;
    node->parent = next->parent;
    node->prev = next->prev;
    node->next = next;
    *(next->prev ? &next->prev->next : &next->parent->children) = node;
    next->prev = node;
}

/* Replaces a text node by its pieces. The clips are all those that lie in it. */
static void cut_node(struct tts_clip *clips, size_t count)
{
    xmlNode *node = clips->node;
    const char *text = (const char *)node->content, *done = text;
    size_t size = strlen(text);
    for (size_t i = 0; i <= count; i++) {
        const char *cut = text + (i < count ? TTS_MIN(clips[i].offset, size) : size), *last;
        while (tts_utf8_continues(*cut))
            cut++;
        for (last = cut; last > done && tts_is_any(last[-1], SPACES);)
            last--;
        insert_text(node, done, last, i ? &clips[i - 1] : nullptr);
        insert_text(node, last, cut, nullptr);
        done = cut;
    }
    xmlUnlinkNode(node);
    xmlFreeNode(node);
}

/* A chapter begins at an element, so no text node lies in two. */
static void cut_nodes(const struct tts_buffer *buffer)
{
    struct tts_clip *clips = (struct tts_clip *)buffer->data;
    size_t count = buffer->size / sizeof *clips;
    for (size_t i = 0; i < count; i++)
        clips[i].first = !i || clips[i].starts_sentence ? &clips[i] : clips[i - 1].first;
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && clips[end].node == clips[begin].node)
            end++;
        cut_node(clips + begin, end - begin);
    }
}

/* Stands in a node's _private if it cannot be inside a span, or has been given spans of its own. */
static struct tts_clip barrier;

static bool is_clip(const struct tts_clip *clip)
{
    return clip && clip != &barrier;
}

/* Moves the nodes from `first` to the last that is of the same sentence into a new span. */
static xmlNode *wrap_sentence(xmlNode *first, size_t *nspans)
{
    struct tts_clip *clip = first->_private;
    xmlNode *last = first, *parent = first->parent;
    for (xmlNode *node = first->next; node; node = node->next) {
        const struct tts_clip *own = node->_private;
        if (own && own->first != clip->first)
            break;
        last = own ? node : last;
    }
    char id[64];
    snprintf(id, sizeof id, TTS_SPAN_ID, clip->id = ++*nspans);
    const char *name = tts_xml_is(parent, " text textPath tspan ") ? "tspan" : "span";
    xmlNode *span = xmlNewDocNode(parent->doc, parent->ns, BAD_CAST name, nullptr);
    xmlNewProp(span, BAD_CAST "id", BAD_CAST id);
    xmlAddPrevSibling(first, span);
    for (const xmlNode *end = last->next; span->next != end;) {
        xmlNode *node = span->next;
        xmlUnlinkNode(node);
        xmlAddChild(span, node);
    }
    return span;
}

static void wrap_sentences(xmlNode *element, size_t *nspans)
{
    struct tts_clip *first = nullptr;
    bool is_whole = tts_xml_is(element, INLINE_ELEMENTS);
    for (xmlNode *child = element->children; child; child = child->next) {
        /* The text of these takes no markup. */
        if (tts_xml_is(child, " desc option script style textarea title "))
            child->_private = &barrier;
        else if (tts_xml_is(child, " math "))
            child->_private = nullptr;
        else if (child->type == XML_ELEMENT_NODE)
            wrap_sentences(child, nspans);
        struct tts_clip *own = child->_private;
        first = first ? first : own;
        if (own == &barrier || (own && own->first != first->first))
            is_whole = false;
    }
    element->_private = is_whole ? first : &barrier;
    for (xmlNode *child = element->children; child && !is_whole; child = child->next)
        if (is_clip(child->_private))
            child = wrap_sentence(child, nspans);
}

void tts_spans_add(const struct tts_book *book, const struct tts_track *tracks)
{
    for (size_t i = 0; i < book->nchapters; i++)
        cut_nodes(&tracks[i].clips);
    const struct tts_epub_page *pages = (const void *)book->source->pages.data;
    size_t nspans = 0;
    for (size_t i = 0; i < book->source->pages.size / sizeof *pages; i++)
        wrap_sentences(xmlDocGetRootElement(pages[i].document), &nspans);
}
