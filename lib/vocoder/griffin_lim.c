/* Griffin-Lim with momentum: the baseline vocoder, which needs no weights. Each round (iteration)
 * turns spectra into samples and back, and keeps the resulting phases. A round needs only three
 * frames of lookahead, so the rounds are pipelined like layers and the output streams. */
#include <math.h>
#include <string.h>

#include "dsp/mel.h"
#include "vocoder/model.h"

constexpr float MOMENTUM = 0.5f; /* a / (1 + a), for the usual a of nearly 1 */

enum {
    NROUNDS = 32,
    LAG = TTS_MEL_FFT / TTS_MEL_HOP - 1,
    NKEPT = NROUNDS * LAG + 1,
    SPAN = TTS_MEL_FFT + LAG * TTS_MEL_HOP
};

struct state {
    struct tts_mel mel;
    struct tts_nn *nn;
    size_t nframes, time; /* frames taken, and steps made: round r is at frame time - r * LAG */
    struct frame {
        float magnitudes[TTS_MEL_BINS];
        struct tts_mel_spectrum previous; /* what the last round gave */
    } frames[NKEPT];
    float samples[NROUNDS + 1][SPAN]; /* each ends where its round's frame does */
    float audio[(TTS_FRAMES_MAX + NKEPT + LAG) * TTS_MEL_HOP];
};

static void *new_state([[maybe_unused]] const void *net, struct tts_nn *nn)
{
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (s) {
        s->nn = nn;
        tts_mel_init(&s->mel, nn->kernels);
    }
    return s;
}

/* Stores a frame's magnitudes, and gives its spectrum random initial phases. */
static void take_frame(struct state *s, const float *values, struct tts_mel_spectrum *spectrum)
{
    struct frame *frame = &s->frames[s->nframes % NKEPT];
    tts_mel_invert(&s->mel, frame->magnitudes, values);
    memset(&frame->previous, 0, sizeof frame->previous);
    uint32_t key =
        tts_scramble(s->nn->setup->options.seed) + (uint32_t)(s->nframes++ * TTS_MEL_BINS);
    for (uint32_t k = 0; k < TTS_MEL_BINS; k++) {
        float angle = (float)(tts_scramble(key + k) >> 16) * (float)(TTS_PI / 32768);
        spectrum->re[k] = frame->magnitudes[k] * cosf(angle);
        spectrum->im[k] = frame->magnitudes[k] * sinf(angle);
    }
}

static void project(struct tts_mel_spectrum *restrict spectrum, struct frame *restrict frame)
{
    for (size_t k = 0; k < TTS_MEL_BINS; k++) {
        float re = spectrum->re[k] - MOMENTUM * frame->previous.re[k];
        float im = spectrum->im[k] - MOMENTUM * frame->previous.im[k];
        float scale = frame->magnitudes[k] / sqrtf(re * re + im * im + 1e-20f);
        frame->previous.re[k] = spectrum->re[k];
        frame->previous.im[k] = spectrum->im[k];
        spectrum->re[k] = re * scale;
        spectrum->im[k] = im * scale;
    }
}

/* Moves every round on by a frame; `values` is null past the end. Returns the samples finished. */
static size_t step(struct state *s, const float *values, float *audio)
{
    struct tts_mel_spectrum spectrum;
    if (values)
        take_frame(s, values, &spectrum);
    /* Before the sentence begins, `frame` wraps round to a huge number, and so is in no round. */
    size_t frame = s->time++;
    for (size_t round = 0;; round++, frame -= LAG) {
        float *samples = s->samples[round];
        memmove(samples, samples + TTS_MEL_HOP, (SPAN - TTS_MEL_HOP) * sizeof *samples);
        memset(samples + SPAN - TTS_MEL_HOP, 0, TTS_MEL_HOP * sizeof *samples);
        if (frame < s->nframes)
            tts_mel_synthesise(&s->mel, samples + LAG * TTS_MEL_HOP, &spectrum);
        if (round == NROUNDS)
            break;
        if (frame - LAG < s->nframes) {
            tts_mel_analyse(&s->mel, &spectrum, samples);
            project(&spectrum, &s->frames[(frame - LAG) % NKEPT]);
        }
    }
    /* Output the hop that begins half a hop before this frame's window: it is now complete. */
    if (frame - 2 >= s->nframes)
        return 0;
    memcpy(audio, s->samples[NROUNDS] + LAG * TTS_MEL_HOP - TTS_MEL_HOP / 2,
           TTS_MEL_HOP * sizeof *audio);
    return TTS_MEL_HOP;
}

static size_t run(void *state, const struct tts_frames *frames, const float **samples)
{
    struct state *s = state;
    if (frames->first) {
        s->nframes = s->time = 0;
        memset(s->samples, 0, sizeof s->samples);
    }
    size_t count = 0;
    for (size_t i = 0; i < frames->count && !tts_nn_cancelled(s->nn); i++)
        count += step(s, frames->at + i * TTS_MEL_BANDS, s->audio + count);
    while (frames->last && s->time < s->nframes + NROUNDS * LAG + 2 && !tts_nn_cancelled(s->nn))
        count += step(s, nullptr, s->audio + count);
    tts_nn_lap(s->nn, "griffin-lim");
    *samples = s->audio;
    return count;
}

const struct tts_vocoder tts_griffin_lim = {{"griffin-lim", 0, nullptr, new_state}, .run = run};
