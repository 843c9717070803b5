#include "acoustic/decoder.h"

#include <string.h>

void tts_decoder_bind(struct tts_decoder *decoder, struct tts_weights *w, size_t width)
{
    size_t nbands = w->source->width;
    tts_comb_bind(&decoder->comb, w, nbands);
    TTS_BIND_LINEAR(&decoder->comb_in, w, "", "comb_in", .nin = nbands + 1, .nout = width);
    tts_stack_bind(&decoder->blocks, w, "decoder");
    tts_weights_require(w, decoder->blocks.width == width, "decoder");
    tts_head_bind(&decoder->head, w, "mel_head.", width, 2 * nbands, false);
}

struct tts_decoding tts_decoding_new(struct tts_nn *nn, const struct tts_decoder *decoder,
                                     size_t nrows)
{
    const struct tts_stack *blocks = &decoder->blocks;
    nrows += blocks->reach;
    return (struct tts_decoding){
        .states = tts_nn_rows(nn, nrows, blocks->width, blocks->reach),
        .decoder = decoder,
        .blocks = tts_stack_histories(nn, blocks),
        .pitches = tts_queue_new(nn, nrows, 1),
        .scratch = tts_nn_rows(nn, nrows, decoder->head.matrix.nout, 0),
        .mel = tts_nn_rows(nn, nrows, decoder->comb.nbands, 0),
    };
}

/* The head predicts a smooth spectral envelope, and the depth of the harmonic comb in each band. */
static void make_mel(struct tts_nn *nn, struct tts_decoding *d, struct tts_rows *x)
{
    const struct tts_decoder *decoder = d->decoder;
    size_t nbands = decoder->comb.nbands;
    tts_linear_run(nn, &decoder->head, d->scratch, x->at, decoder->blocks.width, x->count,
                   TTS_STORE);
    for (size_t i = 0; i < x->count; i++) {
        const float *envelope = d->scratch + i * decoder->head.matrix.nout,
                    *depth = envelope + nbands;
        const float *comb = tts_comb_row(&decoder->comb, d->pitches.rows[i]);
        for (size_t band = 0; band < nbands; band++)
            d->mel[i * nbands + band] = 2.5f * envelope[band] - 5 + depth[band] * comb[band];
    }
    tts_queue_drop(&d->pitches, x->count);
    x->at = d->mel;
}

void tts_decoding_run(struct tts_nn *nn, struct tts_decoding *d,
                      const struct tts_sentence *sentence, const float *pitch, struct tts_rows *x)
{
    const struct tts_decoder *decoder = d->decoder;
    if (x->first)
        d->nframes = d->pitches.count = 0;
    if (sentence->contour)
        pitch = sentence->contour + d->nframes;
    d->nframes += x->count;

    size_t stride = decoder->comb_in.matrix.nin;
    float *shifted = tts_queue_add(&d->pitches, x->count);
    memset(d->scratch, 0, x->count * stride * sizeof(float));
    for (size_t i = 0; i < x->count; i++) {
        shifted[i] = pitch[i] + sentence->pitch_octaves;
        tts_comb_features(&decoder->comb, d->scratch + i * stride, shifted[i]);
    }
    x->at = d->states;
    tts_linear_run(nn, &decoder->comb_in, x->at, d->scratch, stride, x->count, TTS_STORE_ADD);
    tts_stack_run(nn, &decoder->blocks, d->blocks, x);
    tts_nn_lap(nn, "decoder");
    make_mel(nn, d, x);
    tts_nn_lap(nn, "mel");
}
