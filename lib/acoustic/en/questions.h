/* Which English questions end in a rise of pitch. */
#ifndef TTS_ACOUSTIC_EN_QUESTIONS_H
#define TTS_ACOUSTIC_EN_QUESTIONS_H

#include "base/base.h"

struct tts_written_word {
    const char *spelling; /* which ends at a space or a NUL */
    bool opens_clause;    /* punctuation comes before it */
};

/* The words are those of one sentence, which ends with a question mark. */
bool tts_english_question_rises(const struct tts_written_word *words, size_t count);

#endif
