/* The English words that espeak-ng misreads, with their sounds. See voices/english/NOTICE. */
#ifndef TTS_G2P_EN_DICTIONARY_H
#define TTS_G2P_EN_DICTIONARY_H

#include <stddef.h>

/* Room for a word's sounds, in espeak-ng's notation, and a NUL. */
enum { TTS_SOUNDS_SIZE = 33 };

/* Whether it has the word, which is in lower case. If so it fills `sounds`, or leaves that empty if
 * espeak-ng reads the word rightly. */
bool tts_dictionary_find(char sounds[TTS_SOUNDS_SIZE], const char *word, size_t size,
                         bool american);
/* Whether it has the word, or one of which that is a regular form. */
bool tts_dictionary_has_form(const char *word, size_t size);

#endif
