/* HiFi-GAN, the decoder of a Piper voice. Each stage upsamples with a transposed convolution, and
 * then averages a few branches of residual dilated convolutions.
 *
 * Frames go through in fixed blocks. Each stage splits its input into chunks that fit the CPU
 * cache, and passes each down the remaining stages before it starts the next. The splits depend
 * only on the sentence's length, so the samples do not depend on how the frames arrive. */
#include <string.h>

#include "nn/delay_line.h"
#include "nn/dilated.h"
#include "nn/packing.h"
#include "nn/speakers.h"
#include "vocoder/model.h"

enum {
    STAGES_MAX = 6,
    BRANCHES_MAX = 4,
    CONVS_MAX = 8,
    BLOCK_FRAMES = 16,
    TILE_ROWS =
        64, /* rows that share an int8 scale; more are a little faster, and a little noisier */
    CHUNK_VALUES = 1 << 14,
    REACH_MAX = 1024
};
constexpr float LEAK = 0.1f;
constexpr float LAST_LEAK = 0.01f;

struct branch {
    size_t count, reach;
    size_t convs_per_residual;
    struct tts_dilated convs[CONVS_MAX];
};

struct stage {
    struct tts_dilated up; /* makes `stride` rows a step; a sentence's first `lead` are dropped */
    size_t stride, lead, width, reach, chunk_steps;
    struct branch branches[BRANCHES_MAX];
};

struct net {
    size_t latent, hop, nstages, nbranches;
    struct tts_dilated pre;
    struct tts_speakers speakers;
    struct tts_linear cond;
    struct stage stages[STAGES_MAX];
    struct tts_matrix post; /* makes a panel of samples at a time */
    size_t post_width, post_reach;
};

struct state {
    const struct net *net;
    struct tts_nn *nn;
    struct tts_delay_line latent, inputs[STAGES_MAX + 1]; /* of each stage, and of conv_post */
    struct {
        struct tts_delay_line x, convs[BRANCHES_MAX][CONVS_MAX];
        ptrdiff_t nsteps;
    } stages[STAGES_MAX];
    float *latent_buffer, *input_buffers[STAGES_MAX + 1], *x_buffer, *conv_buffers[3];
    float *block, *cond, *samples;
    size_t nbuffered, nsamples;
    ptrdiff_t nemitted;
};

static void bind_branch(struct branch *branch, struct tts_weights *w, size_t number,
                        struct tts_dilated_spec spec)
{
    branch->convs_per_residual =
        tts_weights_size(w, TTS_NAME("resblocks.%zu.convs1.0", number), ".bias", 0) ? 2 : 1;
    branch->reach = 0;
    for (branch->count = 0; branch->count < CONVS_MAX; branch->count++) {
        size_t i = branch->count;
        const char *list = i % 2 ? "convs2" : "convs1";
        if (branch->convs_per_residual == 1)
            list = "convs";
        spec.name = TTS_NAME("resblocks.%zu.%s.%zu", number, list, i / branch->convs_per_residual);
        if (i && i % branch->convs_per_residual == 0 && !tts_weights_size(w, spec.name, ".bias", 0))
            break;
        tts_dilated_bind(&branch->convs[i], w, spec);
        branch->reach += branch->convs[i].span / 2;
        tts_weights_require(w, branch->convs[i].taps.ntaps % 2 && branch->reach <= REACH_MAX,
                            spec.name);
    }
}

/* Returns the stage's number of output channels. */
static size_t bind_stage(struct net *net, struct tts_weights *w, size_t i, size_t nin)
{
    struct stage *stage = &net->stages[i];
    const char *name = TTS_NAME("ups.%zu", i);
    size_t width = TTS_MAX(tts_weights_size(w, name, ".bias", 0), 1);
    stage->width = TTS_PADDED(width);
    stage->stride = TTS_MAX(tts_weights_size(w, name, ".weight", 0) / width, 1);
    stage->chunk_steps =
        TTS_ROUND_UP(1 + (CHUNK_VALUES - 1) / stage->width / stage->stride, TTS_NN_ROWS);
    /* The previous stage only sums its branches, so this gain turns the sum into a mean. */
    tts_dilated_bind(&stage->up, w,
                     (struct tts_dilated_spec){name, nin, width, stage->stride, LEAK,
                                               i ? 1 / (float)net->nbranches : 1, TILE_ROWS / 4});
    stage->lead = stage->up.span * stage->stride / 2;
    net->hop *= stage->stride;
    tts_weights_require(w,
                        stage->up.taps.dilation == 1 && stage->up.span * stage->stride % 2 == 0 &&
                            net->hop <= w->source->hop,
                        name);
    stage->reach = 0;
    for (size_t b = 0; b < net->nbranches && !w->failed; b++) {
        bind_branch(&stage->branches[b], w, i * net->nbranches + b,
                    (struct tts_dilated_spec){nullptr, width, width, 1, LEAK, 1, TILE_ROWS});
        stage->reach = TTS_MAX(stage->reach, stage->branches[b].reach);
    }
    return width;
}

/* The last convolution has one output channel, which would use a sixteenth of a panel. So it is
 * packed to make TTS_PANEL consecutive samples at once, each with the taps shifted by one row. */
static void bind_post(struct net *net, struct tts_weights *w, size_t nin)
{
    size_t ntaps = tts_weights_size(w, "conv_post.weight", "", 2),
           width = net->post_width = TTS_PADDED(nin);
    size_t window = (TTS_PANEL + ntaps - 1) * width;
    const struct tts_tensor *tensor = tts_weights_need(w, "conv_post.weight", "", 1, nin, ntaps);
    tts_weights_require(w, ntaps % 2 && window <= TTS_WIDTH_MAX, "conv_post");
    net->post_reach = ntaps / 2;
    struct tts_packing p = tts_packing_take(&net->post, w, window, TTS_PANEL, false);
    for (size_t out = 0; w->filling && out < TTS_PANEL; out++) {
        float row[TTS_WIDTH_MAX] = {};
        tts_packing_read(w, tensor, 0, row + out * width);
        for (size_t i = 0; i < window; i++)
            row[i] /= (float)net->nbranches;
        tts_packing_put(&p, out, row);
    }
}

static void bind(void *model, struct tts_weights *w)
{
    struct net *net = model;
    size_t width = tts_weights_size(w, "conv_pre.bias", "", 0), nblocks = 0;
    net->latent = w->source->width;
    tts_dilated_bind(
        &net->pre, w,
        (struct tts_dilated_spec){"conv_pre", net->latent, width, 1, 1, 1, BLOCK_FRAMES});
    tts_speakers_bind(&net->speakers, w);
    tts_speakers_bind_layer(&net->speakers, &net->cond, w, "cond", width);
    net->nstages = tts_weights_count(w, "ups", ".bias", STAGES_MAX);
    while (tts_weights_size(w, TTS_NAME("resblocks.%zu.convs", nblocks), ".0.bias", 0) ||
           tts_weights_size(w, TTS_NAME("resblocks.%zu.convs1", nblocks), ".0.bias", 0))
        nblocks++;
    net->nbranches = nblocks / TTS_MAX(net->nstages, 1);
    tts_weights_require(w,
                        net->pre.taps.ntaps % 2 && net->nbranches &&
                            net->nbranches <= BRANCHES_MAX &&
                            nblocks == net->nbranches * net->nstages,
                        "resblocks");
    net->hop = 1;
    for (size_t i = 0; i < net->nstages && !w->failed; i++)
        width = bind_stage(net, w, i, width);
    tts_weights_require(w, net->hop == w->source->hop, "hop");
    bind_post(net, w, width);
}

static float *new_buffer(struct tts_nn *nn, const struct tts_delay_line *line, size_t nrows)
{
    return tts_nn_rows(nn, nrows + 2 * line->keep, line->width, 0);
}

static void *new_state(const void *model, struct tts_nn *nn)
{
    const struct net *net = model;
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (!s)
        return nullptr;
    *s = (struct state){net, nn, .latent = tts_delay_line_new(nn, net->pre.width, net->pre.span)};
    s->latent_buffer = new_buffer(nn, &s->latent, BLOCK_FRAMES);
    s->block = tts_nn_rows(nn, BLOCK_FRAMES, net->latent, 0);
    s->cond = tts_nn_rows(nn, 1, net->pre.nout, 0);

    size_t nrows = BLOCK_FRAMES + net->pre.span, lag = nrows, largest = 0;
    for (size_t i = 0; i < net->nstages; i++) {
        const struct stage *stage = &net->stages[i];
        s->inputs[i] = tts_delay_line_new(nn, stage->up.width, stage->up.span);
        s->input_buffers[i] = new_buffer(nn, &s->inputs[i], nrows);
        s->stages[i].x = tts_delay_line_new(nn, stage->width, 2 * stage->reach);
        for (size_t b = 0; b < net->nbranches; b++) {
            /* Keep enough for the next convolution, and for a residual that bypasses two. */
            const struct branch *branch = &stage->branches[b];
            for (size_t j = 1; j < branch->count; j++) {
                size_t extra = j % branch->convs_per_residual + 1 < branch->convs_per_residual
                                   ? branch->convs[j + 1].span / 2
                                   : 0;
                s->stages[i].convs[b][j - 1] =
                    tts_delay_line_new(nn, stage->width, branch->convs[j].span + extra);
            }
        }
        nrows = (stage->chunk_steps + stage->up.span) * stage->stride + stage->reach;
        largest = TTS_MAX(largest, (nrows + 4 * stage->reach) * stage->width);
        lag = (lag + stage->up.span) * stage->stride + stage->reach;
    }
    struct tts_delay_line *last = &s->inputs[net->nstages];
    *last = tts_delay_line_new(nn, net->post_width, 2 * net->post_reach + TTS_PANEL);
    s->input_buffers[net->nstages] = new_buffer(nn, last, nrows);
    s->x_buffer = tts_nn_rows(nn, largest, 1, 0);
    for (size_t i = 0; i < TTS_COUNT(s->conv_buffers); i++)
        s->conv_buffers[i] = tts_nn_rows(nn, largest, 1, 0);
    s->samples = tts_nn_rows(nn, TTS_FRAMES_MAX * net->hop + lag + 2 * last->keep, 1, 0);
    return s;
}

static void rewind_all(struct state *s)
{
    const struct net *net = s->net;
    tts_delay_line_rewind(&s->latent, 0);
    for (size_t i = 0; i <= net->nstages; i++)
        tts_delay_line_rewind(&s->inputs[i], 0);
    for (size_t i = 0; i < net->nstages; i++) {
        tts_delay_line_rewind(&s->stages[i].x, -(ptrdiff_t)net->stages[i].lead);
        for (size_t b = 0; b < net->nbranches; b++)
            for (size_t j = 1; j < net->stages[i].branches[b].count; j++)
                tts_delay_line_rewind(&s->stages[i].convs[b][j - 1], 0);
        s->stages[i].nsteps = 0;
    }
    s->nbuffered = 0;
    s->nemitted = 0;
}

static void run_post(struct state *s, bool last)
{
    const struct net *net = s->net;
    struct tts_delay_line *line = &s->inputs[net->nstages];
    ptrdiff_t reach = (ptrdiff_t)net->post_reach;
    size_t count = (size_t)TTS_MAX(line->end - s->nemitted - (last ? 0 : reach), 0);
    if (!last)
        count -= count % TTS_PANEL;
    float *x = tts_delay_line_at(line, s->nemitted - reach), *y = s->samples + s->nsamples;
    size_t padded = TTS_PADDED(count);
    if (!count)
        return;
    s->nn->kernels->leaky(x, line->width, x, padded + 2 * net->post_reach, line->width, LAST_LEAK);
    s->nn->kernels->multiply(y, TTS_PANEL, x, TTS_PANEL * line->width, padded / TTS_PANEL,
                             &net->post, TTS_STORE);
    s->nn->kernels->gate(y, y, nullptr, padded);
    s->nemitted += (ptrdiff_t)count;
    s->nsamples += count;
    tts_nn_lap(s->nn, "waveform");
}

/* Runs branch b of stage i up to time `end`, into the open delay line `out`. Each convolution runs
 * only as far past `end` as the later ones need, so that all branches end at the same time. */
static void run_branch(struct state *s, size_t i, size_t b, struct tts_delay_line *out,
                       ptrdiff_t end, bool last)
{
    const struct branch *branch = &s->net->stages[i].branches[b];
    const struct tts_delay_line *in = &s->stages[i].x, *residual = in;
    ptrdiff_t ahead = (ptrdiff_t)branch->reach;
    for (size_t j = 0; j < branch->count; j++) {
        ptrdiff_t reach = (ptrdiff_t)branch->convs[j].span / 2;
        bool final = j + 1 == branch->count,
             adds_residual = (j + 1) % branch->convs_per_residual == 0;
        struct tts_delay_line *to = final ? out : &s->stages[i].convs[b][j];
        ahead -= reach;
        ptrdiff_t from = to->end, until = last ? end : TTS_MAX(end + ahead, 0);
        float *y = final ? out->rows : tts_delay_line_open(to, s->conv_buffers[j % 3]);
        if (until > from)
            tts_dilated_run(s->nn, &branch->convs[j], y, tts_delay_line_at(in, from - reach),
                            (size_t)(until - from),
                            adds_residual ? tts_delay_line_at(residual, from) : nullptr,
                            final && b ? TTS_STORE_ADD : TTS_STORE);
        if (!final)
            tts_delay_line_close(to, until, last);
        in = to;
        if (adds_residual)
            residual = to;
    }
}

static void run_stage(struct state *s, size_t i, bool last)
{
    static const char *const names[STAGES_MAX] = {"stage 1", "stage 2", "stage 3",
                                                  "stage 4", "stage 5", "stage 6"};
    if (i == s->net->nstages) {
        run_post(s, last);
        return;
    }
    const struct stage *stage = &s->net->stages[i];
    struct tts_delay_line *in = &s->inputs[i], *x = &s->stages[i].x, *out = &s->inputs[i + 1];
    ptrdiff_t *nsteps = &s->stages[i].nsteps, span = (ptrdiff_t)stage->up.span,
              stride = (ptrdiff_t)stage->stride;
    for (bool more = true; more && !tts_nn_cancelled(s->nn);) {
        ptrdiff_t count = TTS_MIN(in->end - *nsteps, (ptrdiff_t)stage->chunk_steps);
        more = *nsteps + count < in->end;
        bool ends = last && !more;
        if (ends)
            count += span;
        tts_dilated_run(s->nn, &stage->up, tts_delay_line_open(x, s->x_buffer),
                        tts_delay_line_at(in, *nsteps - span), (size_t)count, nullptr, TTS_STORE);
        *nsteps += count;
        tts_delay_line_close(x, ends ? in->end * stride : x->end + count * stride, ends);

        ptrdiff_t end = x->end - (ends ? 0 : (ptrdiff_t)stage->reach);
        tts_delay_line_open(out, s->input_buffers[i + 1]);
        for (size_t b = 0; b < s->net->nbranches; b++)
            run_branch(s, i, b, out, end, ends);
        tts_delay_line_close(out, TTS_MAX(end, 0), ends);
        tts_nn_lap(s->nn, names[i]);
        run_stage(s, i + 1, ends);
    }
}

static void run_block(struct state *s, bool last)
{
    const struct net *net = s->net;
    struct tts_delay_line *in = &s->latent, *out = &s->inputs[0];
    float *rows = memset(tts_delay_line_open(in, s->latent_buffer), 0,
                         s->nbuffered * in->width * sizeof(float));
    for (size_t i = 0; i < s->nbuffered; i++)
        memcpy(rows + i * in->width, s->block + i * net->latent, net->latent * sizeof(float));
    tts_delay_line_close(in, in->end + (ptrdiff_t)s->nbuffered, last);
    s->nbuffered = 0;

    ptrdiff_t reach = (ptrdiff_t)net->pre.span / 2, end = TTS_MAX(in->end - (last ? 0 : reach), 0);
    size_t count = (size_t)(end - out->end);
    rows = tts_delay_line_open(out, s->input_buffers[0]);
    if (count)
        tts_dilated_run(s->nn, &net->pre, rows, tts_delay_line_at(in, out->end - reach), count,
                        nullptr, TTS_STORE);
    tts_add_rows(rows, out->width, s->cond, 0, count, out->width);
    tts_delay_line_close(out, end, last);
    run_stage(s, 0, last);
}

static size_t run(void *state, const struct tts_frames *frames, const float **samples)
{
    struct state *s = state;
    const struct net *net = s->net;
    if (frames->first) {
        rewind_all(s);
        tts_speakers_run(s->nn, &net->speakers, &net->cond, s->cond, frames->speaker);
    }
    s->nsamples = 0;
    for (size_t i = 0; i < frames->count; i++) {
        memcpy(s->block + s->nbuffered++ * net->latent, frames->at + i * net->latent,
               net->latent * sizeof(float));
        if (s->nbuffered == BLOCK_FRAMES)
            run_block(s, false);
    }
    if (frames->last)
        run_block(s, true);
    *samples = s->samples;
    return s->nsamples;
}

const struct tts_vocoder tts_hifigan = {
    {"hifi-gan", sizeof(struct net), bind, new_state}, .run = run, .pitch_by_rate = true};
