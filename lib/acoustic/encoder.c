#include "acoustic/encoder.h"

#include <string.h>

void tts_encoder_bind(struct tts_encoder *encoder, struct tts_weights *w, const char *predictor)
{
    tts_stack_bind(&encoder->local, w, "local");
    size_t width = encoder->width = encoder->local.width;
    encoder->embedding = tts_weights_table(w, "embedding.weight", "",
                                           tts_weights_size(w, "symbols", "", 0), width, width);
    for (size_t i = 0; i < encoder->local.depth; i++)
        tts_attention_bind(&encoder->attention[i], w, TTS_NAME("distant.%zu.", i), width);
    const char *name = TTS_NAME("%s_blocks", predictor);
    tts_stack_bind(&encoder->blocks, w, name);
    tts_weights_require(w, encoder->blocks.width == width, name);
    tts_head_bind(&encoder->head, w, TTS_NAME("%s_head.", predictor), width, 1, true);
}

struct tts_encoding tts_encoding_new(struct tts_nn *nn, const struct tts_encoder *encoder)
{
    /* The predictor borrows attention's scratch, which is four times what a sentence needs. */
    static_assert(TTS_DEPTH_MAX * TTS_TAPS_MAX <= TTS_SENTENCE_MAX, "and has room for its reach");
    return (struct tts_encoding){
        .predictions = tts_nn_rows(nn, TTS_SENTENCE_MAX, TTS_PANEL, 0),
        .encoder = encoder,
        .local = tts_stack_histories(nn, &encoder->local),
        .blocks = tts_stack_histories(nn, &encoder->blocks),
        .buffer = tts_nn_rows(nn, TTS_SENTENCE_MAX, encoder->width, encoder->local.reach),
    };
}

void tts_encoding_run(struct tts_nn *nn, struct tts_encoding *e,
                      const struct tts_sentence *sentence)
{
    const struct tts_encoder *encoder = e->encoder;
    size_t width = encoder->width, row_size = width * sizeof(float);
    struct tts_rows x = {e->buffer, sentence->nids, true, true};
    float *const *scratch = tts_attention_scratch(width, TTS_SENTENCE_MAX);
    if (!scratch) {
        nn->failed = true;
        e->rows = memset(e->buffer, 0, x.count * row_size);
        memset(e->predictions, 0, x.count * TTS_PANEL * sizeof(float));
        return;
    }
    for (size_t i = 0; i < x.count; i++)
        memcpy(x.at + i * width, encoder->embedding + sentence->ids[i] * width, row_size);
    for (size_t i = 0; i < encoder->local.depth && !tts_nn_cancelled(nn); i++) {
        tts_block_run(nn, &encoder->local.blocks[i], &e->local[i], &x);
        tts_nn_lap(nn, "encoder blocks");
        tts_attention_run(nn, &encoder->attention[i], x.at, x.count, *scratch);
        tts_nn_lap(nn, "encoder attention");
    }
    e->rows = x.at;
    x.at = memcpy(*scratch + encoder->blocks.reach * width, e->rows, x.count * row_size);
    tts_stack_run(nn, &encoder->blocks, e->blocks, &x);
    tts_linear_run(nn, &encoder->head, e->predictions, x.at, width, x.count, TTS_STORE);
    tts_cache_put(scratch);
}
