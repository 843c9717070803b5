#include "vocoder/tracker.h"

#include <math.h>
#include <string.h>

#include "nn/pitch.h"

enum { PITCH_SPREAD = 6 }; /* the bins on each side of the likeliest, which refine it */

void tts_tracker_bind(struct tts_tracker *tracker, struct tts_weights *w)
{
    tracker->nbands = w->source->width;
    tracker->nbins = tts_weights_size(w, "track_head.out.bias", "", 0) - 1;
    tts_weights_require(w, tracker->nbins > 1, "track_head");
    tts_stack_bind(&tracker->blocks, w, "track_blocks");
    size_t width = tracker->blocks.width;
    TTS_BIND_LINEAR(&tracker->in, w, "", "track_in", .nin = tracker->nbands, .nout = width,
                    .convolution = true);
    tts_head_bind(&tracker->head, w, "track_head.", width, 1 + tracker->nbins, false);
    tracker->reach = tracker->in.ntaps / 2 + tracker->blocks.reach;
}

struct tts_tracking tts_tracking_new(struct tts_nn *nn, const struct tts_tracker *tracker,
                                     size_t lag)
{
    size_t nrows = TTS_FRAMES_MAX + tracker->reach + lag, width = TTS_PADDED(tracker->nbands);
    return (struct tts_tracking){
        .mel = tts_queue_new(nn, nrows, width),
        .pitch = tts_queue_new(nn, nrows, 1),
        .voiced = tts_queue_new(nn, nrows, 1),
        .tracker = tracker,
        .in = tts_history_new(nn, width, tracker->in.ntaps),
        .blocks = tts_stack_histories(nn, &tracker->blocks),
        .inputs = tts_nn_rows(nn, nrows, width, tracker->reach),
        .rows = tts_nn_rows(nn, nrows, tracker->blocks.width, tracker->reach),
        .heads = tts_nn_rows(nn, TTS_NN_ROWS, tracker->head.matrix.nout, 0),
    };
}

void tts_standardise(float *out, const float *mel, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (mel[i] + 5) * 0.4f;
}

struct tts_rows tts_standard_rows(float *room, const struct tts_frames *frames, size_t nbands)
{
    memset(room, 0, frames->count * TTS_PADDED(nbands) * sizeof *room);
    for (size_t i = 0; i < frames->count; i++)
        tts_standardise(room + i * TTS_PADDED(nbands), frames->at + i * nbands, nbands);
    return (struct tts_rows){room, frames->count, frames->first, frames->last};
}

/* The mean of the bins round the likeliest, weighted by their probability. */
static float read_pitch(const float *logits, size_t nbins)
{
    size_t best = 0;
    float top = logits[0];
    for (size_t bin = 1; bin < nbins; bin++) {
        if (logits[bin] > top) {
            top = logits[bin];
            best = bin;
        }
    }
    float sum = 0, moment = 0;
    for (size_t bin = best - TTS_MIN(best, PITCH_SPREAD);
         bin <= TTS_MIN(best + PITCH_SPREAD, nbins - 1); bin++) {
        float weight = expf(logits[bin] - top);
        sum += weight;
        moment += weight * (float)bin;
    }
    return sum >= 1 ? moment / sum * (TTS_OCTAVES / (float)(nbins - 1)) : 0;
}

size_t tts_tracking_run(struct tts_nn *nn, struct tts_tracking *t, const struct tts_frames *frames)
{
    const struct tts_tracker *tracker = t->tracker;
    size_t nbands = tracker->nbands, width = t->mel.width,
           size = frames->count * width * sizeof(float);
    if (frames->first)
        t->mel.count = t->pitch.count = t->voiced.count = t->ntracked = 0;
    float *mel = memset(tts_queue_add(&t->mel, frames->count), 0, size);
    for (size_t i = 0; i < frames->count; i++)
        memcpy(mel + i * width, frames->at + i * nbands, nbands * sizeof *mel);
    struct tts_rows x = tts_standard_rows(t->inputs, frames, nbands);
    tts_convolution_run(nn, &tracker->in, &t->in, t->rows, &x);
    tts_stack_run(nn, &tracker->blocks, t->blocks, &x);
    for (size_t i = 0; i < x.count; i++, t->ntracked++) {
        if (i % TTS_NN_ROWS == 0)
            tts_linear_run(nn, &tracker->head, t->heads, x.at + i * tracker->blocks.width,
                           tracker->blocks.width, TTS_MIN(x.count - i, TTS_NN_ROWS), TTS_STORE);
        const float *out = t->heads + i % TTS_NN_ROWS * tracker->head.matrix.nout;
        *tts_queue_add(&t->voiced, 1) = 1 / (1 + expf(-out[0]));
        *tts_queue_add(&t->pitch, 1) =
            frames->contour ? frames->contour[t->ntracked] : read_pitch(out + 1, tracker->nbins);
    }
    tts_nn_lap(nn, "pitch tracker");
    return x.count;
}

void tts_tracking_drop(struct tts_tracking *t, size_t count)
{
    tts_queue_drop(&t->mel, count);
    tts_queue_drop(&t->pitch, count);
    tts_queue_drop(&t->voiced, count);
}
