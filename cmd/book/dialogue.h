/* Finds quoted speech and asides in a chapter's text, by its punctuation. */
#ifndef TTS_BOOK_DIALOGUE_H
#define TTS_BOOK_DIALOGUE_H

#include <stdint.h>

enum tts_role { TTS_ROLE_SPEECH = 1 << 0, TTS_ROLE_ASIDE = 1 << 1 };

/* `roles` has a byte for each of the text's, in which these set their bit. Blank lines part the
 * text's paragraphs. */
void tts_find_speech(uint8_t *roles, const char *text, const char *language);
void tts_find_asides(uint8_t *roles, const char *text);

#endif
