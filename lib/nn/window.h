/* Attention, one query at a time, to the latest rows of a sequence: a bounded key/value cache. */
#ifndef TTS_NN_WINDOW_H
#define TTS_NN_WINDOW_H

#include "nn/nn.h"

enum { TTS_WINDOW = 32 }; /* the most rows that a query can see */

struct tts_window {
    float *keys, *values; /* [width][capacity] and [capacity][width] */
    size_t width, count;  /* set count to 0 to empty the cache */
};

/* What a query attends to: the latest `count` rows. A head's score falls by slope_scale times its
 * slope for each row of distance from row `centre` of the span. */
struct tts_attention_span {
    size_t count, centre;
    float slope_scale;
};

struct tts_window tts_window_new(struct tts_nn *nn, size_t width);
/* `row` is a key and then a value. */
void tts_window_push(struct tts_window *window, const float *row);
/* Attends with one query, and adds the result to x through the layer's output projection. */
void tts_window_attend(struct tts_nn *nn, const struct tts_attention *layer,
                       const struct tts_window *window, float *x, const float *query,
                       struct tts_attention_span span);

#endif
