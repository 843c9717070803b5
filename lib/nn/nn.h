/* Streaming layers. Activations are rows of floats, one for each step of time, and each row is
 * padded with zeros to a whole panel. A layer's weights are immutable and shared; what changes
 * belongs to a struct tts_nn, of which each thread has its own. */
#ifndef TTS_NN_NN_H
#define TTS_NN_NN_H

#include "base/setup.h"
#include "nn/weights.h"

enum {
    TTS_NN_ROWS = 16, /* a layer takes this many rows at a time, so they stay in the cache */
    TTS_DEPTH_MAX = 16,
    TTS_TAPS_MAX = 15
};

#define TTS_PADDED(width) TTS_ROUND_UP(width, TTS_PANEL)

/* A tensor's name, as printf would make it, which lasts to the end of the block. */
#define TTS_NAME(...) tts_name_format((char[TTS_NAME_SIZE]){0}, __VA_ARGS__)
enum { TTS_NAME_SIZE = 64 };
const char *tts_name_format(char *name, const char *format, ...) TTS_PRINTF(2, 3);

/* A piece of a sentence. */
struct tts_rows {
    float *at;
    size_t count;
    bool first, last;
};

struct tts_nn {
    const struct tts_kernels *kernels;
    const struct tts_setup *setup;
    float *prepared, *mixed, *hidden; /* scratch, each [TTS_NN_ROWS][TTS_WIDTH_MAX] */
    struct tts_buffer blocks;         /* of memory, to be freed */
    size_t nbytes;                    /* in those */
    bool failed;                      /* memory ran out: check once, after taking it all */
    double lap_s, macs;
};

/* Its user sets nn->setup before running any layer. */
enum tts_status tts_nn_init(struct tts_nn *nn, struct tts_error *err);
void tts_nn_release(struct tts_nn *nn);
/* Memory that lasts as long as nn, and is not initialised. */
void *tts_nn_alloc(struct tts_nn *nn, size_t size);
/* Room for nrows, and for what layers that look `reach` rows ahead in all put round them. */
float *tts_nn_rows(struct tts_nn *nn, size_t nrows, size_t width, size_t reach);
/* Books the time and arithmetic since the last lap to `name`, or to nothing if that is NULL. */
void tts_nn_lap(struct tts_nn *nn, const char *name);

static inline bool tts_nn_cancelled(const struct tts_nn *nn)
{
    return atomic_load_explicit(&nn->setup->cancel, memory_order_relaxed);
}

/* Rows that wait for a slower path to catch up. */
struct tts_queue {
    float *rows;
    size_t width, count;
};

struct tts_queue tts_queue_new(struct tts_nn *nn, size_t capacity, size_t width);
/* Adds count rows, and returns them to be filled. */
float *tts_queue_add(struct tts_queue *queue, size_t count);
void tts_queue_drop(struct tts_queue *queue, size_t count);

/* A linear layer, or a convolution: a linear layer over ntaps rows at once. */
struct tts_linear {
    struct tts_matrix matrix;
    size_t ntaps;
    bool int8, normalize;
};

struct tts_linear_spec {
    const char *name; /* of NAME.weight[nout][nin][ntaps], and of NAME.bias */
    const char *norm; /* of a layer norm to apply first, or NULL */
    size_t nin, nout;
    bool exact;       /* stays in float at any precision */
    bool convolution; /* may have more than one tap */
};

void tts_linear_bind(struct tts_linear *layer, struct tts_weights *weights, const char *prefix,
                     struct tts_linear_spec spec);
/* PREFIX norm, and then PREFIX out. */
void tts_head_bind(struct tts_linear *layer, struct tts_weights *weights, const char *prefix,
                   size_t nin, size_t nout, bool exact);
/* y is [nrows][matrix.nout]. Reads nrows + ntaps - 1 rows of x. */
void tts_linear_run(struct tts_nn *nn, const struct tts_linear *layer, float *y, const float *x,
                    size_t x_stride, size_t nrows, enum tts_store store);

/* The rows that a convolution has seen and still needs. */
struct tts_history {
    float *rows;
    size_t width, ntaps, count;
    size_t ahead; /* the taps that lie in the future: half of them, or for a causal one none */
};

/* Of a centred convolution. */
struct tts_history tts_history_new(struct tts_nn *nn, size_t width, size_t ntaps);
/* Puts the past in front of x, and zeros at the ends of the sentence. Afterwards x->count rows of
 * output can be made, from the ntaps - 1 more rows at x->at. */
void tts_history_join(struct tts_history *history, struct tts_rows *x);
/* Leaves x pointing at its output, which it writes to y. */
void tts_convolution_run(struct tts_nn *nn, const struct tts_linear *layer,
                         struct tts_history *history, float *y, struct tts_rows *x);

/* A layer norm that stands by itself. Its tensors are NAME.gamma and NAME.beta. */
struct tts_norm {
    const float *gain, *bias;
    size_t width;
};

void tts_norm_bind(struct tts_norm *norm, struct tts_weights *weights, const char *name,
                   size_t width);
void tts_norm_run(struct tts_nn *nn, const struct tts_norm *norm, float *x, size_t nrows,
                  bool gelu);
/* Adds nrows of x to those of y. An x_stride of 0 adds one row to them all. */
void tts_add_rows(float *y, size_t y_stride, const float *x, size_t x_stride, size_t nrows,
                  size_t width);

/* A norm and two layers. */
struct tts_perceptron {
    struct tts_linear up, down;
};

void tts_perceptron_bind(struct tts_perceptron *layer, struct tts_weights *weights,
                         const char *prefix, size_t width);
/* Adds what it makes of x to y, which may be x. nrows is at most TTS_NN_ROWS. */
void tts_perceptron_run(struct tts_nn *nn, const struct tts_perceptron *layer, float *y,
                        const float *x, size_t nrows);

/* Residual blocks: a depthwise convolution and a perceptron each. */
struct tts_stack {
    size_t width, depth, reach;
    bool causal; /* false, unless it is set after binding */
    struct tts_block {
        const float *taps, *bias; /* [ntaps][width] and [width] */
        size_t ntaps;
        struct tts_perceptron perceptron;
    } blocks[TTS_DEPTH_MAX];
};

/* PREFIX weight[width][1][ntaps], as [ntaps][width, padded]. */
const float *tts_depthwise_bind(struct tts_weights *weights, const char *prefix, size_t width,
                                size_t *ntaps);
void tts_stack_bind(struct tts_stack *stack, struct tts_weights *weights, const char *name);
/* One history for each block. */
struct tts_history *tts_stack_histories(struct tts_nn *nn, const struct tts_stack *stack);
/* Both work in place, on rows from tts_nn_rows. The rows that come out lag those that go in, and
 * the last piece catches up. Once the run is cancelled they keep count, but do no work. */
void tts_block_run(struct tts_nn *nn, const struct tts_block *block, struct tts_history *history,
                   struct tts_rows *x);
void tts_stack_run(struct tts_nn *nn, const struct tts_stack *stack, struct tts_history *histories,
                   struct tts_rows *x);

/* Residual self-attention over a whole sentence. A head's scores fall with distance. */
struct tts_attention {
    struct tts_linear qkv, out;
    const float *slopes; /* [nheads] */
    size_t nheads;
};

void tts_attention_bind(struct tts_attention *layer, struct tts_weights *weights, const char *name,
                        size_t width);
/* Lays keys out as a matrix's cells: [nrows / TTS_PANEL, rounded up][width][TTS_PANEL]. */
void tts_pack_keys(float *cells, const float *keys, size_t stride, size_t nrows, size_t width);
/* Scratch for any layer of this width, with up to nrows rows. nrows is at most TTS_WIDTH_MAX. */
float *tts_attention_scratch(struct tts_nn *nn, size_t width, size_t nrows);
void tts_attention_run(struct tts_nn *nn, const struct tts_attention *layer, float *x, size_t nrows,
                       float *scratch);

#endif
