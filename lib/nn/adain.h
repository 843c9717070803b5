/* Adaptive instance normalisation (AdaIN): each channel is normalised over the whole sentence, and
 * is then given a gain and a bias that are linear functions of a style vector. */
#ifndef TTS_NN_ADAIN_H
#define TTS_NN_ADAIN_H

#include "nn/sequence.h"

struct tts_adain {
    struct tts_linear of_style; /* gives each channel's gain less 1, and then each one's bias */
    size_t width;
};

/* What the layers of one network share while it runs. */
struct tts_styling {
    const float *style;
    struct tts_sequence moments;      /* scratch */
    struct tts_modulation modulation; /* the last layer's result; the caller sets the activation */
    float gain[TTS_WIDTH_MAX / 2], bias[TTS_WIDTH_MAX / 2];
};

void tts_adain_bind(struct tts_adain *layer, struct tts_weights *weights, const char *name,
                    size_t style_width, size_t width);
/* Sets the gains and biases from the style alone, for an input that is normalised in another way.
 */
void tts_adain_style(struct tts_nn *nn, const struct tts_adain *layer, struct tts_styling *styling);
/* Measures x, and returns it as the next layer is to see it, until the next call. */
struct tts_input tts_adain_run(struct tts_nn *nn, const struct tts_adain *layer,
                               struct tts_styling *styling, const struct tts_sequence *x);

#endif
