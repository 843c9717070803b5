/* Stacks of residual blocks, each a depthwise convolution and a feed-forward layer. */
#include <string.h>

#include "nn/nn.h"

void tts_perceptron_bind(struct tts_perceptron *layer, struct tts_weights *weights,
                         const char *prefix, size_t width)
{
    size_t hidden = tts_weights_size(weights, prefix, "up.bias", 0);
    TTS_BIND_LINEAR(&layer->up, weights, prefix, "up", .norm = "norm", .nin = width,
                    .nout = hidden);
    TTS_BIND_LINEAR(&layer->down, weights, prefix, "down", .nin = hidden, .nout = width);
}

void tts_perceptron_run(struct tts_nn *nn, const struct tts_perceptron *layer, float *y,
                        const float *x, size_t nrows)
{
    tts_linear_run(nn, &layer->up, nn->hidden, x, layer->up.matrix.nin, nrows, TTS_STORE_RELU);
    tts_linear_run(nn, &layer->down, y, nn->hidden, layer->up.matrix.nout, nrows, TTS_STORE_ADD);
}

const float *tts_depthwise_bind(struct tts_weights *weights, const char *prefix, size_t width,
                                size_t *ntaps)
{
    *ntaps = tts_weights_size(weights, prefix, "weight", 2);
    tts_weights_require(weights, *ntaps % 2 && *ntaps <= TTS_TAPS_MAX, prefix);
    const struct tts_tensor *tensor = tts_weights_need(weights, prefix, "weight", width, 1, *ntaps);
    float *taps = tts_weights_take(weights, *ntaps * TTS_PADDED(width) * sizeof *taps);
    for (size_t i = 0; weights->filling && i < width; i++) {
        float channel[TTS_TAPS_MAX];
        tts_weights_read(weights, tensor, i * *ntaps, *ntaps, channel);
        for (size_t tap = 0; tap < *ntaps; tap++)
            taps[tap * TTS_PADDED(width) + i] = channel[tap];
    }
    return taps;
}

static void bind_block(struct tts_block *block, struct tts_weights *weights, const char *name,
                       size_t width)
{
    block->taps = tts_depthwise_bind(weights, TTS_NAME("%sdepthwise.", name), width, &block->ntaps);
    block->bias = tts_weights_table(weights, name, "depthwise.bias", width, 1, 1);
    tts_perceptron_bind(&block->perceptron, weights, name, width);
}

void tts_stack_bind(struct tts_stack *stack, struct tts_weights *weights, const char *name)
{
    stack->width = tts_weights_size(weights, name, ".0.norm.weight", 0);
    stack->depth = tts_weights_count(weights, name, ".norm.weight", TTS_DEPTH_MAX);
    stack->reach = 0;
    stack->causal = false;
    for (size_t i = 0; i < stack->depth; i++) {
        bind_block(&stack->blocks[i], weights, TTS_NAME("%s.%zu.", name, i), stack->width);
        stack->reach += stack->blocks[i].ntaps / 2;
    }
}

struct tts_history *tts_stack_histories(struct tts_nn *nn, const struct tts_stack *stack)
{
    struct tts_history *histories = tts_nn_alloc(nn, stack->depth * sizeof *histories);
    for (size_t i = 0; histories && i < stack->depth; i++) {
        histories[i] = tts_history_new(nn, stack->width, stack->blocks[i].ntaps);
        if (stack->causal)
            histories[i].ahead = 0;
    }
    return histories;
}

void tts_block_run(struct tts_nn *nn, const struct tts_block *block, struct tts_history *history,
                   struct tts_rows *x)
{
    size_t width = history->width, behind = block->ntaps - 1 - history->ahead;
    tts_history_join(history, x);
    /* Each output row replaces the oldest row of its window, which no later row needs. */
    float *in = x->at;
    for (size_t done = 0, count; done < x->count && !tts_nn_cancelled(nn); done += count) {
        count = TTS_MIN(x->count - done, TTS_NN_ROWS);
        nn->kernels->depthwise(nn->mixed, in, count, width, block->taps, block->ntaps, block->bias);
        memmove(in, in + behind * width, count * width * sizeof *in);
        tts_perceptron_run(nn, &block->perceptron, in, nn->mixed, count);
        in += count * width;
    }
}

void tts_stack_run(struct tts_nn *nn, const struct tts_stack *stack, struct tts_history *histories,
                   struct tts_rows *x)
{
    for (size_t i = 0; i < stack->depth; i++)
        tts_block_run(nn, &stack->blocks[i], &histories[i], x);
}
