/* MathML, as one line of text that the text stages read as mathematics. */
#ifndef TTS_BOOK_FORMATS_MATHML_H
#define TTS_BOOK_FORMATS_MATHML_H

#include "book/formats/xml.h"

/* Adds the formula to out, without its annotations. If there is wording for the language, it
 * replaces the signs that would be misread. A book that names no language is taken as English. */
void tts_mathml_write(struct tts_buffer *out, xmlNode *math, const char *language);

#endif
