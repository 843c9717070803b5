/* Rules for a language that has none of its own. ICU spells out the numbers, and everything else is
 * left to espeak-ng. A language may use any of these in its struct tts_language. */
#ifndef TTS_TEXT_GENERIC_H
#define TTS_TEXT_GENERIC_H

#include "text/reading.h"

tts_rule tts_read_generic_number, tts_read_generic_word;
void tts_generic_name_character(struct tts_reading *reading);
bool tts_generic_stop_ends_sentence(const struct tts_reading *reading,
                                    const struct tts_passage *passage, size_t count,
                                    const char *word, const char *stop);

#endif
