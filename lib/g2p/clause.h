/* Collects the words of one clause, and converts them to IPA together. */
#ifndef TTS_G2P_CLAUSE_H
#define TTS_G2P_CLAUSE_H

#include "g2p/en/cnn.h"
#include "g2p/espeak_ipa.h"

enum { TTS_CLAUSE_WORDS_MAX = 64 };

/* The quotes and brackets on each side of a word. They do not end a clause, since "the" and "a"
 * must still be read with the word that follows them. */
struct tts_enclosure {
    char before[8], after[8];
};

/* All zero is an empty clause. Set its accent before adding words. */
struct tts_clause {
    const char *accent; /* these two are as for tts_espeak_phonemes */
    struct tts_notation notation;
    bool parts_words;         /* a space is written even between words that are spoken as one */
    struct tts_instance *cnn; /* which it gives back; or null, for espeak-ng */

    const struct tts_g2p_language *language;
    /* The language's networks, once its hooks have loaded them. */
    struct tts_instance *homographs, *guesser;

    size_t nwords;
    struct tts_buffer text;  /* what the engine reads: each word, followed by a space */
    struct tts_buffer given; /* the IPA of the words whose sounds are not the engine's */
    size_t ends[TTS_CLAUSE_WORDS_MAX], given_ends[TTS_CLAUSE_WORDS_MAX];
    struct tts_enclosure enclosures[TTS_CLAUSE_WORDS_MAX];
    bool has_enclosures;
    bool irregular; /* some word is of a kind that espeak-ng splits or leaves out */
    struct tts_buffer spoken, aligned, alone, guess, scratch;
};

void tts_clause_set_accent(struct tts_clause *clause, const char *accent);
/* Parts of the word may be in espeak-ng's notation for phonemes. */
enum tts_status tts_clause_add(struct tts_clause *clause, const char *word, size_t size,
                               struct tts_error *err);
/* Adds a word whose IPA is known, and is not empty. */
void tts_clause_add_ipa(struct tts_clause *clause, const char *ipa);
/* Encloses the word that is to be added next. */
void tts_clause_enclose(struct tts_clause *clause, const struct tts_enclosure *enclosure);
/* Adds its IPA to out, and empties it. With `counts`, sets each word's number of words of IPA;
 * without, writes no ties. */
enum tts_status tts_clause_say(struct tts_clause *clause, struct tts_buffer *out, uint32_t *counts,
                               struct tts_error *err);
void tts_clause_free(struct tts_clause *clause);

/* syllables.c: words that are spelt out in syllables with the stress marked, such as ˈpee-kwod. */

bool tts_has_marked_stress(const char *word, const char *end);
/* Adds its IPA to `out`, which is empty, as one word in the clause's accent. */
enum tts_status tts_syllables_say(const struct tts_clause *clause, const char *word,
                                  const char *end, struct tts_buffer *out, struct tts_error *err);

#endif
