#include <stdio.h>
#include <string.h>

#include "nn/nn.h"

static void bind_block(struct tts_block *block, struct tts_weights *weights, const char *name,
                       size_t width)
{
    size_t ntaps = block->ntaps = tts_weights_size(weights, name, "depthwise.weight", 2);
    tts_weights_require(weights, ntaps % 2 && ntaps <= TTS_TAPS_MAX, name);
    const struct tts_tensor *tensor =
        tts_weights_need(weights, name, "depthwise.weight", width, 1, ntaps);
    float *taps = tts_weights_take(weights, ntaps * width * sizeof *taps);
    for (size_t i = 0; weights->filling && i < width; i++) {
        float channel[TTS_TAPS_MAX];
        tts_weights_read(weights, tensor, i * ntaps, ntaps, channel);
        for (size_t tap = 0; tap < ntaps; tap++)
            taps[tap * width + i] = channel[tap];
    }
    block->taps = taps;
    block->bias = tts_weights_table(weights, name, "depthwise.bias", width, 1, 1);
    size_t hidden = tts_weights_size(weights, name, "up.bias", 0);
    tts_linear_bind(&block->up, weights, name,
                    (struct tts_linear_spec){"up", .norm = "norm", .nin = width, .nout = hidden});
    tts_linear_bind(&block->down, weights, name,
                    (struct tts_linear_spec){"down", .nin = hidden, .nout = width});
}

void tts_stack_bind(struct tts_stack *stack, struct tts_weights *weights, const char *name)
{
    stack->width = tts_weights_size(weights, name, ".0.norm.weight", 0);
    stack->depth = stack->reach = 0;
    for (;; stack->depth++) {
        char prefix[48];
        snprintf(prefix, sizeof prefix, "%s.%zu.", name, stack->depth);
        if (!tts_weights_size(weights, prefix, "norm.weight", 0))
            break;
        tts_weights_require(weights, stack->depth < TTS_DEPTH_MAX, name);
        if (weights->failed)
            return;
        bind_block(&stack->blocks[stack->depth], weights, prefix, stack->width);
        stack->reach += stack->blocks[stack->depth].ntaps / 2;
    }
    tts_weights_require(weights, stack->depth > 0, name);
}

struct tts_history *tts_stack_histories(struct tts_nn *nn, const struct tts_stack *stack)
{
    struct tts_history *histories = tts_nn_alloc(nn, stack->depth * sizeof *histories);
    for (size_t i = 0; histories && i < stack->depth; i++)
        histories[i] = tts_history_new(nn, stack->width, stack->blocks[i].ntaps);
    return histories;
}

void tts_block_run(struct tts_nn *nn, const struct tts_block *block, struct tts_history *history,
                   struct tts_rows *x)
{
    size_t width = history->width, half = block->ntaps / 2, hidden = block->up.matrix.nout;
    tts_history_join(history, x);
    /* Each output row replaces the oldest row of its window, which no later row needs. */
    float *in = x->at;
    for (size_t done = 0, count; done < x->count && !tts_nn_cancelled(nn); done += count) {
        count = TTS_MIN(x->count - done, TTS_NN_ROWS);
        nn->kernels->depthwise(nn->mixed, in, count, width, block->taps, block->ntaps, block->bias);
        tts_linear_run(nn, &block->up, nn->hidden, nn->mixed, width, count, TTS_STORE_RELU);
        memmove(in, in + half * width, count * width * sizeof *in);
        tts_linear_run(nn, &block->down, in, nn->hidden, hidden, count, TTS_STORE_ADD);
        in += count * width;
    }
}

void tts_stack_run(struct tts_nn *nn, const struct tts_stack *stack, struct tts_history *histories,
                   struct tts_rows *x)
{
    for (size_t i = 0; i < stack->depth; i++)
        tts_block_run(nn, &stack->blocks[i], &histories[i], x);
}
