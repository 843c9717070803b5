#include "nn/window.h"

#include <math.h>
#include <string.h>

/* Rows are appended, and shifted down when the cache is full, so the latest are always contiguous.
 * The matrix product reads whole panels, so the keys have a panel of padding. */
enum { FULL = 2 * TTS_WINDOW, KEY_STRIDE = FULL + TTS_PANEL };

struct tts_window tts_window_new(struct tts_nn *nn, size_t width)
{
    float *keys = tts_nn_rows(nn, KEY_STRIDE, width, 0);
    if (keys)
        memset(keys, 0, KEY_STRIDE * width * sizeof *keys);
    return (struct tts_window){keys, tts_nn_rows(nn, FULL, width, 0), width, 0};
}

void tts_window_push(struct tts_window *w, const float *row)
{
    size_t width = w->width;
    if (w->count == FULL) {
        w->count = TTS_WINDOW;
        for (size_t i = 0; i < width; i++)
            memcpy(w->keys + i * KEY_STRIDE, w->keys + i * KEY_STRIDE + TTS_WINDOW,
                   TTS_WINDOW * sizeof *row);
        memcpy(w->values, w->values + TTS_WINDOW * width, TTS_WINDOW * width * sizeof *row);
    }
    for (size_t i = 0; i < width; i++)
        w->keys[i * KEY_STRIDE + w->count] = row[i];
    memcpy(w->values + w->count++ * width, row + width, width * sizeof *row);
}

void tts_window_attend(struct tts_nn *nn, const struct tts_attention *layer,
                       const struct tts_window *w, float *x, const float *query,
                       struct tts_attention_span span)
{
    const struct tts_kernels *kernels = nn->kernels;
    size_t width = w->width, size = width / layer->nheads, first = w->count - span.count;
    float scores[TTS_WINDOW];
    for (size_t head = 0, at = 0; head < layer->nheads; head++, at += size) {
        struct tts_matrix keys = {w->keys + at * KEY_STRIDE + first, size, TTS_PADDED(span.count),
                                  .step_stride = KEY_STRIDE, .panel_stride = TTS_PANEL};
        struct tts_matrix values = {w->values + first * width + at, span.count, size,
                                    .step_stride = width, .panel_stride = TTS_PANEL};
        kernels->multiply(scores, 0, query + at, 0, 1, &keys, TTS_STORE);
        kernels->softmax(scores, span.count, 1 / sqrtf((float)size),
                         span.slope_scale * layer->slopes[head], span.centre);
        kernels->multiply(nn->mixed + at, 0, scores, 0, 1, &values, TTS_STORE);
    }
    nn->macs += (double)(2 * span.count * width);
    tts_linear_run(nn, &layer->out, x, nn->mixed, width, 1, TTS_STORE_ADD);
}
