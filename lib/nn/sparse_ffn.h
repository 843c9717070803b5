/* Two convolutions with a ReLU between them that lets few values through: 3% in Piper's voices.
 *
 * A product in int8 finds the units that could be above zero. Only those are worked out, in float,
 * so the result is that of the float layers but for its rounding. */
#ifndef TTS_NN_SPARSE_FFN_H
#define TTS_NN_SPARSE_FFN_H

#include "nn/nn.h"

struct tts_sparse_ffn {
    struct tts_linear guess;
    const float *doubt; /* [units]: how far a guess may be out, for inputs of up to 1 */
    struct tts_units units;
    const float *bias; /* of the second layer */
    size_t width;      /* padded */
};

/* Of PREFIX conv_1 and PREFIX conv_2, at int8. */
void tts_sparse_ffn_bind(struct tts_sparse_ffn *layer, struct tts_weights *weights,
                         const char *prefix, size_t width, size_t nunits);
/* Sets nrows of y. Both x and y have TTS_TAPS_MAX / 2 more rows on each side: zeros in x, and
 * scratch in y. */
void tts_sparse_ffn_run(struct tts_nn *nn, const struct tts_sparse_ffn *layer, float *y,
                        const float *x, size_t nrows);

#endif
