/* Speaks a chapter's plan, times its words, and measures the loudness of each voice. */
#ifndef TTS_BOOK_SPEAKER_H
#define TTS_BOOK_SPEAKER_H

#include <ebur128.h>

#include "book/plan.h"

/* One sentence, after the silence that comes before it. */
struct tts_spoken_sentence {
    const int16_t *samples;
    size_t nsamples;
    size_t voice;    /* its number in the cast */
    size_t end_byte; /* in the plan's text */
};

typedef enum tts_status tts_sentence_taker(void *self, const struct tts_spoken_sentence *sentence,
                                           struct tts_error *err);

/* Zero it, and set the first three fields. */
struct tts_speaker {
    const struct tts_setup *setup;
    tts_sentence_taker *take;
    void *self;

    struct tts_voice_meter {
        ebur128_state *state;
        uint64_t nsamples;
    } meters[TTS_CAST_MAX];
    struct tts_plan *plan;
    uint64_t nsamples; /* of the chapter so far */
    struct tts_buffer samples;
    struct tts_spoken_sentence sentence;
};

/* Speaks no text, which finds any fault in the options. */
enum tts_status tts_speaker_check(const struct tts_setup *setup, struct tts_error *err);
/* Fills in plan->times. */
enum tts_status tts_speaker_run(struct tts_speaker *speaker, struct tts_plan *plan,
                                struct tts_error *err);
/* The gain that brings all that the voice has said so far to that loudness. */
float tts_speaker_gain(const struct tts_speaker *speaker, size_t voice, double loudness_lufs);
void tts_speaker_free(struct tts_speaker *speaker);

#endif
