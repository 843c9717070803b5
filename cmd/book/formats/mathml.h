/* MathML, as one line of text that the text stages read as mathematics. */
#ifndef TTS_BOOK_FORMATS_MATHML_H
#define TTS_BOOK_FORMATS_MATHML_H

#include "book/formats/xml.h"

/* Adds the formula to out, without its annotations. In English, what has no sign that would be read
 * rightly is put in words. */
void tts_mathml_write(struct tts_buffer *out, xmlNode *math, bool english);

#endif
