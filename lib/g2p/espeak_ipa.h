/* What espeak-ng writes when it is asked for IPA, made into the IPA of our lines. */
#ifndef TTS_G2P_ESPEAK_IPA_H
#define TTS_G2P_ESPEAK_IPA_H

#include "base/buffer.h"

/* What a voice needs of espeak-ng's output besides IPA. All zero is nothing. */
struct tts_notation {
    const char *marks;   /* ASCII characters that it was trained on; or null */
    bool parts_phonemes; /* TTS_PHONEME_BREAK, where it would take two phonemes for one */
};

/* Adds the words of `written` to out. Each has a space before it, unless out has only `begin`
 * bytes. */
void tts_espeak_add_ipa(struct tts_buffer *out, size_t begin, const char *written,
                        const char *accent, struct tts_notation notation);

#endif
