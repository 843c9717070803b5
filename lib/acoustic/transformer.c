/* Transformer TTS, as voices/train/networks/transformer.py defines it. Each autoregressive step
 * takes the previous step's spectral envelope, is aligned to one symbol, and makes two frames for a
 * causal post-net. Pitch and speed are changed afterwards, so they do not feed back. */
#include <math.h>
#include <string.h>

#include "acoustic/decoder.h"
#include "acoustic/encoder.h"
#include "acoustic/pace.h"
#include "nn/window.h"

enum {
    STEP_FRAMES = 2,
    TEXT_RADIUS = 6, /* the symbols that a step attends to on each side of its own */
    SYMBOL_STEPS_MAX = 32,
    CEPSTRA = 16, /* coefficients of the envelope that is fed back */
    /* The step head gives the next envelope, each frame's pitch, and the logit of moving on. */
    PITCH_OFFSETS = CEPSTRA,
    MOVE_LOGIT = PITCH_OFFSETS + STEP_FRAMES,
    PRENET_DEPTH = 3
};

struct layer {
    struct tts_attention past, text; /* the second's qkv makes only queries */
    struct tts_linear text_kv;
    struct tts_perceptron feed_forward;
};

struct net {
    struct tts_alphabet alphabet;
    struct tts_encoder encoder;
    struct tts_linear pitch_in, prenet[PRENET_DEPTH], step_head, frames_head;
    const float *step_embedding; /* [SYMBOL_STEPS_MAX][width], by steps spent on the symbol */
    const float *move_threshold; /* move on once stay_probability is below this */
    size_t depth;
    struct layer layers[TTS_DEPTH_MAX];
    struct tts_decoder postnet;
};

struct state {
    const struct net *net;
    struct tts_nn *nn;
    struct tts_sentence *sentence; /* its nended is the current symbol */
    size_t nsteps, symbol_steps;   /* taken in the sentence, and on the current symbol */
    size_t nread;                  /* symbols that have entered the key/value caches */
    float stay_probability;        /* of not having moved on at any step on this symbol */
    float head[TTS_PADDED(MOVE_LOGIT + 1)];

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
    TTS_BIND_LINEAR(&layer->text.qkv, w, name, "q", .norm = "norm", .nin = width, .nout = width);
    TTS_BIND_LINEAR(&layer->text_kv, w, name, "kv", .norm = "norm", .nin = width,
                    .nout = 2 * width);
    TTS_BIND_LINEAR(&layer->text.out, w, name, "out", .nin = width, .nout = width);
    tts_perceptron_bind(&layer->feed_forward, w, TTS_NAME("forwards.%zu.", i), width);
}

static void bind(void *model, struct tts_weights *w)
{
    struct net *net = model;
    tts_alphabet_bind(&net->alphabet, w);
    tts_encoder_bind(&net->encoder, w, "tone");
    size_t width = net->encoder.width;
    TTS_BIND_LINEAR(&net->pitch_in, w, "", "tone_in", .nin = 1, .nout = width, .exact = true);
    for (size_t i = 0, nin = CEPSTRA, nout; i < PRENET_DEPTH; i++, nin = nout) {
        const char *name = TTS_NAME("prenet.%zu", i);
        nout = i + 1 < PRENET_DEPTH ? tts_weights_size(w, name, ".bias", 0) : width;
        TTS_BIND_LINEAR(&net->prenet[i], w, "", name, .nin = nin, .nout = nout, .exact = true);
    }
    net->step_embedding = tts_weights_table(w, "dwell.weight", "", SYMBOL_STEPS_MAX, width, width);
    net->move_threshold = tts_weights_table(w, "patience", "", 1, 1, 1);
    net->depth = tts_weights_count(w, "past", ".norm.weight", TTS_DEPTH_MAX);
    for (size_t i = 0; i < net->depth; i++)
        bind_layer(&net->layers[i], w, i, width);
    tts_head_bind(&net->step_head, w, "step_head.", width, MOVE_LOGIT + 1, true);
    tts_head_bind(&net->frames_head, w, "frames_head.", width, STEP_FRAMES * width, false);
    tts_decoder_bind(&net->postnet, w, width);
    net->postnet.blocks.causal = true;
}

static void *new_state(const void *model, struct tts_nn *nn)
{
    const struct net *net = model;
    size_t width = net->encoder.width;
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (!s)
        return nullptr;
    *s = (struct state){
        .net = net,
        .nn = nn,
        .encoding = tts_encoding_new(nn, &net->encoder),
        .postnet = tts_decoding_new(nn, &net->postnet, STEP_FRAMES),
        .pace = tts_pace_new(nn, STEP_FRAMES, net->postnet.comb.nbands),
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
    sentence->nended = s->nread = 0;
    s->nsteps = s->symbol_steps = 0;
    s->stay_probability = 1;
    memset(s->head, 0, sizeof s->head);

    tts_encoding_run(s->nn, &s->encoding, sentence);
    float *memory = s->encoding.rows, *predictions = s->encoding.predictions;
    for (size_t i = 0; i < count; i++) {
        float *symbol_pitch = predictions + i * TTS_PANEL;
        symbol_pitch[1] =
            TTS_USUAL_PITCH + TTS_PITCH_UNIT * symbol_pitch[0]; /* pitch_in ignores [1] */
        symbol_pitch[0] = tts_pitch_feature(symbol_pitch[1]);
    }
    tts_linear_run(s->nn, &net->pitch_in, memory, predictions, TTS_PANEL, count, TTS_STORE_ADD);
    for (size_t i = 0; i < net->depth; i++) {
        tts_linear_run(s->nn, &net->layers[i].text_kv, s->layers[i].text_kv, memory, width, count,
                       TTS_STORE);
        s->layers[i].past.count = s->layers[i].text.count = 0;
    }
    tts_nn_lap(s->nn, "tones and keys");
}

/* Sums the step's input in x: the symbol, the time spent on it, and the previous envelope. */
static void run_prenet(struct state *s, size_t symbol)
{
    const struct net *net = s->net;
    struct tts_nn *nn = s->nn;
    size_t width = net->encoder.width;
    for (size_t i = 0; i < width; i++)
        s->x[i] =
            s->encoding.rows[symbol * width + i] + net->step_embedding[s->symbol_steps * width + i];
    tts_linear_run(nn, &net->prenet[0], nn->hidden, s->head, 0, 1, TTS_STORE_RELU);
    tts_linear_run(nn, &net->prenet[1], nn->mixed, nn->hidden, 0, 1, TTS_STORE_RELU);
    tts_linear_run(nn, &net->prenet[2], s->x, nn->mixed, 0, 1, TTS_STORE_ADD);
}

static void run_layers(struct state *s, size_t symbol)
{
    struct tts_nn *nn = s->nn;
    size_t width = s->net->encoder.width, nseen = TTS_MIN(s->nsteps + 1, TTS_WINDOW);
    size_t behind = TTS_MIN(symbol, TEXT_RADIUS),
           end = TTS_MIN(symbol + TEXT_RADIUS + 1, s->sentence->nids);
    struct tts_attention_span past_span = {nseen, nseen - 1, 1},
                              text_span = {behind + end - symbol, behind, 4};
    for (size_t i = 0; i < s->net->depth; i++) {
        const struct layer *layer = &s->net->layers[i];
        struct tts_window *past = &s->layers[i].past, *text = &s->layers[i].text;
        tts_linear_run(nn, &layer->past.qkv, s->qkv, s->x, width, 1, TTS_STORE);
        tts_window_push(past, s->qkv + width);
        tts_window_attend(nn, &layer->past, past, s->x, s->qkv, past_span);

        for (size_t next = s->nread; next < end; next++)
            tts_window_push(text, s->layers[i].text_kv + next * 2 * width);
        tts_linear_run(nn, &layer->text.qkv, s->qkv, s->x, width, 1, TTS_STORE);
        tts_window_attend(nn, &layer->text, text, s->x, s->qkv, text_span);
        tts_perceptron_run(nn, &layer->feed_forward, s->x, s->x, 1);
    }
    s->nread = end;
}

/* Monotonic alignment: stay, for a bounded time, or move on by one. No symbol is skipped. */
static void advance(struct state *s)
{
    struct tts_sentence *sentence = s->sentence;
    s->nsteps++;
    s->stay_probability /= 1 + expf(s->head[MOVE_LOGIT]);
    if (++s->symbol_steps < SYMBOL_STEPS_MAX && s->stay_probability >= *s->net->move_threshold)
        return;
    sentence->ends[sentence->nended++] = tts_pace_length(STEP_FRAMES * s->nsteps, sentence->speed);
    s->symbol_steps = 0;
    s->stay_probability = 1;
}

static struct tts_rows next(void *state, size_t nsteps)
{
    (void)nsteps; /* each step is handed on as it is made */
    struct state *s = state;
    const struct net *net = s->net;
    const struct tts_sentence *sentence = s->sentence;
    size_t symbol = sentence->nended;
    run_prenet(s, symbol);
    run_layers(s, symbol);
    tts_linear_run(s->nn, &net->step_head, s->head, s->x, 0, 1, TTS_STORE);
    tts_linear_run(s->nn, &net->frames_head, s->postnet.states, s->x, 0, 1, TTS_STORE);
    advance(s);
    tts_nn_lap(s->nn, "steps");

    float pitch[STEP_FRAMES], symbol_pitch = s->encoding.predictions[symbol * TTS_PANEL + 1];
    for (size_t i = 0; i < STEP_FRAMES; i++)
        pitch[i] = symbol_pitch + TTS_PITCH_UNIT * s->head[PITCH_OFFSETS + i];
    struct tts_rows x = {nullptr, STEP_FRAMES, s->nsteps == 1, sentence->nended == sentence->nids};
    tts_decoding_run(s->nn, &s->postnet, sentence, pitch, &x);
    tts_pace_run(&s->pace, &x, sentence->speed);
    return x;
}

const struct tts_model tts_transformer = {{"transformer", sizeof(struct net), bind, new_state},
                                          begin,
                                          .next = next,
                                          .paces_itself = true};
