/* A leaky ReLU and a dilated convolution, for networks that work at the rate of the samples.
 *
 * At int8 it takes its input in tiles that share one scale, so that all the taps add up as
 * integers. The result therefore depends on how the rows are cut, and callers cut them the same way
 * every time. */
#ifndef TTS_NN_DILATED_H
#define TTS_NN_DILATED_H

#include "nn/winograd.h"

struct tts_dilated {
    struct tts_convolution taps; /* if it is paired, this has no matrix */
    struct tts_winograd pairs;
    bool paired;
    struct tts_matrix steady; /* int8 only: the taps added up, in float */
    const float *balance;     /* int8 only: multiplies each input, and has divided its weights */
    size_t width, span;       /* of the input's rows, and how many more it reads than it makes */
    size_t nout, tile_rows;
    float slope;
};

struct tts_dilated_spec {
    const char
        *name; /* of NAME.weight[nrows * nout][nin][ntaps], NAME.bias[nout] and NAME.dilation */
    size_t nin, nout;
    size_t nrows; /* that each step makes: above 1 for a transposed convolution */
    float slope;
    float gain; /* of the input */
    size_t tile_rows;
};

void tts_dilated_bind(struct tts_dilated *layer, struct tts_weights *weights,
                      struct tts_dilated_spec spec);
/* Takes nsteps steps, over nsteps + span rows of x. addend is laid out as y is, or is NULL. */
void tts_dilated_run(struct tts_nn *nn, const struct tts_dilated *layer, float *y, const float *x,
                     size_t nsteps, const float *addend, enum tts_store store);

#endif
