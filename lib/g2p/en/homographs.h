/* Chooses among the readings of English words that are spelt alike. */
#ifndef TTS_G2P_EN_HOMOGRAPHS_H
#define TTS_G2P_EN_HOMOGRAPHS_H

#include "nn/network.h"
#include "stream/line.h"

/* Adds the letters from word to end, which lie in the line's text, to out: as they are, or if they
 * are a homograph, as its reading in espeak-ng's notation for phonemes. *chooser is NULL at first,
 * and is got when it is first needed. tts_cache_put gives it back. */
enum tts_status tts_homograph_read(struct tts_instance **chooser, struct tts_stage *stage,
                                   const struct tts_line *line, const char *word, const char *end,
                                   bool american, struct tts_buffer *out);

#endif
