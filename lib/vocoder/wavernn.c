/* WaveRNN, as voices/train/networks/wavernn.py defines it. A step of the GRU gives two mu-law
 * samples (codes), one from each half of its state. The GRU's inputs cost no product per step: a
 * frame's share of the gates is computed once per frame, and each code's share once per voice. */
#include <math.h>
#include <string.h>

#include "nn/gru.h"
#include "vocoder/oscillator.h"
#include "vocoder/tracker.h"

enum { STEPS = TTS_HOP / 2, SILENCE = TTS_CODES / 2, FEATURES_MAX = 64 };
constexpr float EMPHASIS = 0.86f;

struct net {
    size_t nbands;
    struct tts_linear mel_in, condition, hidden[2], logits[2];
    struct tts_stack blocks;
    struct tts_gru gru;
    const float *feedback[2]; /* [TTS_CODES][3 * width]: gate inputs from the last two samples */
    const float *first; /* [TTS_CODES][hidden]: input from a step's first sample to its second */
    const float *floor; /* subtracted from every code's probability before sampling */
    float values[TTS_CODES]; /* of the codes, before de-emphasis */
};

struct state {
    const struct net *net;
    struct tts_nn *nn;
    struct tts_history mel_in, *blocks;
    struct tts_gru_state gru;
    float *inputs, *rows, *samples;
    float *gates; /* [1 + TTS_NN_ROWS][3 * width]: the frame before, and the next few */
    float *hidden, *logits;

    const struct tts_teacher_forcing *forcing;
    size_t codes[2], position; /* in samples, from the start of the sentence */
    uint32_t noise_key;
    float last;
};

/* Tabulates NAME.weight times each code's embedding. The layer's input is nparts embeddings side by
 * side, and this table is for number `part`. */
static const float *tabulate(struct tts_weights *w, const char *name, size_t nout, size_t fraction,
                             size_t nparts)
{
    size_t size = tts_weights_size(w, "sample.weight", "", 1);
    tts_weights_require(w, size <= FEATURES_MAX, "sample.weight");
    const struct tts_tensor *sample = tts_weights_need(w, "sample.weight", "", TTS_CODES, size, 1);
    const struct tts_tensor *weight = tts_weights_need(w, name, ".weight", nout, nparts * size, 1);
    float *table = tts_weights_take(w, TTS_CODES * nout * sizeof *table);
    float features[FEATURES_MAX][TTS_CODES], row[FEATURES_MAX];
    for (size_t code = 0; w->filling && code < TTS_CODES; code++) {
        tts_weights_read(w, sample, code * size, size, row);
        for (size_t i = 0; i < size; i++)
            features[i][code] = row[i];
    }
    for (size_t out = 0; w->filling && out < nout; out++) {
        float sums[TTS_CODES] = {};
        tts_weights_read(w, weight, (out * nparts + fraction) * size, size, row);
        for (size_t i = 0; i < size; i++)
            for (size_t code = 0; code < TTS_CODES; code++)
                sums[code] += row[i] * features[i][code];
        for (size_t code = 0; code < TTS_CODES; code++)
            table[code * nout + out] = sums[code];
    }
    return table;
}

static void bind(void *model, struct tts_weights *w)
{
    struct net *net = model;
    net->nbands = w->source->width;
    tts_weights_require(w, w->source->hop == TTS_HOP, "hop");
    tts_stack_bind(&net->blocks, w, "blocks");
    TTS_BIND_LINEAR(&net->mel_in, w, "", "mel_in", .nin = net->nbands, .nout = net->blocks.width,
                    .exact = true, .convolution = true);
    tts_gru_bind(&net->gru, w, "recurrent");
    size_t width = net->gru.width, hidden = tts_weights_size(w, "first.weight", "", 0);
    tts_weights_require(w, width / 2 % TTS_PANEL == 0 && hidden % TTS_PANEL == 0, "hidden");
    tts_head_bind(&net->condition, w, "condition.", net->blocks.width, 3 * width, false);
    for (size_t half = 0; half < 2; half++) {
        const char *name = half ? "1" : "0";
        net->feedback[half] = tabulate(w, "pair", 3 * width, half, 2);
        TTS_BIND_LINEAR(&net->hidden[half], w, "hidden.", name, .nin = width / 2, .nout = hidden);
        TTS_BIND_LINEAR(&net->logits[half], w, "logits.", name, .nin = hidden, .nout = TTS_CODES);
    }
    net->first = tabulate(w, "first", hidden, 0, 1);
    net->floor = tts_weights_table(w, "floor", "", 1, 1, 1);
    for (size_t code = 0; code < TTS_CODES; code++) {
        float companded = (float)code / SILENCE - 1;
        net->values[code] =
            copysignf(powf(TTS_CODES, fabsf(companded)) - 1, companded) / (TTS_CODES - 1);
    }
}

static void *new_state(const void *model, struct tts_nn *nn)
{
    const struct net *net = model;
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (!s)
        return nullptr;
    size_t reach = net->mel_in.ntaps / 2 + net->blocks.reach, nrows = TTS_FRAMES_MAX + reach;
    *s = (struct state){
        .net = net,
        .nn = nn,
        .mel_in = tts_history_new(nn, TTS_PADDED(net->nbands), net->mel_in.ntaps),
        .blocks = tts_stack_histories(nn, &net->blocks),
        .gru = tts_gru_state_new(nn, &net->gru),
        .inputs = tts_nn_rows(nn, nrows, TTS_PADDED(net->nbands), reach),
        .rows = tts_nn_rows(nn, nrows, net->blocks.width, reach),
        .samples = tts_nn_rows(nn, nrows + 1, TTS_HOP, 0),
        .gates = tts_nn_rows(nn, 1 + TTS_NN_ROWS, 3 * net->gru.width, 0),
        .hidden = tts_nn_rows(nn, 2, net->hidden[0].matrix.nout, 0),
        .logits = tts_nn_rows(nn, 1, TTS_CODES, 0),
    };
    return s;
}

static float next_sample(struct state *s, size_t half, const float *hidden)
{
    const struct net *net = s->net;
    size_t at = s->position++;
    tts_linear_run(s->nn, &net->logits[half], s->logits, hidden, 0, 1, TTS_STORE);
    float quantile = (float)(tts_scramble(s->noise_key + (uint32_t)at) >> 9) * 0x1p-23f;
    s->codes[half] = s->nn->kernels->sample_code(s->logits, *net->floor, quantile);
    if (s->forcing) {
        s->codes[half] = (size_t)s->forcing->codes[at];
        memcpy(s->forcing->logits + at * TTS_CODES, s->logits, TTS_CODES * sizeof(float));
    }
    s->last = net->values[s->codes[half]] + EMPHASIS * s->last; /* de-emphasis */
    return s->last;
}

/* Makes 2 * nsteps samples from one frame's centre toward the next's, and returns their end. */
static float *generate(struct state *s, float *out, size_t nsteps, const float *from,
                       const float *to)
{
    const struct net *net = s->net;
    struct tts_nn *nn = s->nn;
    size_t width = net->gru.width, size = net->hidden[0].matrix.nout;
    float *first_hidden = s->hidden, *second_hidden = first_hidden + size;
    for (size_t step = 0; step < nsteps; step++) {
        struct tts_gates gates = {.from = from, to, ((float)step + 0.5f) / STEPS};
        for (size_t half = 0; half < 2; half++)
            gates.feedback[half] = net->feedback[half] + s->codes[half] * 3 * width;
        tts_gru_step(nn, &net->gru, &s->gru, gates);
        tts_gru_read(nn, &net->hidden[0], first_hidden, &s->gru, 0, TTS_STORE_RELU);
        *out++ = next_sample(s, 0, first_hidden);
        memcpy(second_hidden, net->first + s->codes[0] * size, size * sizeof *second_hidden);
        tts_gru_read(nn, &net->hidden[1], second_hidden, &s->gru, width / 2, TTS_STORE_ADD);
        nn->kernels->leaky(second_hidden, size, second_hidden, 1, size, 0);
        *out++ = next_sample(s, 1, second_hidden);
    }
    return out;
}

static size_t run(void *state, const struct tts_frames *frames, const float **samples)
{
    struct state *s = state;
    const struct net *net = s->net;
    struct tts_nn *nn = s->nn;
    if (frames->first) {
        tts_gru_reset(&net->gru, &s->gru);
        s->codes[0] = s->codes[1] = SILENCE;
        s->noise_key = tts_scramble(nn->setup->options.seed);
        s->position = 0;
        s->last = 0;
    }
    s->forcing = frames->forcing;
    struct tts_rows x = tts_standard_rows(s->inputs, frames, net->nbands);
    tts_convolution_run(nn, &net->mel_in, &s->mel_in, s->rows, &x);
    tts_stack_run(nn, &net->blocks, s->blocks, &x);

    size_t ngates = 3 * net->gru.width;
    float *out = s->samples;
    for (size_t done = 0, count; done < x.count && !tts_nn_cancelled(nn); done += count) {
        count = TTS_MIN(x.count - done, TTS_NN_ROWS);
        tts_linear_run(nn, &net->condition, s->gates + ngates, x.at + done * net->blocks.width,
                       net->blocks.width, count, TTS_STORE);
        tts_nn_lap(nn, "conditioning");
        /* The first and the last frame are held for the half hop beyond their centres. */
        const float *from = s->gates, *to = from + ngates;
        for (size_t i = 0; i < count; i++, from = to, to += ngates)
            out = s->position ? generate(s, out, STEPS, from, to)
                              : generate(s, out, STEPS / 2, to, to);
        memcpy(s->gates, from, ngates * sizeof *from);
        tts_nn_lap(nn, "samples");
    }
    if (frames->last && s->position)
        out = generate(s, out, STEPS / 2, s->gates, s->gates);
    *samples = s->samples;
    return (size_t)(out - s->samples);
}

const struct tts_vocoder tts_wavernn = {{"wavernn", sizeof(struct net), bind, new_state},
                                        .run = run};
const struct tts_vocoder tts_wavernn_small = {
    {"wavernn-small", sizeof(struct net), bind, new_state}, .run = run};
