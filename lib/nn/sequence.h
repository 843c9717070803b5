/* Layers for networks that cannot stream, because they normalise over the whole sentence. Each
 * layer is cut into pieces of rows, which idle threads help with. The cuts do not depend on the
 * threads, and so neither do the results.
 *
 * Once the sentence is cancelled or memory has run out, these functions compute nothing. Code that
 * touches a sequence's rows itself must first ask tts_nn_goes_on. */
#ifndef TTS_NN_SEQUENCE_H
#define TTS_NN_SEQUENCE_H

#include "nn/dilated.h"

/* A row for each step of a sentence. All zero is an empty one. Its memory is its nn's. */
struct tts_sequence {
    float *rows;
    size_t count, width;
    size_t capacity; /* in floats */
};

static inline bool tts_nn_goes_on(const struct tts_nn *nn)
{
    return !nn->failed && !tts_nn_cancelled(nn);
}

static inline float *tts_sequence_row(const struct tts_sequence *x, size_t row)
{
    return x->rows + row * x->width;
}

/* Gives it a shape, and returns tts_nn_goes_on. Its values are lost unless it only shrinks. */
bool tts_sequence_shape(struct tts_nn *nn, struct tts_sequence *x, size_t count, size_t width);

/* Does count rows of a job, from `first`. `nn` is the scratch of the thread that calls it. */
typedef void tts_rows_function(struct tts_nn *nn, const void *job, size_t first, size_t count);
/* Calls the function for all of nrows, piece_rows at a time. */
void tts_share_rows(struct tts_nn *nn, size_t nrows, size_t piece_rows, tts_rows_function *function,
                    const void *job);
/* A size of piece, up to TTS_NN_MANY_ROWS, that divides the rows evenly between two threads. */
size_t tts_even_piece(size_t nrows);

/* A depthwise transposed convolution of three taps, which doubles the rate. */
struct tts_doubling {
    const float *taps, *bias; /* [3][width] and [width] */
};

/* A sequence as a layer is to see it. Either step may be null. Beyond its ends lie zeros. */
struct tts_input {
    const struct tts_sequence *x;
    const struct tts_modulation *modulation;
    const struct tts_doubling *doubling;
};

/* Runs a linear layer, or a centred convolution. Unless `store` adds to y, that is shaped first. */
void tts_sequence_linear(struct tts_nn *nn, const struct tts_linear *layer, struct tts_sequence *y,
                         struct tts_input input, enum tts_store store);
/* The same, where addend is shaped as y is, or is null. A layer with an even number of taps takes
 * one step more than its input has rows. */
void tts_sequence_dilated(struct tts_nn *nn, const struct tts_dilated *layer,
                          struct tts_sequence *y, struct tts_input input,
                          const struct tts_sequence *addend, enum tts_store store);

#endif
