/* A model has heard few words alone, and says one more clearly as the end of a sentence. So a voice
 * may have a carrier phrase, such as "it is the word", which is encoded first and given no time. */
#ifndef TTS_ACOUSTIC_CARRIER_H
#define TTS_ACOUSTIC_CARRIER_H

#include "acoustic/alphabet.h"

/* In symbols. A lone word's count includes the start and end marks. */
enum { TTS_CARRIER_MAX = 64, TTS_LONE_WORD_MAX = 16 };

struct tts_carrier {
    uint16_t ids[TTS_CARRIER_MAX]; /* the last is a space */
    size_t count;                  /* 0 if there is none */
};

/* A lone word after its carrier. Its own symbols, from the start mark on, are `nskipped` later than
 * they were: the carrier's space stands for that mark. */
struct tts_carried {
    uint16_t ids[TTS_CARRIER_MAX + TTS_LONE_WORD_MAX + 1];
    size_t nids, nskipped;
};

/* There is none if the phrase is empty or too long, or if the model lacks one of its sounds. */
struct tts_carrier tts_carrier_read(const struct tts_alphabet *alphabet, const char *ipa);
/* False unless there is a carrier, and the sentence is one short word. */
bool tts_carrier_join(struct tts_carried *out, const struct tts_carrier *carrier,
                      const struct tts_alphabet *alphabet, const uint16_t *ids, size_t nids);

#endif
