/* The IPA that a line of phonemes may hold. */
#ifndef TTS_STREAM_IPA_H
#define TTS_STREAM_IPA_H

#include "base/base.h"

#define TTS_PRIMARY_STRESS "ˈ"
#define TTS_SECONDARY_STRESS "ˌ"

/* Whether it is a sound or a mark that a voice has, or can be given a stand-in for. */
bool tts_is_ipa(int32_t c);
/* What to try in place of a sound that a voice lacks: symbols, perhaps none; or NULL. `next` is the
 * character that follows. */
const char *tts_nearest_symbols(int32_t c, int32_t next);

#endif
