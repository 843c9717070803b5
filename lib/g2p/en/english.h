/* What the G2P stage knows of English. */
#ifndef TTS_G2P_EN_ENGLISH_H
#define TTS_G2P_EN_ENGLISH_H

#include "g2p/en/dictionary.h"
#include "g2p/language.h"

extern const struct tts_g2p_language tts_g2p_english;

void tts_english_possessive(const char **at, struct tts_buffer *ipa);
/* Whether the accent has American words, whatever its symbols. */
bool tts_english_is_american(const char *accent);
/* Adds a word that is in espeak-ng's notation for phonemes, with or without an ending in s. */
void tts_english_add_sounds(struct tts_buffer *out, const char *sounds, bool with_s);
/* If the letters from word to end, which lie in the line's text, are a homograph, adds its sounds.
 */
enum tts_status tts_homograph_read(struct tts_clause *clause, struct tts_stage *stage,
                                   const struct tts_line *line, const char *word, const char *end,
                                   struct tts_buffer *out);

/* For a word that tts_cnn_knows. Leaves `sounds` empty if the network is in doubt. */
enum tts_status tts_english_guess(struct tts_clause *clause, struct tts_stage *stage,
                                  const char *word, size_t size, char sounds[TTS_SOUNDS_SIZE]);

/* A longer word goes to espeak-ng in parts, which could split its notation for phonemes. */
enum { TTS_NOTATED_WORD_MAX = 28 };

/* If the word is a noise or is drawn out, adds its sounds or its usual spelling, and returns true.
 */
bool tts_interjection_read(const char *word, size_t size, struct tts_buffer *out);

#endif
