/* English letters to IPA, by a convolutional network that has learnt from espeak-ng. */
#ifndef TTS_G2P_CNN_H
#define TTS_G2P_CNN_H

#include "base/buffer.h"
#include "base/setup.h"

enum { TTS_CNN_WORD_MAX = 30, TTS_CNN_TEXT_MAX = 2048 }; /* bytes */

struct tts_cnn;

/* *out is the caller's to free even on failure. */
enum tts_status tts_cnn_new(struct tts_cnn **out, const struct tts_setup *setup,
                            struct tts_error *err);
/* Accepts NULL. */
void tts_cnn_free(struct tts_cnn *cnn);

/* Whether it has learnt words of that form: ASCII letters, with a capital at most in front. */
bool tts_cnn_knows(const char *word, size_t size);
/* `text` is such words, with one space between each two. Adds a word of IPA for each to out, parted
 * by spaces or ties. One of them may be empty. */
enum tts_status tts_cnn_phonemes(struct tts_cnn *cnn, const char *accent, const char *text,
                                 size_t size, struct tts_buffer *out, struct tts_error *err);

#endif
