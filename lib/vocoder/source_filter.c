/* The source-filter vocoder, defined in voices/train/networks/source_filter.py. One network tracks
 * the pitch in the mel frames, and another predicts the filters that excitation.c applies. */
#include <string.h>

#include "nn/pitch.h"
#include "vocoder/curves.h"
#include "vocoder/excitation.h"
#include "vocoder/tracker.h"

constexpr float LEAST_VOICED = 0.02f; /* below which a frame is noise alone, and costs less */

struct net {
    size_t nbands;
    unsigned rate_hz;
    struct tts_tracker tracker;
    struct tts_linear mel_in, head, level;
    struct tts_stack blocks;
    struct tts_comb comb;
    struct tts_curves curves;
};

struct state {
    struct tts_excitation excitation;
    const struct net *net;
    struct tts_nn *nn;
    struct tts_history mel_in, *blocks;
    struct tts_tracking track; /* from the next frame to be rendered */
    size_t nheld;              /* where in audio the unfinished samples lie */
    float *inputs, *rows, *heads, *levels, *phases, *audio;
};

static void bind(void *model, struct tts_weights *w)
{
    struct net *net = model;
    size_t nbands = net->nbands = w->source->width;
    size_t nknots = tts_weights_size(w, "knots", "", 0);
    net->rate_hz = w->source->rate_hz;
    tts_weights_require(w, w->source->hop == TTS_HOP, "the hop");

    tts_tracker_bind(&net->tracker, w);
    tts_comb_bind(&net->comb, w, nbands);
    tts_stack_bind(&net->blocks, w, "blocks");
    TTS_BIND_LINEAR(&net->mel_in, w, "", "mel_in", .nin = 2 * nbands + 2, .nout = net->blocks.width,
                    .convolution = true);
    tts_head_bind(&net->head, w, "head.", net->blocks.width, nknots * 2 * TTS_NCURVES, false);
    TTS_BIND_LINEAR(&net->level, w, "", "level", .nin = nbands, .nout = nknots, .exact = true);
    tts_weights_require(w, net->blocks.reach >= TTS_PITCH_LEAD, "blocks");
    tts_curves_bind(&net->curves, w);
}

static void *new_state(const void *model, struct tts_nn *nn)
{
    const struct net *net = model;
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (!s)
        return nullptr;
    size_t reach = net->mel_in.ntaps / 2 + net->blocks.reach;
    size_t nrows = TTS_FRAMES_MAX + net->tracker.reach + reach,
           ninputs = TTS_PADDED(2 * net->nbands + 2);
    *s = (struct state){
        .net = net,
        .nn = nn,
        .mel_in = tts_history_new(nn, ninputs, net->mel_in.ntaps),
        .track = tts_tracking_new(nn, &net->tracker, reach),
        .blocks = tts_stack_histories(nn, &net->blocks),
        .inputs = tts_nn_rows(nn, nrows, ninputs, reach),
        .rows = tts_nn_rows(nn, nrows, net->blocks.width, reach),
        .heads = tts_nn_rows(nn, TTS_NN_ROWS + 1, net->head.matrix.nout, 0),
        .levels = tts_nn_rows(nn, TTS_NN_ROWS, net->curves.nknots, 0),
        .phases = tts_nn_rows(nn, (size_t)2 * TTS_NN_ROWS, TTS_PADDED_BINS, 0),
        .audio = tts_nn_rows(nn, nrows + 2, TTS_HOP, 0),
    };
    tts_excitation_init(&s->excitation, nn->kernels, &net->curves.knots);
    return s;
}

/* Runs on the x->count frames whose pitch was just tracked. */
static void run_filter_network(struct state *s, struct tts_rows *x)
{
    const struct net *net = s->net;
    size_t nbands = net->nbands, width = s->mel_in.width;
    x->at = memset(s->inputs, 0, x->count * width * sizeof(float));
    for (size_t i = 0, frame = s->track.pitch.count - x->count; i < x->count; i++, frame++) {
        float *row = x->at + i * width;
        tts_standardise(row, s->track.mel.rows + frame * s->track.mel.width, nbands);
        tts_comb_features(&net->comb, row + nbands, s->track.pitch.rows[frame]);
        row[2 * nbands + 1] = s->track.voiced.rows[frame];
    }
    tts_convolution_run(s->nn, &net->mel_in, &s->mel_in, s->rows, x);
    tts_stack_run(s->nn, &net->blocks, s->blocks, x);
}

/* For up to TTS_NN_ROWS frames, fills heads[count][2][TTS_NCURVES][nknots] and the minimum phases.
 */
static void predict_filters(struct state *s, const float *rows, size_t first, size_t count)
{
    const struct net *net = s->net;
    size_t nknots = net->curves.nknots;
    tts_linear_run(s->nn, &net->head, s->heads, rows, net->blocks.width, count, TTS_STORE);
    tts_linear_run(s->nn, &net->level, s->levels, s->track.mel.rows + first * s->track.mel.width,
                   s->track.mel.width, count, TTS_STORE);
    /* Each gain is relative to the frame's level, and each source starts a neper below the last. */
    for (size_t window = 0; window < 2 * count; window++) {
        const float *level = s->levels + window / 2 * nknots;
        for (size_t source = TTS_PULSE_GAIN; source <= TTS_PULSED_NOISE_GAIN; source++) {
            float *curve = s->heads + (window * TTS_NCURVES + source) * nknots;
            for (size_t k = 0; k < nknots; k++) {
                float gain = level[k] + curve[k] - (float)source;
                curve[k] = gain < TTS_LOG_GAIN_MAX ? gain : TTS_LOG_GAIN_MAX;
            }
        }
    }
    tts_linear_run(s->nn, &net->curves.minimum_phase, s->phases, s->heads, TTS_NCURVES * nknots,
                   2 * count, TTS_STORE);
}

static void render(struct state *s, float *audio, size_t first, size_t count)
{
    for (size_t i = 0, frame = first; i < count; i++, frame++) {
        struct tts_filters filters[2];
        float voiced = s->track.voiced.rows[frame];
        for (size_t j = 0, window = 2 * i; j < 2; j++, window++) {
            filters[j] = tts_curves_filters(&s->net->curves, s->heads, s->phases, window);
            filters[j].voiced = voiced < LEAST_VOICED ? 0 : voiced;
        }
        memset(audio + frame * TTS_HOP + TTS_OVERHANG, 0, TTS_HOP * sizeof *audio);
        tts_excitation_frame(&s->excitation, audio + frame * TTS_HOP, filters,
                             s->track.pitch.rows + frame, s->track.pitch.count - frame);
    }
}

static size_t run(void *state, const struct tts_frames *frames, const float **samples)
{
    struct state *s = state;
    const size_t overlap_size = sizeof(float) * 2 * TTS_OVERHANG;
    if (frames->first) {
        tts_excitation_begin(&s->excitation, s->net->rate_hz, s->nn->setup->options.seed);
        memset(s->audio, 0, overlap_size);
    } else {
        memmove(s->audio, s->audio + s->nheld, overlap_size);
    }
    struct tts_rows x = {nullptr, tts_tracking_run(s->nn, &s->track, frames), frames->first,
                         frames->last};
    run_filter_network(s, &x);
    tts_nn_lap(s->nn, "filter network");

    /* The first frame's windows begin before the sentence does. */
    size_t skipped = s->excitation.frame == 0 ? TTS_OVERHANG : 0;
    for (size_t done = 0, count; done < x.count && !tts_nn_cancelled(s->nn); done += count) {
        count = TTS_MIN(x.count - done, TTS_NN_ROWS);
        predict_filters(s, x.at + done * s->net->blocks.width, done, count);
        tts_nn_lap(s->nn, "filters");
        render(s, s->audio + TTS_OVERHANG, done, count);
        tts_nn_lap(s->nn, "transforms");
    }
    tts_tracking_drop(&s->track, x.count);
    s->nheld = x.count * TTS_HOP;
    *samples = s->audio + skipped;
    return s->excitation.frame ? s->nheld + (x.last ? TTS_OVERHANG : 0) - skipped : 0;
}

const struct tts_vocoder tts_source_filter = {
    {"source-filter", sizeof(struct net), bind, new_state}, .run = run};
