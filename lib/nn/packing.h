/* For layers' bind functions: writing weights in the form that the kernels read. */
#ifndef TTS_NN_PACKING_H
#define TTS_NN_PACKING_H

#include "nn/nn.h"

/* The parts of a matrix, to be written while the weights are filling. */
struct tts_packing {
    const struct tts_matrix *matrix;
    char *cells;
    float *bias, *scale, *sum; /* the last two are null for floats */
    size_t ntaps;              /* how many input rows the matrix spans */
    int input_max;             /* the largest quantised input; 0 for floats */
};

/* Reserves space for a matrix in the packed weights, and points `matrix` at it. */
struct tts_packing tts_packing_take(struct tts_matrix *matrix, struct tts_weights *weights,
                                    size_t nin, size_t nout, bool int8);
/* The same, for a layer whose ntaps and int8 are set. */
struct tts_packing tts_packing_take_taps(struct tts_convolution *layer, struct tts_weights *weights,
                                         size_t width, size_t nout);
/* Sets one output's weights. */
void tts_packing_put(const struct tts_packing *packing, size_t out, const float *row);
/* Reads one output of [nout][nin][ntaps] as [ntaps][nin, padded], leaving the padding alone. */
void tts_packing_read(struct tts_weights *weights, const struct tts_tensor *tensor, size_t out,
                      float *row);
/* Quantises weights to int8 and returns their scale. *sum is the sum of the quantised weights. */
float tts_quantize_row(int8_t *levels, const float *row, size_t count, float *sum);

#endif
