/* FastSpeech, as voices/train/networks/fastspeech.py defines it. The encoder reads the whole
 * sentence and predicts each symbol's duration. The pitch predictor and the decoder then stream. */
#include <math.h>
#include <string.h>

#include "acoustic/decoder.h"
#include "acoustic/encoder.h"
#include "acoustic/intonation.h"
#include "nn/sequence.h"

enum { SYMBOL_FRAMES_MAX = 200 }; /* over two seconds, at the usual speed */

struct net {
    struct tts_alphabet alphabet;
    struct tts_encoder encoder;
    struct tts_linear position, pitch_in, pitch_head;
    struct tts_stack pitch;
    struct tts_decoder decoder;
};

struct state {
    const struct net *net;
    struct tts_nn *nn;
    const struct tts_sentence *sentence;
    size_t symbol, nexpanded;        /* the length regulator's current symbol and frame */
    size_t shifted_symbol, nshifted; /* the same for the pitch predictor, which lags */

    struct tts_encoding encoding;
    struct tts_queue expanded; /* frames' states, waiting for their pitch */
    struct tts_history *pitch;
    struct tts_sequence redrawn; /* every frame's pitch; or empty, if the prediction stands */
    struct tts_decoding decoding;
    float *pitch_rows, *scratch;
};

static void bind(void *model, struct tts_weights *w)
{
    struct net *net = model;
    tts_alphabet_bind(&net->alphabet, w);
    tts_encoder_bind(&net->encoder, w, "duration");
    size_t width = net->encoder.width;
    TTS_BIND_LINEAR(&net->position, w, "", "place", .nin = 3, .nout = width, .exact = true);
    tts_stack_bind(&net->pitch, w, "pitch_blocks");
    TTS_BIND_LINEAR(&net->pitch_in, w, "", "pitch_in", .nin = width, .nout = net->pitch.width);
    tts_head_bind(&net->pitch_head, w, "pitch_head.", net->pitch.width, 1, true);
    tts_decoder_bind(&net->decoder, w, width);
}

static void *new_state(const void *model, struct tts_nn *nn)
{
    const struct net *net = model;
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (!s)
        return nullptr;
    size_t nrows = TTS_STEPS_MAX + net->pitch.reach;
    *s = (struct state){
        .net = net,
        .nn = nn,
        .encoding = tts_encoding_new(nn, &net->encoder),
        .expanded = tts_queue_new(nn, nrows, net->encoder.width),
        .pitch = tts_stack_histories(nn, &net->pitch),
        .decoding = tts_decoding_new(nn, &net->decoder, nrows),
        .pitch_rows = tts_nn_rows(nn, nrows, net->pitch.width, net->pitch.reach),
        .scratch = tts_nn_rows(nn, nrows, TTS_PANEL, 0),
    };
    return s;
}

static void predict_lengths(struct state *s, struct tts_sentence *sentence)
{
    const struct tts_carried *carried = sentence->carried;
    size_t skipped = carried ? carried->nskipped : 0;
    tts_encoding_run(s->nn, &s->encoding,
                     carried ? &(struct tts_sentence){carried->ids, .nids = carried->nids}
                             : sentence);
    s->encoding.rows += skipped * s->net->encoder.width;
    const float *predictions = s->encoding.predictions + skipped * TTS_PANEL;
    double end = 0;
    for (size_t i = 0; i < sentence->nids; i++) {
        float length = expf(predictions[i * TTS_PANEL] + 1.5f);
        end += fminf(length, SYMBOL_FRAMES_MAX) / sentence->speed /
               (sentence->prosody ? sentence->prosody[i].speed : 1);
        sentence->ends[i] = (uint32_t)lrintf((float)end);
    }
    sentence->nended = sentence->nids;
    tts_nn_lap(s->nn, "durations");
}

/* The length regulator: gives each frame its symbol's state, plus its position in that symbol. */
static float *expand(struct state *s, size_t count)
{
    const uint32_t *ends = s->sentence->ends;
    size_t width = s->net->encoder.width;
    float *states = tts_queue_add(&s->expanded, count), *position = s->scratch;
    memset(position, 0, count * TTS_PANEL * sizeof *position);
    for (size_t i = 0; i < count; i++, s->nexpanded++, position += TTS_PANEL) {
        while (ends[s->symbol] <= s->nexpanded)
            s->symbol++;
        float length = (float)(ends[s->symbol] - (s->symbol ? ends[s->symbol - 1] : 0));
        float left = ((float)(ends[s->symbol] - s->nexpanded) - 0.5f) / length;
        position[0] = 2 * left - 1;
        position[1] = cosf((float)(2 * TTS_PI) * left);
        position[2] = logf(length) - 1.5f;
        memcpy(states + i * width, s->encoding.rows + s->symbol * width, width * sizeof *states);
    }
    tts_linear_run(s->nn, &s->net->position, states, s->scratch, TTS_PANEL, count, TTS_STORE_ADD);
    return states;
}

/* Expands up to nsteps more frames, and leaves in s->scratch the pitch of those that have come
 * through the predictor. */
static struct tts_rows predict_pitch(struct state *s, size_t nsteps)
{
    const struct net *net = s->net;
    size_t left = s->sentence->ends[s->sentence->nids - 1] - s->nexpanded;
    struct tts_rows x = {s->pitch_rows, TTS_MIN(nsteps, left), s->nexpanded == 0, left <= nsteps};
    tts_linear_run(s->nn, &net->pitch_in, x.at, expand(s, x.count), net->encoder.width, x.count,
                   TTS_STORE);
    tts_stack_run(s->nn, &net->pitch, s->pitch, &x);
    tts_linear_run(s->nn, &net->pitch_head, s->scratch, x.at, net->pitch.width, x.count, TTS_STORE);
    for (size_t i = 0; i < x.count; i++)
        s->scratch[i] = TTS_USUAL_PITCH + TTS_PITCH_UNIT * s->scratch[i * TTS_PANEL];
    tts_nn_lap(s->nn, "pitch");
    return x;
}

static void rewind_frames(struct state *s)
{
    s->symbol = s->shifted_symbol = 0;
    s->nexpanded = s->nshifted = s->expanded.count = 0;
}

/* Intonation needs the whole curve, so the predictor makes a first pass over the sentence. */
static void redraw_pitch(struct state *s)
{
    if (!tts_sequence_shape(s->nn, &s->redrawn, s->sentence->ends[s->sentence->nids - 1], 1))
        return;
    struct tts_rows x = {};
    for (float *pitch = s->redrawn.rows; !x.last; pitch += x.count) {
        x = predict_pitch(s, TTS_STEPS_MAX);
        memcpy(pitch, s->scratch, x.count * sizeof *pitch);
        s->expanded.count = 0;
    }
    tts_intonation_apply(s->redrawn.rows, s->sentence, &s->net->alphabet);
    rewind_frames(s);
}

static void begin(void *state, struct tts_sentence *sentence)
{
    struct state *s = state;
    s->sentence = sentence;
    s->redrawn.count = 0;
    rewind_frames(s);
    predict_lengths(s, sentence);
    if (tts_intonation_needed(sentence) && sentence->ends[sentence->nids - 1])
        redraw_pitch(s);
}

/* Makes the predicted pitch of the next count frames into that which is to be spoken. */
static void adjust_pitch(struct state *s, float *pitch, size_t count)
{
    const struct tts_sentence *sentence = s->sentence;
    for (size_t i = 0; i < count; i++, s->nshifted++) {
        while (sentence->ends[s->shifted_symbol] <= s->nshifted)
            s->shifted_symbol++;
        if (s->redrawn.count)
            pitch[i] = s->redrawn.rows[s->nshifted];
        if (sentence->prosody)
            pitch[i] += sentence->prosody[s->shifted_symbol].semitones / 12;
    }
}

static struct tts_rows next(void *state, size_t nsteps)
{
    struct state *s = state;
    struct tts_rows x = predict_pitch(s, nsteps);
    adjust_pitch(s, s->scratch, x.count);
    memcpy(s->decoding.states, s->expanded.rows, x.count * s->expanded.width * sizeof(float));
    tts_queue_drop(&s->expanded, x.count);
    tts_decoding_run(s->nn, &s->decoding, s->sentence, s->scratch, &x);
    return x;
}

const struct tts_model tts_fastspeech = {{"fastspeech", sizeof(struct net), bind, new_state},
                                         begin,
                                         next,
                                         .varies_prosody = true,
                                         .uses_carrier = true};
