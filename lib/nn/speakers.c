#include "nn/speakers.h"

#include <string.h>

void tts_speakers_bind(struct tts_speakers *s, struct tts_weights *weights)
{
    s->count = tts_weights_size(weights, "speakers", "", 0);
    s->width = tts_weights_size(weights, "speakers", "", 1);
    if (s->count)
        s->table =
            tts_weights_table(weights, "speakers", "", s->count, s->width, TTS_PADDED(s->width));
}

void tts_speakers_bind_layer(const struct tts_speakers *s, struct tts_linear *layer,
                             struct tts_weights *weights, const char *name, size_t nout)
{
    layer->matrix.nout = TTS_PADDED(nout);
    if (s->count)
        TTS_BIND_LINEAR(layer, weights, "", name, .nin = s->width, .nout = nout, .exact = true);
}

void tts_speakers_run(struct tts_nn *nn, const struct tts_speakers *s,
                      const struct tts_linear *layer, float *bias, size_t speaker)
{
    if (s->count)
        tts_linear_run(nn, layer, bias, s->table + speaker % s->count * TTS_PADDED(s->width), 0, 1,
                       TTS_STORE);
    else
        memset(bias, 0, layer->matrix.nout * sizeof *bias);
}
