/* Redraws a model's pitch curve where a sentence calls for a tune that the model does not know: a
 * rise at the end of a question, and an accent on a word that has emphasis. */
#ifndef TTS_ACOUSTIC_INTONATION_H
#define TTS_ACOUSTIC_INTONATION_H

#include "acoustic/model.h"

/* If not, tts_intonation_apply would change nothing. */
bool tts_intonation_needed(const struct tts_sentence *sentence);

/* `pitch` has a value for each of the sentence's frames, in octaves from any origin. A frame that
 * is unvoiced may have NAN, which stays. The sentence's ids and ends must be ready. */
void tts_intonation_apply(float *pitch, const struct tts_sentence *sentence,
                          const struct tts_alphabet *alphabet);

#endif
