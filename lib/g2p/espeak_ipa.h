/* What espeak-ng writes when it is asked for IPA, made into the IPA of our lines. */
#ifndef TTS_G2P_ESPEAK_IPA_H
#define TTS_G2P_ESPEAK_IPA_H

#include "base/buffer.h"

/* Adds the words of `written` to out. Each has a space before it, unless out has only `begin`
 * bytes. The ASCII characters in `marks`, which may be NULL, are kept for a voice that was trained
 * on them. */
void tts_espeak_add_ipa(struct tts_buffer *out, size_t begin, const char *written,
                        const char *accent, const char *marks);

#endif
