/* Transformer TTS, as voices/train/networks/transformer.py defines it. Each step hears the one
 * before, rests on one symbol, and makes two frames, which a causal post-net finishes at once.
 *
 * Pitch is shifted in the post-net and speed is changed after it, so neither is heard by a step. */
#include <math.h>
#include <string.h>

#include "acoustic/decoder.h"
#include "acoustic/encoder.h"
#include "acoustic/pace.h"
#include "nn/window.h"

enum {
    STEP = 2,     /* frames */
    NEAR = 6,     /* the symbols that a step can see on each side of its own */
    DWELL = 32,   /* the most steps on one symbol */
    CEPSTRA = 16, /* of the envelope that a step hears */
    /* The step head gives the next envelope, each frame's pitch, and the logit of moving on. */
    BENDS = CEPSTRA,
    MOVE = BENDS + STEP,
    PRENET = 3
};

struct layer {
    struct tts_attention past, text; /* the second's qkv makes only queries */
    struct tts_linear text_kv;
    struct tts_perceptron forward;
};

struct net {
    struct tts_alphabet alphabet;
    struct tts_encoder encoder;
    struct tts_linear tone_in, prenet[PRENET], step_head, frames_head;
    const float *dwell;    /* [DWELL][width] */
    const float *patience; /* it moves on once the chance of having stayed is below this */
    size_t depth;
    struct layer layers[TTS_DEPTH_MAX];
    struct tts_decoder postnet;
};

struct state {
    const struct net *net;
    struct tts_nn *nn;
    struct tts_sentence *sentence; /* whose nended is the symbol that the next step rests on */
    size_t nsteps, dwell, nread;   /* nread symbols have entered the windows */
    float staying;
    float head[TTS_PADDED(MOVE + 1)];

    struct tts_encoding encoding;
    struct {
        struct tts_window past, text;
        float *text_kv; /* [nids][2 * width] */
    } layers[TTS_DEPTH_MAX];
    struct tts_decoding postnet;
    struct tts_pace pace;
    float *x, *qkv;
};

static void bind_layer(struct layer *layer, struct tts_weights *w, size_t i, size_t width)
{
    tts_attention_bind(&layer->past, w, TTS_NAME("past.%zu.", i), width);
    layer->text = layer->past;
    const char *name = TTS_NAME("text.%zu.", i);
    tts_linear_bind(&layer->text.qkv, w, name,
                    (struct tts_linear_spec){"q", .norm = "norm", .nin = width, .nout = width});
    tts_linear_bind(
        &layer->text_kv, w, name,
        (struct tts_linear_spec){"kv", .norm = "norm", .nin = width, .nout = 2 * width});
    tts_linear_bind(&layer->text.out, w, name,
                    (struct tts_linear_spec){"out", .nin = width, .nout = width});
    tts_perceptron_bind(&layer->forward, w, TTS_NAME("forwards.%zu.", i), width);
}

static void bind(void *model, struct tts_weights *w)
{
    struct net *net = model;
    tts_alphabet_bind(&net->alphabet, w);
    tts_encoder_bind(&net->encoder, w, "tone");
    size_t width = net->encoder.width;
    tts_linear_bind(&net->tone_in, w, "",
                    (struct tts_linear_spec){"tone_in", .nin = 1, .nout = width, .exact = true});
    for (size_t i = 0, nin = CEPSTRA, nout; i < PRENET; i++, nin = nout) {
        const char *name = TTS_NAME("prenet.%zu", i);
        nout = i + 1 < PRENET ? tts_weights_size(w, name, ".bias", 0) : width;
        tts_linear_bind(&net->prenet[i], w, "",
                        (struct tts_linear_spec){name, .nin = nin, .nout = nout, .exact = true});
    }
    net->dwell = tts_weights_table(w, "dwell.weight", "", DWELL, width, width);
    net->patience = tts_weights_table(w, "patience", "", 1, 1, 1);
    net->depth = tts_weights_count(w, "past", ".norm.weight", TTS_DEPTH_MAX);
    for (size_t i = 0; i < net->depth; i++)
        bind_layer(&net->layers[i], w, i, width);
    tts_head_bind(&net->step_head, w, "step_head.", width, MOVE + 1, true);
    tts_head_bind(&net->frames_head, w, "frames_head.", width, STEP * width, false);
    tts_decoder_bind(&net->postnet, w, width);
    net->postnet.blocks.causal = true;
}

static void *new_state(const void *model, struct tts_nn *nn)
{
    const struct net *net = model;
    size_t width = net->encoder.width;
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (!s)
        return NULL;
    *s = (struct state){
        .net = net,
        .nn = nn,
        .encoding = tts_encoding_new(nn, &net->encoder),
        .postnet = tts_decoding_new(nn, &net->postnet, STEP),
        .pace = tts_pace_new(nn, STEP, net->postnet.comb.nbands),
        .x = tts_nn_rows(nn, 1, width, 0),
        .qkv = tts_nn_rows(nn, 3, width, 0),
    };
    for (size_t i = 0; i < net->depth; i++) {
        s->layers[i].past = tts_window_new(nn, width);
        s->layers[i].text = tts_window_new(nn, width);
        s->layers[i].text_kv = tts_nn_rows(nn, TTS_SENTENCE_MAX, 2 * width, 0);
    }
    return s;
}

static void begin(void *state, struct tts_sentence *sentence)
{
    struct state *s = state;
    const struct net *net = s->net;
    size_t width = net->encoder.width, count = sentence->nids;
    s->sentence = sentence;
    sentence->nended = s->nsteps = s->dwell = s->nread = 0;
    s->staying = 1;
    memset(s->head, 0, sizeof s->head);

    tts_encoding_run(s->nn, &s->encoding, sentence);
    float *memory = s->encoding.rows, *tones = s->encoding.figures;
    for (size_t i = 0; i < count; i++) {
        float *tone = tones + i * TTS_PANEL;
        tone[1] = TTS_USUAL_PITCH + TTS_PITCH_UNIT * tone[0]; /* where tone_in has no weight */
        tone[0] = tts_pitch_feature(tone[1]);
    }
    tts_linear_run(s->nn, &net->tone_in, memory, tones, TTS_PANEL, count, TTS_STORE_ADD);
    for (size_t i = 0; i < net->depth; i++) {
        tts_linear_run(s->nn, &net->layers[i].text_kv, s->layers[i].text_kv, memory, width, count,
                       TTS_STORE);
        s->layers[i].past.count = s->layers[i].text.count = 0;
    }
    tts_nn_lap(s->nn, "tones and keys");
}

/* Leaves in x the step's input: its symbol, its time there, and what it heard. */
static void listen(struct state *s, size_t symbol)
{
    const struct net *net = s->net;
    struct tts_nn *nn = s->nn;
    size_t width = net->encoder.width;
    for (size_t i = 0; i < width; i++)
        s->x[i] = s->encoding.rows[symbol * width + i] + net->dwell[s->dwell * width + i];
    tts_linear_run(nn, &net->prenet[0], nn->hidden, s->head, 0, 1, TTS_STORE_RELU);
    tts_linear_run(nn, &net->prenet[1], nn->mixed, nn->hidden, 0, 1, TTS_STORE_RELU);
    tts_linear_run(nn, &net->prenet[2], s->x, nn->mixed, 0, 1, TTS_STORE_ADD);
}

static void think(struct state *s, size_t symbol)
{
    struct tts_nn *nn = s->nn;
    size_t width = s->net->encoder.width, nseen = TTS_MIN(s->nsteps + 1, TTS_WINDOW);
    size_t behind = TTS_MIN(symbol, NEAR), end = TTS_MIN(symbol + NEAR + 1, s->sentence->nids);
    struct tts_gaze back = {nseen, nseen - 1, 1}, around = {behind + end - symbol, behind, 4};
    for (size_t i = 0; i < s->net->depth; i++) {
        const struct layer *layer = &s->net->layers[i];
        struct tts_window *past = &s->layers[i].past, *text = &s->layers[i].text;
        tts_linear_run(nn, &layer->past.qkv, s->qkv, s->x, width, 1, TTS_STORE);
        tts_window_push(past, s->qkv + width);
        tts_window_attend(nn, &layer->past, past, s->x, s->qkv, back);

        for (size_t next = s->nread; next < end; next++)
            tts_window_push(text, s->layers[i].text_kv + next * 2 * width);
        tts_linear_run(nn, &layer->text.qkv, s->qkv, s->x, width, 1, TTS_STORE);
        tts_window_attend(nn, &layer->text, text, s->x, s->qkv, around);
        tts_perceptron_run(nn, &layer->forward, s->x, s->x, 1);
    }
    s->nread = end;
}

/* It stays or moves on by one, and cannot stay for ever: so nothing is skipped or repeated. */
static void advance(struct state *s)
{
    struct tts_sentence *sentence = s->sentence;
    s->nsteps++;
    s->staying /= 1 + expf(s->head[MOVE]);
    if (++s->dwell < DWELL && s->staying >= *s->net->patience)
        return;
    sentence->ends[sentence->nended++] = tts_pace_length(STEP * s->nsteps, sentence->speed);
    s->dwell = 0;
    s->staying = 1;
}

static struct tts_rows next(void *state, size_t nsteps)
{
    (void)nsteps; /* each step is handed on as it is made */
    struct state *s = state;
    const struct net *net = s->net;
    const struct tts_sentence *sentence = s->sentence;
    size_t symbol = sentence->nended;
    listen(s, symbol);
    think(s, symbol);
    tts_linear_run(s->nn, &net->step_head, s->head, s->x, 0, 1, TTS_STORE);
    tts_linear_run(s->nn, &net->frames_head, s->postnet.states, s->x, 0, 1, TTS_STORE);
    advance(s);
    tts_nn_lap(s->nn, "steps");

    float pitch[STEP], tone = s->encoding.figures[symbol * TTS_PANEL + 1];
    for (size_t i = 0; i < STEP; i++)
        pitch[i] = tone + TTS_PITCH_UNIT * s->head[BENDS + i];
    struct tts_rows x = {NULL, STEP, s->nsteps == 1, sentence->nended == sentence->nids};
    tts_decoding_run(s->nn, &s->postnet, sentence, pitch, &x);
    tts_pace_run(&s->pace, &x, sentence->speed);
    return x;
}

const struct tts_model tts_transformer = {{"transformer", sizeof(struct net), bind, new_state},
                                          begin,
                                          .next = next,
                                          .paces_itself = true};
