#include "acoustic/kokoro/block.h"

#include "stream/kokoro_frames.h"

void tts_styled_block_bind(struct tts_styled_block *b, struct tts_weights *w, const char *name,
                           size_t nin, bool doubles)
{
    size_t nout = b->nout = tts_weights_size(w, name, ".conv1.bias", 0);
    b->has_shortcut = nin != nout || tts_weights_size(w, name, ".shortcut.weight", 0);
    b->doubles = doubles;
    for (size_t i = 0; i < 2; i++) {
        tts_adain_bind(&b->norms[i], w, TTS_NAME("%s.norm%zu", name, i + 1), TTS_KOKORO_STYLE,
                       i ? nout : nin);
        TTS_BIND_LINEAR(&b->convolutions[i], w, name, TTS_NAME(".conv%zu", i + 1),
                        .nin = i ? nout : nin, .nout = nout, .convolution = true);
    }
    if (b->has_shortcut)
        TTS_BIND_LINEAR(&b->shortcut, w, name, ".shortcut", .nin = nin, .nout = nout);
    if (doubles) {
        size_t ntaps;
        b->doubling.taps = tts_depthwise_bind(w, TTS_NAME("%s.upsample.", name), nin, &ntaps);
        b->doubling.bias = tts_weights_table(w, name, ".upsample.bias", nin, 1, 1);
        tts_weights_require(w, ntaps == 3 && b->has_shortcut, name);
    }
}

/* Adds the shortcut, whose rows are repeated if it has half as many, and keeps the variance. */
static void join(struct tts_sequence *y, const struct tts_sequence *residual,
                 const struct tts_sequence *shortcut)
{
    size_t nrepeats = residual->count / shortcut->count, width = y->width;
    for (size_t row = 0; row < y->count; row++) {
        const float *a = tts_sequence_row(residual, row),
                    *b = tts_sequence_row(shortcut, row / nrepeats);
        float *sum = tts_sequence_row(y, row);
        for (size_t i = 0; i < width; i++)
            sum[i] = (a[i] + b[i]) * 0.707106781f;
    }
}

void tts_styled_block_run(struct tts_nn *nn, const struct tts_styled_block *b,
                          struct tts_styling *styling, struct tts_sequence *y,
                          const struct tts_sequence *x, struct tts_sequence scratch[2])
{
    struct tts_sequence *inner = &scratch[0], *residual = &scratch[1];
    styling->modulation.slope = TTS_KOKORO_SLOPE;
    struct tts_input input = tts_adain_run(nn, &b->norms[0], styling, x);
    input.doubling = b->doubles ? &b->doubling : nullptr;
    tts_sequence_linear(nn, &b->convolutions[0], inner, input, TTS_STORE);
    input = tts_adain_run(nn, &b->norms[1], styling, inner);
    tts_sequence_linear(nn, &b->convolutions[1], residual, input, TTS_STORE);
    if (b->has_shortcut)
        tts_sequence_linear(nn, &b->shortcut, inner, (struct tts_input){.x = x}, TTS_STORE);
    if (tts_sequence_shape(nn, y, residual->count, residual->width))
        join(y, residual, b->has_shortcut ? inner : x);
}
