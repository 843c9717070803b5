/* Finds the words of a clause in its IPA. espeak-ng joins some ("of the") and splits others, so
 * the clause's IPA is matched against that of each word said alone. */
#ifndef TTS_G2P_ALIGN_H
#define TTS_G2P_ALIGN_H

#include "base/buffer.h"

/* Separates the words' IPA in `alone`. */
#define TTS_WORD_BREAK '|'

/* Adds `spoken` to out, with a tie wherever two words meet inside one word of IPA, and sets
 * counts[i] to the number of words of IPA that input word i has. `alone` has nwords - 1 breaks.
 * If memory runs out it sets out->failed. */
void tts_align(struct tts_buffer *out, uint32_t *counts, size_t nwords, const char *spoken,
               const char *alone, struct tts_buffer *scratch);

#endif
