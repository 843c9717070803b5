#include "nn/packing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    GROUP_INPUTS = 4 * TTS_GROUP,
    GROUPS_MAX = TTS_WIDTH_MAX / TTS_PANEL,
    FACTOR_TOP = 112 /* rounding may call for a few more */
};

/* Adding 1.5 * 2^23 leaves a small value, rounded, in the low byte. */
static int32_t round_level(float x)
{
    union {
        float value;
        int32_t bits;
    } sum = {x + 0x1.8p23f};
    return ((sum.bits & 0xFF) ^ 0x80) - 0x80;
}

static struct tts_packing take(struct tts_matrix *matrix, struct tts_weights *weights, size_t ntaps,
                               size_t width, size_t nout, int input_max)
{
    bool grouped = input_max && weights->grouped;
    size_t ngroups = TTS_ROUND_UP(width, GROUP_INPUTS) / GROUP_INPUTS;
    size_t cells_per_tap = input_max ? width / 4 : width;
    if (grouped)
        cells_per_tap = ngroups * (TTS_GROUP + 1);
    size_t nsteps = ntaps * cells_per_tap;
    struct tts_packing p = {matrix, tts_weights_take(weights, 4 * nsteps * nout), .ntaps = ntaps,
                            .input_max = input_max};
    p.bias = tts_weights_take(weights, nout * sizeof(float));
    if (input_max) {
        p.scale = tts_weights_take(weights, nout * sizeof(float));
        p.sum = tts_weights_take(weights, nout * sizeof(float));
    }
    *matrix = (struct tts_matrix){p.cells, ntaps * width, nout,  TTS_PANEL, nsteps * TTS_PANEL,
                                  p.bias,  p.scale,       p.sum, grouped};
    return p;
}

struct tts_packing tts_packing_take(struct tts_matrix *matrix, struct tts_weights *weights,
                                    size_t nin, size_t nout, bool int8)
{
    return take(matrix, weights, 1, nin, nout, int8 ? TTS_LEVELS : 0);
}

struct tts_packing tts_packing_take_taps(struct tts_convolution *layer, struct tts_weights *weights,
                                         size_t width, size_t nout)
{
    return take(&layer->matrix, weights, layer->ntaps, width, nout, layer->int8 ? UINT8_MAX : 0);
}

/* Finds, for each half of a group, the smallest quantisation step at which the integer weights of
 * either sign add up to at most sum_limit. That keeps the kernels' 16-bit sums from overflowing. */
static void find_steps(float steps[2], float group[TTS_GROUP][4], int sum_limit)
{
    float sums[4] = {}, abs_sums[4] = {}, peaks[4] = {};
    for (size_t step = 0; step < TTS_GROUP; step++) {
#pragma GCC unroll 1 /* so that it becomes one vector */
        for (size_t i = 0; i < 4; i++) {
            sums[i] += group[step][i];
            abs_sums[i] += fabsf(group[step][i]);
            peaks[i] = TTS_MAX(peaks[i], fabsf(group[step][i]));
        }
    }
    for (size_t i = 0; i < 4; i += 2) {
        float one_sign = (abs_sums[i] + abs_sums[i + 1] + fabsf(sums[i] + sums[i + 1])) / 2;
        steps[i / 2] =
            TTS_MAX(one_sign / (float)sum_limit, TTS_MAX(peaks[i], peaks[i + 1]) / INT8_MAX);
    }
}

/* Writes a group's cells, raising a factor and trying again if rounding has exceeded sum_limit.
 * Returns the sum of the weights, in units of `scale`. */
static int32_t put_group(int8_t *cells, float group[TTS_GROUP][4], const float steps[2],
                         float scale, int sum_limit)
{
    int16_t factors[2];
    for (size_t half = 0; half < 2; half++)
        factors[half] =
            (int16_t)(1 + (steps[half] / scale < FACTOR_TOP ? steps[half] / scale : FACTOR_TOP));
    for (;;) {
        float first = 1 / (scale * (float)factors[0]), second = 1 / (scale * (float)factors[1]);
        const float gains[] = {first, first, second, second};
        int8_t levels[TTS_GROUP][4];
        int32_t sums[4] = {}, abs_sums[4] = {}, total = 0;
        for (size_t step = 0; step < TTS_GROUP; step++) {
#pragma GCC unroll 1
            for (size_t i = 0; i < 4; i++) {
                int32_t level = round_level(group[step][i] * gains[i]);
                sums[i] += level;
                abs_sums[i] += abs(level);
                levels[step][i] = (int8_t)level;
            }
        }
        bool fits = true;
        for (size_t i = 0; i < 4; i += 2) {
            int32_t sum = sums[i] + sums[i + 1];
            total += sum * factors[i / 2];
            if (abs_sums[i] + abs_sums[i + 1] + abs(sum) > 2 * sum_limit &&
                factors[i / 2] < INT8_MAX) {
                factors[i / 2]++;
                fits = false;
            }
        }
        if (!fits)
            continue;
        for (size_t step = 0; step <= TTS_GROUP; step++)
            memcpy(cells + 4 * step * TTS_PANEL, step < TTS_GROUP ? (void *)levels[step] : factors,
                   4);
        return total;
    }
}

static void put_groups(const struct tts_packing *p, int8_t *cells, size_t out, const float *row)
{
    float groups[GROUPS_MAX][TTS_GROUP][4], steps[GROUPS_MAX][2], top = 1e-20f;
    size_t width = p->matrix->nin / p->ntaps, count = 0;
    int sum_limit = INT16_MAX / p->input_max;
    for (size_t tap = 0; tap < p->ntaps; tap++, row += width) {
        for (size_t at = 0; at < width; at += GROUP_INPUTS, count++) {
            memset(groups[count], 0, sizeof *groups);
            memcpy(groups[count], row + at, TTS_MIN(width - at, GROUP_INPUTS) * sizeof *row);
            find_steps(steps[count], groups[count], sum_limit);
            top = TTS_MAX(top, TTS_MAX(steps[count][0], steps[count][1]));
        }
    }
    int32_t total = 0;
    p->scale[out] = top / FACTOR_TOP;
    for (size_t i = 0; i < count; i++, cells += (size_t)4 * (TTS_GROUP + 1) * TTS_PANEL)
        total += put_group(cells, groups[i], steps[i], p->scale[out], sum_limit);
    p->sum[out] = (float)total * p->scale[out];
}

void tts_packing_put(const struct tts_packing *p, size_t out, const float *row)
{
    const struct tts_matrix *m = p->matrix;
    char *to = p->cells + 4 * (out / TTS_PANEL * m->panel_stride + out % TTS_PANEL);
    if (m->grouped) {
        put_groups(p, (int8_t *)to, out, row);
        return;
    }
    int8_t levels[TTS_WIDTH_MAX];
    if (p->input_max)
        p->scale[out] = tts_quantize_row(levels, row, m->nin, &p->sum[out]);
    const char *from = p->input_max ? (const char *)levels : (const char *)row;
    for (size_t step = 0, nsteps = m->panel_stride / TTS_PANEL; step < nsteps; step++)
        memcpy(to + 4 * step * TTS_PANEL, from + 4 * step, 4);
}

void tts_packing_read(struct tts_weights *weights, const struct tts_tensor *tensor, size_t out,
                      float *row)
{
    float stored[TTS_WIDTH_MAX];
    size_t nin = tensor->shape[1], ntaps = tensor->shape[2];
    tts_weights_read(weights, tensor, out * nin * ntaps, nin * ntaps, ntaps > 1 ? stored : row);
    for (size_t tap = 0; ntaps > 1 && tap < ntaps; tap++)
        for (size_t i = 0; i < nin; i++)
            row[tap * TTS_PADDED(nin) + i] = stored[i * ntaps + tap];
}

float tts_quantize_row(int8_t *levels, const float *row, size_t count, float *sum)
{
    /* Floats of one sign are ordered as their bits are, and an integer maximum vectorises. */
    union {
        int32_t bits;
        float value;
    } top = {.value = 1e-20f}, each;
    for (size_t i = 0; i < count; i++) {
        each.value = fabsf(row[i]);
        top.bits = TTS_MAX(top.bits, each.bits);
    }
    float per_unit = INT8_MAX / top.value;
    int32_t total = 0;
    for (size_t i = 0; i < count; i++) {
        levels[i] = (int8_t)round_level(row[i] * per_unit);
        total += levels[i];
    }
    *sum = (float)total / per_unit;
    return 1 / per_unit;
}
