/* A bidirectional LSTM over a whole sentence. Its two directions can run side by side. */
#ifndef TTS_NN_LSTM_H
#define TTS_NN_LSTM_H

#include "nn/sequence.h"

struct tts_lstm {
    struct tts_linear input;        /* gives the gates of both directions, [2][4][width] */
    struct tts_linear of_style;     /* the same, for an input that is one for the whole sentence */
    struct tts_linear recurrent[2]; /* forward and backward */
    size_t width;                   /* of one direction */
    bool styled;
};

/* Binds NAME.input, NAME.forward and NAME.backward; and NAME.style, unless style_width is 0. */
void tts_lstm_bind(struct tts_lstm *layer, struct tts_weights *weights, const char *name,
                   size_t nin, size_t style_width);

struct tts_lstm_input {
    const struct tts_sequence *x;
    const float *style;
    const uint16_t *row_of_step; /* [nsteps], where rows of x are repeated; or null */
    size_t nsteps;
};

/* Makes y[nsteps][2 * width], which may be x. `gates` is scratch. */
void tts_lstm_run(struct tts_nn *nn, const struct tts_lstm *layer, struct tts_sequence *y,
                  struct tts_lstm_input input, struct tts_sequence *gates);

#endif
