/* Respellings such as PEE-kwod, in which capitals mark the stressed syllable. */
#ifndef TTS_TEXT_LEXICON_STRESS_H
#define TTS_TEXT_LEXICON_STRESS_H

#include "base/buffer.h"

/* Adds the words of `said`. Such a respelling is put in lower case, with IPA's mark before the
 * stressed syllable: ˈpee-kwod. Capitals that `written` has too are an initialism, and stay. */
void tts_mark_stress(struct tts_buffer *out, const char *said, const char *written);

#endif
