#include "dsp/mel.h"

#include <math.h>
#include <string.h>

constexpr double TOP_HZ = 8000.0;
#define LOG_STEP (log(6.4) / 27) /* Slaney's scale: 15 steps up to 1 kHz, then 27 to 6.4 kHz */

enum { INVERSION_ROUNDS = 8 };

double tts_mel_centre_hz(double band)
{
    double steps = (band + 1) * (15 + log(TOP_HZ / 1000) / LOG_STEP) / (TTS_MEL_BANDS + 1);
    return steps < 15 ? steps * 1000 / 15 : 1000 * exp(LOG_STEP * (steps - 15));
}

void tts_mel_init(struct tts_mel *mel, const struct tts_kernels *kernels)
{
    mel->kernels = kernels;
    tts_fft_tables_fill(&mel->halves[0]);
    mel->halves[1] = mel->halves[0];
    for (size_t i = 0; i < TTS_FFT; i++)
        mel->halves[1].window[i] =
            (float)(0.5 - 0.5 * cos(2 * TTS_PI * ((double)i + 0.5) / TTS_FFT));
    for (size_t k = 0; k < TTS_BINS; k++) {
        mel->cos[k] = (float)cos(2 * TTS_PI * (double)k / TTS_MEL_FFT);
        mel->sin[k] = (float)-sin(2 * TTS_PI * (double)k / TTS_MEL_FFT);
    }
    /* Each band is a triangle of unit area, from the centre of one neighbour to the other's. */
    size_t band = 0;
    for (size_t k = 0; k < TTS_MEL_BINS; k++) {
        double hz = fmin((double)k * TTS_MEL_RATE_HZ / TTS_MEL_FFT, TOP_HZ), centres[4];
        while (band < TTS_MEL_BANDS && tts_mel_centre_hz((double)band) <= hz)
            band++;
        for (size_t i = 0; i < 4; i++)
            centres[i] = tts_mel_centre_hz((double)(band + i) - 2);
        double part = hz < TOP_HZ ? (hz - centres[1]) / (centres[2] - centres[1]) : 1;
        mel->bins[k] = (struct tts_mel_bin){
            band, band ? (float)(2 * (1 - part) / (centres[2] - centres[0])) : 0,
            band < TTS_MEL_BANDS ? (float)(2 * part / (centres[3] - centres[1])) : 0};
    }
}

/* With E and O the spectra of the even and odd samples, X[k] = E[k] + w^k O[k], and
 * X[512 - k] = conj(E[k] - w^k O[k]). */
void tts_mel_analyse(const struct tts_mel *mel, struct tts_mel_spectrum *y, const float *x)
{
    alignas(64) float samples[2][TTS_FFT];
    alignas(64) struct tts_spectrum even, odd;
    for (size_t i = 0; i < TTS_FFT; i++) {
        samples[0][i] = x[2 * i];
        samples[1][i] = x[2 * i + 1];
    }
    mel->kernels->analyse(&even, samples[0], &mel->halves[0]);
    mel->kernels->analyse(&odd, samples[1], &mel->halves[1]);
    for (size_t k = 0; k < TTS_BINS; k++) {
        float re = odd.re[k] * mel->cos[k] - odd.im[k] * mel->sin[k];
        float im = odd.re[k] * mel->sin[k] + odd.im[k] * mel->cos[k];
        y->re[k] = even.re[k] + re;
        y->im[k] = even.im[k] + im;
        even.re[k] -= re;
        even.im[k] -= im;
    }
    for (size_t k = 0; k < TTS_BINS; k++) {
        y->re[TTS_FFT - k] = even.re[k];
        y->im[TTS_FFT - k] = -even.im[k];
    }
}

void tts_mel_synthesise(const struct tts_mel *mel, float *y, const struct tts_mel_spectrum *x)
{
    alignas(64) float samples[2][TTS_FFT] = {{}};
    alignas(64) struct tts_spectrum even, odd;
    for (size_t k = 0; k < TTS_BINS; k++) {
        float re = x->re[k] - x->re[TTS_FFT - k], im = x->im[k] + x->im[TTS_FFT - k];
        even.re[k] = x->re[k] + x->re[TTS_FFT - k];
        even.im[k] = x->im[k] - x->im[TTS_FFT - k];
        odd.re[k] = re * mel->cos[k] + im * mel->sin[k];
        odd.im[k] = im * mel->cos[k] - re * mel->sin[k];
    }
    /* Those are twice E and O, and the squares of four overlapping Hann windows add up to 1.5. */
    mel->kernels->synthesise(samples[0], &even, 0.5f / 1.5f, &mel->halves[0]);
    mel->kernels->synthesise(samples[1], &odd, 0.5f / 1.5f, &mel->halves[1]);
    for (size_t i = 0; i < TTS_FFT; i++) {
        y[2 * i] += samples[0][i];
        y[2 * i + 1] += samples[1][i];
    }
}

static void sum_bands(const struct tts_mel *mel, float sums[TTS_MEL_BANDS + 2],
                      const float *magnitudes)
{
    memset(sums, 0, (TTS_MEL_BANDS + 2) * sizeof *sums);
    for (size_t k = 0; k < TTS_MEL_BINS; k++) {
        const struct tts_mel_bin *bin = &mel->bins[k];
        if (bin->falling + bin->rising > 0) {
            sums[bin->band] += bin->falling * magnitudes[k];
            sums[bin->band + 1] += bin->rising * magnitudes[k];
        }
    }
}

void tts_mel_frame(const struct tts_mel *mel, float *frame, const float *x)
{
    struct tts_mel_spectrum spectrum;
    float magnitudes[TTS_MEL_BINS], sums[TTS_MEL_BANDS + 2];
    tts_mel_analyse(mel, &spectrum, x);
    for (size_t k = 0; k < TTS_MEL_BINS; k++)
        magnitudes[k] =
            sqrtf(spectrum.re[k] * spectrum.re[k] + spectrum.im[k] * spectrum.im[k] + 1e-9f);
    sum_bands(mel, sums, magnitudes);
    for (size_t band = 0; band < TTS_MEL_BANDS; band++)
        frame[band] = logf(fmaxf(sums[band + 1], 1e-5f));
}

/* Richardson-Lucy: each round scales a bin by how far short its two bands fall. */
void tts_mel_invert(const struct tts_mel *mel, float *magnitudes, const float *frame)
{
    float wanted[TTS_MEL_BANDS], ratios[TTS_MEL_BANDS + 2];
    for (size_t band = 0; band < TTS_MEL_BANDS; band++)
        wanted[band] = expf(fmaxf(-20, fminf(frame[band], 10)));
    for (size_t k = 0; k < TTS_MEL_BINS; k++)
        magnitudes[k] = 1;
    for (size_t round = 0; round < INVERSION_ROUNDS; round++) {
        sum_bands(mel, ratios, magnitudes);
        for (size_t band = 0; band < TTS_MEL_BANDS; band++)
            ratios[band + 1] = wanted[band] / ratios[band + 1];
        for (size_t k = 0; k < TTS_MEL_BINS; k++) {
            const struct tts_mel_bin *bin = &mel->bins[k];
            magnitudes[k] *=
                (bin->falling * ratios[bin->band] + bin->rising * ratios[bin->band + 1]) /
                (bin->falling + bin->rising + 1e-20f);
        }
    }
}
