/* Changes the speed of frames, by drawing straight lines between them. This keeps fast speech far
 * clearer than asking a model for sounds shorter than any that it has met. */
#ifndef TTS_ACOUSTIC_PACE_H
#define TTS_ACOUSTIC_PACE_H

#include "nn/nn.h"

struct tts_pace {
    size_t width, nin, nout; /* of the sentence so far */
    float *held, *out;       /* the last frame that came in, and room for those that go out */

    /* If there are any: frame from[i] comes out as frame to[i], and the last are the ends. */
    const uint32_t *from, *to;
    size_t nknots, knot;
};

/* For pieces of up to nrows frames. */
struct tts_pace tts_pace_new(struct tts_nn *nn, size_t nrows, size_t width);
/* How many frames the first nframes become, with no knots. */
uint32_t tts_pace_length(size_t nframes, float speed);
/* x is left pointing at the result. At a speed of 1 that is the same frames. With knots, `speed`
 * is not used, and no stretch between two may grow by more than a frame. */
void tts_pace_run(struct tts_pace *pace, struct tts_rows *x, float speed);

#endif
