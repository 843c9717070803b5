/* The IPA that a line of phonemes may hold. */
#ifndef TTS_STREAM_IPA_H
#define TTS_STREAM_IPA_H

#include "base/buffer.h"

/* The capitals are Kokoro's diphthongs. */
#define TTS_VOWELS "aeiouyæøœɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻᵿεAIOQWY"
#define TTS_PRIMARY_STRESS "ˈ"
#define TTS_SECONDARY_STRESS "ˌ"
/* Stands between two phonemes whose letters could be taken for one, as in "nutshell". */
#define TTS_PHONEME_BREAK "·"
enum { TTS_PHONEME_BREAK_POINT = 0xB7 };

#define TTS_QUOTE_OPEN "“"
#define TTS_QUOTE_CLOSE "”"
/* The punctuation that may come before a word, and after it. */
#define TTS_OPENING_MARKS TTS_QUOTE_OPEN "("
#define TTS_CLOSING_MARKS TTS_QUOTE_CLOSE ")"
#define TTS_TRAILING_MARKS ",;:.!?—…" TTS_CLOSING_MARKS

/* Whether it is a sound or a mark that a voice has, or can be given a stand-in for. */
bool tts_is_ipa(int32_t c);
/* What to try in place of a sound that a voice lacks: symbols, perhaps none; or null. `next` is the
 * character that follows. */
const char *tts_nearest_symbols(int32_t c, int32_t next);
/* Gives a word a primary stress if it has none: for its secondary, or else on its first vowel. */
void tts_ipa_stress(struct tts_buffer *word);
/* These give the first character of a word that is not one of `marks`, and the end of the last. */
const char *tts_past_marks(const char *word, const char *end, const char *marks);
const char *tts_before_marks(const char *word, const char *end, const char *marks);

#endif
