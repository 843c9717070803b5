/* Where sentences end. */
#ifndef TTS_TEXT_BOUNDARY_H
#define TTS_TEXT_BOUNDARY_H

#include "text/reading.h"

/* Whether a sentence ends with the first `count` tokens of a passage. If no token follows them,
 * only an end that is beyond doubt counts. */
bool tts_sentence_ends(const struct tts_passage *passage, size_t count,
                       const struct tts_reading *reading);

/* Evidence of how a paragraph's lines are wrapped. It is all zero at the paragraph's start. */
struct tts_wrapping {
    size_t width;       /* of the line that has just ended */
    size_t wrapped;     /* the width of the widest line that broke inside a sentence */
    bool in_list;       /* the lines are items of a list */
    bool word_per_line; /* the lines began as a list of single words */
};

/* Whether the line break between two tokens is deliberate, as after a heading or an item of a list,
 * and not the result of wrapping. */
bool tts_line_break_ends(struct tts_wrapping *wrapping, const struct tts_token *last,
                         const struct tts_token *next, const struct tts_language *language);

/* If the line break before `next` fell inside a word, completes the word and returns true. */
bool tts_rejoin(struct tts_passage *passage, const struct tts_token *next,
                const struct tts_language *language);

/* Whether the token ends with a comma or the like. */
bool tts_ends_clause(const struct tts_token *token);

#endif
