/* Multi-band MelGAN, as voices/train/networks/melgan.py defines it. Each stage upsamples, adds a
 * projection of pitch-driven source signals, and applies residual dilated convolutions. A synthesis
 * filter bank joins the four sub-bands that result. */
#include <math.h>
#include <string.h>

#include "vocoder/oscillator.h"
#include "vocoder/tracker.h"

constexpr float LEAK = 0.2f;

enum {
    STAGES_MAX = 6,
    UNITS_MAX = 5,
    NSUBBANDS = 4,
    BANK_TAPS = 17,
    NSOURCES = 3,         /* a sine, pulses and noise */
    MARGIN = TTS_HOP / 2, /* samples of silence in the sources at each end of a sentence */
    STEP_FRAMES = 16      /* taken at a time, since a frame becomes 64 rows */
};

struct net {
    struct tts_tracker tracker;
    struct tts_linear mel_in, out, level, bank;
    unsigned rate_hz;
    size_t nstages, reach; /* reach: of all but the tracker, in frames */
    struct stage {
        size_t width, hop, nunits, reach; /* a row is `hop` samples; reach is in rows */
        struct tts_linear up, source_in, dilated[UNITS_MAX], pointwise[UNITS_MAX];
    } stages[STAGES_MAX];
};

struct state {
    const struct net *net;
    struct tts_nn *nn;
    struct tts_tracking track;
    struct tts_oscillator oscillator;
    float pitch, voiced; /* of the last frame */
    struct tts_queue sources, levels;
    size_t sources_from, levels_from; /* how many rows each has dropped */
    size_t nframes, nband_rows;       /* so far in this sentence */
    struct tts_history mel_in, level, out, bank;
    struct stage_state {
        struct tts_history up, units[UNITS_MAX];
        size_t nrows;
        float *rows;
    } stages[STAGES_MAX];
    float *mel, *frames, *narrow, *bands, *audio;
};

static void bind_stage(struct stage *stage, struct tts_weights *w, size_t index, size_t nin,
                       size_t hop)
{
    const char *up = TTS_NAME("ups.%zu", index), *source_in = TTS_NAME("hear.%zu", index);
    size_t width = stage->width = tts_weights_size(w, source_in, ".bias", 0),
           nout = tts_weights_size(w, up, ".bias", 0);
    bool divides =
        width % TTS_PANEL == 0 && nout > width && nout % width == 0 && hop % (nout / width) == 0;
    tts_weights_require(w, divides, up);
    stage->hop = divides ? hop / (nout / width) : hop;
    TTS_BIND_LINEAR(&stage->up, w, "", up, .nin = nin, .nout = nout, .convolution = true);
    tts_weights_require(w, stage->up.ntaps == 3, up);
    TTS_BIND_LINEAR(&stage->source_in, w, "", source_in, .nin = NSOURCES * 2 * stage->hop,
                    .nout = width, .exact = true);
    stage->nunits = stage->reach = 0;
    for (size_t i = 0, dilation = 1; i < UNITS_MAX; i++, dilation *= 3) {
        const char *unit = TTS_NAME("stacks.%zu.%zu.", index, i);
        if (!tts_weights_size(w, unit, "1.bias", 0))
            break;
        TTS_BIND_LINEAR(&stage->dilated[i], w, unit, "1", .nin = width, .nout = width,
                        .convolution = true);
        TTS_BIND_LINEAR(&stage->pointwise[i], w, unit, "3", .nin = width, .nout = width);
        tts_weights_require(w, stage->dilated[i].ntaps == 3, unit);
        stage->reach += dilation;
        stage->nunits++;
    }
}

static void bind(void *model, struct tts_weights *w)
{
    struct net *net = model;
    size_t nbands = w->source->width, width = tts_weights_size(w, "mel_in.bias", "", 0),
           hop = TTS_HOP;
    net->rate_hz = w->source->rate_hz;
    tts_tracker_bind(&net->tracker, w);
    TTS_BIND_LINEAR(&net->mel_in, w, "", "mel_in", .nin = nbands, .nout = width, .exact = true,
                    .convolution = true);
    TTS_BIND_LINEAR(&net->level, w, "", "level", .nin = nbands, .nout = NSUBBANDS, .exact = true,
                    .convolution = true);
    /* One more frame covers the last convolution and the bank. */
    net->reach = net->mel_in.ntaps / 2 + 1;
    net->nstages = 0;
    while (hop > NSUBBANDS && net->nstages < STAGES_MAX && !w->failed) {
        struct stage *stage = &net->stages[net->nstages];
        bind_stage(stage, w, net->nstages++, width, hop);
        width = stage->width;
        hop = stage->hop;
        net->reach += 1 + TTS_ROUND_UP(stage->reach * hop, TTS_HOP) / TTS_HOP;
    }
    tts_weights_require(w, hop == NSUBBANDS && w->source->hop == TTS_HOP, "the hop");
    tts_weights_require(w, net->level.ntaps <= net->mel_in.ntaps, "level");
    TTS_BIND_LINEAR(&net->out, w, "", "out", .nin = width, .nout = NSUBBANDS, .exact = true,
                    .convolution = true);
    TTS_BIND_LINEAR(&net->bank, w, "", "bank", .nin = BANK_TAPS * NSUBBANDS, .nout = NSUBBANDS,
                    .exact = true);
}

static void *new_state(const void *model, struct tts_nn *nn)
{
    const struct net *net = model;
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (!s)
        return nullptr;
    size_t nframes = STEP_FRAMES + net->reach + 2, nrows = nframes * TTS_HOP / NSUBBANDS;
    size_t nbands = TTS_PADDED(net->tracker.nbands), width = net->mel_in.matrix.nout;
    *s = (struct state){
        .net = net,
        .nn = nn,
        .track = tts_tracking_new(nn, &net->tracker, 0),
        .sources = tts_queue_new(nn, (nframes + 2) * TTS_HOP, NSOURCES),
        .levels = tts_queue_new(nn, nframes, TTS_PANEL),
        .mel_in = tts_history_new(nn, nbands, net->mel_in.ntaps),
        .level = tts_history_new(nn, nbands, net->level.ntaps),
        .bank = tts_history_new(nn, NSUBBANDS, BANK_TAPS),
        .mel = tts_nn_rows(nn, nframes, nbands, TTS_TAPS_MAX),
        .frames = tts_nn_rows(nn, nframes, width, 1),
        .narrow = tts_nn_rows(nn, nrows, TTS_PANEL, 0),
        .bands = tts_nn_rows(nn, nrows, NSUBBANDS, BANK_TAPS),
        .audio = tts_nn_rows(nn, TTS_FRAMES_MAX + net->tracker.reach + net->reach, TTS_HOP, 0),
    };
    for (size_t i = 0; i < net->nstages; i++) {
        const struct stage *stage = &net->stages[i];
        s->stages[i].up = tts_history_new(nn, width, 3);
        width = stage->width;
        for (size_t j = 0, dilation = 1; j < stage->nunits; j++, dilation *= 3)
            s->stages[i].units[j] = tts_history_new(nn, width, 2 * dilation + 1);
        s->stages[i].rows =
            tts_nn_rows(nn, nframes * TTS_HOP / stage->hop, width, stage->reach + TTS_TAPS_MAX);
    }
    s->out = tts_history_new(nn, width, net->out.ntaps);
    return s;
}

static void add_silence(struct state *s)
{
    memset(tts_queue_add(&s->sources, MARGIN), 0, sizeof(float) * MARGIN * NSOURCES);
}

/* Queues count source samples, gliding from the last frame's pitch and voicing to these. */
static void add_sources(struct state *s, size_t count, float pitch, float voiced)
{
    float pulses[TTS_HOP], noise[TTS_HOP], unused[TTS_HOP],
        *out = tts_queue_add(&s->sources, count);
    struct tts_glide glide = tts_oscillator_glide(&s->oscillator, count, s->pitch, pitch);
    s->nn->kernels->excite(pulses, noise, unused, count, &glide);
    double phase = glide.phase, cycles = glide.cycles, ratio = exp((double)glide.growth);
    for (size_t i = 0; i < count; i++, out += NSOURCES) {
        float voicing = s->voiced + (voiced - s->voiced) * ((float)i + 0.5f) / TTS_HOP;
        cycles *= ratio;
        phase += cycles;
        out[0] = sinf((float)(2 * TTS_PI * phase)) * voicing;
        out[1] = 0.3f * pulses[i] * voicing;
        out[2] = 0.3f * noise[i];
    }
    s->pitch = pitch;
    s->voiced = voiced;
}

/* Makes the sources and the levels of x->count frames, and leaves in x the first stage's input. */
static void take_frames(struct state *s, size_t first, struct tts_rows *x)
{
    const struct tts_tracking *track = &s->track;
    for (size_t i = first; i < first + x->count; i++, s->nframes++) {
        if (!s->nframes) {
            s->pitch = track->pitch.rows[i];
            s->voiced = track->voiced.rows[i];
        }
        add_sources(s, s->nframes ? TTS_HOP : TTS_HOP / 2, track->pitch.rows[i],
                    track->voiced.rows[i]);
    }
    if (x->last) {
        add_sources(s, TTS_HOP / 2, s->pitch, s->voiced);
        add_silence(s);
    }
    size_t count = x->count * track->mel.width;
    const float *mel = track->mel.rows + first * track->mel.width;
    struct tts_rows level = {memcpy(s->mel, mel, count * sizeof *mel), x->count, x->first, x->last};
    tts_convolution_run(s->nn, &s->net->level, &s->level, tts_queue_add(&s->levels, 0), &level);
    tts_queue_add(&s->levels, level.count);
    x->at = s->mel;
    tts_standardise(x->at, mel, count);
    tts_convolution_run(s->nn, &s->net->mel_in, &s->mel_in, s->frames, x);
}

/* Runs one residual unit in place, in the same way as tts_block_run. */
static void run_unit(struct tts_nn *nn, const struct tts_linear *dilated,
                     const struct tts_linear *pointwise, struct tts_history *history,
                     struct tts_rows *x)
{
    size_t width = history->width, gap = history->ntaps / 2 * width;
    tts_history_join(history, x);
    float *in = x->at;
    for (size_t done = 0, count; done < x->count && !tts_nn_cancelled(nn); done += count) {
        count = TTS_MIN(x->count - done, TTS_NN_ROWS);
        for (size_t tap = 0; tap < 3; tap++)
            nn->kernels->leaky(nn->mixed + tap * width, 3 * width, in + tap * gap, count, width,
                               LEAK);
        tts_linear_run(nn, dilated, nn->hidden, nn->mixed, 3 * width, count, TTS_STORE);
        nn->kernels->leaky(nn->hidden, width, nn->hidden, count, width, LEAK);
        memmove(in, in + gap, count * width * sizeof *in);
        tts_linear_run(nn, pointwise, in, nn->hidden, width, count, TTS_STORE_ADD);
        in += count * width;
    }
}

static void convolve_leaky(struct tts_nn *nn, const struct tts_linear *layer,
                           struct tts_history *history, float *y, struct tts_rows *x)
{
    nn->kernels->leaky(x->at, history->width, x->at, x->count, history->width, LEAK);
    tts_convolution_run(nn, layer, history, y, x);
}

/* Returns the first row of the sources that the stage still needs. */
static size_t run_stage(struct state *s, const struct stage *stage, struct stage_state *own,
                        struct tts_rows *x)
{
    convolve_leaky(s->nn, &stage->up, &own->up, own->rows, x);
    x->count *= stage->up.matrix.nout / stage->width;
    /* A row takes its own source samples, and half as many again on each side. */
    size_t source_at = MARGIN + own->nrows * stage->hop - stage->hop / 2;
    tts_linear_run(s->nn, &stage->source_in, x->at,
                   s->sources.rows + (source_at - s->sources_from) * NSOURCES,
                   stage->hop * NSOURCES, x->count, TTS_STORE_ADD);
    own->nrows += x->count;
    source_at += x->count * stage->hop;
    for (size_t i = 0; i < stage->nunits; i++)
        run_unit(s->nn, &stage->dilated[i], &stage->pointwise[i], &own->units[i], x);
    return source_at;
}

/* Scales the sub-bands by their levels, and joins them. Returns how many samples that made. */
static size_t join_bands(struct state *s, float *audio, struct tts_rows *x)
{
    enum { PER_FRAME = TTS_HOP / NSUBBANDS };
    convolve_leaky(s->nn, &s->net->out, &s->out, s->narrow, x);
    size_t before = 0;
    for (size_t i = 0; i < x->count; i++, s->nband_rows++) {
        size_t place = s->nband_rows - TTS_MIN(s->nband_rows, PER_FRAME / 2);
        float fraction =
            s->nband_rows < PER_FRAME / 2 ? 0 : ((float)(place % PER_FRAME) + 0.5f) / PER_FRAME;
        before = place / PER_FRAME - s->levels_from;
        const float *from = s->levels.rows + before * TTS_PANEL;
        const float *to = before + 1 < s->levels.count ? from + TTS_PANEL : from;
        for (size_t band = 0; band < NSUBBANDS; band++)
            s->bands[i * NSUBBANDS + band] =
                s->narrow[i * TTS_PANEL + band] *
                expf(fminf(from[band] + fraction * (to[band] - from[band]), 1));
    }
    tts_queue_drop(&s->levels, before);
    s->levels_from += before;

    x->at = s->bands;
    tts_history_join(&s->bank, x);
    /* The last window is read to the end of its panel. */
    memset(x->at + (x->count + BANK_TAPS - 1) * NSUBBANDS, 0, TTS_PANEL * sizeof(float));
    tts_linear_run(s->nn, &s->net->bank, s->narrow, x->at, NSUBBANDS, x->count, TTS_STORE);
    for (size_t i = 0; i < x->count; i++)
        memcpy(audio + i * NSUBBANDS, s->narrow + i * TTS_PANEL, NSUBBANDS * sizeof *audio);
    return x->count * NSUBBANDS;
}

static size_t run(void *state, const struct tts_frames *frames, const float **samples)
{
    struct state *s = state;
    const struct net *net = s->net;
    if (frames->first) {
        s->sources.count = s->sources_from = 0;
        s->levels.count = s->levels_from = 0;
        s->nframes = s->nband_rows = 0;
        s->oscillator = tts_oscillator_new(net->rate_hz, s->nn->setup->options.seed);
        for (size_t i = 0; i < net->nstages; i++)
            s->stages[i].nrows = 0;
        add_silence(s);
    }
    size_t ntracked = tts_tracking_run(s->nn, &s->track, frames), nsamples = 0;
    for (size_t done = 0; done == 0 || (done < ntracked && !tts_nn_cancelled(s->nn));
         done += STEP_FRAMES) {
        struct tts_rows x = {nullptr, TTS_MIN(ntracked - done, STEP_FRAMES), frames->first && !done,
                             frames->last && ntracked - done <= STEP_FRAMES};
        take_frames(s, done, &x);
        tts_nn_lap(s->nn, "sources");
        size_t needed = s->sources_from + s->sources.count;
        for (size_t i = 0; i < net->nstages; i++) {
            size_t source_at = run_stage(s, &net->stages[i], &s->stages[i], &x);
            needed = TTS_MIN(needed, source_at);
        }
        tts_queue_drop(&s->sources, needed - s->sources_from);
        s->sources_from = needed;
        tts_nn_lap(s->nn, "upsampling");
        nsamples += join_bands(s, s->audio + nsamples, &x);
        tts_nn_lap(s->nn, "sub-bands");
    }
    tts_tracking_drop(&s->track, ntracked);
    *samples = s->audio;
    return nsamples;
}

const struct tts_vocoder tts_melgan = {{"melgan", sizeof(struct net), bind, new_state}, .run = run};
