/* The symbols that a model was trained on. */
#ifndef TTS_ACOUSTIC_ALPHABET_H
#define TTS_ACOUSTIC_ALPHABET_H

#include "nn/weights.h"

#define TTS_PUNCTUATION_SYMBOLS ",;:.!?"

struct tts_alphabet {
    const float *points; /* each id's code point, or 0 */
    size_t count;
    uint16_t start, end, space; /* the ids of the three that every model has */
};

void tts_alphabet_bind(struct tts_alphabet *alphabet, struct tts_weights *weights);
/* False if it has no such symbol. */
bool tts_alphabet_find(const struct tts_alphabet *alphabet, int32_t c, uint16_t *id);

#endif
