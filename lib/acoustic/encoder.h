/* The phoneme encoder, which reads a whole sentence. See voices/train/networks/acoustic.py. */
#ifndef TTS_ACOUSTIC_ENCODER_H
#define TTS_ACOUSTIC_ENCODER_H

#include "acoustic/model.h"

struct tts_encoder {
    size_t width;
    const float *embedding; /* [nsymbols][width] */
    struct tts_stack local;
    struct tts_attention attention[TTS_DEPTH_MAX];
    /* Predicts one value for each symbol: FastSpeech's duration, or the Transformer's pitch. */
    struct tts_stack blocks;
    struct tts_linear head;
};

struct tts_encoding {
    float *rows;        /* [nids][width] */
    float *predictions; /* [nids][TTS_PANEL], of which the first is the head's output */

    const struct tts_encoder *encoder;
    struct tts_history *local, *blocks;
    float *buffer;
};

/* The predictor's tensors are named PREDICTOR_blocks and PREDICTOR_head. */
void tts_encoder_bind(struct tts_encoder *encoder, struct tts_weights *weights,
                      const char *predictor);
struct tts_encoding tts_encoding_new(struct tts_nn *nn, const struct tts_encoder *encoder);
/* If memory runs out it sets nn->failed, and predicts zeros. */
void tts_encoding_run(struct tts_nn *nn, struct tts_encoding *encoding,
                      const struct tts_sentence *sentence);

#endif
