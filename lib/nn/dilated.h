/* A leaky ReLU followed by a dilated convolution, for networks that run at the sample rate.
 *
 * At int8 the input is quantised in tiles of rows that share one scale, so that all the taps add up
 * as integers. The result thus depends on where tiles begin, so callers must always split alike. */
#ifndef TTS_NN_DILATED_H
#define TTS_NN_DILATED_H

#include "nn/winograd.h"

struct tts_dilated {
    struct tts_convolution taps; /* has no matrix if uses_winograd */
    struct tts_winograd winograd;
    bool uses_winograd;
    struct tts_matrix dc_weights; /* int8 only: the sum over the taps, in float */
    const float *balance; /* int8 only: a gain for each input channel, divided out of its weights */
    size_t width, span;   /* the padded input width, and (ntaps - 1) * dilation */
    size_t nout, tile_rows;
    float slope;
};

struct tts_dilated_spec {
    const char *name; /* of NAME.weight[nrows * nout][nin][ntaps], .bias[nout] and .dilation */
    size_t nin, nout;
    size_t nrows; /* output rows per input step: above 1 for a transposed convolution */
    float slope;
    float gain; /* applied to the input, by folding it into the weights */
    size_t tile_rows;
};

void tts_dilated_bind(struct tts_dilated *layer, struct tts_weights *weights,
                      struct tts_dilated_spec spec);
/* Takes nsteps steps, over nsteps + span rows of x. addend is laid out as y is, or is null. */
void tts_dilated_run(struct tts_nn *nn, const struct tts_dilated *layer, float *y, const float *x,
                     size_t nsteps, const float *addend, enum tts_store store);

#endif
