/* Which elements of a page are left out, and why. */
#ifndef TTS_BOOK_FORMATS_HTML_OMIT_H
#define TTS_BOOK_FORMATS_HTML_OMIT_H

#include "book/readers.h"

enum { TTS_MARKER_MAX = 16 }; /* bytes. What is longer is text, whatever its element is called */

/* Where the reading of a page has got to. */
struct tts_reading_place {
    const struct tts_book *book;
    bool in_link;
    long last_marker; /* the number of the last note that was referred to */
};

/* Why a browser would not show the element; or TTS_OMISSIONS if it would. */
enum tts_omission tts_unseen_kind(const xmlNode *node, struct tts_style style);
/* Whether a visible element is a note, its marker, a page or line number, or a table of contents.
 * Returns TTS_OMISSIONS if it is ordinary text. */
enum tts_omission tts_apparatus_kind(struct tts_reading_place *place, xmlNode *node);

/* Those in comments and in the descriptions of pictures count too. */
size_t tts_count_node_words(const xmlNode *node);
/* Whether it is a link to a place in a page. */
bool tts_is_link_within(const xmlNode *node);
/* Adds an element's text to a string, and is false if that would pass TTS_MARKER_MAX. */
bool tts_short_text_add(char text[TTS_MARKER_MAX + 1], const xmlNode *element);
/* The letters that the book's open block ends with, which may be none. Sets *end to that end. */
const char *tts_last_letters(const struct tts_book *book, const char **end);

#endif
