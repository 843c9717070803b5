/* HTML, through Gumbo, which follows the standard that browsers do. It aborts on some malformed
 * pages and cannot be told to stop, so it runs in a sandbox, and sends back its tree. */
#include <gumbo.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/encoding.h"
#include "base/sandbox.h"
#include "base/utf8.h"
#include "book/formats/xml.h"

/* By the standard's rules, each tag takes time in proportion to its depth. */
enum { DEPTH_MAX = 512 };
enum { MEMORY_MAX_GIB = 2, SECONDS_PER_MIB = 2, ALLOCATIONS_PER_CHECK = 4096 };

/* The sandbox serialises the tree as items: one of these bytes, then NUL-terminated strings. */
enum item {
    ELEMENT = '<',   /* its name */
    ATTRIBUTE = '=', /* its name and value */
    END = '>',
    TEXT = 't',
    COMMENT = 'c',
    TOO_DEEP = 'D',
    TOO_LARGE = 'L',
    NO_MEMORY = 'M'
};

/* In the sandbox. */

struct limits {
    const GumboOutput *output; /* the tree under construction: Gumbo's first allocation */
    size_t nallocations;
    uint64_t nbytes;
    jmp_buf exceeded;
};

static const GumboVector *children_of(const GumboNode *node)
{
    bool element = node->type == GUMBO_NODE_ELEMENT || node->type == GUMBO_NODE_TEMPLATE;
    return element ? &node->v.element.children : nullptr;
}

/* A tree grows at its last node, or just before a table that is last. */
static bool grows_too_deep(const GumboNode *node, size_t depth)
{
    const GumboVector *children = node ? children_of(node) : nullptr;
    if (!children || !children->length || depth > DEPTH_MAX)
        return depth > DEPTH_MAX;
    const GumboNode *last = children->data[children->length - 1];
    bool table = last->type == GUMBO_NODE_ELEMENT && last->v.element.tag == GUMBO_TAG_TABLE;
    return grows_too_deep(last, depth + 1) ||
           (table && children->length > 1 &&
            grows_too_deep(children->data[children->length - 2], depth + 1));
}

/* Gumbo has no other callback, so the limits are checked here. A block's size precedes it. */
static void *allocate(void *self, size_t size)
{
    struct limits *limits = self;
    if (++limits->nallocations % ALLOCATIONS_PER_CHECK == 0 && limits->output &&
        grows_too_deep(limits->output->root, 1))
        longjmp(limits->exceeded, TOO_DEEP);
    limits->nbytes += size;
    if (limits->nbytes > (uint64_t)MEMORY_MAX_GIB << 30)
        longjmp(limits->exceeded, TOO_LARGE);
    size_t *block = malloc(sizeof *block + size);
    if (!block)
        longjmp(limits->exceeded, NO_MEMORY);
    *block++ = size;
    if (limits->nallocations == 1 && size == sizeof *limits->output)
        limits->output = (const GumboOutput *)block;
    return block;
}

static void release(void *self, void *data)
{
    if (!data)
        return;
    size_t *block = (size_t *)data - 1;
    ((struct limits *)self)->nbytes -= *block;
    free(block);
}

static void add_item(struct tts_buffer *out, enum item item, const char *text)
{
    tts_buffer_char(out, (int32_t)item);
    tts_buffer_add(out, text, strlen(text) + 1);
}

static void add_node(struct tts_buffer *out, const GumboNode *node, size_t depth,
                     struct limits *limits)
{
    const GumboVector *children = children_of(node);
    if (!children) {
        add_item(out, node->type == GUMBO_NODE_COMMENT ? COMMENT : TEXT, node->v.text.text);
        return;
    }
    if (depth > DEPTH_MAX)
        longjmp(limits->exceeded, TOO_DEEP);
    const GumboElement *element = &node->v.element;
    char name[32];
    snprintf(name, sizeof name, "%s", gumbo_normalized_tagname(element->tag));
    /* Gumbo keeps a name that it does not know only as it was written, after its "<". */
    for (size_t i = 0; element->tag == GUMBO_TAG_UNKNOWN && i + 1 < sizeof name; i++) {
        char c = i + 1 < element->original_tag.length ? element->original_tag.data[i + 1] : '>';
        bool belongs = (c > 0 && tts_is_alnum(c)) || tts_is_any(c, ":-");
        name[i] = (char)(belongs ? utf8proc_tolower(c) : '\0');
        name[i + 1] = '\0';
    }
    add_item(out, ELEMENT, *name ? name : "span");
    for (unsigned i = 0; i < element->attributes.length; i++) {
        const GumboAttribute *attribute = element->attributes.data[i];
        add_item(out, ATTRIBUTE, attribute->name);
        tts_buffer_add(out, attribute->value, strlen(attribute->value) + 1);
    }
    for (unsigned i = 0; i < children->length; i++)
        add_node(out, children->data[i], depth + 1, limits);
    add_item(out, END, "");
}

/* The request is a struct tts_buffer, whose text the forked child inherits. Nothing is freed,
 * because the process is about to exit. */
static void parse(const void *request, [[maybe_unused]] size_t size, struct tts_buffer *reply)
{
    const struct tts_buffer *text = request;
    static struct limits limits;
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = allocate;
    options.deallocator = release;
    options.userdata = &limits;
    options.max_errors = 0;
    int exceeded = setjmp(limits.exceeded);
    if (exceeded) {
        tts_buffer_cut(reply, 0);
        add_item(reply, (enum item)exceeded, "");
        return;
    }
    add_node(reply, gumbo_parse_with_options(&options, tts_buffer_text(text), text->size)->root, 1,
             &limits);
}

/* In the program. */

static enum tts_status build_tree(xmlDoc *doc, const struct tts_buffer *items,
                                  struct tts_error *err)
{
    xmlNode *parent = (xmlNode *)doc;
    for (const char *at = items->data; at < items->data + items->size;) {
        enum item item = (enum item) * at++;
        const xmlChar *text = BAD_CAST at;
        at += strlen(at) + 1;
        const void *made = parent;
        switch (item) {
        case ELEMENT:
            made = parent = xmlAddChild(parent, xmlNewDocNode(doc, nullptr, text, nullptr));
            break;
        case ATTRIBUTE:
            made = xmlNewProp(parent, text, BAD_CAST at);
            at += strlen(at) + 1;
            break;
        case END:
            parent = parent->parent;
            break;
        case TEXT:
            made = xmlAddChild(parent, xmlNewDocText(doc, text));
            break;
        case COMMENT:
            made = xmlAddChild(parent, xmlNewDocComment(doc, text));
            break;
        case TOO_DEEP:
            return TTS_FAIL(err, "its HTML has elements nested over %d deep, or never closed",
                            DEPTH_MAX);
        case TOO_LARGE:
            return TTS_FAIL(err, "its HTML has so many elements that they take over %d GiB",
                            MEMORY_MAX_GIB);
        case NO_MEMORY:
            return TTS_NO_MEMORY(err);
        }
        if (!made)
            return TTS_NO_MEMORY(err);
    }
    return TTS_OK;
}

enum tts_status tts_html_parse(xmlDoc **out, const struct tts_buffer *text, struct tts_error *err)
{
    struct tts_sandbox sandbox = {.extra_seconds = (unsigned)(text->size >> 20) * SECONDS_PER_MIB};
    struct tts_buffer items = {};
    bool crashed;
    enum tts_status status =
        tts_sandbox_call(&sandbox, parse, text, sizeof *text, &items, &crashed, err);
    tts_sandbox_stop(&sandbox);
    *out = nullptr;
    if (status == TTS_OK && crashed)
        status = TTS_FAIL(err, "its HTML is too malformed for the parser; save it from a browser");
    if (status == TTS_OK) {
        *out = xmlNewDoc(nullptr);
        status = *out ? build_tree(*out, &items, err) : TTS_NO_MEMORY(err);
    }
    tts_buffer_free(&items);
    if (status != TTS_OK) {
        xmlFreeDoc(*out);
        *out = nullptr;
    }
    return status;
}

static void *allocate_for_xml(void *, size_t size)
{
    return xmlMalloc(size);
}

static void release_for_xml(void *, void *data)
{
    xmlFree(data);
}

/* In an attribute, a name that only begins with an entity's is left as it is. */
void tts_html_entity(struct tts_buffer *out, const char *name)
{
    char page[64];
    int size = snprintf(page, sizeof page, "<html a=&%s;>", name);
    if (size >= (int)sizeof page || strpbrk(name, "-._:"))
        return;
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = allocate_for_xml;
    options.deallocator = release_for_xml;
    GumboOutput *output = gumbo_parse_with_options(&options, page, (size_t)size);
    const GumboAttribute *found = gumbo_get_attribute(&output->root->v.element.attributes, "a");
    if (found && !tts_ends_with(found->value + 1, ";"))
        tts_buffer_string(out, found->value);
    gumbo_destroy_output(&options, output);
}

/* The encodings that browsers take labels to mean, where iconv would take a smaller one. */
static const struct {
    const char *labels, *encoding;
} encodings[] = {
    {" ascii us-ascii iso-8859-1 iso8859-1 iso_8859-1 latin1 l1 x-user-defined ", "windows-1252"},
    {" iso-8859-9 latin5 ", "windows-1254"},
    {" iso-8859-11 tis-620 ", "CP874"},
    {" iso-8859-8-i ", "ISO-8859-8"},
    {" gb2312 gbk x-gbk ", "GB18030"},
    {" big5 ", "BIG5-HKSCS"},
    {" shift_jis shift-jis sjis x-sjis ", "CP932"},
    {" euc-kr ks_c_5601-1987 ", "CP949"},
    {" utf8 utf-8 utf-16 utf-16le utf-16be unicode ", "UTF-8"},
};

/* `at` is the value, or the equals sign before it. */
static void set_label(char label[32], const char *at)
{
    at += strspn(at, " =\"'");
    snprintf(label, 32, "%.*s", (int)strcspn(at, " ;\"'/"), at);
    for (char *c = label; *c; c++)
        if (*c > 0)
            *c = (char)utf8proc_tolower(*c);
}

/* Sets `label` to the encoding that a <meta> or an XML declaration names, in lower case. */
static enum tts_status find_label(char label[32], const struct tts_buffer *bytes,
                                  struct tts_error *err)
{
    enum { HEAD_BYTES = 1 << 16 };
    xmlDoc *head;
    TTS_TRY(tts_html_parse(
        &head, &(struct tts_buffer){bytes->data, .size = TTS_MIN(bytes->size, HEAD_BYTES)}, err));
    xmlNode *root = xmlDocGetRootElement(head);
    for (xmlNode *meta = root; !*label && (meta = tts_xml_next(root, meta, "meta"));) {
        const xmlChar *in_type =
            xmlStrcasestr(BAD_CAST tts_xml_attribute(meta, "content"), BAD_CAST "charset");
        if (in_type && strcasecmp(tts_xml_attribute(meta, "http-equiv"), "content-type") == 0)
            set_label(label, (const char *)in_type + strlen("charset"));
        else
            set_label(label, tts_xml_attribute(meta, "charset"));
    }
    xmlFreeDoc(head);
    const char *text = bytes->data, *declared = strstr(text, "encoding");
    if (!*label && strncmp(text, "<?xml", 5) == 0 && declared &&
        declared < text + strcspn(text, ">"))
        set_label(label, declared + strlen("encoding"));
    return TTS_OK;
}

/* Another encoding's bytes are seldom valid UTF-8, so where most are, the rest are damage. */
static bool is_mostly_utf8(const struct tts_buffer *bytes, size_t *nbad)
{
    size_t ngood = 0;
    *nbad = 0;
    for (const char *at = tts_buffer_text(bytes), *end = at + bytes->size; at < end;) {
        int32_t c = tts_utf8_next(&at);
        if (c < 0)
            ++*nbad;
        else if (c >= 0x80)
            ngood++;
    }
    return ngood >= *nbad;
}

enum tts_status tts_html_decode(struct tts_buffer *bytes, struct tts_error *err)
{
    size_t nbad;
    const char *text = tts_buffer_text(bytes);
    bool utf8 = is_mostly_utf8(bytes, &nbad);
    if (!nbad || tts_marked_encoding(text, bytes->size) || tts_skip(&text, "\uFEFF"))
        return tts_decode(bytes, nullptr, err);
    char label[32] = "";
    TTS_TRY(find_label(label, bytes, err));
    const char *encoding = *label ? label : utf8 ? "UTF-8" : "windows-1252";
    for (size_t i = 0; i < TTS_COUNT(encodings); i++)
        if (tts_has_name(label, encodings[i].labels))
            encoding = encodings[i].encoding;
    return tts_decode(bytes, encoding, err);
}
