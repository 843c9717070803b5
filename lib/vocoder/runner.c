/* Runs a vocoder on one sentence, and brings its samples to the rate and the level asked for. */
#include "dsp/fader.h"
#include "dsp/limiter.h"
#include "dsp/resampler.h"
#include "vocoder/model.h"
#include "vocoder/vocoder.h"

struct runner {
    struct tts_stage stage;
    struct tts_vocoder_choice choice;
    struct tts_instance *instance; /* null until the first frames */
    double from_hz;                /* of the vocoder's samples; 0 until that is known */
    struct tts_fader fader;
    struct tts_resampler *resampler; /* or null */
    struct tts_limiter limiter;
    bool sounded;             /* some of the vocoder's samples have been taken */
    struct tts_buffer frames; /* for a vocoder that needs the whole sentence */
    bool giving;              /* which has had it, and has samples left to give */
};

/* The first packet that tells of frames settles their rate. */
static void settle_rate(struct runner *r, double factor)
{
    if (r->from_hz == 0)
        r->from_hz = r->choice.frames_hz * factor;
}

static enum tts_status begin(struct runner *r)
{
    struct tts_error *err = &r->stage.error;
    TTS_TRY(tts_instance_get(&r->instance, r->choice.network, r->stage.setup, err));
    r->limiter = (struct tts_limiter){r->instance->nn.kernels, .gain = r->choice.gain};
    if (r->from_hz == r->choice.output_hz)
        return TTS_OK;
    return tts_resampler_new(&r->resampler, r->from_hz, r->choice.output_hz, err);
}

static enum tts_status send_samples(struct runner *r, struct tts_samples made)
{
    struct tts_nn *nn = &r->instance->nn;
    const float *samples = made.at;
    size_t count = made.count;
    if (tts_nn_cancelled(nn))
        return TTS_CANCELLED;
    if (!tts_fader_run(&r->fader, &samples, count, made.last))
        return TTS_NO_MEMORY(&r->stage.error);
    if (r->resampler) {
        TTS_TRY(tts_resampler_run(r->resampler, &samples, &count, !r->sounded, made.last,
                                  &r->stage.error));
        tts_nn_lap(nn, "resampler");
    }
    r->sounded = true;
    count = tts_limiter_add(&r->limiter, samples, count, made.last);
    if (r->limiter.held.failed)
        return TTS_NO_MEMORY(&r->stage.error);
    int16_t *out = nullptr;
    if (count && !(out = tts_stage_reserve(&r->stage, TTS_PACKET_SAMPLES, count * sizeof *out)))
        return TTS_FAILED;
    tts_limiter_take(&r->limiter, out, count, made.last);
    tts_nn_lap(nn, "limiter");
    return made.last ? tts_stage_emit(&r->stage, TTS_PACKET_SENTENCE, nullptr, 0) : TTS_OK;
}

static enum tts_status render(struct runner *r, const struct tts_frames *frames)
{
    struct tts_samples made = {.last = frames->last};
    tts_nn_lap(&r->instance->nn, nullptr);
    made.count = r->choice.vocoder->run(r->instance->state, frames, &made.at);
    return send_samples(r, made);
}

/* Keeps the frames of a sentence until its last, and then begins on them all. */
static enum tts_status gather_frames(struct runner *r, const struct tts_packet *packet)
{
    const struct tts_vocoder *vocoder = r->choice.vocoder;
    struct tts_error *err = &r->stage.error;
    size_t count = (r->frames.size + packet->size) / sizeof(float) / r->choice.width;
    if (count > vocoder->max_frames)
        return TTS_FAIL(err, "a sentence has over %zu frames, which is the most that %s takes",
                        vocoder->max_frames, vocoder->architecture.name);
    tts_buffer_add(&r->frames, packet->data, packet->size);
    if (r->frames.failed)
        return TTS_NO_MEMORY(err);
    if (packet->kind != TTS_PACKET_SENTENCE)
        return TTS_OK;
    if (!count)
        return tts_stage_forward(&r->stage, packet);
    TTS_TRY(begin(r));
    struct tts_nn *nn = &r->instance->nn;
    tts_nn_lap(nn, nullptr);
    vocoder->begin(r->instance->state,
                   &(struct tts_frames){(const float *)r->frames.data, .count = count});
    if (nn->failed)
        return TTS_NO_MEMORY(err);
    r->giving = !tts_nn_cancelled(nn);
    return r->giving ? TTS_OK : TTS_CANCELLED;
}

static enum tts_status work(struct tts_stage *stage, enum tts_wait)
{
    struct runner *r = (struct runner *)stage;
    if (!r->giving)
        return TTS_AGAIN;
    tts_nn_lap(&r->instance->nn, nullptr);
    struct tts_samples made = r->choice.vocoder->next(r->instance->state);
    r->giving = !made.last;
    return send_samples(r, made);
}

static enum tts_status take_frames(struct runner *r, const struct tts_packet *packet)
{
    struct tts_frames frames = {packet->data, .first = !r->instance, .speaker = r->choice.speaker};
    if (frames.first)
        TTS_TRY(begin(r));
    size_t left = packet->size / sizeof(float) / r->choice.width;
    do {
        frames.count = TTS_MIN(left, TTS_FRAMES_MAX);
        left -= frames.count;
        frames.last = !left && packet->kind == TTS_PACKET_SENTENCE;
        TTS_TRY(render(r, &frames));
        frames.at += frames.count * r->choice.width;
        frames.first = false;
    } while (left);
    return TTS_OK;
}

static enum tts_status take_word(struct runner *r, const struct tts_packet *packet)
{
    struct tts_word word = *(const struct tts_word *)packet->data;
    double samples_per_frame = (double)r->choice.hop * r->choice.output_hz / r->from_hz;
    word.begin = (uint64_t)((double)word.begin * samples_per_frame);
    word.end = (uint64_t)((double)word.end * samples_per_frame);
    return tts_stage_emit_word(&r->stage, packet->kind, &word, tts_word_spelling(packet),
                               packet->size - sizeof word);
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct runner *r = (struct runner *)stage;
    const struct tts_gain_change *change = packet->data;
    switch (packet->kind) {
    case TTS_PACKET_VOCODER:
        r->choice = *(const struct tts_vocoder_choice *)packet->data;
        return TTS_OK;
    case TTS_PACKET_GAIN:
        tts_fader_set(&r->fader, (uint64_t)change->frame * r->choice.hop, change->volume);
        settle_rate(r, change->rate);
        return TTS_OK;
    case TTS_PACKET_WORD:
    case TTS_PACKET_MARK:
        settle_rate(r, 1);
        return take_word(r, packet);
    case TTS_PACKET_FRAMES:
    case TTS_PACKET_SENTENCE:
        settle_rate(r, 1);
        return r->choice.vocoder->begin ? gather_frames(r, packet) : take_frames(r, packet);
    default:
        return tts_stage_forward(stage, packet);
    }
}

static void release(struct tts_stage *stage)
{
    struct runner *r = (struct runner *)stage;
    tts_buffer_free(&r->limiter.held);
    tts_buffer_free(&r->frames);
    tts_fader_reset(&r->fader);
    tts_resampler_free(r->resampler);
    tts_cache_put(r->instance);
}

const struct tts_stage_ops tts_vocoder_runner = {sizeof(struct runner), push, work,
                                                 .release = release};
