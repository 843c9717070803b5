/* Everything in the G2P stage that depends on the language. A language that needs more than
 * espeak-ng gives defines one of these in its own folder, and has a row in language.c. */
#ifndef TTS_G2P_LANGUAGE_H
#define TTS_G2P_LANGUAGE_H

#include "g2p/clause.h"
#include "stream/line.h"

/* Any field may be zero. */
struct tts_g2p_language {
    /* Returns the accent for a voice of this language, in place of the one on its card. */
    const char *(*voice_accent)(const struct tts_voice *voice);
    /* Adds the line's next word to out as espeak-ng should read it, with homographs resolved. */
    enum tts_status (*prepare_word)(struct tts_clause *clause, struct tts_stage *stage,
                                    const struct tts_line *line, const char *word, const char *end,
                                    struct tts_buffer *out);
    /* Returns a word that the engine reads in place of one whose IPA is given, so that the words
     * on each side get the right sounds. */
    const char *(*placeholder)(const char *ipa);
    /* If a possessive ending is at *at, advances past it and adds its sounds to `ipa`. */
    void (*read_possessive)(const char **at, struct tts_buffer *ipa);
    /* Follows the name of a script that espeak-ng cannot read, as in "Cherokee text". Without it,
     * the code point is said instead. */
    const char *after_script;

    /* These apply to respellings such as ˈpee-kwod. Both arrays end with null. */
    const char *const (*syllables)[2]; /* a spelling and its IPA, where espeak-ng's is not wanted */
    const char *const *reduced_vowels; /* become a schwa in an unstressed syllable */
    bool merges_consonants; /* one that ends a syllable and begins the next is said once */
};

/* Takes a language tag or an accent. One that is not in the table gets the generic hooks. */
const struct tts_g2p_language *tts_g2p_language_find(const char *tag);

#endif
