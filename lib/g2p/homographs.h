/* Chooses among the readings of English words that are spelt alike. */
#ifndef TTS_G2P_HOMOGRAPHS_H
#define TTS_G2P_HOMOGRAPHS_H

#include "base/buffer.h"
#include "stream/line.h"

struct tts_homographs;

/* Adds the letters from word to end, which lie in the line's text, to out: as they are, or if they
 * are a homograph, as its reading in espeak-ng's notation for phonemes. *chooser is NULL at first,
 * and is made when it is first needed. */
enum tts_status tts_homograph_read(struct tts_homographs **chooser, struct tts_stage *stage,
                                   const struct tts_line *line, const char *word, const char *end,
                                   bool american, struct tts_buffer *out);
/* Accepts NULL. */
void tts_homographs_free(struct tts_homographs *chooser);

#endif
