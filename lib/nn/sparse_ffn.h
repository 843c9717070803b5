/* A sparse feed-forward layer: two convolutions around a ReLU that passes few values (3% in Piper's
 * voices). An int8 estimate of the first finds the hidden units that could be positive. Only those
 * are computed, in float, so the result equals the dense float layer's except for rounding. */
#ifndef TTS_NN_SPARSE_FFN_H
#define TTS_NN_SPARSE_FFN_H

#include "nn/nn.h"

struct tts_sparse_ffn {
    struct tts_linear estimate;
    const float *error_bound; /* [units]: the estimate's largest error, for inputs of up to 1 */
    struct tts_units units;
    const float *bias; /* of the second layer */
    size_t width;      /* padded */
};

/* Binds PREFIXconv_1 and PREFIXconv_2. The precision must be int8. */
void tts_sparse_ffn_bind(struct tts_sparse_ffn *layer, struct tts_weights *weights,
                         const char *prefix, size_t width, size_t nunits);
/* Writes nrows of y. x and y need margins of TTS_TAPS_MAX / 2 rows: zeros in x, scratch in y. */
void tts_sparse_ffn_run(struct tts_nn *nn, const struct tts_sparse_ffn *layer, float *y,
                        const float *x, size_t nrows);

#endif
