/* The signal path of the source-filter vocoder. Three excitation signals (pulses, steady noise and
 * pulsed noise) are filtered in the STFT domain, mixed, and overlap-added. */
#ifndef TTS_VOCODER_EXCITATION_H
#define TTS_VOCODER_EXCITATION_H

#include "vocoder/oscillator.h"

enum {
    /* A mel frame has two STFT windows, half a hop apart. */
    TTS_OVERHANG = (TTS_FFT - TTS_HOP / 2) / 2, /* samples by which they pass each end of it */
    TTS_PITCH_LEAD = 2,                         /* frames of pitch lookahead that they need */
    /* The steady noise repeats after this many windows, so it is transformed only once. That is
     * three quarters of a second, which is longer than any sound of speech. */
    TTS_NOISE_WINDOWS = 128
};

struct tts_excitation {
    /* The pulses and the pulsed noise. They start 384 samples before the current frame, and have
     * four hops and room to reflect the end. */
    alignas(64) float sources[2][4 * TTS_HOP + TTS_OVERHANG];
    alignas(64) struct tts_spectrum spectra[2], mixed, noise[TTS_NOISE_WINDOWS];
    alignas(64) struct tts_fft_tables tables;
    const struct tts_kernels *kernels;
    const struct tts_knots *knots;
    struct tts_oscillator oscillator;
    size_t frame;   /* the next of the sentence */
    bool has_noise; /* of the oscillator's key */
};

void tts_excitation_init(struct tts_excitation *excitation, const struct tts_kernels *kernels,
                         const struct tts_knots *knots);
/* Begins a sentence. */
void tts_excitation_begin(struct tts_excitation *excitation, unsigned rate_hz, uint32_t seed);

/* Adds the next frame to audio[-TTS_OVERHANG] up to audio[TTS_HOP + TTS_OVERHANG]. pitch begins at
 * this frame, and holds npitches: more than TTS_PITCH_LEAD, unless the sentence ends with them. */
void tts_excitation_frame(struct tts_excitation *excitation, float *audio,
                          const struct tts_filters filters[2], const float *pitch, size_t npitches);

#endif
