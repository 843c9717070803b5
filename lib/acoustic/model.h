/* What an acoustic model is. A new one is a file that defines one of these, and a row in the table
 * in acoustic.c. */
#ifndef TTS_ACOUSTIC_MODEL_H
#define TTS_ACOUSTIC_MODEL_H

#include "nn/nn.h"

/* Attention is quadratic, so longer sentences are cut to this many symbols. */
enum { TTS_SENTENCE_MAX = 400 };

struct tts_sentence {
    const uint16_t *ids; /* rows of the network's "symbols", from the start mark to the end mark */
    size_t nids;
    float speed, pitch_octaves;
    const struct tts_prosody *bends; /* each symbol's, on top of those; or NULL */
    bool bare_end;                   /* its last symbol is a sound, and not punctuation */
    size_t speaker;
    const float *contour; /* a pitch for each frame, in place of the predicted one; or NULL */
    uint32_t ends[TTS_SENTENCE_MAX]; /* out: the frame at which each symbol ends, */
    size_t nended;                   /* as far as is known; by the last frames, all are */
};

struct tts_model {
    const char *name;
    size_t size; /* of the weights' struct */
    void (*bind)(void *net, struct tts_weights *weights);
    /* One thread's state, which lives in nn. */
    void *(*new_state)(const void *net, struct tts_nn *nn);
    /* The state borrows the sentence, but not its ids, until its last frames have been made. */
    void (*begin)(void *state, struct tts_sentence *sentence);
    /* The next frames, [count][the voice's width], after at most `nsteps` more steps of time. */
    struct tts_rows (*next)(void *state, size_t nsteps);
    /* It has no pitch to shift. So it speaks slower, and its frames are played faster. */
    bool pitch_by_rate;
    /* It follows a sentence's bends. For any other, a sentence is cut where its prosody changes. */
    bool bends;
    /* It knows its lengths only as it goes, and sees to its own speed. Any other is only ever asked
     * to be slower, and has all of `ends` ready after begin. */
    bool paces_itself;
};

enum { TTS_STEPS_MAX = 128 };

extern const struct tts_model tts_fastspeech, tts_transformer, tts_vits;

/* NULL if there is none of that name. */
const struct tts_model *tts_model_find(const char *name);

/* Runs a model on sentences: PAUSE, BEND, WORD and MARK in symbols, and SYMBOLS in; frames out.
 * `points` has the code point of each id. */
enum tts_status tts_model_stage_new(struct tts_stage **out, const struct tts_setup *setup,
                                    const struct tts_model *model, const void *net,
                                    const float *points, size_t width, float speed, size_t speaker,
                                    struct tts_error *err);

#endif
