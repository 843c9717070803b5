/* Applies volume changes at given samples of a sentence, with ramps so that they do not click. */
#ifndef TTS_DSP_FADER_H
#define TTS_DSP_FADER_H

#include "base/buffer.h"

/* All zero is one that changes nothing. */
struct tts_fader {
    struct tts_buffer steps, output;
    size_t nsteps_taken;
    uint64_t nsamples;
    float volume, target;
};

/* Schedules a change. Call it in order of `sample`, before the sentence's first samples. */
void tts_fader_set(struct tts_fader *fader, uint64_t sample, float volume);
/* May replace *samples with the result, which lasts until the next call. `last` ends the sentence.
 * False if memory has run out. */
bool tts_fader_run(struct tts_fader *fader, const float **samples, size_t count, bool last);
/* Frees its memory too. */
void tts_fader_reset(struct tts_fader *fader);

#endif
