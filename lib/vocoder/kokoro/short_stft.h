/* The signal processing at the two ends of iSTFTNet, which works in an STFT of only 20 samples. Its
 * input is the spectra of a harmonic source, and its output is the spectra of the speech. */
#ifndef TTS_VOCODER_KOKORO_SHORT_STFT_H
#define TTS_VOCODER_KOKORO_SHORT_STFT_H

#include "vocoder/kokoro/sentence.h"

enum {
    TTS_SHORT_FFT = 20,
    TTS_SHORT_HOP = 5, /* window i is centred on sample i * TTS_SHORT_HOP */
    TTS_SHORT_BINS = TTS_SHORT_FFT / 2 + 1,
    TTS_SHORT_VALUES = 2 * TTS_SHORT_BINS, /* in a spectrum: the magnitudes, and then the phases */
    TTS_SHORT_WIDTH = TTS_PADDED(TTS_SHORT_VALUES),
    TTS_HARMONICS = 9
};

/* Each bin's cosine and sine, under a periodic Hann window. */
struct tts_short_stft {
    float cos[TTS_SHORT_BINS][TTS_SHORT_FFT], sin[TTS_SHORT_BINS][TTS_SHORT_FFT];
};

void tts_short_stft_init(struct tts_short_stft *stft);

/* Makes a hop of samples for each frame: a weighted sum of the harmonics of its pitch, and a bias,
 * through tanh. */
void tts_harmonic_source(float *samples, const struct tts_kokoro_sentence *sentence,
                         const float weights[TTS_HARMONICS], float bias);
/* The spectrum of samples[TTS_SHORT_FFT], as a padded row. */
void tts_short_analyse(const struct tts_short_stft *stft, float *spectrum, const float *samples);
/* Adds a window to samples[TTS_SHORT_FFT]. The network gives the logarithm of each magnitude, and a
 * number whose sine is the phase. */
void tts_short_synthesise(const struct tts_short_stft *stft, float *samples, const float *spectrum);

#endif
