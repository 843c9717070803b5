/* Time-scales frames by linear interpolation. This keeps fast speech far clearer than asking a
 * model for durations shorter than any that it was trained on. */
#ifndef TTS_ACOUSTIC_PACE_H
#define TTS_ACOUSTIC_PACE_H

#include "nn/nn.h"

struct tts_pace {
    size_t width, nin, nout; /* nin and nout count the sentence's frames so far */
    float *held, *out;       /* the last input frame, and the output buffer */

    /* An optional piecewise-linear time map: at knot i, input frame from[i] becomes output frame
     * to[i]. The last knot is the end of the sentence. */
    const uint32_t *from, *to;
    size_t nknots, knot;
};

/* For chunks of up to nrows frames. */
struct tts_pace tts_pace_new(struct tts_nn *nn, size_t nrows, size_t width);
/* How many frames the first nframes become, with no knots. */
uint32_t tts_pace_length(size_t nframes, float speed);
/* Leaves x pointing at the result; a speed of 1 copies the frames. With knots, `speed` is ignored,
 * and no segment between two knots may grow by more than a frame. */
void tts_pace_run(struct tts_pace *pace, struct tts_rows *x, float speed);

#endif
