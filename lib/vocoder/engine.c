/* Runs one vocoder, on one thread, a sentence at a time. */
#include "vocoder/engine.h"

#include "dsp/fader.h"
#include "dsp/limiter.h"
#include "dsp/resampler.h"

struct renderer {
    struct tts_stage stage;
    const struct tts_engine *engine;
    struct tts_nn nn;
    void *state;
    size_t width, hop, speaker;
    double frames_hz, from_hz,
        to_hz;                 /* the rates of the header, of this sentence, and of the result */
    bool settled, in_sentence; /* the sentence's rate is known; its frames have begun */
    struct tts_fader fader;
    struct tts_resampler *resampler; /* or NULL */
    struct tts_limiter limiter;
};

/* The first packet of a sentence settles its rate. */
static enum tts_status settle(struct renderer *r, double factor)
{
    double from_hz = r->frames_hz * factor;
    bool changes = !r->settled && from_hz != r->from_hz;
    r->settled = true;
    if (!changes)
        return TTS_OK;
    tts_resampler_free(r->resampler);
    r->resampler = NULL;
    r->from_hz = 0;
    if (from_hz != r->to_hz)
        TTS_TRY(tts_resampler_new(&r->resampler, from_hz, r->to_hz, &r->stage.error));
    r->from_hz = from_hz;
    return TTS_OK;
}

static enum tts_status render(struct renderer *r, const struct tts_frames *frames)
{
    const float *samples;
    tts_nn_lap(&r->nn, NULL);
    size_t count = r->engine->run(r->state, frames, &samples);
    if (tts_nn_cancelled(&r->nn))
        return TTS_CANCELLED;
    if (!tts_fader_run(&r->fader, &samples, count, frames->last))
        return TTS_NO_MEMORY(&r->stage.error);
    if (r->resampler) {
        TTS_TRY(tts_resampler_run(r->resampler, &samples, &count, frames->first, frames->last,
                                  &r->stage.error));
        tts_nn_lap(&r->nn, "resampler");
    }
    count = tts_limiter_add(&r->limiter, samples, count, frames->last);
    if (r->limiter.held.failed)
        return TTS_NO_MEMORY(&r->stage.error);
    int16_t *out = NULL;
    if (count && !(out = tts_stage_reserve(&r->stage, TTS_PACKET_SAMPLES, count * sizeof *out)))
        return TTS_FAILED;
    tts_limiter_take(&r->limiter, out, count, frames->last);
    tts_nn_lap(&r->nn, "limiter");
    return frames->last ? tts_stage_emit(&r->stage, TTS_PACKET_SENTENCE, NULL, 0) : TTS_OK;
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct renderer *r = (struct renderer *)stage;
    if (packet->kind == TTS_PACKET_PAUSE || packet->kind == TTS_PACKET_FORMAT)
        return tts_stage_forward(stage, packet);
    if (packet->kind == TTS_PACKET_TONE) {
        const struct tts_tone *tone = packet->data;
        tts_fader_set(&r->fader, (uint64_t)tone->frame * r->hop, tone->volume);
        return settle(r, tone->rate);
    }
    TTS_TRY(settle(r, 1));
    if (tts_is_word_or_mark(packet->kind)) {
        struct tts_word word = *(const struct tts_word *)packet->data;
        double samples_per_frame = (double)r->hop * r->to_hz / r->from_hz;
        word.begin = (uint64_t)((double)word.begin * samples_per_frame);
        word.end = (uint64_t)((double)word.end * samples_per_frame);
        return tts_stage_emit_word(stage, packet->kind, &word, tts_word_spelling(packet),
                                   packet->size - sizeof word);
    }
    struct tts_frames frames = {.at = packet->data, .speaker = r->speaker};
    size_t left = packet->size / sizeof(float) / r->width;
    do {
        frames.count = TTS_MIN(left, TTS_FRAMES_MAX);
        left -= frames.count;
        frames.first = !r->in_sentence;
        frames.last = !left && packet->kind == TTS_PACKET_SENTENCE;
        r->settled = r->in_sentence = !frames.last;
        TTS_TRY(render(r, &frames));
        frames.at += frames.count * r->width;
    } while (left);
    return TTS_OK;
}

static void reset(struct tts_stage *stage)
{
    struct renderer *r = (struct renderer *)stage;
    r->settled = r->in_sentence = r->limiter.held.failed = false;
    tts_fader_reset(&r->fader);
    tts_limiter_reset(&r->limiter);
}

static void release(struct tts_stage *stage)
{
    struct renderer *r = (struct renderer *)stage;
    tts_buffer_free(&r->limiter.held);
    tts_fader_reset(&r->fader);
    tts_resampler_free(r->resampler);
    tts_nn_release(&r->nn);
}

enum tts_status tts_engine_stage_new(struct tts_stage **out, const struct tts_setup *setup,
                                     const struct tts_engine *engine, const void *net,
                                     const struct tts_voice *voice, uint32_t frames_hz,
                                     size_t speaker, struct tts_error *err)
{
    static const struct tts_stage_ops ops = {sizeof(struct renderer), push, .reset = reset,
                                             .release = release};
    TTS_TRY(tts_stage_new(out, &ops, setup, err));
    struct renderer *r = (struct renderer *)*out;
    r->engine = engine;
    r->width = voice->width;
    r->hop = voice->hop;
    r->frames_hz = frames_hz;
    r->to_hz = setup->options.rate_hz ? setup->options.rate_hz : voice->rate_hz;
    r->speaker = speaker;
    TTS_TRY(tts_nn_init(&r->nn, setup, err));
    r->limiter.kernels = r->nn.kernels;
    r->limiter.gain = voice->gain * (float)setup->options.volume;
    r->state = engine->new_state(net, &r->nn);
    return r->nn.failed ? TTS_NO_MEMORY(err) : TTS_OK;
}
