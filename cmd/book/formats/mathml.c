/* Finds the parts of a formula in MathML. */
#include "base/utf8.h"
#include "book/readers.h"
#include "text/markup/formula.h"

static void write_token(const struct tts_formula *f, const xmlNode *node)
{
    char *content = (char *)xmlNodeGetContent(node);
    if (!content) {
        f->out->failed = true;
        return;
    }
    char *text = content + strspn(content, " \t\r\n");
    for (char *end = text + strlen(text); end > text && tts_is_any(end[-1], " \t\r\n");)
        *--end = '\0';
    if (tts_xml_is(node, " mo "))
        tts_formula_sign(f, text);
    else
        tts_formula_add(f, text);
    xmlFree(content);
}

/* Descends through elements that only wrap one other. */
static xmlNode *innermost(xmlNode *node)
{
    while (tts_xml_is(node, " mrow mstyle mpadded ") && xmlChildElementCount(node) == 1)
        node = xmlFirstElementChild(node);
    return node;
}

static bool is_sign(const xmlNode *node, const char *sign)
{
    return node->children && xmlStrEqual(node->children->content, BAD_CAST sign);
}

/* Whether it opens with a bracket that only its last part closes. */
static bool is_bracketed(xmlNode *row)
{
    xmlNode *part = xmlFirstElementChild(row);
    if (!part || !is_sign(part, "("))
        return false;
    while (part && !is_sign(part, ")"))
        part = xmlNextElementSibling(part);
    return part && !xmlNextElementSibling(part);
}

static enum tts_part_kind kind_of(const void *part)
{
    xmlNode *node = innermost((xmlNode *)part);
    if (tts_xml_is(node, " mo "))
        return TTS_PART_OPERATOR;
    bool single = !node || is_bracketed(node) || tts_xml_is(node, " mi mn mtext mfenced msub ");
    return single ? TTS_PART_SINGLE : TTS_PART_COMPOUND;
}

static void write_children(const struct tts_formula *f, const xmlNode *node, const char *separator)
{
    bool begun = false;
    for (xmlNode *child = node->children; child; child = child->next) {
        if (separator && begun && child->type == XML_ELEMENT_NODE)
            tts_formula_add(f, separator);
        begun |= child->type == XML_ELEMENT_NODE;
        f->write(f, child);
    }
}

static void write_node(const struct tts_formula *f, const void *part)
{
    xmlNode *node = (xmlNode *)part;
    if (!node || tts_xml_is(node, " annotation annotation-xml mphantom "))
        return;
    if (node->type == XML_TEXT_NODE || tts_xml_is(node, " mi mn mo ms mtext ci cn ")) {
        write_token(f, node);
        return;
    }
    if (node->type != XML_ELEMENT_NODE)
        return;
    xmlNode *first = xmlFirstElementChild(node), *second = xmlNextElementSibling(first),
            *third = xmlNextElementSibling(second);
    size_t nparts = xmlChildElementCount(node);
    bool stacked = tts_xml_is(node, " munder mover munderover ");
    if (nparts == 2 && tts_xml_is(node, " mfrac ")) {
        tts_formula_fraction(f, first, second);
    } else if (nparts == 2 && tts_xml_is(node, " msup mover ")) {
        tts_formula_scripts(f, first, nullptr, second, stacked);
    } else if ((nparts == 2 && tts_xml_is(node, " msub munder ")) ||
               (nparts == 3 && tts_xml_is(node, " msubsup munderover "))) {
        tts_formula_scripts(f, first, second, third, stacked);
    } else if (nparts == 2 && tts_xml_is(node, " mroot ")) {
        tts_formula_root(f, second, first);
    } else if (tts_xml_is(node, " msqrt mfenced ")) {
        bool root = tts_xml_is(node, " msqrt ");
        tts_formula_add(f, root ? "√(" : "(");
        write_children(f, node, root ? nullptr : ",");
        tts_formula_add(f, ")");
    } else if (!first && !node->children &&
               !tts_xml_is(node,
                           " math mrow mspace mtd none mprescripts maligngroup malignmark ")) {
        tts_formula_add(f, tts_xml_name(node)); /* content markup names its operators: <plus/> */
    } else {
        write_children(f, node, tts_xml_is(node, " mtable mtr ") ? "," : nullptr);
    }
}

void tts_mathml_write(struct tts_buffer *out, xmlNode *math, const char *language)
{
    write_node(&(struct tts_formula){out, tts_wording_of(*language ? language : "en"), write_node,
                                     kind_of},
               math);
    if (!out->size) /* alttext is only a fallback, as it is often TeX */
        tts_buffer_string(out, tts_xml_attribute(math, "alttext"));
}
