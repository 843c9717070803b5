/* A neural pitch and voicing tracker for log-mel frames. See voices/train/networks/tracker.py. */
#ifndef TTS_VOCODER_TRACKER_H
#define TTS_VOCODER_TRACKER_H

#include "vocoder/model.h"

struct tts_tracker {
    size_t nbands, nbins, reach;
    struct tts_linear in, head;
    struct tts_stack blocks;
};

struct tts_tracking {
    /* Each begins at the oldest frame not yet dropped. mel runs ahead of the other two. */
    struct tts_queue mel, pitch, voiced;

    const struct tts_tracker *tracker;
    struct tts_history in, *blocks;
    size_t ntracked; /* since the sentence began */
    float *inputs, *rows, *heads;
};

void tts_tracker_bind(struct tts_tracker *tracker, struct tts_weights *weights);
/* `lag` is how many tracked frames the caller may leave undropped. */
struct tts_tracking tts_tracking_new(struct tts_nn *nn, const struct tts_tracker *tracker,
                                     size_t lag);
/* Queues the frames, and returns how many more have been tracked. */
size_t tts_tracking_run(struct tts_nn *nn, struct tts_tracking *tracking,
                        const struct tts_frames *frames);
void tts_tracking_drop(struct tts_tracking *tracking, size_t count);

/* Shifts and scales log-mel values to the range that the networks were trained on. */
void tts_standardise(float *out, const float *mel, size_t count);
/* The same for whole frames, as padded rows in `room`. */
struct tts_rows tts_standard_rows(float *room, const struct tts_frames *frames, size_t nbands);

#endif
