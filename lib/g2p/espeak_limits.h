/* What espeak-ng can take in one piece without loss, and where to cut what it cannot. */
#ifndef TTS_G2P_ESPEAK_LIMITS_H
#define TTS_G2P_ESPEAK_LIMITS_H

#include "base/base.h"

enum { TTS_ESPEAK_TEXT_MAX = 500 }; /* bytes, of the 725 that a clause holds */

/* Whether a text, and then the IPA that was made of it, are well short of its limits. */
bool tts_espeak_text_fits(const char *text, size_t size);
bool tts_espeak_ipa_fits(const char *ipa);
/* Where a lone letter stands for the fourth time running; or 0. */
size_t tts_espeak_fourth_repeat(const char *text, size_t size);
/* The space nearest the middle, or else the middle; 0 if the text is one character. */
size_t tts_espeak_halfway(const char *text, size_t size);

#endif
