/* The words that stand for markup and mathematics, in each language that has them. */
#ifndef TTS_TEXT_MARKUP_WORDING_H
#define TTS_TEXT_MARKUP_WORDING_H

#include "base/base.h"

enum { TTS_SIGN_MAX = 16 }; /* bytes */

struct tts_wording {
    const char *tags;           /* as for tts_word_in */
    const char *code, *done;    /* for a block of code, and for a ticked box */
    const char *over;           /* the bar of a fraction; null for a slash */
    const char *power;          /* null for a caret, which the rules for English read */
    const char *sub, *under;    /* before a subscript, and before what is written underneath */
    const char *from, *to, *of; /* around the limits of a sum */
    const char *root, *root_of; /* around the index of a root */
    /* Signs that prose would read in another way, or not at all. Each row has a list of signs, and
     * their words. The last is all null. */
    const char *const (*signs)[2];
};

/* A language that has none gets one of signs alone, which espeak-ng names. */
const struct tts_wording *tts_wording_of(const char *language);
/* Returns the words for the sign, or else the sign. */
const char *tts_wording_sign(const struct tts_wording *wording, const char *sign);

#endif
