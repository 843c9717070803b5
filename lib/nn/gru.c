#include "nn/gru.h"

#include <string.h>

#include "nn/packing.h"

enum { BLOCK_BYTES = 4 * TTS_BLOCK, WIDTH_MAX = 4 * 256 /* a block's column index is one byte */ };

struct packing {
    const struct tts_tensor *weight, *bias;
    int8_t *cells;
    uint8_t *steps, *nruns;
    float *scale, *biases;
};

/* Packs the non-zero blocks of TTS_BLOCK outputs, and pads them to a whole run with zero blocks. */
static void pack_band(struct packing *p, struct tts_weights *weights, size_t first, size_t width)
{
    float row[WIDTH_MAX], sum;
    int8_t levels[TTS_BLOCK][WIDTH_MAX];
    for (size_t out = first; out < first + TTS_BLOCK; out++) {
        tts_weights_read(weights, p->weight, out * width, width, row);
        float scale = tts_quantize_row(levels[out - first], row, width, &sum);
        p->scale[out] = scale * TTS_STATE_RANGE.step;
        p->biases[out] += sum * TTS_STATE_RANGE.low;
    }
    size_t count = 0;
    for (size_t step = 0; step < width / 4; step++) {
        static const int8_t zero[BLOCK_BYTES];
        int8_t *block = p->cells + count * BLOCK_BYTES;
        for (size_t j = 0; j < TTS_BLOCK; j++)
            memcpy(block + 4 * j, levels[j] + 4 * step, 4);
        if (memcmp(block, zero, BLOCK_BYTES) != 0)
            p->steps[count++] = (uint8_t)step;
    }
    count = TTS_ROUND_UP(count, TTS_RUN);
    p->nruns[first / TTS_BLOCK] = (uint8_t)(count / TTS_RUN);
    p->cells += count * BLOCK_BYTES;
    p->steps += count;
}

void tts_gru_bind(struct tts_gru *gru, struct tts_weights *weights, const char *name)
{
    size_t width = gru->width = tts_weights_size(weights, name, ".weight", 1), nout = 3 * width;
    tts_weights_require(weights, width && width % TTS_PANEL == 0 && width <= WIDTH_MAX, name);
    gru->int8 = weights->precision == TTS_PRECISION_INT8;
    if (!gru->int8) {
        TTS_BIND_LINEAR(&gru->dense, weights, "", name, .nin = width, .nout = nout);
        return;
    }
    /* Space is reserved before the weights are read, so it has to allow for a dense matrix. */
    struct packing p = {.weight = tts_weights_need(weights, name, ".weight", nout, width, 1),
                        tts_weights_need(weights, name, ".bias", nout, 1, 1)};
    p.cells = tts_weights_take(weights, nout * width);
    p.steps = tts_weights_take(weights, nout * width / BLOCK_BYTES);
    p.nruns = tts_weights_take(weights, nout / TTS_BLOCK);
    p.scale = tts_weights_take(weights, nout * sizeof(float));
    p.biases = tts_weights_take(weights, nout * sizeof(float));
    gru->sparse = (struct tts_sparse){p.cells, p.steps, p.nruns, p.scale, p.biases, nout};
    if (weights->filling)
        tts_weights_read(weights, p.bias, 0, nout, p.biases);
    for (size_t first = 0; weights->filling && first < nout; first += TTS_BLOCK)
        pack_band(&p, weights, first, width);
}

struct tts_gru_state tts_gru_state_new(struct tts_nn *nn, const struct tts_gru *gru)
{
    struct tts_gru_state state = {.values = tts_nn_rows(nn, 1, gru->width, 0),
                                  tts_nn_rows(nn, 3, gru->width, 0),
                                  tts_nn_alloc(nn, gru->width)};
    for (size_t band = 0; gru->int8 && band < gru->sparse.nout / TTS_BLOCK; band++)
        state.nmacs += (size_t)gru->sparse.nruns[band] * TTS_RUN * BLOCK_BYTES;
    return state;
}

void tts_gru_reset(const struct tts_gru *gru, struct tts_gru_state *state)
{
    memset(state->values, 0, gru->width * sizeof *state->values);
    memset(state->levels, (TTS_LEVELS + 1) / 2, gru->width);
}

void tts_gru_step(struct tts_nn *nn, const struct tts_gru *gru, struct tts_gru_state *state,
                  struct tts_gates gates)
{
    if (gru->int8)
        nn->kernels->multiply_sparse(state->recurrent, state->levels, &gru->sparse);
    else
        tts_linear_run(nn, &gru->dense, state->recurrent, state->values, 0, 1, TTS_STORE);
    nn->macs += (double)state->nmacs;
    gates.recurrent = state->recurrent;
    nn->kernels->gru_update(state->values, state->levels, gru->width, &gates);
}

void tts_gru_read(struct tts_nn *nn, const struct tts_linear *layer, float *y,
                  const struct tts_gru_state *state, size_t first, enum tts_store store)
{
    if (!layer->int8) {
        tts_linear_run(nn, layer, y, state->values + first, 0, 1, store);
        return;
    }
    nn->kernels->multiply_int8(y, 0, state->levels + first, &TTS_STATE_RANGE, 1, &layer->matrix,
                               store);
    nn->macs += (double)(layer->matrix.nin * layer->matrix.nout);
}
