/* Per-thread support for layers: an allocator, profiling, row queues and convolution history. */
#include "nn/nn.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *tts_name_format(char *name, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(name, TTS_NAME_SIZE, format, args);
    va_end(args);
    return name;
}

enum tts_status tts_nn_init(struct tts_nn *nn, struct tts_error *err)
{
    *nn = (struct tts_nn){};
    /* Sized for the widest layer allowed. Pages that are never touched cost nothing. */
    nn->prepared = tts_nn_rows(nn, TTS_NN_ROWS, TTS_WIDTH_MAX, 0);
    nn->mixed = tts_nn_rows(nn, TTS_NN_ROWS, TTS_WIDTH_MAX, 0);
    nn->hidden = tts_nn_rows(nn, TTS_NN_ROWS, TTS_WIDTH_MAX, 0);
    return nn->failed ? TTS_NO_MEMORY(err) : tts_kernels_choose(&nn->kernels, err);
}

void tts_nn_release(struct tts_nn *nn)
{
    void **blocks = (void **)nn->blocks.data;
    for (size_t i = 0; i < nn->blocks.size / sizeof *blocks; i++)
        free(blocks[i]);
    tts_buffer_free(&nn->blocks);
}

void *tts_nn_alloc(struct tts_nn *nn, size_t size)
{
    nn->nbytes += size;
    void **block = tts_buffer_grow(&nn->blocks, sizeof *block);
    if (block)
        *block = aligned_alloc(64, TTS_ROUND_UP(size + 1, 64));
    if (block && *block)
        return *block;
    nn->failed = true;
    return nullptr;
}

void tts_nn_free(struct tts_nn *nn, void *block, size_t size)
{
    void **blocks = (void **)nn->blocks.data;
    size_t count = nn->blocks.size / sizeof *blocks;
    for (size_t i = 0; block && i < count; i++) {
        if (blocks[i] == block) {
            blocks[i] = blocks[count - 1];
            tts_buffer_cut(&nn->blocks, (count - 1) * sizeof *blocks);
            nn->nbytes -= size;
            free(block);
            return;
        }
    }
}

float *tts_nn_rows(struct tts_nn *nn, size_t nrows, size_t width, size_t reach)
{
    float *rows = tts_nn_alloc(nn, (nrows + 3 * reach) * width * sizeof *rows);
    return rows ? rows + 2 * reach * width : nullptr;
}

void tts_nn_lap(struct tts_nn *nn, const char *name)
{
    if (!nn->setup->profile)
        return;
    double now_s = tts_now_s();
    if (name)
        tts_profile_layer(nn->setup->profile, name, now_s - nn->lap_s, nn->macs);
    nn->lap_s = now_s;
    nn->macs = 0;
}

struct tts_queue tts_queue_new(struct tts_nn *nn, size_t capacity, size_t width)
{
    return (struct tts_queue){tts_nn_rows(nn, capacity, width, 0), width, 0};
}

float *tts_queue_add(struct tts_queue *queue, size_t count)
{
    queue->count += count;
    return queue->rows + (queue->count - count) * queue->width;
}

void tts_queue_drop(struct tts_queue *queue, size_t count)
{
    queue->count -= count;
    memmove(queue->rows, queue->rows + count * queue->width,
            queue->count * queue->width * sizeof(float));
}

struct tts_history tts_history_new(struct tts_nn *nn, size_t width, size_t ntaps)
{
    return (struct tts_history){tts_nn_rows(nn, ntaps - 1, width, 0), width, ntaps, 0, ntaps / 2};
}

void tts_history_join(struct tts_history *history, struct tts_rows *x)
{
    size_t width = history->width, row_size = width * sizeof(float), ahead = history->ahead;
    if (x->first) {
        history->count = history->ntaps - 1 - ahead;
        memset(history->rows, 0, history->count * row_size);
    }
    if (x->last)
        memset(x->at + x->count * width, 0, ahead * row_size);
    size_t total = history->count + x->count + (x->last ? ahead : 0);
    x->at -= history->count * width;
    memcpy(x->at, history->rows, history->count * row_size);
    history->count = TTS_MIN(total, history->ntaps - 1);
    x->count = total - history->count;
    memcpy(history->rows, x->at + x->count * width, history->count * row_size);
}
