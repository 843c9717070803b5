/* A chapter's synthesis plan: its text as phonemes and pauses, and where its words lie. */
#ifndef TTS_BOOK_PLAN_H
#define TTS_BOOK_PLAN_H

#include <sha2.h>

#include "book/cast.h"
#include "stream/stage.h"

struct tts_planned_word {
    uint32_t begin, end; /* in the plan's text */
    uint8_t voice;       /* its number in the cast */
    bool starts_sentence;
};

/* Where one of the book's stretches lies in the plan's text. */
struct tts_planned_stretch {
    uint32_t begin;
    bool is_prose; /* and not a heading or code */
    struct tts_run run;
};

struct tts_word_time {
    uint32_t begin_ms, end_ms;
};

/* All zero is an empty one. */
struct tts_plan {
    struct tts_buffer text;       /* as the book spells it */
    struct tts_buffer lines;      /* of IPA, as tts-g2p would write them */
    struct tts_buffer words;      /* struct tts_planned_word */
    struct tts_buffer times;      /* struct tts_word_time for each, once it has been spoken */
    struct tts_buffer stretches;  /* struct tts_planned_stretch */
    struct tts_buffer deliveries; /* struct tts_delivery */
    struct tts_buffer spans;
};

/* Runs the text front end, and adds to `hash` every part of the plan that affects the audio.
 * `hash` may be null. */
enum tts_status tts_plan_make(struct tts_plan *plan, struct tts_cast *cast,
                              const struct tts_chapter *chapter, SHA2_CTX *hash,
                              struct tts_error *err);
void tts_plan_free(struct tts_plan *plan);
/* Where the text of a word begins, with the quotes that open it. Past the last word it is the end.
 */
size_t tts_plan_word_begin(const struct tts_plan *plan, size_t number);

/* delivery.c: fills in plan->deliveries, from its text and its stretches. */
enum tts_status tts_plan_deliveries(struct tts_plan *plan, struct tts_cast *cast,
                                    struct tts_error *err);

/* subtitles.c. *ncues counts those in out, and the times are moved by offset_ms. */
void tts_subtitles_add(struct tts_buffer *out, bool vtt, size_t *ncues, const struct tts_plan *plan,
                       uint64_t offset_ms);

#endif
