#include "acoustic/pace.h"

#include <math.h>
#include <string.h>

struct tts_pace tts_pace_new(struct tts_nn *nn, size_t nrows, size_t width)
{
    size_t most = tts_pace_length(nrows + 1, (float)TTS_MIN_SPEED) + 1;
    return (struct tts_pace){width, .held = tts_nn_rows(nn, 1, width, 0),
                             .out = tts_nn_rows(nn, most, width, 0)};
}

uint32_t tts_pace_length(size_t nframes, float speed)
{
    return (uint32_t)lrint((double)nframes / speed);
}

/* The fractional input frame for the next output frame; or -1 if none is due yet. */
static double next_position(struct tts_pace *pace, float speed)
{
    double middle = (double)pace->nout + 0.5;
    if (!pace->nknots)
        return pace->nout < tts_pace_length(pace->nin, speed) ? fmax(middle * speed - 0.5, 0) : -1;
    while (pace->knot < pace->nknots && pace->to[pace->knot] <= pace->nout)
        pace->knot++;
    size_t k = pace->knot;
    if (k == pace->nknots)
        return -1;
    double from = k ? pace->from[k - 1] : 0, to = k ? pace->to[k - 1] : 0;
    return fmax(from + (middle - to) * (pace->from[k] - from) / (pace->to[k] - to) - 0.5, 0);
}

void tts_pace_run(struct tts_pace *pace, struct tts_rows *x, float speed)
{
    if (x->first)
        pace->nin = pace->nout = pace->knot = 0;
    size_t width = pace->width, before = pace->nin, count = 0;
    pace->nin += x->count;
    double latest = (double)pace->nin - 1;
    for (; pace->nin; pace->nout++, count++) {
        double at = next_position(pace, speed);
        if (!(at >= 0) || (at > latest && !x->last))
            break;
        at = fmin(at, latest);
        size_t below = (size_t)at, above = (size_t)ceil(at);
        const float *from = below < before ? pace->held : x->at + (below - before) * width;
        const float *to = above < before ? pace->held : x->at + (above - before) * width;
        float fraction = (float)(at - (double)below), *out = pace->out + count * width;
        for (size_t i = 0; i < width; i++)
            out[i] = from[i] + fraction * (to[i] - from[i]);
    }
    if (x->count)
        memcpy(pace->held, x->at + (x->count - 1) * width, width * sizeof(float));
    x->at = pace->out;
    x->count = count;
}
