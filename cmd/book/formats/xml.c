#include "book/formats/xml.h"

#include <libxml/SAX2.h>
#include <libxml/entities.h>
#include <libxml/parser.h>
#include <stdio.h>
#include <string.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError reported_error;
#else
typedef xmlError reported_error;
#endif

/* Keeps the first fault after which text would be lost. An undeclared prefix is not one. */
static void on_error(void *self, reported_error *error)
{
    struct tts_error *first = self;
    bool loses_text = error->level == XML_ERR_FATAL || error->code == XML_ERR_NO_MEMORY ||
                      error->code == XML_WAR_UNDECLARED_ENTITY;
    if (!loses_text || first->message[0])
        return;
    const char *cause = error->message ? error->message : "it is malformed";
    if (error->code == XML_ERR_ENTITY_LOOP)
        cause = "its entities expand without bound";
    char line[32] = "";
    if (error->line)
        snprintf(line, sizeof line, ", on line %d", error->line);
    tts_error_set(first, "its XML cannot be read%s: %.*s", line, (int)strcspn(cause, "\n"), cause);
}

/* Declares every entity as internal, so that an external one is empty and no file is loaded. */
static void declare_entity(void *parser, const xmlChar *name, int type, const xmlChar *public_id,
                           const xmlChar *system_id, xmlChar *content)
{
    (void)public_id, (void)system_id;
    bool parameter = type == XML_INTERNAL_PARAMETER_ENTITY || type == XML_EXTERNAL_PARAMETER_ENTITY;
    xmlSAX2EntityDecl(parser, name,
                      parameter ? XML_INTERNAL_PARAMETER_ENTITY : XML_INTERNAL_GENERAL_ENTITY,
                      nullptr, nullptr, content ? content : (xmlChar[]){});
}

/* XHTML has HTML's entities from a DTD, which is not loaded. Each is declared when first met. */
static xmlEntity *find_entity(void *parser, const xmlChar *name)
{
    xmlDoc *doc = ((xmlParserCtxt *)parser)->myDoc;
    xmlEntity *entity = xmlSAX2GetEntity(parser, name);
    if (entity || !doc || ((xmlParserCtxt *)parser)->inSubset)
        return entity;
    struct tts_buffer text = {};
    tts_html_entity(&text, (const char *)name);
    const char *content = tts_buffer_text(&text);
    if (strcmp(content, "<") == 0 || strcmp(content, "&") == 0) /* it is parsed again */
        content = *content == '<' ? "&#60;" : "&#38;";
    if (*content && (doc->intSubset || xmlCreateIntSubset(doc, BAD_CAST "html", nullptr, nullptr)))
        entity = xmlAddDocEntity(doc, name, XML_INTERNAL_GENERAL_ENTITY, nullptr, nullptr,
                                 BAD_CAST content);
    tts_buffer_free(&text);
    return entity;
}

enum tts_status tts_xml_parse(xmlDoc **out, const struct tts_buffer *bytes, const char *encoding,
                              struct tts_error *err)
{
    *out = nullptr;
    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (!parser)
        return TTS_NO_MEMORY(err);
    parser->sax->entityDecl = declare_entity;
    parser->sax->getEntity = find_entity;
    /* Many books have a blank line before the declaration, which XML forbids. */
    const char *text = tts_buffer_text(bytes);
    size_t blank = strspn(text, " \t\r\n");
    blank = strncmp(text + blank, "<?xml", 5) == 0 ? blank : 0;
    struct tts_error fault = {};
    xmlSetStructuredErrorFunc(&fault, on_error);
    xmlDoc *doc =
        xmlCtxtReadMemory(parser, text + blank, (int)(bytes->size - blank), nullptr, encoding,
                          XML_PARSE_NOENT | XML_PARSE_NOCDATA | XML_PARSE_NONET |
                              (encoding ? XML_PARSE_IGNORE_ENC : 0));
    xmlSetStructuredErrorFunc(nullptr, nullptr);
    xmlFreeParserCtxt(parser);
    if (fault.message[0] || !doc || !xmlDocGetRootElement(doc)) {
        xmlFreeDoc(doc);
        return TTS_FAIL(err, "%s", fault.message[0] ? fault.message : "its XML cannot be read");
    }
    *out = doc;
    return TTS_OK;
}

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *tts_xml_name(const xmlNode *node)
{
    return without_prefix((const char *)node->name);
}

bool tts_xml_is(const xmlNode *node, const char *names)
{
    return node && node->type == XML_ELEMENT_NODE && tts_has_name(tts_xml_name(node), names);
}

xmlNode *tts_xml_next(xmlNode *root, xmlNode *node, const char *name)
{
    while (node) {
        xmlNode *next = xmlFirstElementChild(node);
        for (; !next && node != root; node = node->parent)
            next = xmlNextElementSibling(node);
        node = next;
        if (node && (!name || xmlStrcasecmp(BAD_CAST tts_xml_name(node), BAD_CAST name) == 0))
            break;
    }
    return node;
}

/* Where a prefix was not declared, as in all HTML, it is still a part of the name. */
static const xmlAttr *find_attribute(const xmlNode *node, const char *name)
{
    const xmlAttr *found = node && node->type == XML_ELEMENT_NODE ? node->properties : nullptr;
    for (; found; found = found->next) {
        const char *own = (const char *)found->name;
        bool prefixed = found->ns || strchr(own, ':');
        if (strcmp(without_prefix(own), without_prefix(name)) == 0 &&
            prefixed == (strchr(name, ':') != nullptr))
            break;
    }
    return found;
}

const char *tts_xml_attribute(const xmlNode *node, const char *name)
{
    const xmlAttr *found = find_attribute(node, name);
    return found && found->children && found->children->content
               ? (const char *)found->children->content
               : "";
}

bool tts_xml_has(const xmlNode *node, const char *name)
{
    return find_attribute(node, name);
}

bool tts_has_name(const char *list, const char *names)
{
    for (size_t size; *(list += strspn(list, " \t\r\n")); list += size) {
        char name[40] = " ";
        size = strcspn(list, " \t\r\n");
        if (size > sizeof name - 3)
            continue;
        memcpy(name + 1, list, size);
        name[1 + size] = ' ';
        if (strstr(names, name))
            return true;
    }
    return false;
}
