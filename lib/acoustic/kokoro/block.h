/* The residual block of StyleTTS 2: AdaIN, a leaky ReLU and a convolution, twice. It may change the
 * width, and double the rate. */
#ifndef TTS_ACOUSTIC_KOKORO_BLOCK_H
#define TTS_ACOUSTIC_KOKORO_BLOCK_H

#include "nn/adain.h"

constexpr float TTS_KOKORO_SLOPE = 0.2f;

struct tts_styled_block {
    struct tts_adain norms[2];
    struct tts_linear convolutions[2], shortcut;
    struct tts_doubling doubling;
    size_t nout;
    bool has_shortcut, doubles;
};

void tts_styled_block_bind(struct tts_styled_block *block, struct tts_weights *weights,
                           const char *name, size_t nin, bool doubles);
/* Makes y from x, which it may be. */
void tts_styled_block_run(struct tts_nn *nn, const struct tts_styled_block *block,
                          struct tts_styling *styling, struct tts_sequence *y,
                          const struct tts_sequence *x, struct tts_sequence scratch[2]);

#endif
