#include "book/formats/mathml.h"

#include "base/utf8.h"

struct writer {
    struct tts_buffer *out;
    bool english;
};

/* Operators that prose would read in another way, or not at all. */
static const struct {
    const char *signs, *words;
} operators[] = {
    {" - − ", "minus"},   {" * ∗ ⋅ · ", "times"}, {" / ∕ ", "over"},
    {" ! ", "factorial"}, {" | ∣ ", "bar"},       {" ¯ ‾ ", "bar"},
    {" ^ ˆ ", "hat"},     {" ~ ˜ ", "tilde"},     {" \u2061 ", "of"},

};

static void write_node(const struct writer *w, xmlNode *node);

/* After a space, unless it is the first inside brackets. */
static void add(const struct writer *w, const char *text)
{
    if (w->out->size && !tts_buffer_ends_with(w->out, "(") && !tts_buffer_ends_with(w->out, "^") &&
        !tts_buffer_ends_with(w->out, "/") && !tts_is_any(*text, "),"))
        tts_buffer_string(w->out, " ");
    tts_buffer_string(w->out, text);
}

static void add_either(const struct writer *w, const char *words, const char *sign)
{
    add(w, w->english ? words : sign);
}

static void write_token(const struct writer *w, const xmlNode *node)
{
    char *content = (char *)xmlNodeGetContent(node);
    if (!content) {
        w->out->failed = true;
        return;
    }
    char *text = content + strspn(content, " \t\r\n");
    for (char *end = text + strlen(text); end > text && tts_is_any(end[-1], " \t\r\n");)
        *--end = '\0';
    const char *said = text;
    for (size_t i = 0; w->english && tts_xml_is(node, " mo ") && i < TTS_COUNT(operators); i++)
        if (tts_has_name(text, operators[i].signs) && !strchr(text, ' '))
            said = operators[i].words;
    /* The invisible signs of a product, a list and a sum. */
    if (*said && !tts_has_name(said, " \u2061 \u2062 \u2063 \u2064 "))
        add(w, said);
    xmlFree(content);
}

/* Past elements that only wrap one other. */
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

/* In brackets, unless it is one symbol or has its own. */
static void write_group(const struct writer *w, xmlNode *node)
{
    node = innermost(node);
    bool bare = !node || is_bracketed(node) || tts_xml_is(node, " mi mn mo mtext mfenced msub ");
    if (!bare)
        add(w, "(");
    write_node(w, node);
    if (!bare)
        add(w, ")");
}

static void write_children(const struct writer *w, const xmlNode *node, const char *separator)
{
    bool begun = false;
    for (xmlNode *child = node->children; child; child = child->next) {
        if (separator && begun && child->type == XML_ELEMENT_NODE)
            add(w, separator);
        begun |= child->type == XML_ELEMENT_NODE;
        write_node(w, child);
    }
}

static void write_power(const struct writer *w, xmlNode *exponent)
{
    if (!tts_xml_is(innermost(exponent), " mo ")) /* a prime is no power */
        tts_buffer_string(w->out, "^");
    write_group(w, exponent);
}

static void write_fraction(const struct writer *w, xmlNode *above, xmlNode *below)
{
    /* Prose reads a common fraction, such as 1/2, by its name, and any other stroke as "slash". */
    const xmlNode *divisor = innermost(below);
    const char *digits =
        tts_xml_is(divisor, " mn ") && divisor->children && divisor->children->content
            ? (const char *)divisor->children->content
            : "";
    size_t before = w->out->size;
    write_group(w, above);
    const char *top = tts_buffer_text(w->out) + before;
    top += strspn(top, " ");
    bool common = strlen(digits) == 1 && strlen(top) == 1 && *top >= '1' && *top < *digits &&
                  tts_is_digit(*digits);
    if (common || !w->english)
        tts_buffer_string(w->out, "/");
    else
        add(w, "over");
    write_group(w, below);
}

/* Under and over a sum or an integral, scripts are its limits. */
static void write_scripts(const struct writer *w, xmlNode *base, xmlNode *below, xmlNode *above,
                          bool stacked)
{
    bool limits = tts_xml_is(innermost(base), " mo ") && below;
    write_group(w, base);
    if (below) {
        add_either(w, limits && above ? "from" : limits || stacked ? "for" : "sub", "");
        write_node(w, below);
    }
    if (above && (limits || stacked)) {
        add_either(w, limits ? "to" : "", "");
        write_node(w, above);
    } else if (above) {
        write_power(w, above);
    }
    if (limits && w->english)
        add(w, "of");
}

static void write_node(const struct writer *w, xmlNode *node)
{
    if (!node || tts_xml_is(node, " annotation annotation-xml mphantom "))
        return;
    if (node->type == XML_TEXT_NODE || tts_xml_is(node, " mi mn mo ms mtext ci cn ")) {
        write_token(w, node);
        return;
    }
    if (node->type != XML_ELEMENT_NODE)
        return;
    xmlNode *first = xmlFirstElementChild(node), *second = xmlNextElementSibling(first),
            *third = xmlNextElementSibling(second);
    size_t nparts = xmlChildElementCount(node);
    bool stacked = tts_xml_is(node, " munder mover munderover ");
    if (nparts == 2 && tts_xml_is(node, " mfrac ")) {
        write_fraction(w, first, second);
    } else if (nparts == 2 && tts_xml_is(node, " msup mover ")) {
        write_scripts(w, first, NULL, second, stacked);
    } else if ((nparts == 2 && tts_xml_is(node, " msub munder ")) ||
               (nparts == 3 && tts_xml_is(node, " msubsup munderover "))) {
        write_scripts(w, first, second, third, stacked);
    } else if (nparts == 2 && tts_xml_is(node, " mroot ")) {
        add_either(w, "root", "");
        write_group(w, second);
        add_either(w, "of", "√");
        write_group(w, first);
    } else if (tts_xml_is(node, " msqrt mfenced ")) {
        bool root = tts_xml_is(node, " msqrt ");
        add(w, root ? "√(" : "(");
        write_children(w, node, root ? NULL : ",");
        add(w, ")");
    } else if (!first && !node->children &&
               !tts_xml_is(node,
                           " math mrow mspace mtd none mprescripts maligngroup malignmark ")) {
        add(w, tts_xml_name(node)); /* content markup names its operators: <plus/> */
    } else {
        write_children(w, node, tts_xml_is(node, " mtable mtr ") ? "," : NULL);
    }
}

void tts_mathml_write(struct tts_buffer *out, xmlNode *math, bool english)
{
    write_node(&(struct writer){out, english}, math);
    if (!out->size) /* it is often TeX, and so it comes second */
        tts_buffer_string(out, tts_xml_attribute(math, "alttext"));
}
