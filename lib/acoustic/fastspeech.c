/* FastSpeech, as voices/train/fastspeech.py defines it. The encoder reads the whole sentence and
 * gives each symbol a length; from there on, frames stream. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "acoustic/model.h"
#include "nn/pitch.h"

enum { SYMBOL_FRAMES_MAX = 200 }; /* over two seconds, at the usual speed */

struct net {
    size_t width, nbands;
    const float *embedding; /* [nsymbols][width] */
    struct tts_stack local, duration, pitch, decoder;
    struct tts_attention distant[TTS_DEPTH_MAX];
    struct tts_linear duration_head, place, pitch_in, pitch_head, comb_in, mel_head;
    struct tts_comb comb;
};

struct state {
    const struct net *net;
    struct tts_nn *nn;
    const struct tts_sentence *sentence;
    size_t symbol, nspread, npitched; /* how far the frames have got */
    const float *encoded;             /* [nids][width] */

    struct tts_history *local, *duration, *pitch, *decoder;
    struct tts_queue spread;  /* frames' states, waiting for their pitch */
    struct tts_queue pitches; /* waiting for their decoded frames */
    float *symbols, *attention, *pitch_rows, *decoder_rows, *narrow, *mel;
};

static void bind(void *model, struct tts_weights *w)
{
    struct net *net = model;
    tts_stack_bind(&net->local, w, "local");
    size_t width = net->width = net->local.width, nbands = net->nbands = w->voice->width;
    net->embedding = tts_weights_table(w, "embedding.weight", "",
                                       tts_weights_size(w, "symbols", "", 0), width, width);
    for (size_t i = 0; i < net->local.depth; i++) {
        char name[32];
        snprintf(name, sizeof name, "distant.%zu.", i);
        tts_attention_bind(&net->distant[i], w, name, width);
    }
    tts_stack_bind(&net->duration, w, "duration_blocks");
    tts_head_bind(&net->duration_head, w, "duration_head.", width, 1, true);
    tts_linear_bind(&net->place, w, "",
                    (struct tts_linear_spec){"place", .nin = 3, .nout = width, .exact = true});
    tts_stack_bind(&net->pitch, w, "pitch_blocks");
    tts_linear_bind(&net->pitch_in, w, "",
                    (struct tts_linear_spec){"pitch_in", .nin = width, .nout = net->pitch.width});
    tts_head_bind(&net->pitch_head, w, "pitch_head.", net->pitch.width, 1, true);
    tts_comb_bind(&net->comb, w, nbands);
    tts_linear_bind(
        &net->comb_in, w, "",
        (struct tts_linear_spec){"comb_in", .nin = nbands + 1, .nout = width, .exact = true});
    tts_stack_bind(&net->decoder, w, "decoder");
    tts_head_bind(&net->mel_head, w, "mel_head.", width, 2 * nbands, true);
    tts_weights_require(w, net->duration.width == width && net->decoder.width == width, "decoder");
}

static void *new_state(const void *model, struct tts_nn *nn)
{
    const struct net *net = model;
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (!s)
        return NULL;
    size_t nrows = TTS_MAX(TTS_STEPS_MAX + net->pitch.reach + net->decoder.reach, TTS_SENTENCE_MAX);
    *s = (struct state){
        .net = net,
        .nn = nn,
        .local = tts_stack_histories(nn, &net->local),
        .duration = tts_stack_histories(nn, &net->duration),
        .pitch = tts_stack_histories(nn, &net->pitch),
        .decoder = tts_stack_histories(nn, &net->decoder),
        .spread = tts_queue_new(nn, nrows, net->width),
        .pitches = tts_queue_new(nn, nrows, 1),
        .symbols = tts_nn_rows(nn, TTS_SENTENCE_MAX, net->width, net->local.reach),
        .attention = tts_attention_scratch(nn, net->width, TTS_SENTENCE_MAX),
        .pitch_rows = tts_nn_rows(nn, nrows, net->pitch.width, net->pitch.reach),
        .decoder_rows =
            tts_nn_rows(nn, nrows, net->width, TTS_MAX(net->decoder.reach, net->duration.reach)),
        .narrow = tts_nn_rows(nn, nrows, net->mel_head.matrix.nout, 0),
        .mel = tts_nn_rows(nn, nrows, net->nbands, 0),
    };
    return s;
}

static void encode(struct state *s)
{
    const struct net *net = s->net;
    struct tts_rows x = {s->symbols, s->sentence->nids, true, true};
    for (size_t i = 0; i < x.count; i++)
        memcpy(x.at + i * net->width, net->embedding + s->sentence->ids[i] * net->width,
               net->width * sizeof(float));
    for (size_t i = 0; i < net->local.depth && !tts_nn_cancelled(s->nn); i++) {
        tts_block_run(s->nn, &net->local.blocks[i], &s->local[i], &x);
        tts_nn_lap(s->nn, "encoder blocks");
        tts_attention_run(s->nn, &net->distant[i], x.at, x.count, s->attention);
        tts_nn_lap(s->nn, "encoder attention");
    }
    s->encoded = x.at;
}

static void begin(void *state, struct tts_sentence *sentence)
{
    struct state *s = state;
    const struct net *net = s->net;
    s->sentence = sentence;
    s->symbol = s->nspread = s->npitched = s->spread.count = s->pitches.count = 0;
    encode(s);

    struct tts_rows x = {s->decoder_rows, sentence->nids, true, true};
    memcpy(x.at, s->encoded, x.count * net->width * sizeof(float));
    tts_stack_run(s->nn, &net->duration, s->duration, &x);
    tts_linear_run(s->nn, &net->duration_head, s->narrow, x.at, net->width, x.count, TTS_STORE);
    double end = 0;
    for (size_t i = 0; i < x.count; i++) {
        end += fminf(expf(s->narrow[i * TTS_PANEL] + 1.5f), SYMBOL_FRAMES_MAX) / sentence->speed;
        sentence->ends[i] = (uint32_t)lrintf((float)end);
    }
    tts_nn_lap(s->nn, "durations");
}

/* Each frame takes its symbol's state, and its own place in that symbol. */
static float *spread(struct state *s, size_t count)
{
    const uint32_t *ends = s->sentence->ends;
    size_t width = s->net->width;
    float *states = tts_queue_add(&s->spread, count), *place = s->narrow;
    memset(place, 0, count * TTS_PANEL * sizeof *place);
    for (size_t i = 0; i < count; i++, s->nspread++, place += TTS_PANEL) {
        while (ends[s->symbol] <= s->nspread)
            s->symbol++;
        float length = (float)(ends[s->symbol] - (s->symbol ? ends[s->symbol - 1] : 0));
        float left = ((float)(ends[s->symbol] - s->nspread) - 0.5f) / length;
        place[0] = 2 * left - 1;
        place[1] = cosf((float)(2 * TTS_PI) * left);
        place[2] = logf(length) - 1.5f;
        memcpy(states + i * width, s->encoded + s->symbol * width, width * sizeof *states);
    }
    tts_linear_run(s->nn, &s->net->place, states, s->narrow, TTS_PANEL, count, TTS_STORE_ADD);
    return states;
}

/* Leaves in x the decoder's input for the frames whose pitch is now known. */
static void add_pitch(struct state *s, const float *states, struct tts_rows *x)
{
    const struct net *net = s->net;
    x->at = s->pitch_rows;
    tts_linear_run(s->nn, &net->pitch_in, x->at, states, net->width, x->count, TTS_STORE);
    tts_stack_run(s->nn, &net->pitch, s->pitch, x);
    tts_linear_run(s->nn, &net->pitch_head, s->narrow, x->at, net->pitch.width, x->count,
                   TTS_STORE);
    float *pitch = tts_queue_add(&s->pitches, x->count);
    const float *contour = s->sentence->contour;
    for (size_t i = 0; i < x->count; i++, s->npitched++)
        pitch[i] =
            s->sentence->pitch_octaves +
            (contour ? contour[s->npitched] : TTS_USUAL_PITCH + 0.3f * s->narrow[i * TTS_PANEL]);
    tts_nn_lap(s->nn, "pitch");

    size_t stride = net->comb_in.matrix.nin;
    memset(s->narrow, 0, x->count * stride * sizeof(float));
    for (size_t i = 0; i < x->count; i++)
        tts_comb_features(&net->comb, s->narrow + i * stride, pitch[i]);
    x->at = memcpy(s->decoder_rows, s->spread.rows, x->count * net->width * sizeof(float));
    tts_queue_drop(&s->spread, x->count);
    tts_linear_run(s->nn, &net->comb_in, x->at, s->narrow, stride, x->count, TTS_STORE_ADD);
}

/* The head gives a smooth envelope, and how deeply the harmonics ripple it. */
static void draw_mel(struct state *s, struct tts_rows *x)
{
    const struct net *net = s->net;
    size_t nbands = net->nbands;
    tts_linear_run(s->nn, &net->mel_head, s->narrow, x->at, net->width, x->count, TTS_STORE);
    for (size_t i = 0; i < x->count; i++) {
        const float *envelope = s->narrow + i * net->mel_head.matrix.nout,
                    *depth = envelope + nbands;
        const float *comb = tts_comb_row(&net->comb, s->pitches.rows[i]);
        for (size_t band = 0; band < nbands; band++)
            s->mel[i * nbands + band] = 2.5f * envelope[band] - 5 + depth[band] * comb[band];
    }
    tts_queue_drop(&s->pitches, x->count);
    x->at = s->mel;
}

static struct tts_rows next(void *state, size_t nsteps)
{
    struct state *s = state;
    size_t left = s->sentence->ends[s->sentence->nids - 1] - s->nspread;
    struct tts_rows x = {NULL, TTS_MIN(nsteps, left), s->nspread == 0, left <= nsteps};
    add_pitch(s, spread(s, x.count), &x);
    tts_stack_run(s->nn, &s->net->decoder, s->decoder, &x);
    tts_nn_lap(s->nn, "decoder");
    draw_mel(s, &x);
    tts_nn_lap(s->nn, "mel");
    return x;
}

const struct tts_model tts_fastspeech = {"fastspeech", sizeof(struct net), bind, new_state, begin,
                                         next};
