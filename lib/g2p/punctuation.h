/* Takes the punctuation off a word, as the marks that a voice was trained on. */
#ifndef TTS_G2P_PUNCTUATION_H
#define TTS_G2P_PUNCTUATION_H

#include "g2p/clause.h"

struct tts_word_marks {
    struct tts_enclosure enclosure;
    char ending[24]; /* all that follows the word, if that ends its clause; or empty */
};

/* Adds the quotes and brackets at the front of the word to `marks`, and returns what is left. */
const char *tts_strip_openers(const char *word, const char *end, struct tts_word_marks *marks);
/* Likewise for the marks at its end, of which it returns the first. Without `all_punctuation`, one
 * of , ; : . ! ? stands for them all. */
const char *tts_strip_ending(const char *word, const char *end, bool all_punctuation,
                             struct tts_word_marks *marks);

#endif
