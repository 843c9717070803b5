/* Runs one model, on one thread, a sentence at a time. */
#include "acoustic/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "acoustic/pace.h"
#include "base/utf8.h"

/* Enough to get past the look-ahead of a model and a vocoder, to the first tenth of a second. */
enum { FIRST_STEPS = 64 };

struct runner {
    struct tts_stage stage;
    const struct tts_model *model;
    struct tts_nn nn;
    void *state;
    size_t width;
    size_t nsteps; /* to take next; 0 between sentences */
    float speed;   /* the listener's */
    struct tts_fifo words;
    size_t nbends;
    struct tts_bend bends[TTS_SENTENCE_MAX];
    struct tts_prosody of_symbols[TTS_SENTENCE_MAX];
    struct tts_sentence sentence;

    const float *points;
    float hastes[TTS_SENTENCE_MAX]; /* the part of each symbol's speed that is left to the pace */
    uint32_t paced_ends[TTS_SENTENCE_MAX];
    struct tts_pace pace;
};

/* Keeps the sum of a bend and the listener's choice within the limits of the latter. */
static void add_bend(struct runner *runner, struct tts_bend bend)
{
    float semitones = (float)runner->stage.setup->options.pitch_semitones;
    struct tts_prosody *p = &bend.prosody;
    p->speed = fminf(fmaxf(p->speed * runner->speed, TTS_MIN_SPEED), TTS_MAX_SPEED) / runner->speed;
    p->semitones = fminf(fmaxf(p->semitones + semitones, -12), 12) - semitones;
    runner->bends[runner->nbends++] = bend;
}

static void set_prosody(struct runner *runner)
{
    struct tts_sentence *sentence = &runner->sentence;
    bool by_symbol = runner->nbends && runner->model->bends;
    struct tts_prosody prosody = TTS_USUAL_PROSODY;
    if (runner->nbends && !by_symbol)
        prosody = runner->bends[0].prosody;
    double semitones = runner->stage.setup->options.pitch_semitones + prosody.semitones;
    sentence->speed = runner->speed * prosody.speed;
    sentence->pitch_octaves = (float)(semitones / 12);
    if (runner->model->pitch_by_rate)
        sentence->speed /= (float)exp2(semitones / 12);
    float speed = sentence->speed;
    if (!runner->model->paces_itself)
        sentence->speed = fminf(speed, 1);
    sentence->bends = by_symbol ? runner->of_symbols : NULL;
    prosody = TTS_USUAL_PROSODY;
    for (size_t i = 0, next = 0; i < sentence->nids; i++) {
        if (by_symbol && next < runner->nbends && runner->bends[next].symbol <= i)
            prosody = runner->bends[next++].prosody;
        float own = speed * prosody.speed;
        runner->hastes[i] = runner->model->paces_itself ? 1 : fmaxf(own, 1);
        runner->of_symbols[i] = prosody;
        runner->of_symbols[i].speed = fminf(own, 1) / sentence->speed;
    }
}

/* How well a symbol holds its length at twice the speed. Consonants carry most of a word. */
static float firmness(int32_t c)
{
    char bytes[5] = "";
    utf8proc_encode_char(c, (uint8_t *)bytes);
    return tts_is_any(c, "^$,;:.!?")                          ? 0.3f
           : strstr("aeiouyæøœɐɑɒɔəɘɚɛɜɤɨɪɯɵʉʊʌʏᵻːˈˌ", bytes) ? 0.7f
                                                              : 1;
}

/* Sets the knots of the pace, or none if no symbol is in haste. */
static void plan_pace(struct runner *runner)
{
    const struct tts_sentence *sentence = &runner->sentence;
    double lengths[TTS_SENTENCE_MAX], total = 0, weighed = 0, end = 0;
    bool hasty = false;
    for (size_t i = 0; i < sentence->nids; i++)
        hasty |= runner->hastes[i] > 1;
    runner->pace.nknots = hasty ? sentence->nids : 0;
    for (size_t i = 0; i < runner->pace.nknots; i++) {
        float haste = runner->hastes[i],
              given =
                  fminf(haste - 1, 1) * (1 - firmness((int32_t)runner->points[sentence->ids[i]]));
        double length = (double)(sentence->ends[i] - (i ? sentence->ends[i - 1] : 0)) / haste;
        total += haste > 1 ? length : 0;
        weighed += haste > 1 ? length * (1 - given) : 0;
        lengths[i] = length * (1 - given);
    }
    for (size_t i = 0; i < runner->pace.nknots; i++) {
        double natural = sentence->ends[i] - (i ? sentence->ends[i - 1] : 0);
        end += runner->hastes[i] > 1 && weighed > 0 ? fmin(lengths[i] * total / weighed, natural)
                                                    : natural;
        runner->paced_ends[i] = (uint32_t)ceil(end - 1e-6);
    }
}

/* Symbol i begins where i - 1 ends. */
static uint32_t first_frame(const struct runner *runner, uint64_t symbol)
{
    return !symbol ? 0
                   : (runner->pace.nknots ? runner->paced_ends : runner->sentence.ends)[symbol - 1];
}

static enum tts_status send_tones(struct runner *runner)
{
    for (size_t i = 0; i < runner->nbends; i++) {
        const struct tts_bend *bend = &runner->bends[i];
        struct tts_tone tone = {first_frame(runner, bend->symbol), bend->prosody.volume,
                                runner->model->pitch_by_rate ? exp2f(bend->prosody.semitones / 12)
                                                             : 1};
        TTS_TRY(tts_stage_emit(&runner->stage, TTS_PACKET_TONE, &tone, sizeof tone));
    }
    runner->nbends = 0;
    return TTS_OK;
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct runner *runner = (struct runner *)stage;
    struct tts_sentence *sentence = &runner->sentence;
    if (packet->kind == TTS_PACKET_BEND) {
        add_bend(runner, *(const struct tts_bend *)packet->data);
        return TTS_OK;
    }
    if (tts_is_word_or_mark(packet->kind)) {
        struct tts_node *node = tts_node_new(packet);
        if (!node)
            return TTS_NO_MEMORY(&stage->error);
        tts_fifo_put(&runner->words, node);
        return TTS_OK;
    }
    if (packet->kind != TTS_PACKET_SYMBOLS)
        return tts_stage_forward(stage, packet);

    sentence->ids = packet->data;
    sentence->nids = packet->size / sizeof *sentence->ids;
    if (!sentence->nids) {
        tts_fifo_move(&stage->made, &runner->words);
        return tts_stage_emit(stage, TTS_PACKET_SENTENCE, NULL, 0);
    }
    sentence->bare_end =
        !tts_is_any((int32_t)runner->points[sentence->ids[sentence->nids - 2]], ",;:.!?");
    set_prosody(runner);
    tts_nn_lap(&runner->nn, NULL);
    runner->model->begin(runner->state, sentence);
    plan_pace(runner);
    runner->nsteps = FIRST_STEPS;
    return send_tones(runner);
}

/* Sends the words whose ends are known, counted in frames. */
static void send_words(struct runner *runner)
{
    const struct tts_sentence *sentence = &runner->sentence;
    while (runner->words.first) {
        struct tts_word *word = (struct tts_word *)runner->words.first->data;
        if (word->end > sentence->nended)
            break;
        word->begin = first_frame(runner, word->begin);
        word->end = first_frame(runner, word->end);
        tts_fifo_put(&runner->stage.made, tts_fifo_take(&runner->words));
    }
}

static enum tts_status work(struct tts_stage *stage, enum tts_patience patience)
{
    (void)patience;
    struct runner *runner = (struct runner *)stage;
    if (!runner->nsteps)
        return TTS_AGAIN;
    tts_nn_lap(&runner->nn, NULL);
    struct tts_rows frames = runner->model->next(runner->state, runner->nsteps);
    runner->nsteps = frames.last ? 0 : TTS_STEPS_MAX;
    if (runner->pace.nknots)
        tts_pace_run(&runner->pace, &frames, 1);
    send_words(runner);
    if (!frames.count && !frames.last)
        return TTS_OK;
    return tts_stage_emit(stage, frames.last ? TTS_PACKET_SENTENCE : TTS_PACKET_FRAMES, frames.at,
                          frames.count * runner->width * sizeof(float));
}

static void reset(struct tts_stage *stage)
{
    struct runner *runner = (struct runner *)stage;
    runner->nsteps = runner->nbends = 0;
    tts_fifo_clear(&runner->words);
}

static void release(struct tts_stage *stage)
{
    reset(stage);
    tts_nn_release(&((struct runner *)stage)->nn);
}

enum tts_status tts_model_stage_new(struct tts_stage **out, const struct tts_setup *setup,
                                    const struct tts_model *model, const void *net,
                                    const float *points, size_t width, float speed, size_t speaker,
                                    struct tts_error *err)
{
    static const struct tts_stage_ops ops = {
        sizeof(struct runner), push, work, NULL, reset, release};
    TTS_TRY(tts_stage_new(out, &ops, setup, err));
    struct runner *runner = (struct runner *)*out;
    runner->model = model;
    runner->width = width;
    runner->speed = speed;
    runner->sentence.speaker = speaker;
    TTS_TRY(tts_nn_init(&runner->nn, setup, err));
    runner->points = points;
    /* The room is for four times as many, which covers the frames that come late. */
    runner->pace = tts_pace_new(&runner->nn, TTS_STEPS_MAX + TTS_DEPTH_MAX * TTS_TAPS_MAX, width);
    runner->pace.from = runner->sentence.ends;
    runner->pace.to = runner->paced_ends;
    runner->state = model->new_state(net, &runner->nn);
    return runner->nn.failed ? TTS_NO_MEMORY(err) : TTS_OK;
}
