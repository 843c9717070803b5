/* An int8 convolution with three tenths fewer multiplications: Winograd's F(2, 3). Two outputs that
 * lie a dilation apart share most of their inputs, and are made from sums and differences of them.
 * These must fit in a byte, so the inputs have only seven bits. */
#ifndef TTS_NN_WINOGRAD_H
#define TTS_NN_WINOGRAD_H

#include "nn/packing.h"

enum { TTS_WINOGRAD_ZERO = 64, TTS_WINOGRAD_TERMS = (TTS_TAPS_MAX + 2) / 3 };

struct tts_winograd {
    size_t width, ntaps, dilation;
    size_t tile_rows; /* a tile wastes no work if its rows are a multiple of this */
    struct tts_winograd_part {
        struct tts_convolution product;
        struct tts_term terms[TTS_WINOGRAD_TERMS];
        size_t nterms;
    } parts[TTS_NPARTS];
};

bool tts_winograd_suits(size_t width, size_t nout, size_t ntaps);
/* As tts_packing_take and tts_packing_put, for `width` outputs of [ntaps][width] weights each. */
void tts_winograd_take(struct tts_winograd *layer, struct tts_packing packings[TTS_NPARTS],
                       struct tts_weights *weights, size_t width, size_t ntaps, size_t dilation);
void tts_winograd_put(const struct tts_winograd *layer,
                      const struct tts_packing packings[TTS_NPARTS], size_t out, const float *row);
/* Computes `to` from the quantised input in nn->prepared, which may fill a quarter of it. */
void tts_winograd_run(struct tts_nn *nn, const struct tts_winograd *layer,
                      const struct tts_pairs *to);

#endif
