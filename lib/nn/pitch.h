/* Pitch as the networks see it: in octaves above TTS_LOWEST_HZ, from 0 to TTS_OCTAVES. */
#ifndef TTS_NN_PITCH_H
#define TTS_NN_PITCH_H

#include "nn/nn.h"

constexpr double TTS_LOWEST_HZ = 70.0;
constexpr float TTS_OCTAVES = 3.0f;
constexpr float TTS_USUAL_PITCH = 1.6f;
constexpr float TTS_PITCH_UNIT = 0.3f; /* octaves per unit of a pitch predictor's output */

/* A pitch as an input to a network. */
static inline float tts_pitch_feature(float pitch)
{
    return 3 * (pitch - TTS_USUAL_PITCH);
}

/* A table, indexed by pitch, of the comb pattern that harmonics leave in the mel bands. */
struct tts_comb {
    const float *table; /* [nrows][nbands] */
    size_t nrows, nbands;
};

void tts_comb_bind(struct tts_comb *comb, struct tts_weights *weights, size_t nbands);
const float *tts_comb_row(const struct tts_comb *comb, float pitch);
/* Writes the comb pattern and then the pitch feature: nbands + 1 inputs for a network. */
void tts_comb_features(const struct tts_comb *comb, float *out, float pitch);

#endif
