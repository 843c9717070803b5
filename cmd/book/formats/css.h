/* The subset of CSS that affects speech: whether an element is shown, is a block, or stands out.
 * Only selectors for a tag, a class or an id (with or without a tag) are supported. */
#ifndef TTS_BOOK_FORMATS_CSS_H
#define TTS_BOOK_FORMATS_CSS_H

#include <libxml/hash.h>

#include "book/formats/xml.h"

enum { TTS_STYLESHEETS_MAX = 32 }; /* for one page */

/* Each is 0 if no rule says. */
struct tts_style {
    enum { TTS_DISPLAY_UNSET, TTS_DISPLAY_NONE, TTS_DISPLAY_BLOCK, TTS_DISPLAY_INLINE } display;
    bool floats, unnumbered, stands_out; /* the last: it is in italics or bold */
};

/* All zero is one with no rules. */
struct tts_stylesheet {
    xmlHashTable *rules; /* by selector */
    unsigned nrules;
    bool failed; /* memory ran out */
};

/* Whether a `media` attribute or an @media query applies to screens of every size. */
bool tts_css_is_for_screen(const char *media, size_t size);
void tts_stylesheet_add(struct tts_stylesheet *sheet, const char *css);
/* `sheets` ends with null. Of two rules that are otherwise equal, the later sheet's wins. */
struct tts_style tts_style_of(const struct tts_stylesheet *const *sheets, const xmlNode *element);
void tts_stylesheet_free(struct tts_stylesheet *sheet);

#endif
