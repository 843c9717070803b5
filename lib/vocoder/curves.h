/* The curves that a source-filter vocoder predicts for each STFT window. They are sampled at knots
 * along the frequency axis. */
#ifndef TTS_VOCODER_CURVES_H
#define TTS_VOCODER_CURVES_H

#include "nn/nn.h"

enum { TTS_PULSE_GAIN, TTS_NOISE_GAIN, TTS_PULSED_NOISE_GAIN, TTS_PULSE_PHASE, TTS_NCURVES };
constexpr float TTS_LOG_GAIN_MAX = 3.0f;

struct tts_curves {
    size_t nknots;
    struct tts_knots knots;
    struct tts_linear
        minimum_phase; /* from the pulses' gain at the knots, to a phase at each bin */
};

void tts_curves_bind(struct tts_curves *curves, struct tts_weights *weights);
/* One window's filters, from values[][TTS_NCURVES][nknots] and phases[][TTS_PADDED_BINS]. */
struct tts_filters tts_curves_filters(const struct tts_curves *curves, const float *values,
                                      const float *phases, size_t window);

#endif
