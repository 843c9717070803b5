/* MathML, as one line of text that the text stages read as mathematics. */
#include "base/utf8.h"
#include "book/readers.h"

/* The words for a formula in one language. */
struct wording {
    const char *tags;           /* as for tts_word_in */
    const char *over;           /* the bar of a fraction; null for a slash */
    const char *sub, *under;    /* before a subscript, and before what is written underneath */
    const char *from, *to, *of; /* around the limits of a sum; `of` may be null */
    const char *root, *root_of; /* around the index of a root */
    /* Operators that prose would read in another way, or not at all. */
    const char *operators[12][2]; /* a list of signs, and their word */
};

static const struct wording wordings[] = {
    {" en eng ", .over = "over", .sub = "sub", .under = "for", .from = "from", .to = "to",
     .of = "of", .root = "root", .root_of = "of",
     .operators = {{" - − ", "minus"},
                   {" * ∗ ⋅ · ", "times"},
                   {" / ∕ ", "over"},
                   {" ! ", "factorial"},
                   {" | ∣ ¯ ‾ ", "bar"},
                   {" ^ ˆ ", "hat"},
                   {" ~ ˜ ", "tilde"},
                   {" \u2061 ", "of"}}},
};
static const struct wording signs_only = {
    .sub = "", .under = "", .from = "", .to = "", .root = "", .root_of = "√"};

struct writer {
    struct tts_buffer *out;
    const struct wording *wording;
};

static void write_node(const struct writer *w, xmlNode *node);

/* Puts a space before the text, unless a bracket or an operator binds it to its neighbour. */
static void add(const struct writer *w, const char *text)
{
    if (w->out->size && !tts_buffer_ends_with(w->out, "(") && !tts_buffer_ends_with(w->out, "^") &&
        !tts_buffer_ends_with(w->out, "/") && !tts_is_any(*text, "),"))
        tts_buffer_string(w->out, " ");
    tts_buffer_string(w->out, text);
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
    const char *const(*operators)[2] = w->wording->operators;
    for (size_t i = 0; i < TTS_COUNT(w->wording->operators) && operators[i][0]; i++)
        if (tts_xml_is(node, " mo ") && tts_has_name(text, operators[i][0]) && !strchr(text, ' '))
            said = operators[i][1];
    /* The invisible signs of a product, a list and a sum. */
    if (*said && !tts_has_name(said, " \u2061 \u2062 \u2063 \u2064 "))
        add(w, said);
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

/* Writes the node in brackets, unless it is one symbol or has its own. */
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
    if (common || !w->wording->over)
        tts_buffer_string(w->out, "/");
    else
        add(w, w->wording->over);
    write_group(w, below);
}

/* Under and over a sum or an integral, scripts are its limits. */
static void write_scripts(const struct writer *w, xmlNode *base, xmlNode *below, xmlNode *above,
                          bool stacked)
{
    bool limits = tts_xml_is(innermost(base), " mo ") && below;
    write_group(w, base);
    if (below) {
        const char *lower = limits || stacked ? w->wording->under : w->wording->sub;
        add(w, limits && above ? w->wording->from : lower);
        write_node(w, below);
    }
    if (above && (limits || stacked)) {
        add(w, limits ? w->wording->to : "");
        write_node(w, above);
    } else if (above) {
        write_power(w, above);
    }
    if (limits && w->wording->of)
        add(w, w->wording->of);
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
        write_scripts(w, first, nullptr, second, stacked);
    } else if ((nparts == 2 && tts_xml_is(node, " msub munder ")) ||
               (nparts == 3 && tts_xml_is(node, " msubsup munderover "))) {
        write_scripts(w, first, second, third, stacked);
    } else if (nparts == 2 && tts_xml_is(node, " mroot ")) {
        add(w, w->wording->root);
        write_group(w, second);
        add(w, w->wording->root_of);
        write_group(w, first);
    } else if (tts_xml_is(node, " msqrt mfenced ")) {
        bool root = tts_xml_is(node, " msqrt ");
        add(w, root ? "√(" : "(");
        write_children(w, node, root ? nullptr : ",");
        add(w, ")");
    } else if (!first && !node->children &&
               !tts_xml_is(node,
                           " math mrow mspace mtd none mprescripts maligngroup malignmark ")) {
        add(w, tts_xml_name(node)); /* content markup names its operators: <plus/> */
    } else {
        write_children(w, node, tts_xml_is(node, " mtable mtr ") ? "," : nullptr);
    }
}

void tts_mathml_write(struct tts_buffer *out, xmlNode *math, const char *language)
{
    struct writer w = {out, &signs_only};
    for (size_t i = 0; i < TTS_COUNT(wordings); i++)
        if (tts_word_in(*language ? language : "en", wordings[i].tags))
            w.wording = &wordings[i];
    write_node(&w, math);
    if (!out->size) /* alttext is only a fallback, as it is often TeX */
        tts_buffer_string(out, tts_xml_attribute(math, "alttext"));
}
