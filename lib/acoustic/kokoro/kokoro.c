/* Kokoro, a StyleTTS 2, up to its generator. It has three rates: symbols, steps of 25 ms, and
 * frames of half a step. A predictor gives each symbol its steps, and each frame its pitch and
 * energy. A decoder turns those and an encoding of the symbols into features for a vocoder. Both
 * normalise over the whole sentence, so all the work is done before the first frame is given. */
#include <math.h>
#include <string.h>

#include "acoustic/intonation.h"
#include "acoustic/kokoro/albert.h"
#include "acoustic/kokoro/block.h"
#include "acoustic/model.h"
#include "nn/lstm.h"
#include "stream/frames.h"

enum { DEPTH = 3, DECODER_DEPTH = 5, STEPS_MAX = TTS_KOKORO_FRAMES_MAX / 2 };
enum { PITCH, ENERGY, NCURVES };

/* Speech is what lies between the first and the last frame above this energy, and a little more. */
constexpr float SILENT_ENERGY = -1.0f; /* about -55 dBFS */
enum { FRAMES_BEFORE_SPEECH = 2, FRAMES_AFTER_SPEECH = 3 };
/* So that the silence at either end fits in one record of a frame stream. */
enum { UNHEARD_FRAMES_MAX = 384 };
/* Sounds begin about this much sooner than the predicted lengths say. */
enum { EARLY_FRAMES = 3 };
/* Where speech is unvoiced, the predicted pitch falls toward 0. */
constexpr float VOICED_HZ = 50.0f;

struct net {
    struct tts_alphabet alphabet;
    struct tts_albert albert;
    struct {
        struct tts_lstm lstm;
        struct tts_adain norm; /* its input is normalised row by row */
    } prosody[DEPTH];
    struct tts_lstm duration_lstm, contour_lstm;
    struct tts_linear duration_out;
    size_t nlengths; /* that a symbol can have */
    struct curve {
        struct tts_styled_block blocks[DEPTH];
        struct tts_linear out;
        struct tts_linear to_steps; /* a convolution of three frames, which takes them two by two */
    } curves[NCURVES];

    const float *embedding; /* [nids][text_width] */
    size_t text_width;
    struct {
        struct tts_linear convolution;
        struct tts_norm norm;
    } text[DEPTH];
    struct tts_lstm text_lstm;
    struct tts_linear text_in;
    size_t reminder_width; /* of the narrow copy of the text that the later blocks are given */
    struct tts_styled_block decoder[DECODER_DEPTH];
};

struct state {
    const struct net *net;
    struct tts_nn *nn;
    struct tts_kokoro_style style;
    struct tts_styling styling;
    size_t nids, nsteps;
    uint16_t ids[TTS_SENTENCE_MAX], symbol_of_step[STEPS_MAX];
    float curves[NCURVES][2 * STEPS_MAX], step_curves[STEPS_MAX][NCURVES];
    struct tts_sequence x, y, reminder, scratch[2];
    size_t first_heard, next_frame, end_heard;
};

static void bind_predictor(struct net *net, struct tts_weights *w)
{
    static const char *const names[NCURVES] = {"pitch", "energy"};
    size_t width = net->albert.project.matrix.nout;
    for (size_t i = 0; i < DEPTH; i++) {
        tts_lstm_bind(&net->prosody[i].lstm, w, TTS_NAME("prosody.%zu.lstm", i), width,
                      TTS_KOKORO_STYLE);
        width = 2 * net->prosody[i].lstm.width;
        tts_adain_bind(&net->prosody[i].norm, w, TTS_NAME("prosody.%zu.norm", i), TTS_KOKORO_STYLE,
                       width);
    }
    tts_lstm_bind(&net->duration_lstm, w, "duration.lstm", width, TTS_KOKORO_STYLE);
    net->nlengths = tts_weights_size(w, "duration.out.bias", "", 0);
    TTS_BIND_LINEAR(&net->duration_out, w, "", "duration.out", .nin = 2 * net->duration_lstm.width,
                    .nout = net->nlengths, .exact = true);
    tts_lstm_bind(&net->contour_lstm, w, "contour.lstm", width, TTS_KOKORO_STYLE);
    for (size_t c = 0; c < NCURVES; c++) {
        struct curve *curve = &net->curves[c];
        width = 2 * net->contour_lstm.width;
        for (size_t i = 0; i < DEPTH; i++) {
            tts_styled_block_bind(&curve->blocks[i], w, TTS_NAME("%s.%zu", names[c], i), width,
                                  i == 1);
            width = curve->blocks[i].nout;
        }
        TTS_BIND_LINEAR(&curve->out, w, names[c], ".out", .nin = width, .nout = 1, .exact = true);
        TTS_BIND_LINEAR(&curve->to_steps, w, "decoder.", TTS_NAME("%s_in", names[c]), .nin = 1,
                        .nout = 1, .exact = true, .convolution = true);
    }
}

static void bind_decoder(struct net *net, struct tts_weights *w)
{
    size_t width = net->text_width = tts_weights_size(w, "text.embedding", "", 1);
    tts_weights_require(w, width % TTS_PANEL == 0, "text.embedding");
    net->embedding = tts_weights_table(w, "text.embedding", "", net->albert.nids, width, width);
    for (size_t i = 0; i < DEPTH; i++) {
        TTS_BIND_LINEAR(&net->text[i].convolution, w, "", TTS_NAME("text.%zu.conv", i),
                        .nin = width, .nout = width, .convolution = true);
        tts_norm_bind(&net->text[i].norm, w, TTS_NAME("text.%zu.norm", i), width);
    }
    tts_lstm_bind(&net->text_lstm, w, "text.lstm", width, 0);
    width = 2 * net->text_lstm.width;
    net->reminder_width = tts_weights_size(w, "decoder.text_in.bias", "", 0);
    TTS_BIND_LINEAR(&net->text_in, w, "", "decoder.text_in", .nin = width,
                    .nout = net->reminder_width, .exact = true);
    for (size_t i = 0; i < DECODER_DEPTH; i++) {
        tts_styled_block_bind(&net->decoder[i], w, TTS_NAME("decoder.%zu", i),
                              width + (i ? net->reminder_width : 0) + NCURVES,
                              i == DECODER_DEPTH - 1);
        width = net->decoder[i].nout;
    }
    tts_weights_require(w, width == TTS_KOKORO_FEATURES, "decoder");
}

static void bind(void *model, struct tts_weights *w)
{
    struct net *net = model;
    tts_weights_require(w, w->source->width == TTS_KOKORO_WIDTH, "the width");
    tts_alphabet_bind(&net->alphabet, w);
    tts_albert_bind(&net->albert, w);
    tts_weights_require(w, net->albert.npositions >= TTS_SENTENCE_MAX, "albert.positions");
    bind_predictor(net, w);
    bind_decoder(net, w);
}

static void *new_state(const void *model, struct tts_nn *nn)
{
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (s) {
        memset(s, 0, sizeof *s);
        s->net = model;
        s->nn = nn;
    }
    return s;
}

static void run_lstm(struct state *s, const struct tts_lstm *lstm, struct tts_sequence *y,
                     const struct tts_sequence *x)
{
    struct tts_lstm_input input = {x, s->style.prosody, .nsteps = x->count};
    tts_lstm_run(s->nn, lstm, y, input, &s->scratch[0]);
}

/* Leaves in s->x the row of each symbol from which its prosody is predicted. */
static void encode_prosody(struct state *s)
{
    const struct net *net = s->net;
    const struct tts_kernels *kernels = s->nn->kernels;
    struct tts_sequence *x = &s->x, *normal = &s->y;
    tts_albert_run(s->nn, &net->albert, x, s->ids, s->nids, s->scratch);
    tts_nn_lap(s->nn, "ALBERT");
    s->styling.style = s->style.prosody;
    s->styling.modulation.slope = 1;
    for (size_t i = 0; i < DEPTH; i++) {
        run_lstm(s, &net->prosody[i].lstm, x, x);
        if (!tts_sequence_shape(s->nn, normal, x->count, x->width))
            return;
        kernels->normalize(normal->rows, x->rows, x->width, x->count, x->width);
        tts_adain_style(s->nn, &net->prosody[i].norm, &s->styling);
        kernels->modulate(x->rows, normal->rows, x->count, x->width, &s->styling.modulation);
    }
}

/* Each output is the logit of a symbol's lasting for another step. Every symbol gets at least one,
 * and the last ones no more if the sentence has reached its limit. */
static void predict_lengths(struct state *s, const struct tts_sentence *sentence)
{
    const struct net *net = s->net;
    struct tts_sequence *logits = &s->scratch[1];
    run_lstm(s, &net->duration_lstm, &s->y, &s->x);
    tts_sequence_linear(s->nn, &net->duration_out, logits, (struct tts_input){.x = &s->y},
                        TTS_STORE);
    s->nsteps = 0;
    for (size_t i = 0; i < s->nids && tts_nn_goes_on(s->nn); i++) {
        float length = 0;
        for (size_t k = 0; k < net->nlengths; k++)
            length += 1 / (1 + expf(-tts_sequence_row(logits, i)[k]));
        length /= sentence->speed * (sentence->prosody ? sentence->prosody[i].speed : 1);
        size_t room = STEPS_MAX - s->nsteps - (s->nids - 1 - i);
        for (size_t count = (size_t)fminf(fmaxf(rintf(length), 1), (float)room); count; count--)
            s->symbol_of_step[s->nsteps++] = (uint16_t)i;
    }
    tts_nn_lap(s->nn, "durations");
}

static void predict_curve(struct state *s, size_t which)
{
    const struct curve *curve = &s->net->curves[which];
    struct tts_sequence *values = &s->scratch[0];
    for (size_t i = 0; i < DEPTH; i++)
        tts_styled_block_run(s->nn, &curve->blocks[i], &s->styling, &s->y, i ? &s->y : &s->x,
                             s->scratch);
    tts_sequence_linear(s->nn, &curve->out, values, (struct tts_input){.x = &s->y}, TTS_STORE);
    for (size_t frame = 0; frame < values->count && tts_nn_goes_on(s->nn); frame++)
        s->curves[which][frame] = *tts_sequence_row(values, frame);
}

/* Applies the sentence's intonation to the frames that are heard. */
static void redraw_pitch(struct state *s, const struct tts_sentence *sentence)
{
    size_t count = s->end_heard - s->first_heard;
    if (!tts_sequence_shape(s->nn, &s->scratch[0], count, 1))
        return;
    float *hz = s->curves[PITCH] + s->first_heard, *octaves = s->scratch[0].rows;
    for (size_t i = 0; i < count; i++)
        octaves[i] = hz[i] > VOICED_HZ ? log2f(hz[i]) : NAN;
    tts_intonation_apply(octaves, sentence, &s->net->alphabet);
    for (size_t i = 0; i < count; i++)
        if (!isnan(octaves[i]))
            hz[i] = exp2f(octaves[i]);
}

static void shift_pitch(struct state *s, const struct tts_sentence *sentence)
{
    for (size_t frame = 0; frame < 2 * s->nsteps; frame++) {
        size_t symbol = s->symbol_of_step[frame / 2];
        float semitones = sentence->prosody ? sentence->prosody[symbol].semitones : 0;
        s->curves[PITCH][frame] *= exp2f(sentence->pitch_octaves + semitones / 12);
    }
}

/* Holds a curve to what a frame can carry, and puts the decoder's view of it in s->step_curves. */
static void finish_curve(struct state *s, size_t which)
{
    const struct tts_linear *to_steps = &s->net->curves[which].to_steps;
    struct tts_sequence *values = &s->scratch[0], *smoothed = &s->scratch[1];
    if (!tts_sequence_shape(s->nn, values, 2 * s->nsteps, TTS_PADDED(1)))
        return;
    memset(values->rows, 0, values->count * values->width * sizeof(float));
    for (size_t frame = 0; frame < values->count; frame++) {
        float *value = &s->curves[which][frame];
        *tts_sequence_row(values, frame) = *value =
            fminf(fmaxf(*value, -TTS_VALUE_MAX), TTS_VALUE_MAX);
    }
    tts_sequence_linear(s->nn, to_steps, smoothed, (struct tts_input){.x = values}, TTS_STORE);
    for (size_t step = 0; step < s->nsteps && tts_nn_goes_on(s->nn); step++)
        s->step_curves[step][which] = *tts_sequence_row(smoothed, 2 * step);
}

/* Leaves a row for each symbol in s->y, and a narrow one in s->reminder. */
static void encode_text(struct state *s)
{
    const struct net *net = s->net;
    struct tts_sequence *x = &s->x, *y = &s->y;
    size_t width = net->text_width;
    if (!tts_sequence_shape(s->nn, x, s->nids, width))
        return;
    for (size_t i = 0; i < s->nids; i++)
        memcpy(tts_sequence_row(x, i), net->embedding + s->ids[i] * width, width * sizeof(float));
    for (size_t i = 0; i < DEPTH; i++) {
        tts_sequence_linear(s->nn, &net->text[i].convolution, y, (struct tts_input){.x = x},
                            TTS_STORE);
        if (!tts_nn_goes_on(s->nn))
            return;
        tts_norm_run(s->nn, &net->text[i].norm, y->rows, y->count, false);
        s->nn->kernels->leaky(x->rows, width, y->rows, y->count, width, TTS_KOKORO_SLOPE);
    }
    run_lstm(s, &net->text_lstm, y, x);
    tts_sequence_linear(s->nn, &net->text_in, &s->reminder, (struct tts_input){.x = y}, TTS_STORE);
    tts_nn_lap(s->nn, "text encoder");
}

/* Makes s->x, the input of a block of the decoder. For the first that is the text, and for a later
 * one the last one's output and the reminder of the text. Then come the pitch and the energy. */
static void join_inputs(struct state *s, size_t block)
{
    const struct net *net = s->net;
    size_t width = block ? net->decoder[block - 1].nout : s->y.width,
           reminder_width = block ? net->reminder_width : 0;
    if (!tts_sequence_shape(s->nn, &s->x, s->nsteps, TTS_PADDED(width + reminder_width + NCURVES)))
        return;
    for (size_t step = 0; step < s->nsteps; step++) {
        size_t symbol = s->symbol_of_step[step];
        float *row = tts_sequence_row(&s->x, step);
        memset(row + s->x.width - TTS_PANEL, 0, TTS_PANEL * sizeof *row);
        memcpy(row, tts_sequence_row(&s->y, block ? step : symbol), width * sizeof *row);
        memcpy(row + width, tts_sequence_row(&s->reminder, symbol), reminder_width * sizeof *row);
        memcpy(row + width + reminder_width, s->step_curves[step], sizeof *s->step_curves);
    }
}

/* Sets the range of frames that are heard. If none is loud enough, that is all of them. */
static void find_speech(struct state *s)
{
    const float *energy = s->curves[ENERGY];
    size_t count = 2 * s->nsteps, first = 0, end = count;
    while (first < count && energy[first] <= SILENT_ENERGY)
        first++;
    if (first == count)
        first = 0;
    else
        while (energy[end - 1] <= SILENT_ENERGY)
            end--;
    s->first_heard = s->next_frame = first - TTS_MIN(first, FRAMES_BEFORE_SPEECH);
    s->end_heard = TTS_MIN(end + FRAMES_AFTER_SPEECH, count);
}

static void place_symbols(const struct state *s, struct tts_sentence *sentence)
{
    for (size_t step = 0; step < s->nsteps; step++) {
        size_t end = TTS_MAX(2 * (step + 1), s->first_heard + EARLY_FRAMES) - EARLY_FRAMES;
        sentence->ends[s->symbol_of_step[step]] =
            (uint32_t)(TTS_MIN(end, s->end_heard) - s->first_heard);
    }
    sentence->ends[s->nids - 1] = (uint32_t)(s->end_heard - s->first_heard);
    sentence->nended = s->nids;
}

/* Makes the frames in s->x, from the features in s->y. */
static void make_frames(struct state *s, struct tts_sentence *sentence)
{
    size_t count = 2 * s->nsteps;
    if (!tts_sequence_shape(s->nn, &s->x, count, TTS_KOKORO_WIDTH))
        return;
    struct tts_kokoro_frame *frames = (struct tts_kokoro_frame *)s->x.rows;
    for (size_t i = 0; i < count; i++) {
        memcpy(frames[i].features, tts_sequence_row(&s->y, i), sizeof frames->features);
        memcpy(frames[i].style, s->style.sound, sizeof frames->style);
        frames[i].pitch_hz = s->curves[PITCH][i];
        frames[i].energy = s->curves[ENERGY][i];
        frames[i].heard = i >= s->first_heard && i < s->end_heard ? 1 : 0;
    }
    size_t nlead = TTS_MIN(s->first_heard, UNHEARD_FRAMES_MAX);
    sentence->lead =
        (struct tts_rows){tts_sequence_row(&s->x, s->first_heard - nlead), .count = nlead};
    sentence->trail = (struct tts_rows){tts_sequence_row(&s->x, s->end_heard),
                                        .count = TTS_MIN(count - s->end_heard, UNHEARD_FRAMES_MAX)};
}

static void begin(void *state, struct tts_sentence *sentence)
{
    struct state *s = state;
    const struct net *net = s->net;
    static_assert(TTS_SENTENCE_MAX - 2 <= TTS_KOKORO_STYLE_ROWS, "every length has a style");
    /* The first row is for one symbol between the two marks. */
    s->style = sentence->styles[TTS_MAX(sentence->nids, 3) - 3];
    s->nids = sentence->nids;
    /* Both marks are id 0, but an alphabet needs a row for each: the start's comes last. */
    for (size_t i = 0; i < s->nids; i++)
        s->ids[i] = sentence->ids[i] < net->albert.nids ? sentence->ids[i] : 0;

    encode_prosody(s);
    predict_lengths(s, sentence);
    struct tts_lstm_input expanded = {&s->x, s->style.prosody, s->symbol_of_step, s->nsteps};
    tts_lstm_run(s->nn, &net->contour_lstm, &s->x, expanded, &s->scratch[0]);
    for (size_t curve = 0; curve < NCURVES; curve++)
        predict_curve(s, curve);
    if (!tts_nn_goes_on(s->nn))
        return;
    find_speech(s);
    place_symbols(s, sentence);
    if (tts_intonation_needed(sentence))
        redraw_pitch(s, sentence);
    shift_pitch(s, sentence);
    for (size_t curve = 0; curve < NCURVES; curve++)
        finish_curve(s, curve);
    tts_nn_lap(s->nn, "pitch and energy");

    encode_text(s);
    s->styling.style = s->style.sound;
    for (size_t i = 0; i < DECODER_DEPTH; i++) {
        join_inputs(s, i);
        tts_styled_block_run(s->nn, &net->decoder[i], &s->styling, &s->y, &s->x, s->scratch);
    }
    make_frames(s, sentence);
    tts_nn_lap(s->nn, "decoder");
}

static struct tts_rows next(void *state, size_t nsteps)
{
    struct state *s = state;
    size_t first = s->next_frame, count = TTS_MIN(s->end_heard - first, nsteps);
    s->next_frame += count;
    return (struct tts_rows){tts_sequence_row(&s->x, first), count, first == s->first_heard,
                             s->next_frame == s->end_heard};
}

const struct tts_model tts_kokoro = {{"kokoro", sizeof(struct net), bind, new_state},
                                     begin,
                                     next,
                                     .varies_prosody = true,
                                     .needs_styles = true};
