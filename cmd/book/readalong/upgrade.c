/* Only EPUB 3 has Media Overlays. Its pages are HTML 5, which has left some of XHTML 1.1's markup
 * to CSS, so that is rewritten with the style that browsers give it. */
#include <stdio.h>
#include <time.h>

#include "base/utf8.h"
#include "book/readalong/readalong.h"
#include "book/readers.h"

#define XHTML "http://www.w3.org/1999/xhtml"

bool tts_epub_is_version_2(const struct tts_epub_source *source)
{
    return *tts_xml_attribute(xmlDocGetRootElement(source->package), "version") != '3';
}

static void remove_node(xmlNode *node)
{
    xmlUnlinkNode(node);
    xmlFreeNode(node);
}

/* What were attributes of a name or an identifier are now elements that refer to it. */
static void move_refinements(xmlNode *metadata, xmlNode *element, size_t number)
{
    for (xmlAttr *attribute = element->properties, *next; attribute; attribute = next) {
        next = attribute->next;
        const char *name = (const char *)attribute->name;
        if (tts_has_name(name, " dir id lang "))
            continue;
        if (tts_has_name(name, " file-as role ") && attribute->children) {
            char id[TTS_TITLE_MAX];
            snprintf(id, sizeof id, TTS_ADDED "-name-%zu", number);
            if (!tts_xml_has(element, "id"))
                xmlNewProp(element, BAD_CAST "id", BAD_CAST id);
            snprintf(id, sizeof id, "#%s", tts_xml_attribute(element, "id"));
            tts_xml_add(metadata, "meta", (const char *)attribute->children->content,
                        (const char *[]){"refines", id, "property", name,
                                         *name == 'r' ? "scheme" : nullptr, "marc:relators",
                                         nullptr});
        }
        xmlRemoveProp(attribute);
    }
}

/* A guide may refer only to pages, and may not be empty. */
static void upgrade_guide(xmlNode *guide)
{
    for (xmlNode *entry = xmlFirstElementChild(guide), *next; entry; entry = next) {
        next = xmlNextElementSibling(entry);
        const char *dot = strrchr(tts_xml_attribute(entry, "href"), '.');
        if (dot && tts_word_in(dot + 1, " gif jpeg jpg png "))
            remove_node(entry);
    }
    if (guide && !xmlFirstElementChild(guide))
        remove_node(guide);
}

void tts_upgrade_package(xmlDoc *package)
{
    xmlNode *root = xmlDocGetRootElement(package), *metadata = tts_xml_next(root, root, "metadata");
    xmlSetProp(root, BAD_CAST "version", BAD_CAST "3.0");
    upgrade_guide(tts_xml_next(root, root, "guide"));
    size_t number = 0;
    bool has_date = false; /* there may be only one */
    for (xmlNode *element = xmlFirstElementChild(metadata), *next; element; element = next) {
        next = xmlNextElementSibling(element);
        bool is_date = tts_xml_is(element, " date ");
        if (is_date && has_date)
            remove_node(element);
        else if (!tts_xml_is(element, " meta "))
            move_refinements(metadata, element, ++number);
        has_date |= is_date;
    }
    char now[32];
    strftime(now, sizeof now, "%Y-%m-%dT%H:%M:%SZ",
             gmtime_r(&(time_t){time(nullptr)}, &(struct tm){}));
    tts_xml_add(metadata, "meta", now, (const char *[]){"property", "dcterms:modified", nullptr});
}

/* It goes first, so that the element's own style still wins. */
static void add_style(xmlNode *element, const char *property, const char *value, const char *unit)
{
    struct tts_buffer style = {};
    tts_buffer_format(&style, "%s: %s%s; %s", property, value, unit,
                      tts_xml_attribute(element, "style"));
    xmlSetProp(element, BAD_CAST "style", BAD_CAST tts_buffer_text(&style));
    tts_buffer_free(&style);
}

static void upgrade_name(xmlNode *element)
{
    static const struct {
        const char *old, *new, *property, *value;
    } names[] = {{" big ", "span", "font-size", "larger"},
                 {" tt ", "span", "font-family", "monospace"},
                 {" center ", "div", "text-align", "center"},
                 {" strike ", .new = "s"},
                 {" acronym ", .new = "abbr"}};
    for (size_t i = 0; i < TTS_COUNT(names); i++) {
        if (!tts_xml_is(element, names[i].old))
            continue;
        xmlNodeSetName(element, BAD_CAST names[i].new);
        if (names[i].property)
            add_style(element, names[i].property, names[i].value, "");
    }
}

#define TABLE_PARTS " col colgroup tbody td tfoot th thead tr "

static void upgrade_attributes(xmlNode *element)
{
    static const struct {
        const char *elements, *name, *property; /* with no property, it never had a look */
        bool is_length;
    } attributes[] = {
        {TABLE_PARTS "caption div h1 h2 h3 h4 h5 h6 p ", "align", .property = "text-align"},
        {TABLE_PARTS, "valign", .property = "vertical-align"},
        {TABLE_PARTS "hr img table ", "width", "width", true},
        {TABLE_PARTS "img ", "height", "height", true},
        {" table ", "cellspacing", "border-spacing", true},
        {" table ", .name = "summary"},
        {" head ", .name = "profile"},
        {" html ", .name = "version"},
    };
    for (size_t i = 0; i < TTS_COUNT(attributes); i++) {
        const char *value = tts_xml_attribute(element, attributes[i].name);
        bool is_pixels = attributes[i].is_length && !value[strspn(value, "0123456789")];
        if (!tts_xml_is(element, attributes[i].elements) ||
            (is_pixels && tts_xml_is(element, " img ")))
            continue;
        if (attributes[i].property && *value)
            add_style(element, attributes[i].property, value, is_pixels ? "px" : "");
        xmlUnsetProp(element, BAD_CAST attributes[i].name);
    }
}

static void upgrade_table(xmlNode *table)
{
    const char *padding = tts_xml_attribute(table, "cellpadding");
    for (xmlNode *cell = table; *padding && (cell = tts_xml_next(table, cell, nullptr));) {
        const xmlNode *owner = cell->parent;
        while (!tts_xml_is(owner, " table "))
            owner = owner->parent;
        if (owner == table && tts_xml_is(cell, " td th "))
            add_style(cell, "padding", padding, strchr(padding, '%') ? "" : "px");
    }
    xmlUnsetProp(table, BAD_CAST "cellpadding");
    const char *border = tts_xml_attribute(table, "border");
    if (strcmp(border, "0") == 0) {
        xmlUnsetProp(table, BAD_CAST "border");
    } else if (*border && strcmp(border, "1") != 0) {
        add_style(table, "border-width", border, "px");
        xmlSetProp(table, BAD_CAST "border", BAD_CAST "1");
    }
}

void tts_upgrade_page(xmlDoc *page, xmlNode *item)
{
    xmlNode *root = xmlDocGetRootElement(page), *head = tts_xml_next(root, root, "head");
    if (!head)
        return;
    for (xmlNode *element = xmlFirstElementChild(head), *next; element; element = next) {
        next = xmlNextElementSibling(element);
        if (tts_xml_has(element, "http-equiv"))
            remove_node(element);
    }
    TTS_XML_EACH (element, (xmlNode *)page, nullptr) {
        upgrade_name(element);
        if (element->properties)
            upgrade_attributes(element);
        if (tts_xml_is(element, " table "))
            upgrade_table(element);
    }
    char properties[32];
    snprintf(properties, sizeof properties, "%s%s%s", tts_xml_next(root, root, "svg") ? " svg" : "",
             tts_xml_next(root, root, "math") ? " mathml" : "",
             tts_xml_next(root, root, "script") ? " scripted" : "");
    if (*properties)
        xmlSetProp(item, BAD_CAST "properties", BAD_CAST properties + 1);
}

static void add_entries(xmlNode *parent, xmlNode *points)
{
    xmlNode *list = nullptr;
    for (xmlNode *point = xmlFirstElementChild(points); point;
         point = xmlNextElementSibling(point)) {
        if (!tts_xml_is(point, " navPoint "))
            continue;
        char title[TTS_TITLE_MAX];
        tts_title_from(title, tts_xml_next(point, point, "text"));
        const char *link = tts_xml_attribute(tts_xml_next(point, point, "content"), "src");
        list = list ? list : tts_xml_add(parent, "ol", nullptr, nullptr);
        xmlNode *entry = tts_xml_add(list, "li", nullptr, nullptr);
        tts_xml_add(entry, "a", *title ? title : "…", (const char *[]){"href", link, nullptr});
        add_entries(entry, point);
    }
}

xmlDoc *tts_nav_from_ncx(xmlDoc *ncx)
{
    xmlDoc *nav = xmlNewDoc(BAD_CAST "1.0");
    xmlNode *old = xmlDocGetRootElement(ncx),
            *root = xmlNewDocNode(nav, nullptr, BAD_CAST "html", nullptr);
    xmlDocSetRootElement(nav, root);
    xmlSetNs(root, xmlNewNs(root, BAD_CAST XHTML, nullptr));
    xmlNewNs(root, BAD_CAST "http://www.idpf.org/2007/ops", BAD_CAST "epub");
    char title[TTS_TITLE_MAX];
    tts_title_from(title, tts_xml_next(old, old, "text"));
    tts_xml_add(tts_xml_add(root, "head", nullptr, nullptr), "title", *title ? title : "…",
                nullptr);
    add_entries(tts_xml_add(tts_xml_add(root, "body", nullptr, nullptr), "nav", nullptr,
                            (const char *[]){"epub:type", "toc", nullptr}),
                tts_xml_next(old, old, "navMap"));
    return nav;
}
