/* Words that are spelt out in syllables with the stress marked, such as ˈpee-kwod. */
#ifndef TTS_G2P_SYLLABLES_H
#define TTS_G2P_SYLLABLES_H

#include "g2p/clause.h"

bool tts_has_marked_stress(const char *word, const char *end);
/* Adds its IPA to `out`, which is empty, as one word in the clause's accent. */
enum tts_status tts_syllables_say(const struct tts_clause *clause, const char *word,
                                  const char *end, struct tts_buffer *out, struct tts_error *err);

#endif
