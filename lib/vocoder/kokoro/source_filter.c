/* The source-filter vocoder for Kokoro's frames, defined in voices/train/networks/kokoro_filter.py.
 * A network predicts filters for pulses at the frames' own pitch and for two noises. It knows of
 * the voice and of the sentence through the style and the mean of the features. */
#include <math.h>
#include <string.h>

#include "vocoder/curves.h"
#include "vocoder/kokoro/sentence.h"

enum {
    HOP = TTS_KOKORO_HOP,
    STEP = HOP / 2,                  /* between STFT windows, of which a frame has two */
    OVERHANG = (TTS_FFT - STEP) / 2, /* samples by which they pass each end of the frame */
    CHUNK = 48,                      /* frames that go into the network at a time */
    /* The sources are made in segments of one pitch. Each is a hop long, and is centred on the
     * start of its frame. A frame's windows lie within four of them, from that of the frame before.
     */
    NSEGMENTS = 4,
    FIRST_WINDOW = HOP + STEP - OVERHANG,
    /* A window is too long for the burst of a plosive. So its steady noise has an envelope, of this
     * many gains. */
    ENVELOPE_STEPS = 32
};
enum { PULSES, STEADY_NOISE, PULSED_NOISE, NSOURCES };

/* Pitch is given to the network as a number, and as a blend of two of these levels. */
enum { NLEVELS = 30, LEVELS_PER_OCTAVE = 6 };
constexpr float LOWEST_HZ = 40.0f; /* anything lower is unvoiced */
constexpr float HIGHEST_HZ = 1000.0f;

struct frame_input {
    float features[TTS_KOKORO_FEATURES], energy, octaves, levels[NLEVELS];
};

struct sentence_input {
    float style[TTS_KOKORO_STYLE], mean_features[TTS_KOKORO_FEATURES];
};

struct net {
    struct tts_linear frames_in, sentence_in, sentence_out, head, envelope_head;
    struct tts_stack blocks;
    struct tts_curves curves;
};

struct state {
    alignas(64) float sources[NSOURCES][NSEGMENTS * HOP + TTS_PANEL];
    alignas(64) struct tts_spectrum spectra[NSOURCES], mixed;
    alignas(64) struct tts_fft_tables analysis, synthesis;
    const struct net *net;
    struct tts_nn *nn;
    struct tts_history *blocks;
    struct frame_input *inputs;
    float *biases; /* [depth][width], added before each block */
    float *rows, *values, *phases, *envelopes;
    float *audio; /* from OVERHANG before frame `next_out`, less the samples that were last given */
    size_t nfinished;

    struct tts_kokoro_sentence sentence;
    size_t first, end;        /* the frames that are heard, and as many more as they depend on */
    size_t next_in, next_out; /* the next frame for the network, and the next to be rendered */
    double phase;             /* in cycles, at the start of the next segment */
};

static void bind(void *model, struct tts_weights *w)
{
    struct net *net = model;
    tts_kokoro_require_frames(w);
    tts_curves_bind(&net->curves, w);
    tts_stack_bind(&net->blocks, w, "blocks");
    size_t width = net->blocks.width, nunits = tts_weights_size(w, "sentence_in.bias", "", 0);
    TTS_BIND_LINEAR(&net->frames_in, w, "", "frames_in",
                    .nin = sizeof(struct frame_input) / sizeof(float), .nout = width,
                    .exact = true);
    TTS_BIND_LINEAR(&net->sentence_in, w, "", "sentence_in",
                    .nin = sizeof(struct sentence_input) / sizeof(float), .nout = nunits,
                    .exact = true);
    TTS_BIND_LINEAR(&net->sentence_out, w, "", "sentence_out", .nin = nunits,
                    .nout = net->blocks.depth * width, .exact = true);
    tts_head_bind(&net->head, w, "head.", width, net->curves.nknots * 2 * TTS_NCURVES, false);
    tts_head_bind(&net->envelope_head, w, "envelope_head.", width, (size_t)2 * ENVELOPE_STEPS,
                  false);
}

/* The step does not divide the window, so the squares of the overlapping windows do not add up to a
 * constant. Dividing the second window by their sum undoes the ripple. */
static void fill_tables(struct state *s)
{
    tts_fft_tables_fill(&s->analysis);
    s->synthesis = s->analysis;
    const float *window = s->analysis.window;
    float sums[STEP] = {};
    for (size_t i = 0; i < TTS_FFT; i++)
        sums[i % STEP] += window[i] * window[i];
    for (size_t i = 0; i < TTS_FFT; i++)
        s->synthesis.window[i] /= sums[i % STEP];
}

static void *new_state(const void *model, struct tts_nn *nn)
{
    const struct net *net = model;
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (!s)
        return nullptr;
    size_t nrows = CHUNK + net->blocks.reach;
    *s = (struct state){
        .net = net,
        .nn = nn,
        .blocks = tts_stack_histories(nn, &net->blocks),
        .inputs = tts_nn_alloc(nn, CHUNK * sizeof *s->inputs),
        .biases = tts_nn_rows(nn, net->blocks.depth, net->blocks.width, 0),
        .rows = tts_nn_rows(nn, nrows, net->blocks.width, net->blocks.reach),
        .values = tts_nn_rows(nn, TTS_NN_ROWS + 1, net->head.matrix.nout, 0),
        .phases = tts_nn_rows(nn, (size_t)2 * TTS_NN_ROWS, TTS_PADDED_BINS, 0),
        .envelopes = tts_nn_rows(nn, TTS_NN_ROWS, net->envelope_head.matrix.nout, 0),
        .audio = tts_nn_rows(nn, nrows + 2, HOP, 0),
    };
    fill_tables(s);
    return s;
}

/* Drops the oldest segment of the sources, and adds that of a frame. */
static void add_segment(struct state *s, size_t frame)
{
    float hz = frame < s->sentence.count ? s->sentence.frames[frame].pitch_hz : 0;
    float cycles = fminf(fmaxf(hz, LOWEST_HZ), HIGHEST_HZ) / TTS_KOKORO_RATE_HZ;
    float *added[NSOURCES];
    for (size_t i = 0; i < NSOURCES; i++) {
        memmove(s->sources[i], s->sources[i] + HOP, sizeof(float) * (NSEGMENTS - 1) * HOP);
        added[i] = s->sources[i] + (size_t)(NSEGMENTS - 1) * HOP;
    }
    struct tts_glide glide = {(float)s->phase - cycles / 2, cycles,
                              .noise_at = tts_scramble(s->nn->setup->options.seed) +
                                          (uint32_t)((frame + 1) * HOP)};
    s->nn->kernels->excite(added[PULSES], added[STEADY_NOISE], added[PULSED_NOISE], HOP, &glide);
    if (hz <= LOWEST_HZ) {
        memset(added[PULSES], 0, HOP * sizeof(float));
        memset(added[PULSED_NOISE], 0, HOP * sizeof(float));
    }
    s->phase += (double)hz * HOP / TTS_KOKORO_RATE_HZ;
    s->phase -= rint(s->phase);
}

/* The factors here and in describe_frame bring the inputs to about unit variance. */
static void find_biases(struct state *s)
{
    const struct tts_kokoro_sentence *sentence = &s->sentence;
    struct sentence_input input = {};
    tts_add_rows(input.mean_features, 0, sentence->frames->features, TTS_KOKORO_WIDTH,
                 sentence->count, TTS_KOKORO_FEATURES);
    for (size_t i = 0; i < TTS_KOKORO_FEATURES; i++)
        input.mean_features[i] *= 0.4f / (float)sentence->count;
    for (size_t i = 0; i < TTS_KOKORO_STYLE; i++)
        input.style[i] = 8 * sentence->frames->style[i];
    float *hidden = s->nn->hidden;
    tts_linear_run(s->nn, &s->net->sentence_in, hidden, (const float *)&input, 0, 1,
                   TTS_STORE_RELU);
    tts_linear_run(s->nn, &s->net->sentence_out, s->biases, hidden, 0, 1, TTS_STORE);
}

static void describe_frame(struct frame_input *input, const struct tts_kokoro_frame *frame)
{
    *input = (struct frame_input){.energy = frame->energy / 2};
    for (size_t i = 0; i < TTS_KOKORO_FEATURES; i++)
        input->features[i] = 0.4f * frame->features[i];
    if (!(frame->pitch_hz > LOWEST_HZ))
        return;
    float octaves = log2f(fminf(frame->pitch_hz, HIGHEST_HZ) / LOWEST_HZ);
    input->octaves = 3 * (octaves - 2);
    for (size_t i = 0; i < NLEVELS; i++)
        input->levels[i] = 4 * fmaxf(1 - fabsf(octaves * LEVELS_PER_OCTAVE - (float)i), 0);
}

static void begin(void *state, const struct tts_frames *frames)
{
    struct state *s = state;
    s->sentence = tts_kokoro_sentence(frames);
    size_t context = s->net->blocks.reach + 2; /* windows reach into the second frame away */
    s->first = s->sentence.first_heard - TTS_MIN(s->sentence.first_heard, context);
    s->end = TTS_MIN(s->sentence.end_heard + context, s->sentence.count);
    s->next_in = s->next_out = s->first;
    s->phase = 0;
    s->nfinished = 0;
    memset(s->audio, 0, sizeof(float) * 2 * OVERHANG);
    find_biases(s);
    /* Before frame 0 the index wraps round, to a frame that is not there and so is unvoiced. */
    for (size_t i = 0; i + 1 < NSEGMENTS; i++)
        add_segment(s, s->first - 1 + i);
}

/* Takes another chunk of frames, and returns the rows that have come through. */
static struct tts_rows run_network(struct state *s)
{
    const struct net *net = s->net;
    size_t width = net->blocks.width, left = s->end - s->next_in;
    struct tts_rows x = {s->rows, TTS_MIN(left, CHUNK), s->next_in == s->first, left <= CHUNK};
    for (size_t i = 0; i < x.count; i++)
        describe_frame(&s->inputs[i], &s->sentence.frames[s->next_in++]);
    tts_linear_run(s->nn, &net->frames_in, x.at, (const float *)s->inputs,
                   net->frames_in.matrix.nin, x.count, TTS_STORE);
    for (size_t i = 0; i < net->blocks.depth; i++) {
        tts_add_rows(x.at, width, s->biases + i * width, 0, x.count, width);
        tts_block_run(s->nn, &net->blocks.blocks[i], &s->blocks[i], &x);
    }
    tts_nn_lap(s->nn, "filter network");
    return x;
}

/* For up to TTS_NN_ROWS frames. */
static void predict_filters(struct state *s, const float *rows, size_t count)
{
    const struct net *net = s->net;
    size_t nknots = net->curves.nknots, stride = TTS_NCURVES * nknots;
    tts_linear_run(s->nn, &net->head, s->values, rows, net->blocks.width, count, TTS_STORE);
    for (float *gains = s->values; gains < s->values + 2 * count * stride; gains += stride)
        for (size_t i = 0; i < NSOURCES * nknots; i++)
            gains[i] = gains[i] < TTS_LOG_GAIN_MAX ? gains[i] : TTS_LOG_GAIN_MAX;
    tts_linear_run(s->nn, &net->curves.minimum_phase, s->phases, s->values, stride, 2 * count,
                   TTS_STORE);
    tts_linear_run(s->nn, &net->envelope_head, s->envelopes, rows, net->blocks.width, count,
                   TTS_STORE);
    tts_nn_lap(s->nn, "filters");
}

/* Finds the spectra of the sources in one of the windows whose filters were just predicted. */
static void analyse_sources(struct state *s, size_t window)
{
    enum { SAMPLES_PER_GAIN = TTS_FFT / ENVELOPE_STEPS };
    size_t first = FIRST_WINDOW + window % 2 * STEP;
    const float *log_gains = s->envelopes + window * ENVELOPE_STEPS;
    alignas(64) float noise[TTS_FFT];
    for (size_t step = 0; step < ENVELOPE_STEPS; step++) {
        float gain = expf(TTS_MIN(log_gains[step], TTS_LOG_GAIN_MAX));
        for (size_t i = step * SAMPLES_PER_GAIN; i < (step + 1) * SAMPLES_PER_GAIN; i++)
            noise[i] = gain * s->sources[STEADY_NOISE][first + i];
    }
    for (size_t i = 0; i < NSOURCES; i++)
        s->nn->kernels->analyse(&s->spectra[i], i == STEADY_NOISE ? noise : s->sources[i] + first,
                                &s->analysis);
}

/* Adds the frames whose filters were just predicted to the audio. */
static void render(struct state *s, size_t count)
{
    const struct tts_kernels *kernels = s->nn->kernels;
    const struct tts_curves *curves = &s->net->curves;
    const struct tts_sources sources = {&s->spectra[PULSES], &s->spectra[STEADY_NOISE],
                                        &s->spectra[PULSED_NOISE]};
    for (size_t frame = 0; frame < count; frame++, s->next_out++, s->nfinished += HOP) {
        float *audio = s->audio + s->nfinished;
        memset(audio + (size_t)2 * OVERHANG, 0, HOP * sizeof *audio);
        add_segment(s, s->next_out + NSEGMENTS - 2);
        for (size_t half = 0; half < 2; half++) {
            struct tts_filters filters =
                tts_curves_filters(curves, s->values, s->phases, 2 * frame + half);
            analyse_sources(s, 2 * frame + half);
            kernels->shape(&s->mixed, &sources, &filters, &curves->knots);
            kernels->synthesise(audio + half * STEP, &s->mixed, 1, &s->synthesis);
        }
    }
    tts_nn_lap(s->nn, "transforms");
}

static struct tts_samples next(void *state)
{
    struct state *s = state;
    memmove(s->audio, s->audio + s->nfinished, sizeof(float) * 2 * OVERHANG);
    s->nfinished = 0;
    size_t origin = s->next_out * HOP;
    struct tts_rows x = run_network(s);
    for (size_t done = 0, count; done < x.count && !tts_nn_cancelled(s->nn); done += count) {
        count = TTS_MIN(x.count - done, TTS_NN_ROWS);
        predict_filters(s, x.at + done * s->net->blocks.width, count);
        render(s, count);
    }
    /* These count samples from OVERHANG before the sentence, as `origin` does. */
    size_t finished = origin + s->nfinished + (x.last ? OVERHANG : 0);
    size_t from = TTS_MAX(origin, s->sentence.first_heard * HOP + OVERHANG),
           to = TTS_MIN(finished, s->sentence.end_heard * HOP + OVERHANG);
    if (from >= to)
        return (struct tts_samples){s->audio, 0, x.last};
    return (struct tts_samples){s->audio + (from - origin), to - from, x.last};
}

const struct tts_vocoder tts_kokoro_source_filter = {
    {"source-filter", sizeof(struct net), bind, new_state},
    .begin = begin,
    next,
    TTS_KOKORO_FRAMES_MAX,
    TTS_KOKORO_SPACE};
