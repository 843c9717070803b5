/* iSTFTNet, Kokoro's own generator. Two stages raise the rate of the features, to that of a very
 * short STFT. Each adds in a harmonic source, and takes the mean of three residual blocks. Those
 * normalise over the whole sentence, so only the inverse STFT is left for after `begin`. */
#include <math.h>
#include <string.h>

#include "nn/adain.h"
#include "vocoder/kokoro/short_stft.h"

enum {
    NSTAGES = 2,
    NBLOCKS = 3,
    NLAYERS = 6, /* in a block, with a skip connection round each pair */
    WINDOWS_PER_FRAME = TTS_KOKORO_HOP / TTS_SHORT_HOP,
    SOURCE_MARGIN = 3, /* rows of zeros at each end of the source, for the strided convolution */
    TILE_ROWS = 120,
    CHUNK = 16 * TTS_KOKORO_HOP /* samples that are given at a time */
};
static const size_t factors[NSTAGES] = {10, 6}; /* by which the stages raise the rate */
constexpr float SLOPE = 0.1f;
constexpr float LAST_SLOPE = 0.01f;

struct block {
    struct layer {
        struct tts_adain norm;
        const float *alpha, *inverse_alpha;
        struct tts_dilated convolution;
    } layers[NLAYERS];
};

struct net {
    const float *harmonics, *source_bias;
    struct stage {
        size_t width;
        struct tts_dilated up;
        struct tts_linear source_in;
        struct block source, blocks[NBLOCKS];
    } stages[NSTAGES];
    struct tts_linear out;
};

struct state {
    const struct net *net;
    struct tts_nn *nn;
    struct tts_short_stft stft;
    struct tts_styling styling;
    struct tts_sequence source; /* its spectra, between the margins */
    struct tts_sequence x;      /* the sum of the last stage's blocks */
    struct tts_sequence input, inner, outer;
    size_t next_sample, end_sample;
    float audio[CHUNK + 2 * TTS_SHORT_FFT];
};

static void bind_snake(struct layer *layer, struct tts_weights *w, const char *name, size_t width)
{
    layer->alpha = tts_weights_table(w, name, ".alpha", width, 1, 1);
    float *inverse = tts_weights_take(w, width * sizeof *inverse);
    for (size_t i = 0; w->filling && i < width; i++)
        inverse[i] = fabsf(layer->alpha[i]) > 1e-20f ? 1 / layer->alpha[i] : 0;
    layer->inverse_alpha = inverse;
}

static void bind_block(struct block *block, struct tts_weights *w, const char *prefix, size_t width)
{
    for (size_t i = 0; i < NLAYERS; i++) {
        struct layer *layer = &block->layers[i];
        const char *name = TTS_NAME("%s.%zu", prefix, i);
        tts_adain_bind(&layer->norm, w, TTS_NAME("%s.norm", name), TTS_KOKORO_STYLE, width);
        bind_snake(layer, w, name, width);
        tts_dilated_bind(&layer->convolution, w,
                         (struct tts_dilated_spec){TTS_NAME("%s.conv", name), width, width, 1,
                                                   .slope = 1, .gain = 1, TILE_ROWS});
        tts_weights_require(w, layer->convolution.taps.ntaps % 2, name);
    }
}

static void bind(void *model, struct tts_weights *w)
{
    struct net *net = model;
    tts_kokoro_require_frames(w);
    net->harmonics = tts_weights_table(w, "harmonics", ".weight", 1, TTS_HARMONICS, TTS_HARMONICS);
    net->source_bias = tts_weights_table(w, "harmonics", ".bias", 1, 1, 1);
    size_t nin = TTS_KOKORO_FEATURES;
    for (size_t i = 0; i < NSTAGES; nin = net->stages[i++].width) {
        struct stage *stage = &net->stages[i];
        const char *name = TTS_NAME("stage.%zu", i);
        size_t width = stage->width = tts_weights_size(w, name, ".up.bias", 0);
        tts_dilated_bind(&stage->up, w,
                         (struct tts_dilated_spec){TTS_NAME("%s.up", name), nin, width, factors[i],
                                                   SLOPE, i ? 1.0f / NBLOCKS : 1, TILE_ROWS / 4});
        TTS_BIND_LINEAR(&stage->source_in, w, name, ".source_in", .nin = TTS_SHORT_VALUES,
                        .nout = width, .exact = true, .convolution = true, .strided = true);
        tts_weights_require(
            w, stage->up.span == 1 && stage->source_in.ntaps == (i ? 1 : 2 * factors[1]), name);
        bind_block(&stage->source, w, TTS_NAME("%s.source", name), width);
        for (size_t k = 0; k < NBLOCKS; k++)
            bind_block(&stage->blocks[k], w, TTS_NAME("%s.block.%zu", name, k), width);
    }
    TTS_BIND_LINEAR(&net->out, w, "", "out", .nin = nin, .nout = TTS_SHORT_VALUES, .exact = true,
                    .convolution = true);
}

static void *new_state(const void *model, struct tts_nn *nn)
{
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (s) {
        *s = (struct state){model, .nn = nn};
        tts_short_stft_init(&s->stft);
    }
    return s;
}

static void analyse_source(struct tts_nn *, const void *state, size_t first, size_t count)
{
    const struct state *s = state;
    for (size_t i = first; i < first + count; i++)
        tts_short_analyse(&s->stft, tts_sequence_row(&s->source, SOURCE_MARGIN + i),
                          s->inner.rows + i * TTS_SHORT_HOP);
}

/* `given` takes the place of the spectra, unless it is null. */
static void make_source(struct state *s, const struct tts_kokoro_sentence *sentence,
                        const float *given)
{
    enum { HALF = TTS_SHORT_FFT / 2 };
    size_t nwindows = sentence->count * WINDOWS_PER_FRAME + 1,
           nsamples = sentence->count * TTS_KOKORO_HOP;
    tts_sequence_shape(s->nn, &s->inner, nsamples + TTS_SHORT_FFT, 1);
    if (!tts_sequence_shape(s->nn, &s->source, nwindows + (size_t)2 * SOURCE_MARGIN,
                            TTS_SHORT_WIDTH))
        return;
    memset(s->source.rows, 0, s->source.count * s->source.width * sizeof(float));
    if (given) {
        tts_add_rows(tts_sequence_row(&s->source, SOURCE_MARGIN), TTS_SHORT_WIDTH, given,
                     TTS_SHORT_VALUES, nwindows, TTS_SHORT_VALUES);
        return;
    }
    float *first = s->inner.rows + HALF, *last = first + nsamples - 1;
    tts_harmonic_source(first, sentence, s->net->harmonics, *s->net->source_bias);
    for (ptrdiff_t i = 1; i <= HALF; i++) {
        first[-i] = first[i];
        last[i] = last[-i];
    }
    tts_share_rows(s->nn, nwindows, CHUNK, analyse_source, s);
    tts_nn_lap(s->nn, "harmonic source");
}

static void run_layer(struct state *s, const struct layer *layer, struct tts_sequence *y,
                      const struct tts_sequence *x, const struct tts_sequence *addend,
                      enum tts_store store)
{
    s->styling.modulation.alpha = layer->alpha;
    s->styling.modulation.inverse_alpha = layer->inverse_alpha;
    struct tts_input input = tts_adain_run(s->nn, &layer->norm, &s->styling, x);
    tts_sequence_dilated(s->nn, &layer->convolution, y, input, addend, store);
}

/* Stores the block's output for s->input in y, or adds it. y may be s->input. */
static void run_block(struct state *s, const struct block *block, struct tts_sequence *y,
                      enum tts_store store)
{
    const struct layer *layers = block->layers;
    run_layer(s, &layers[0], &s->inner, &s->input, nullptr, TTS_STORE);
    run_layer(s, &layers[1], &s->outer, &s->inner, &s->input, TTS_STORE);
    run_layer(s, &layers[2], &s->inner, &s->outer, nullptr, TTS_STORE);
    run_layer(s, &layers[3], &s->outer, &s->inner, nullptr, TTS_STORE_ADD);
    run_layer(s, &layers[4], &s->inner, &s->outer, nullptr, TTS_STORE);
    run_layer(s, &layers[5], y, &s->inner, &s->outer, store);
}

static void run_stage(struct state *s, size_t index)
{
    const struct stage *stage = &s->net->stages[index];
    /* The last stage has a row for each of the STFT's windows, which are one more than its hops. */
    bool last = index == NSTAGES - 1;
    size_t factor = factors[index], width = TTS_PADDED(stage->width);
    size_t count = s->x.count * factor + (last ? 1 : 0), stride = last ? 1 : factors[1];
    if (!tts_sequence_shape(s->nn, &s->input, count, width))
        return;
    tts_linear_run(s->nn, &stage->source_in, s->input.rows,
                   tts_sequence_row(&s->source, SOURCE_MARGIN - stride / 2),
                   stride * TTS_SHORT_WIDTH, count, TTS_STORE);
    run_block(s, &stage->source, &s->input, TTS_STORE);

    tts_sequence_dilated(s->nn, &stage->up, &s->inner, (struct tts_input){.x = &s->x}, nullptr,
                         TTS_STORE);
    if (!tts_nn_goes_on(s->nn))
        return;
    /* The transposed convolution makes half a step too much at each end. */
    float *raised = s->inner.rows + factor / 2 * width;
    if (last) /* the extra row is a reflection */
        raised = memcpy(raised - width, raised + width, width * sizeof *raised);
    tts_add_rows(s->input.rows, width, raised, width, count, width);
    for (size_t i = 0; i < NBLOCKS; i++)
        run_block(s, &stage->blocks[i], &s->x, i ? TTS_STORE_ADD : TTS_STORE);
    tts_nn_lap(s->nn, last ? "second stage" : "first stage");
}

/* Leaves the spectra of the speech in s->outer. */
static void predict_spectra(struct state *s)
{
    for (size_t i = 0; i < TTS_COUNT(s->styling.gain); i++) {
        s->styling.gain[i] = 1.0f / NBLOCKS;
        s->styling.bias[i] = 0;
    }
    struct tts_modulation mean = {s->styling.gain, s->styling.bias, .slope = LAST_SLOPE};
    tts_sequence_linear(s->nn, &s->net->out, &s->outer,
                        (struct tts_input){&s->x, .modulation = &mean}, TTS_STORE);
    tts_nn_lap(s->nn, "spectra");
}

static void begin(void *state, const struct tts_frames *frames)
{
    struct state *s = state;
    struct tts_kokoro_sentence sentence = tts_kokoro_sentence(frames);
    s->next_sample = sentence.first_heard * TTS_KOKORO_HOP;
    s->end_sample = sentence.end_heard * TTS_KOKORO_HOP;
    s->styling.style = sentence.frames->style;
    if (!tts_sequence_shape(s->nn, &s->x, sentence.count, TTS_KOKORO_FEATURES))
        return;
    for (size_t i = 0; i < sentence.count; i++)
        memcpy(tts_sequence_row(&s->x, i), sentence.frames[i].features,
               sizeof sentence.frames->features);
    make_source(s, &sentence, frames->source);
    for (size_t i = 0; i < NSTAGES; i++)
        run_stage(s, i);
    predict_spectra(s);
}

static struct tts_samples next(void *state)
{
    struct state *s = state;
    size_t count = TTS_MIN(s->end_sample - s->next_sample, CHUNK);
    /* The audio begins with the window before the one that is centred on the first sample. */
    size_t centred = s->next_sample / TTS_SHORT_HOP;
    size_t end = TTS_MIN(centred + count / TTS_SHORT_HOP + 2, s->outer.count);
    memset(s->audio, 0, sizeof s->audio);
    for (size_t window = centred ? centred - 1 : 0; window < end; window++)
        tts_short_synthesise(&s->stft, s->audio + (window + 1 - centred) * TTS_SHORT_HOP,
                             tts_sequence_row(&s->outer, window));
    s->next_sample += count;
    tts_nn_lap(s->nn, "transforms");
    return (struct tts_samples){s->audio + TTS_SHORT_HOP + TTS_SHORT_FFT / 2, count,
                                s->next_sample == s->end_sample};
}

const struct tts_vocoder tts_istftnet = {{"istftnet", sizeof(struct net), bind, new_state},
                                         .begin = begin,
                                         next,
                                         TTS_KOKORO_FRAMES_MAX,
                                         TTS_KOKORO_SPACE};
