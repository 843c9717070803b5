/* A GRU whose recurrent matrix is mostly zero, and linear layers that read its state. */
#ifndef TTS_NN_GRU_H
#define TTS_NN_GRU_H

#include "nn/nn.h"

struct tts_gru {
    size_t width;
    bool int8;
    struct tts_sparse sparse; /* at int8 */
    struct tts_linear dense;  /* in float */
};

struct tts_gru_state {
    float *values, *recurrent; /* [width] and [3 * width] */
    uint8_t *levels;           /* the values, quantised to TTS_STATE_RANGE */
    size_t nmacs;              /* multiply-accumulates per step, for profiling */
};

/* NAME.weight is [3 * width][width]. */
void tts_gru_bind(struct tts_gru *gru, struct tts_weights *weights, const char *name);
struct tts_gru_state tts_gru_state_new(struct tts_nn *nn, const struct tts_gru *gru);
void tts_gru_reset(const struct tts_gru *gru, struct tts_gru_state *state);
/* Advances the state by one step. The caller fills in all of `gates` but `recurrent`. */
void tts_gru_step(struct tts_nn *nn, const struct tts_gru *gru, struct tts_gru_state *state,
                  struct tts_gates gates);
/* Runs a linear layer on the state from index `first` on, reusing its quantised copy at int8. */
void tts_gru_read(struct tts_nn *nn, const struct tts_linear *layer, float *y,
                  const struct tts_gru_state *state, size_t first, enum tts_store store);

#endif
