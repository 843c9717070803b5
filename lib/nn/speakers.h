/* A multi-speaker voice's embeddings, which linear layers turn into conditioning biases. */
#ifndef TTS_NN_SPEAKERS_H
#define TTS_NN_SPEAKERS_H

#include "nn/nn.h"

struct tts_speakers {
    const float *table;  /* [count][width, padded] */
    size_t count, width; /* both 0 with one speaker */
};

void tts_speakers_bind(struct tts_speakers *speakers, struct tts_weights *weights);
void tts_speakers_bind_layer(const struct tts_speakers *speakers, struct tts_linear *layer,
                             struct tts_weights *weights, const char *name, size_t nout);
/* Computes a speaker's bias as one padded row, which is zero in a single-speaker voice. */
void tts_speakers_run(struct tts_nn *nn, const struct tts_speakers *speakers,
                      const struct tts_linear *layer, float *bias, size_t speaker);

#endif
