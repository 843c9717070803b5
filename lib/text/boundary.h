/* Where sentences end. */
#ifndef TTS_TEXT_BOUNDARY_H
#define TTS_TEXT_BOUNDARY_H

#include "text/reading.h"

/* Whether a sentence ends with the first `count` tokens of a passage. If no token follows them,
 * only an end that is beyond doubt counts. */
bool tts_sentence_ends(const struct tts_passage *passage, size_t count,
                       const struct tts_reading *reading);

/* What a paragraph's lines have shown so far. All zero at its start. */
struct tts_wrapping {
    size_t width;           /* of the line that has just ended */
    size_t wrapped;         /* of the widest that a sentence was seen to run on from */
    bool in_list, of_words; /* its lines are items; and they began with one word alone */
};

/* Whether the line break between two tokens was meant, as after a heading or an item of a list,
 * and is not just where a line ran out. */
bool tts_line_break_ends(struct tts_wrapping *wrapping, const struct tts_token *last,
                         const struct tts_token *next, const struct tts_language *language);

/* If the line break before `next` fell inside a word, completes the word and returns true. */
bool tts_rejoin(struct tts_passage *passage, const struct tts_token *next,
                const struct tts_language *language);

/* Whether it ends with a comma or the like. */
bool tts_ends_clause(const struct tts_token *token);

#endif
