/* Log-mel frames as the original HiFi-GAN defines them, and the transform behind them. */
#ifndef TTS_DSP_MEL_H
#define TTS_DSP_MEL_H

#include "kernel/kernel.h"

enum {
    TTS_MEL_RATE_HZ = 22050,
    TTS_MEL_HOP = 256,
    TTS_MEL_BANDS = 80,
    TTS_MEL_FFT = 2 * TTS_FFT,
    TTS_MEL_BINS = TTS_MEL_FFT / 2 + 1,
    TTS_MEL_OVERHANG = (TTS_MEL_FFT - TTS_MEL_HOP) / 2 /* of a frame's window, on each side */
};

/* What a frame stream or a voice's card calls these frames. */
#define TTS_MEL_SPACE \
    "log-mel fft=1024 window=hann pad=reflect magnitude bands=slaney low=0 high=8000 floor=1e-5"

struct tts_mel_spectrum {
    float re[TTS_MEL_BINS], im[TTS_MEL_BINS];
};

struct tts_mel {
    const struct tts_kernels *kernels;
    struct tts_fft_tables halves[2];    /* with the window's even samples, and its odd ones */
    float cos[TTS_BINS], sin[TTS_BINS]; /* of -2 pi k / TTS_MEL_FFT */
    /* A bin lies on the falling side of one band, and the rising side of the next. Bands count from
     * 1 here, so that the two at the ends have neighbours. */
    struct tts_mel_bin {
        size_t band;
        float falling, rising;
    } bins[TTS_MEL_BINS];
};

void tts_mel_init(struct tts_mel *mel, const struct tts_kernels *kernels);
/* Where a band is centred. It need not be a whole number. */
double tts_mel_centre_hz(double band);

/* The spectrum of x[TTS_MEL_FFT] under the window. */
void tts_mel_analyse(const struct tts_mel *mel, struct tts_mel_spectrum *y, const float *x);
/* The inverse STFT: overlap-adds one windowed frame to y[TTS_MEL_FFT]. */
void tts_mel_synthesise(const struct tts_mel *mel, float *y, const struct tts_mel_spectrum *x);

/* One frame, from x[TTS_MEL_FFT]. */
void tts_mel_frame(const struct tts_mel *mel, float *frame, const float *x);
/* Estimates non-negative magnitudes[TTS_MEL_BINS] whose log-mel frame is close to `frame`. */
void tts_mel_invert(const struct tts_mel *mel, float *magnitudes, const float *frame);

#endif
