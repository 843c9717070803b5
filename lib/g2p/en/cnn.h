/* English letters to IPA, by a convolutional network that has learnt from the dictionary. */
#ifndef TTS_G2P_EN_CNN_H
#define TTS_G2P_EN_CNN_H

#include "nn/network.h"

enum { TTS_CNN_WORD_MAX = 30, TTS_CNN_TEXT_MAX = 2048 }; /* bytes */

/* tts_cache_put gives it back. */
enum tts_status tts_cnn_get(struct tts_instance **out, const struct tts_setup *setup,
                            struct tts_error *err);

/* Whether it has learnt words of that form: ASCII letters, with a capital at most in front. */
bool tts_cnn_knows(const char *word, size_t size);
/* `text` is such words, with one space between each two. Adds a word of IPA for each to out, parted
 * by spaces or ties. One of them may be empty. */
enum tts_status tts_cnn_phonemes(struct tts_instance *instance, const char *accent,
                                 const char *text, size_t size, struct tts_buffer *out,
                                 struct tts_error *err);
/* After that was given one word of `size` bytes: by how much the likeliest sound led the next, in
 * log probability, where it led least. */
float tts_cnn_least_margin(const struct tts_instance *instance, size_t size);

#endif
