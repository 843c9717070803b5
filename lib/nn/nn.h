/* Neural-network layers that run on a sentence chunk by chunk. Activations are rows of floats, one
 * for each time step, zero-padded to a multiple of TTS_PANEL. A layer's "reach" is its lookahead in
 * rows. Weights are immutable and shared; each thread has its own struct tts_nn for the rest. */
#ifndef TTS_NN_NN_H
#define TTS_NN_NN_H

#include "base/setup.h"
#include "nn/weights.h"

enum {
    TTS_NN_ROWS = 16, /* a layer takes this many rows at a time, so they stay in the cache */
    /* Or this many, if its weights do not fit the cache: they are read once for each turn. */
    TTS_NN_MANY_ROWS = 48,
    TTS_DEPTH_MAX = 16,
    TTS_TAPS_MAX = 15
};

#define TTS_PADDED(width) TTS_ROUND_UP(width, TTS_PANEL)

/* Formats a tensor's name. The string lives until the end of the enclosing block. */
#define TTS_NAME(...) tts_name_format((char[TTS_NAME_SIZE]){}, __VA_ARGS__)
enum { TTS_NAME_SIZE = 64 };
[[gnu::format(printf, 2, 3)]]
const char *tts_name_format(char *name, const char *format, ...);

/* A chunk of consecutive rows, and whether it begins or ends its sentence. */
struct tts_rows {
    float *at;
    size_t count;
    bool first, last;
};

struct tts_nn {
    const struct tts_kernels *kernels;
    const struct tts_setup *setup;
    float *prepared, *mixed, *hidden; /* scratch, each [TTS_NN_ROWS][TTS_WIDTH_MAX] */
    float *gathered; /* scratch for sequence.h, [TTS_NN_MANY_ROWS][TTS_WIDTH_MAX]; or null */
    struct tts_buffer blocks; /* pointers to every allocation, for tts_nn_release */
    size_t nbytes;            /* the total size of those allocations */
    bool failed;              /* out of memory: check once, after all the allocations */
    double lap_s, macs;       /* when the last lap ended, and the multiply-accumulates since then */
};

/* The caller must set nn->setup before running any layer. */
enum tts_status tts_nn_init(struct tts_nn *nn, struct tts_error *err);
void tts_nn_release(struct tts_nn *nn);
/* Memory that lasts as long as nn, and is not initialised. */
void *tts_nn_alloc(struct tts_nn *nn, size_t size);
/* Gives back such memory early. Accepts null. */
void tts_nn_free(struct tts_nn *nn, void *block, size_t size);
/* Allocates nrows, with the margins that tts_history_join needs for a lookahead of `reach`. */
float *tts_nn_rows(struct tts_nn *nn, size_t nrows, size_t width, size_t reach);
/* For profiling: charges the time and arithmetic since the last call to `name`, unless null. */
void tts_nn_lap(struct tts_nn *nn, const char *name);

static inline bool tts_nn_cancelled(const struct tts_nn *nn)
{
    return atomic_load_explicit(&nn->setup->cancel, memory_order_relaxed);
}

/* A FIFO of rows, which delays one path of a network until a path with lookahead catches up. */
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
    const char *norm; /* of a layer norm to apply first, or null */
    size_t nin, nout;
    bool exact;       /* stays in float at any precision */
    bool convolution; /* may have more than one tap */
    bool strided;     /* and an even number of them, as the caller sees to their place */
};

void tts_linear_bind(struct tts_linear *layer, struct tts_weights *weights, const char *prefix,
                     struct tts_linear_spec spec);
/* The same, with the spec's fields as the last arguments. */
#define TTS_BIND_LINEAR(layer, weights, prefix, ...) \
    tts_linear_bind(layer, weights, prefix, (struct tts_linear_spec){__VA_ARGS__})
/* Binds an output head: the layer norm PREFIXnorm, and then the linear layer PREFIXout. */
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

/* Makes the history of a centred (non-causal) convolution. */
struct tts_history tts_history_new(struct tts_nn *nn, size_t width, size_t ntaps);
/* Prepends the saved rows to x, and zero-pads the ends of the sentence. Afterwards x->at holds
 * x->count + ntaps - 1 rows, which are the input for x->count rows of output. */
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

/* A Transformer's feed-forward block: layer norm, linear layer, ReLU, linear layer. */
struct tts_perceptron {
    struct tts_linear up, down;
};

void tts_perceptron_bind(struct tts_perceptron *layer, struct tts_weights *weights,
                         const char *prefix, size_t width);
/* Adds the block's output for x to y, which may be x. nrows is at most TTS_NN_ROWS. */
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

/* Reads PREFIXweight[width][1][ntaps], and returns it transposed to [ntaps][width, padded]. */
const float *tts_depthwise_bind(struct tts_weights *weights, const char *prefix, size_t width,
                                size_t *ntaps);
void tts_stack_bind(struct tts_stack *stack, struct tts_weights *weights, const char *name);
/* One history for each block. */
struct tts_history *tts_stack_histories(struct tts_nn *nn, const struct tts_stack *stack);
/* Both work in place, on rows from tts_nn_rows. The output lags the input by the lookahead, and the
 * last chunk flushes the rest. After cancellation they update x->count but compute nothing. */
void tts_block_run(struct tts_nn *nn, const struct tts_block *block, struct tts_history *history,
                   struct tts_rows *x);
void tts_stack_run(struct tts_nn *nn, const struct tts_stack *stack, struct tts_history *histories,
                   struct tts_rows *x);

/* Residual self-attention over a whole sentence, with a penalty linear in distance (ALiBi). */
struct tts_attention {
    struct tts_linear qkv, out;
    const float *slopes; /* [nheads] */
    size_t nheads;
};

void tts_attention_bind(struct tts_attention *layer, struct tts_weights *weights, const char *name,
                        size_t width);
/* Packs keys as the cells of a tts_matrix: [nrows / TTS_PANEL, rounded up][width][TTS_PANEL]. */
void tts_pack_keys(float *cells, const float *keys, size_t stride, size_t nrows, size_t width);
/* The queries, keys and values of a whole sentence. */
struct tts_attended {
    const float *qkv;  /* [nrows][3][width] */
    const float *keys; /* from tts_pack_keys */
    size_t nrows, width, nheads;
    const float *slopes; /* [nheads]; or null, for no penalty */
};

/* Makes y[count][width], for up to TTS_NN_ROWS queries from number `first`. */
void tts_attend(struct tts_nn *nn, const struct tts_attended *sentence, float *y, size_t first,
                size_t count);
/* Scratch for any layer of this width, with up to nrows rows. nrows is at most TTS_WIDTH_MAX.
 * It is large and is needed only briefly, so sentences take turns with it: tts_cache_put gives it
 * back. Null if there is no memory. */
float *const *tts_attention_scratch(size_t width, size_t nrows);
void tts_attention_run(struct tts_nn *nn, const struct tts_attention *layer, float *x, size_t nrows,
                       float *scratch);

#endif
