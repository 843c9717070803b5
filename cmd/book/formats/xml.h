/* XML and HTML, each parsed by its own rules into one kind of tree. */
#ifndef TTS_BOOK_FORMATS_XML_H
#define TTS_BOOK_FORMATS_XML_H

#include <libxml/tree.h>

#include "base/buffer.h"

/* Entities that the text declares are expanded, up to libxml2's limits, and so are HTML's. No other
 * file is ever loaded. `encoding` is null for the one that the text declares. */
enum tts_status tts_xml_parse(xmlDoc **out, const struct tts_buffer *bytes, const char *encoding,
                              struct tts_error *err);

/* Without any prefix. */
const char *tts_xml_name(const xmlNode *node);
/* Whether it is an element with one of those names, which have a space before and after each. */
bool tts_xml_is(const xmlNode *node, const char *names);
/* The next element of that name, or with null of any, after `node` and inside `root`, in the order
 * of the document. */
xmlNode *tts_xml_next(xmlNode *root, xmlNode *node, const char *name);
#define TTS_XML_EACH(node, root, name) \
    for (xmlNode * (node) = (root); ((node) = tts_xml_next(root, node, name));)
/* "" if it has none. A name with a prefix finds that attribute under any prefix. */
const char *tts_xml_attribute(const xmlNode *node, const char *name);
bool tts_xml_has(const xmlNode *node, const char *name);

/* Whether the words of `list`, such as an attribute's value, hold one of `names`. */
bool tts_has_name(const char *list, const char *names);

/* html_parser.c */

#define TTS_HTML_BLOCKS                                                                            \
    " address article aside blockquote body caption center dd details dialog div dl dt fieldset "  \
    "figcaption figure footer form header hgroup legend li main menu nav ol option p pre section " \
    "summary table td textarea th tr ul "

/* Makes the bytes of a page UTF-8, in the encoding that a browser would take. */
enum tts_status tts_html_decode(struct tts_buffer *bytes, struct tts_error *err);
/* The text is UTF-8. */
enum tts_status tts_html_parse(xmlDoc **out, const struct tts_buffer *text, struct tts_error *err);
/* Adds what &name; stands for, if HTML has that entity. */
void tts_html_entity(struct tts_buffer *out, const char *name);

#endif
