/* Pitch moves in a straight line from the centre of each frame to the centre of the next, and is
 * held for the half frame at each end of the sentence. Past the ends, the sources are reflected. */
#include "vocoder/excitation.h"

#include <string.h>

enum { HALF_HOP = TTS_HOP / 2, ORIGIN = TTS_HOP + HALF_HOP }; /* the current frame, in sources */

void tts_excitation_init(struct tts_excitation *e, const struct tts_kernels *kernels,
                         const struct tts_knots *knots)
{
    memset(e->sources, 0, sizeof e->sources);
    memset(e->spectra, 0, sizeof e->spectra);
    tts_fft_tables_fill(&e->tables);
    e->kernels = kernels;
    e->knots = knots;
    e->has_noise = false;
}

static void analyse_noise(struct tts_excitation *e)
{
    enum { OVERLAP = TTS_FFT / HALF_HOP }; /* windows that cover each sample */
    float noise[TTS_FFT] = {}, unused[2][HALF_HOP], *newest = noise + TTS_FFT - HALF_HOP;
    struct tts_glide still = {.cycles = e->oscillator.cycles_at_zero};
    for (uint32_t step = 0; step < TTS_NOISE_WINDOWS + OVERLAP - 1; step++) {
        memmove(noise, noise + HALF_HOP, (TTS_FFT - HALF_HOP) * sizeof *noise);
        still.noise_at = e->oscillator.noise_key + step % TTS_NOISE_WINDOWS * HALF_HOP;
        e->kernels->excite(unused[0], newest, unused[1], HALF_HOP, &still);
        if (step + 1 >= OVERLAP)
            e->kernels->analyse(&e->noise[step + 1 - OVERLAP], noise, &e->tables);
    }
    e->has_noise = true;
}

void tts_excitation_begin(struct tts_excitation *e, unsigned rate_hz, uint32_t seed)
{
    struct tts_oscillator fresh = tts_oscillator_new(rate_hz, seed);
    bool same_noise = e->has_noise && fresh.noise_key == e->oscillator.noise_key;
    e->oscillator = fresh;
    e->frame = 0;
    if (!same_noise)
        analyse_noise(e);
}

/* Makes count samples, from sample `at` of the current frame. */
static void glide(struct tts_excitation *e, size_t at, size_t count, float from, float to)
{
    struct tts_glide line = tts_oscillator_glide(&e->oscillator, count, from, to);
    float unused[TTS_HOP];
    at += ORIGIN;
    e->kernels->excite(e->sources[0] + at, unused, e->sources[1] + at, count, &line);
}

/* Mirrors the sources about sample `pivot`, toward earlier (-1) or later (1) samples. */
static void reflect(struct tts_excitation *e, size_t pivot, ptrdiff_t direction)
{
    for (size_t i = 0; i < TTS_COUNT(e->sources); i++) {
        float *mirror = e->sources[i] + ORIGIN + pivot;
        for (ptrdiff_t k = 1; k <= TTS_OVERHANG; k++)
            mirror[direction * k] = mirror[-direction * k];
    }
}

/* Makes the sources from the centre of the frame `ahead` frames on. */
static void extend(struct tts_excitation *e, size_t ahead, const float *pitch, size_t npitches)
{
    size_t at = ahead * TTS_HOP + HALF_HOP;
    if (ahead + 1 < npitches) {
        glide(e, at, TTS_HOP, pitch[ahead], pitch[ahead + 1]);
    } else if (ahead + 1 == npitches) {
        glide(e, at, HALF_HOP, pitch[ahead], pitch[ahead]);
        reflect(e, at + HALF_HOP - 1, 1);
    }
}

void tts_excitation_frame(struct tts_excitation *e, float *audio,
                          const struct tts_filters filters[2], const float *pitch, size_t npitches)
{
    if (e->frame == 0) {
        glide(e, 0, HALF_HOP, pitch[0], pitch[0]);
        extend(e, 0, pitch, npitches);
        reflect(e, 0, -1);
    }
    extend(e, 1, pitch, npitches);
    for (size_t window = 0; window < 2; window++) {
        ptrdiff_t at = (ptrdiff_t)window * HALF_HOP - TTS_OVERHANG;
        /* With no voicing, the spectra that an earlier window left count for nothing. */
        for (size_t i = 0; i < TTS_COUNT(e->sources) && filters[window].voiced != 0; i++)
            e->kernels->analyse(&e->spectra[i], e->sources[i] + ORIGIN + at, &e->tables);
        const struct tts_spectrum *noise = &e->noise[(2 * e->frame + window) % TTS_NOISE_WINDOWS];
        struct tts_sources sources = {&e->spectra[0], noise, &e->spectra[1]};
        e->kernels->shape(&e->mixed, &sources, &filters[window], e->knots);
        /* The squares of four overlapping Hann windows add up to 1.5. */
        e->kernels->synthesise(audio + at, &e->mixed, 1 / 1.5f, &e->tables);
    }
    for (size_t i = 0; i < TTS_COUNT(e->sources); i++) {
        float *needed = e->sources[i] + ORIGIN - TTS_OVERHANG;
        memmove(needed, needed + TTS_HOP,
                sizeof e->sources[i] - (ORIGIN - TTS_OVERHANG + TTS_HOP) * sizeof(float));
    }
    e->frame++;
}
