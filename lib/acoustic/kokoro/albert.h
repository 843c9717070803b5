/* ALBERT: a Transformer encoder whose layers all have the same weights. Kokoro predicts lengths,
 * pitch and energy from what it makes of the symbols. */
#ifndef TTS_ACOUSTIC_KOKORO_ALBERT_H
#define TTS_ACOUSTIC_KOKORO_ALBERT_H

#include "nn/sequence.h"

struct tts_albert {
    const float *symbols, *positions; /* embeddings, [nids] and [npositions] */
    size_t nids, npositions, nlayers, width;
    struct tts_norm embedding_norm, attention_norm, norm;
    struct tts_linear in, qkv, out, up, down, project;
};

void tts_albert_bind(struct tts_albert *albert, struct tts_weights *weights);
/* Makes a row of y for each id. There are at most npositions. */
void tts_albert_run(struct tts_nn *nn, const struct tts_albert *albert, struct tts_sequence *y,
                    const uint16_t *ids, size_t count, struct tts_sequence scratch[2]);

#endif
