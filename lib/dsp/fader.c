#include "dsp/fader.h"

/* For each sample: from full to silence in 12 ms at 22,050 Hz. */
constexpr float SLOPE = 1.0f / 256;

struct step {
    uint64_t sample;
    float volume;
};

void tts_fader_set(struct tts_fader *fader, uint64_t sample, float volume)
{
    if (!fader->steps.size)
        fader->volume = fader->target = sample ? 1 : volume;
    tts_buffer_add(&fader->steps, &(struct step){sample, volume}, sizeof(struct step));
}

bool tts_fader_run(struct tts_fader *f, const float **samples, size_t count, bool last)
{
    const struct step *steps = (const struct step *)f->steps.data;
    size_t nsteps = f->steps.size / sizeof *steps;
    if (!nsteps)
        return !f->steps.failed;
    tts_buffer_cut(&f->output, 0);
    float *out = tts_buffer_grow(&f->output, count * sizeof *out);
    for (size_t i = 0; out && i < count; i++, f->nsamples++) {
        while (f->nsteps_taken < nsteps && steps[f->nsteps_taken].sample <= f->nsamples)
            f->target = steps[f->nsteps_taken++].volume;
        f->volume = TTS_MIN(TTS_MAX(f->target, f->volume - SLOPE), f->volume + SLOPE);
        out[i] = f->volume * (*samples)[i];
    }
    *samples = out;
    if (last) {
        tts_buffer_cut(&f->steps, 0);
        f->nsamples = f->nsteps_taken = 0;
    }
    return out && !f->steps.failed;
}

void tts_fader_reset(struct tts_fader *fader)
{
    tts_buffer_free(&fader->steps);
    tts_buffer_free(&fader->output);
    *fader = (struct tts_fader){};
}
