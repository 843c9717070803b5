#include "book/speaker.h"

#include <math.h>

#include "acoustic/acoustic.h"
#include "engine/speech.h"
#include "vocoder/vocoder.h"

/* A word with no sound has no time of its own, and takes the end of the one before. */
static void time_words(struct tts_speaker *s, const struct tts_word *word)
{
    struct tts_plan *plan = s->plan;
    const struct tts_planned_word *words = (const void *)plan->words.data;
    uint64_t rate_hz = s->setup->options.rate_hz, begin = word ? word->begin : s->nsamples;
    struct tts_word_time time = {(uint32_t)(begin * 1000 / rate_hz),
                                 (uint32_t)(begin * 1000 / rate_hz)};
    for (size_t i = plan->times.size / sizeof time;
         i < plan->words.size / sizeof *words && !plan->times.failed; i++) {
        bool found = word && words[i].begin >= word->begin_byte;
        time.end_ms = found ? (uint32_t)(word->end * 1000 / rate_hz) : time.begin_ms;
        tts_buffer_add(&plan->times, &time, sizeof time);
        if (found) {
            s->sentence.voice = words[i].voice;
            s->sentence.end_byte = words[i].end;
            break;
        }
    }
}

/* Metering all would add a sixth to the time, and a voice keeps its level. So past its first
 * stretches, of some seconds each, one in four is metered. */
static bool meter(struct tts_voice_meter *meter, unsigned rate_hz, const int16_t *samples,
                  size_t count)
{
    enum { STRETCH = 1 << 17, OPENING = 8, EVERY = 4 };
    if (!meter->state &&
        !(meter->state = ebur128_init(1, rate_hz, EBUR128_MODE_I | EBUR128_MODE_HISTOGRAM)))
        return false;
    for (size_t done = 0, part; done < count; done += part) {
        uint64_t at = meter->nsamples + done;
        part = TTS_MIN(count - done, (size_t)(STRETCH - at % STRETCH));
        if ((at / STRETCH < OPENING || at / STRETCH % EVERY == 0) &&
            ebur128_add_frames_short(meter->state, samples + done, part) != EBUR128_SUCCESS)
            return false;
    }
    meter->nsamples += count;
    return true;
}

static enum tts_status end_sentence(struct tts_speaker *s, struct tts_error *err)
{
    struct tts_spoken_sentence *sentence = &s->sentence;
    sentence->samples = (const int16_t *)s->samples.data;
    sentence->nsamples = s->samples.size / sizeof *sentence->samples;
    if (s->samples.failed || !meter(&s->meters[sentence->voice], s->setup->options.rate_hz,
                                    sentence->samples, sentence->nsamples))
        return TTS_NO_MEMORY(err);
    s->nsamples += sentence->nsamples;
    TTS_TRY(sentence->nsamples ? s->take(s->self, sentence, err) : TTS_OK);
    tts_buffer_cut(&s->samples, 0);
    return TTS_OK;
}

static enum tts_status take_packet(void *self, const struct tts_packet *packet,
                                   struct tts_error *err)
{
    struct tts_speaker *s = self;
    if (packet->kind == TTS_PACKET_WORD)
        time_words(s, packet->data);
    else if (packet->kind == TTS_PACKET_SAMPLES)
        tts_buffer_add(&s->samples, packet->data, packet->size);
    return packet->kind == TTS_PACKET_SENTENCE ? end_sentence(s, err) : TTS_OK;
}

static enum tts_status run_route(const struct tts_setup *setup, const struct tts_route *route,
                                 const struct tts_buffer *input, struct tts_speaker *speaker,
                                 struct tts_error *err)
{
    struct tts_stage *stage;
    enum tts_status status = tts_pipeline_new(&stage, nullptr, setup, route, err);
    if (status == TTS_OK)
        status = tts_stage_run(stage, input->data, input->size, speaker ? take_packet : nullptr,
                               speaker, err);
    tts_stage_free(stage);
    return status;
}

enum tts_status tts_speaker_check(const struct tts_setup *setup, struct tts_error *err)
{
    return run_route(setup, &tts_speech_route, &(struct tts_buffer){}, nullptr, err);
}

enum tts_status tts_speaker_run(struct tts_speaker *s, struct tts_plan *plan, struct tts_error *err)
{
    static const struct tts_route from_phonemes = {
        {&tts_line_reader, &tts_acoustic_loader, &tts_vocoder_loader},
        {&tts_acoustic_runner, &tts_vocoder_runner},
        {&tts_joiner}};
    s->plan = plan;
    s->nsamples = 0;
    tts_buffer_cut(&plan->times, 0);
    TTS_TRY(run_route(s->setup, &from_phonemes, &plan->lines, s, err));
    time_words(s, nullptr);
    return plan->times.failed ? TTS_NO_MEMORY(err) : TTS_OK;
}

float tts_speaker_gain(const struct tts_speaker *s, size_t voice, double loudness_lufs)
{
    enum { MOST_DB = 30 };
    double lufs = -HUGE_VAL;
    if (s->meters[voice].state)
        ebur128_loudness_global(s->meters[voice].state, &lufs);
    /* What is shorter than the meter's window of 400 ms has no loudness. */
    return isfinite(lufs) ? (float)pow(10, fmin(loudness_lufs - lufs, MOST_DB) / 20) : 1;
}

void tts_speaker_free(struct tts_speaker *s)
{
    for (size_t i = 0; i < TTS_CAST_MAX; i++)
        if (s->meters[i].state)
            ebur128_destroy(&s->meters[i].state);
    tts_buffer_free(&s->samples);
}
