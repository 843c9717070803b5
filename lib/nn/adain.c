#include "nn/adain.h"

#include <math.h>

/* Moments are found for blocks of about this many values, which stay in the cache. */
enum { BLOCK_VALUES = 1 << 16 };

void tts_adain_bind(struct tts_adain *layer, struct tts_weights *weights, const char *name,
                    size_t style_width, size_t width)
{
    layer->width = width;
    TTS_BIND_LINEAR(&layer->of_style, weights, "", name, .nin = style_width, .nout = 2 * width,
                    .exact = true);
}

void tts_adain_style(struct tts_nn *nn, const struct tts_adain *layer, struct tts_styling *s)
{
    size_t width = layer->width;
    tts_linear_run(nn, &layer->of_style, nn->mixed, s->style, 0, 1, TTS_STORE);
    for (size_t i = 0; i < TTS_PADDED(width); i++) {
        s->gain[i] = i < width ? 1 + nn->mixed[i] : 0;
        s->bias[i] = i < width ? nn->mixed[width + i] : 0;
    }
    s->modulation.gain = s->gain;
    s->modulation.bias = s->bias;
}

struct measuring {
    const struct tts_sequence *x;
    const struct tts_sequence *moments; /* for each block, its means and then its sums of squares */
    size_t block_rows;
};

static void measure_block(struct tts_nn *nn, const void *self, size_t first, size_t count)
{
    const struct measuring *m = self;
    float *means = tts_sequence_row(m->moments, first / m->block_rows);
    nn->kernels->column_moments(means, means + m->x->width, tts_sequence_row(m->x, first), count,
                                m->x->width);
}

/* Merges each block's moments into the first's, by the formula of Chan, Golub and LeVeque. */
static void merge_blocks(const struct measuring *m)
{
    size_t width = m->x->width;
    float *restrict means = m->moments->rows, *restrict squares = means + width;
    for (size_t block = 1; block < m->moments->count; block++) {
        const float *more = tts_sequence_row(m->moments, block);
        size_t nbefore = block * m->block_rows,
               count = TTS_MIN(m->x->count - nbefore, m->block_rows);
        float share = (float)count / (float)(nbefore + count);
        for (size_t i = 0; i < width; i++) {
            float apart = more[i] - means[i];
            means[i] += apart * share;
            squares[i] += more[width + i] + apart * apart * share * (float)nbefore;
        }
    }
}

struct tts_input tts_adain_run(struct tts_nn *nn, const struct tts_adain *layer,
                               struct tts_styling *s, const struct tts_sequence *x)
{
    struct tts_input input = {x, .modulation = &s->modulation};
    if (!tts_nn_goes_on(nn))
        return input;
    struct measuring measuring = {x, &s->moments, BLOCK_VALUES / x->width};
    size_t nblocks = (x->count + measuring.block_rows - 1) / measuring.block_rows;
    tts_sequence_shape(nn, &s->moments, nblocks, 2 * x->width);
    tts_share_rows(nn, x->count, measuring.block_rows, measure_block, &measuring);
    if (!tts_nn_goes_on(nn))
        return input;
    merge_blocks(&measuring);
    tts_adain_style(nn, layer, s);
    const float *means = s->moments.rows, *squares = means + x->width;
    for (size_t i = 0; i < layer->width; i++) {
        s->gain[i] /= sqrtf(squares[i] / (float)x->count + TTS_NORM_EPSILON);
        s->bias[i] -= means[i] * s->gain[i];
    }
    return input;
}
