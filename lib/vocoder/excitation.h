/* The signal path of the source-filter vocoder: three sources are cut into overlapping pieces,
 * filtered, and added back together. */
#ifndef TTS_VOCODER_EXCITATION_H
#define TTS_VOCODER_EXCITATION_H

#include "vocoder/oscillator.h"

enum {
    /* A frame has two pieces, half a hop apart. */
    TTS_OVERHANG = (TTS_FFT - TTS_HOP / 2) / 2, /* how far they reach past each end of it */
    TTS_PITCH_LEAD = 2                          /* how many frames of pitch they reach ahead */
};

struct tts_excitation {
    /* From 384 samples before the current frame: four glides, and a reflection after them. */
    _Alignas(64) float sources[3][4 * TTS_HOP + TTS_OVERHANG];
    _Alignas(64) struct tts_spectrum spectra[3], mixed;
    _Alignas(64) struct tts_fft_tables tables;
    const struct tts_kernels *kernels;
    const struct tts_knots *knots;
    struct tts_oscillator oscillator;
    size_t frame; /* the next of the sentence */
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
