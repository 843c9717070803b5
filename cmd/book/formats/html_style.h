/* What a page's markup says of how its text is spoken. */
#ifndef TTS_BOOK_FORMATS_HTML_STYLE_H
#define TTS_BOOK_FORMATS_HTML_STYLE_H

#include "book/readers.h"

/* Changes book->style to that of the element's contents. */
void tts_style_follow(struct tts_book *book, const xmlNode *element, struct tts_style css,
                      bool in_heading);
/* If the comment sets a voice, changes book->style and returns true. */
bool tts_style_read_comment(struct tts_book *book, const xmlNode *comment);

#endif
