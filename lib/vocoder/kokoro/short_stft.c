#include "vocoder/kokoro/short_stft.h"

#include <math.h>
#include <string.h>

constexpr float VOICED_HZ = 10.0f;
constexpr float HARMONIC_AMPLITUDE = 0.1f;
/* An unvoiced source is constant, so most of its bins hold only rounding errors. Those have no
 * phase to speak of, and are given 0. */
constexpr float LEAST_MAGNITUDE = 1e-6f;
constexpr float LOG_MAGNITUDE_MAX = 10.0f;

void tts_short_stft_init(struct tts_short_stft *stft)
{
    for (size_t bin = 0; bin < TTS_SHORT_BINS; bin++) {
        bool is_real = bin == 0 || bin == TTS_SHORT_BINS - 1;
        for (size_t i = 0; i < TTS_SHORT_FFT; i++) {
            double angle = 2 * TTS_PI * (double)i / TTS_SHORT_FFT, window = (1 - cos(angle)) / 2;
            stft->cos[bin][i] = (float)(window * cos(angle * (double)bin));
            stft->sin[bin][i] = is_real ? 0 : (float)(window * sin(angle * (double)bin));
        }
    }
}

/* The sum of weights[k] sin((k + 1) angle), by Clenshaw's recurrence. */
static float sum_harmonics(const float weights[TTS_HARMONICS], float angle)
{
    float twice_cosine = 2 * cosf(angle), sum = 0, before = 0;
    for (size_t k = TTS_HARMONICS; k--;) {
        float next = weights[k] + twice_cosine * sum - before;
        before = sum;
        sum = next;
    }
    return sum * sinf(angle);
}

/* Each frame's pitch moves the phase on between the centre of the frame before and its own. */
void tts_harmonic_source(float *samples, const struct tts_kokoro_sentence *sentence,
                         const float weights[TTS_HARMONICS], float bias)
{
    const struct tts_kokoro_frame *frames = sentence->frames;
    const float unvoiced = tanhf(bias);
    double centre = 0; /* the phase there, in cycles */
    for (size_t frame = 0; frame < sentence->count; frame++) {
        double before_hz = frame ? frames[frame].pitch_hz : 0,
               after_hz = frame + 1 < sentence->count ? frames[frame + 1].pitch_hz : 0;
        centre += (double)frames[frame].pitch_hz * TTS_KOKORO_HOP / TTS_KOKORO_RATE_HZ;
        centre -= rint(centre);
        for (size_t i = 0; i < TTS_KOKORO_HOP; i++, samples++) {
            if (frames[frame].pitch_hz <= VOICED_HZ) {
                *samples = unvoiced;
                continue;
            }
            double away_s = ((double)i - (TTS_KOKORO_HOP - 1) / 2.0) / TTS_KOKORO_RATE_HZ;
            double phase = centre + away_s * (away_s < 0 ? before_hz : after_hz);
            float angle = (float)(2 * TTS_PI * (phase - rint(phase)));
            *samples = tanhf(HARMONIC_AMPLITUDE * sum_harmonics(weights, angle) + bias);
        }
    }
}

/* A negative real number must have the phase pi, as it had in training. With -pi the speech comes
 * out a fifth quieter, and rough. */
void tts_short_analyse(const struct tts_short_stft *stft, float *spectrum, const float *samples)
{
    memset(spectrum, 0, TTS_SHORT_WIDTH * sizeof *spectrum);
    for (size_t bin = 0; bin < TTS_SHORT_BINS; bin++) {
        float re = 0, im = 0;
        for (size_t i = 0; i < TTS_SHORT_FFT; i++) {
            re += samples[i] * stft->cos[bin][i];
            im -= samples[i] * stft->sin[bin][i];
        }
        spectrum[bin] = sqrtf(re * re + im * im);
        if (spectrum[bin] > LEAST_MAGNITUDE)
            spectrum[TTS_SHORT_BINS + bin] = atan2f(im, re);
    }
}

/* The squares of the windows add up to 1.5, and the ONNX export does not divide by that. */
void tts_short_synthesise(const struct tts_short_stft *stft, float *samples, const float *spectrum)
{
    for (size_t bin = 0; bin < TTS_SHORT_BINS; bin++) {
        float share = bin == 0 || bin == TTS_SHORT_BINS - 1 ? 1.0f : 2.0f;
        float magnitude = expf(fminf(spectrum[bin], LOG_MAGNITUDE_MAX)) * share / TTS_SHORT_FFT;
        float phase = sinf(spectrum[TTS_SHORT_BINS + bin]);
        float re = magnitude * cosf(phase), im = magnitude * sinf(phase);
        for (size_t i = 0; i < TTS_SHORT_FFT; i++)
            samples[i] += re * stft->cos[bin][i] - im * stft->sin[bin][i];
    }
}
