/* Runs an acoustic model on one sentence. A model is asked only to speak slower than usual. Fast
 * speech is made at the usual speed, and its frames are then compressed in time. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "acoustic/acoustic.h"
#include "acoustic/model.h"
#include "acoustic/pace.h"
#include "base/utf8.h"
#include "stream/ipa.h"

/* Enough to get past the look-ahead of a model and a vocoder, to the first tenth of a second. */
enum { FIRST_STEPS = 64 };
constexpr float EMPHATIC_SPEED = 0.88f;

struct runner {
    struct tts_stage stage;
    struct tts_model_choice choice;
    struct tts_instance *instance;
    size_t nsteps; /* to take next; 0 before the symbols have come, and after the last frames */
    struct tts_fifo words;
    size_t nchanges;
    struct tts_prosody_change changes[TTS_SENTENCE_MAX];
    struct tts_prosody prosody[TTS_SENTENCE_MAX];
    struct tts_sentence sentence;

    float compressions[TTS_SENTENCE_MAX]; /* how many times shorter each symbol is to be made */
    uint32_t compressed_ends[TTS_SENTENCE_MAX];
    struct tts_pace *pace; /* which does that; or null, if no symbol needs it */
};

/* Keeps the sum of a change and the listener's choice within the limits of the latter. */
static void add_change(struct runner *r, struct tts_prosody_change change)
{
    float semitones = (float)r->stage.setup->options.pitch_semitones, speed = r->choice.speed;
    struct tts_prosody *p = &change.prosody;
    p->speed = fminf(fmaxf(p->speed * speed, TTS_MIN_SPEED), TTS_MAX_SPEED) / speed;
    p->semitones = fminf(fmaxf(p->semitones + semitones, -12), 12) - semitones;
    r->changes[r->nchanges++] = change;
}

/* Divides each symbol's speed between the model and the compression. */
static void set_prosody(struct runner *r)
{
    const struct tts_model *model = r->choice.model;
    struct tts_sentence *sentence = &r->sentence;
    bool by_symbol = r->nchanges && model->varies_prosody;
    struct tts_prosody whole =
        r->nchanges && !by_symbol ? r->changes[0].prosody : TTS_USUAL_PROSODY;
    double semitones = r->stage.setup->options.pitch_semitones + whole.semitones;
    float speed = r->choice.speed * whole.speed;
    if (model->pitch_by_rate)
        speed /= (float)exp2(semitones / 12);
    sentence->pitch_octaves = (float)(semitones / 12);
    sentence->speed = model->paces_itself ? speed : fminf(speed, 1);
    sentence->prosody = by_symbol ? r->prosody : nullptr;

    struct tts_prosody local = TTS_USUAL_PROSODY;
    for (size_t i = 0, next = 0; i < sentence->nids; i++) {
        if (by_symbol && next < r->nchanges && r->changes[next].symbol <= i)
            local = r->changes[next++].prosody;
        float symbol_speed = speed * local.speed * (local.emphasis > 0 ? EMPHATIC_SPEED : 1);
        r->compressions[i] = model->paces_itself ? 1 : fmaxf(symbol_speed, 1);
        r->prosody[i] = local;
        r->prosody[i].speed = fminf(symbol_speed, 1) / sentence->speed;
    }
}

/* The share of its time that a symbol keeps at twice the speed, beside a consonant's. Consonants
 * carry most of a word, so vowels and pauses give way to them. */
static float share_kept(int32_t c)
{
    if (tts_is_any(c, "^$" TTS_PUNCTUATION_SYMBOLS))
        return 0.3f;
    return tts_is_among(c, TTS_VOWELS "ːˈˌ") ? 0.7f : 1;
}

static double natural_length(const struct tts_sentence *sentence, size_t symbol)
{
    return sentence->ends[symbol] - (symbol ? sentence->ends[symbol - 1] : 0);
}

/* Sets where each symbol ends once it is compressed. The fast symbols together take the time that
 * their speeds give them, shared by share_kept, but none becomes longer than it was. */
static void place_compressed_ends(struct runner *r)
{
    const struct tts_alphabet *alphabet = r->choice.network->layers;
    const struct tts_sentence *sentence = &r->sentence;
    double claims[TTS_SENTENCE_MAX], total_length = 0, total_claim = 0, end = 0;
    for (size_t i = 0; i < sentence->nids; i++) {
        float compression = r->compressions[i];
        float given_up = fminf(compression - 1, 1) *
                         (1 - share_kept((int32_t)alphabet->points[sentence->ids[i]]));
        double length = natural_length(sentence, i) / compression;
        claims[i] = length * (1 - given_up);
        if (compression > 1) {
            total_length += length;
            total_claim += claims[i];
        }
    }
    for (size_t i = 0; i < sentence->nids; i++) {
        double length = natural_length(sentence, i);
        if (r->compressions[i] > 1 && total_claim > 0)
            length = fmin(claims[i] * total_length / total_claim, length);
        end += length;
        r->compressed_ends[i] = (uint32_t)ceil(end - 1e-6);
    }
}

static enum tts_status plan_compression(struct runner *r)
{
    size_t first_fast = 0;
    while (first_fast < r->sentence.nids && r->compressions[first_fast] <= 1)
        first_fast++;
    if (first_fast == r->sentence.nids)
        return TTS_OK;
    struct tts_instance *instance = r->instance;
    if (!instance->extra) {
        /* A step's frames may be joined by those that the look-ahead had held back. */
        struct tts_pace pace = tts_pace_new(
            &instance->nn, TTS_STEPS_MAX + TTS_DEPTH_MAX * TTS_TAPS_MAX, r->choice.width);
        struct tts_pace *room = tts_nn_alloc(&instance->nn, sizeof pace);
        if (!room || !pace.held || !pace.out)
            return TTS_NO_MEMORY(&r->stage.error);
        instance->extra = memcpy(room, &pace, sizeof pace);
    }
    place_compressed_ends(r);
    r->pace = instance->extra;
    r->pace->from = r->sentence.ends;
    r->pace->to = r->compressed_ends;
    r->pace->nknots = r->sentence.nids;
    return TTS_OK;
}

/* A symbol begins where the one before it ends. */
static uint32_t first_frame(const struct runner *r, uint64_t symbol)
{
    const uint32_t *ends = r->pace ? r->compressed_ends : r->sentence.ends;
    return symbol ? ends[symbol - 1] : 0;
}

static enum tts_status send_gain_changes(struct runner *r)
{
    for (size_t i = 0; i < r->nchanges; i++) {
        const struct tts_prosody *prosody = &r->changes[i].prosody;
        float rate = r->choice.model->pitch_by_rate ? exp2f(prosody->semitones / 12) : 1;
        struct tts_gain_change change = {first_frame(r, r->changes[i].symbol), prosody->volume,
                                         rate};
        TTS_TRY(tts_stage_emit(&r->stage, TTS_PACKET_GAIN, &change, sizeof change));
    }
    return TTS_OK;
}

static enum tts_status send_frames(struct runner *r, struct tts_rows frames)
{
    if (!frames.count && !frames.last)
        return TTS_OK;
    return tts_stage_emit(&r->stage, frames.last ? TTS_PACKET_SENTENCE : TTS_PACKET_FRAMES,
                          frames.at, frames.count * r->choice.width * sizeof(float));
}

static enum tts_status begin(struct runner *r, const uint16_t *ids, size_t nids)
{
    if (!nids) {
        tts_fifo_move(&r->stage.made, &r->words);
        return tts_stage_emit(&r->stage, TTS_PACKET_SENTENCE, nullptr, 0);
    }
    TTS_TRY(tts_instance_get(&r->instance, r->choice.network, r->stage.setup, &r->stage.error));
    struct tts_sentence *sentence = &r->sentence;
    struct tts_carried carried;
    sentence->ids = ids;
    sentence->nids = nids;
    sentence->speaker = r->choice.speaker;
    sentence->styles = r->choice.styles;
    if (tts_carrier_join(&carried, &r->choice.carrier, r->choice.network->layers, ids, nids))
        sentence->carried = &carried;
    set_prosody(r);
    tts_nn_lap(&r->instance->nn, nullptr);
    r->choice.model->begin(r->instance->state, sentence);
    sentence->carried = nullptr;
    if (r->instance->nn.failed)
        return TTS_NO_MEMORY(&r->stage.error);
    if (tts_nn_cancelled(&r->instance->nn))
        return TTS_CANCELLED;
    TTS_TRY(plan_compression(r));
    r->nsteps = FIRST_STEPS;
    TTS_TRY(send_gain_changes(r));
    return send_frames(r, sentence->lead);
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct runner *r = (struct runner *)stage;
    switch (packet->kind) {
    case TTS_PACKET_MODEL:
        r->choice = *(const struct tts_model_choice *)packet->data;
        return TTS_OK;
    case TTS_PACKET_PROSODY:
        add_change(r, *(const struct tts_prosody_change *)packet->data);
        return TTS_OK;
    case TTS_PACKET_RISE:
        r->sentence.rises = true;
        return TTS_OK;
    case TTS_PACKET_WORD:
    case TTS_PACKET_MARK:
        return tts_fifo_add(&r->words, packet) ? TTS_OK : TTS_NO_MEMORY(&stage->error);
    case TTS_PACKET_SYMBOLS:
        return begin(r, packet->data, packet->size / sizeof(uint16_t));
    default:
        return tts_stage_forward(stage, packet);
    }
}

/* Sends the words whose ends are known, counted in frames. */
static void send_words(struct runner *r)
{
    while (r->words.first) {
        struct tts_word *word = (struct tts_word *)r->words.first->data;
        if (word->end > r->sentence.nended)
            break;
        word->begin = first_frame(r, word->begin);
        word->end = first_frame(r, word->end);
        tts_fifo_put(&r->stage.made, tts_fifo_take(&r->words));
    }
}

static enum tts_status work(struct tts_stage *stage, enum tts_wait)
{
    struct runner *r = (struct runner *)stage;
    if (!r->nsteps)
        return TTS_AGAIN;
    tts_nn_lap(&r->instance->nn, nullptr);
    struct tts_rows frames = r->choice.model->next(r->instance->state, r->nsteps);
    r->nsteps = frames.last ? 0 : TTS_STEPS_MAX;
    if (r->pace)
        tts_pace_run(r->pace, &frames, 1);
    send_words(r);
    struct tts_rows trail = r->sentence.trail;
    if (frames.last && trail.count) {
        TTS_TRY(send_frames(r, (struct tts_rows){frames.at, .count = frames.count}));
        frames = (struct tts_rows){trail.at, trail.count, .last = true};
    }
    return send_frames(r, frames);
}

static void release(struct tts_stage *stage)
{
    struct runner *r = (struct runner *)stage;
    tts_fifo_clear(&r->words);
    tts_cache_put(r->instance);
}

const struct tts_stage_ops tts_acoustic_runner = {sizeof(struct runner), push, work, nullptr,
                                                  .release = release};
