/* What the G2P stage knows of English. */
#ifndef TTS_G2P_EN_ENGLISH_H
#define TTS_G2P_EN_ENGLISH_H

#include "g2p/language.h"

extern const struct tts_g2p_language tts_g2p_english;

void tts_english_possessive(const char **at, struct tts_buffer *ipa);
/* Adds the letters from word to end, which lie in the line's text, to out. A homograph is added in
 * espeak-ng's notation for phonemes, and any other word as it is. */
enum tts_status tts_homograph_read(struct tts_clause *clause, struct tts_stage *stage,
                                   const struct tts_line *line, const char *word, const char *end,
                                   struct tts_buffer *out);

#endif
