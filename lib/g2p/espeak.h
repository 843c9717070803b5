/* espeak-ng, which has one global state, behind one lock. */
#ifndef TTS_G2P_ESPEAK_H
#define TTS_G2P_ESPEAK_H

#include "g2p/espeak_ipa.h"

/* These enclose a word in its own notation for phonemes. No line's word can hold the first, and
 * unlike
 * "[[", it needs no option that only synthesis can set. */
#define TTS_PHONEMES_OPEN "[\002"
#define TTS_PHONEMES_CLOSE "]]"

/* An accent of our own: the words of en-us, such as "zee" and "tomayto", in the sounds of en. */
#define TTS_AMERICAN_WORDS "en-x-us-words"
#define TTS_RECEIVED_PRONUNCIATION "en-gb-x-rp"

/* Starts espeak-ng if need be, and checks that it has the accent, unless that is null. */
enum tts_status tts_espeak_prepare(const char *accent, struct tts_error *err);

/* Adds the IPA of one clause to out, with one space between words and none at the ends. `text` is
 * valid UTF-8. The result depends on nothing that came before, and no part of it is lost. */
enum tts_status tts_espeak_phonemes(const char *accent, struct tts_notation notation,
                                    const char *text, size_t size, struct tts_buffer *out,
                                    struct tts_error *err);
/* The same, for the name of one character. */
enum tts_status tts_espeak_name(const char *accent, struct tts_notation notation, int32_t c,
                                struct tts_buffer *out, struct tts_error *err);

/* Its own synthesiser. */

enum { TTS_ESPEAK_RATE_HZ = 22050 };
struct tts_espeak_place {
    size_t character, sample; /* where a word begins */
};

/* Adds what makes it say the name of a character. */
void tts_espeak_add_name(struct tts_buffer *text, int32_t c);
/* In the language, or the nearest that it has, with the options' speed, pitch and volume. */
enum tts_status tts_espeak_speak(const struct tts_options *options, const char *language,
                                 const char *text, struct tts_buffer *samples,
                                 struct tts_buffer *places, struct tts_error *err);

#endif
