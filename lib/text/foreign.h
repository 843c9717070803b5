/* Rules for any language but English. What they do not know they leave to espeak-ng, which reads
 * digits and names symbols in the language itself. */
#ifndef TTS_TEXT_FOREIGN_H
#define TTS_TEXT_FOREIGN_H

#include "text/reading.h"

tts_rule tts_read_foreign_number, tts_read_foreign_word;

/* Whether the stop at `mark` belongs to the word: an abbreviation, an initial or an ordinal. */
bool tts_foreign_stop_leads_on(const struct tts_reading *reading, const char *word,
                               const char *mark);
/* Accepts NULL. */
void tts_foreign_free(struct tts_foreign *foreign);

#endif
