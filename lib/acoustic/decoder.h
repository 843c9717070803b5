/* The mel decoder: makes log-mel frames from each frame's hidden state and pitch. It is defined in
 * voices/train/networks/acoustic.py. */
#ifndef TTS_ACOUSTIC_DECODER_H
#define TTS_ACOUSTIC_DECODER_H

#include "acoustic/model.h"
#include "nn/pitch.h"

struct tts_decoder {
    struct tts_comb comb;
    struct tts_linear comb_in, head;
    struct tts_stack blocks;
};

struct tts_decoding {
    float *states; /* [count][width], which the caller fills before each run */

    const struct tts_decoder *decoder;
    struct tts_history *blocks;
    struct tts_queue pitches; /* of the frames that are still inside the decoder */
    size_t nframes;           /* since the sentence began */
    float *scratch, *mel;
};

void tts_decoder_bind(struct tts_decoder *decoder, struct tts_weights *weights, size_t width);
/* For up to nrows frames at a time. */
struct tts_decoding tts_decoding_new(struct tts_nn *nn, const struct tts_decoder *decoder,
                                     size_t nrows);
/* Decodes x->count states into mel frames in x. The sentence may shift or replace `pitch`. */
void tts_decoding_run(struct tts_nn *nn, struct tts_decoding *decoding,
                      const struct tts_sentence *sentence, const float *pitch, struct tts_rows *x);

#endif
