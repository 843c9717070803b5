#include "engine/speech.h"

#include <string.h>

#include "acoustic/acoustic.h"
#include "g2p/g2p.h"
#include "text/normalize.h"
#include "vocoder/vocoder.h"

const struct tts_route tts_speech_route = {
    {&tts_normalizer, &tts_g2p, &tts_acoustic_loader, &tts_vocoder_loader},
    {&tts_acoustic_runner, &tts_vocoder_runner},
    {&tts_joiner}};

static const struct tts_route formant_route = {{&tts_normalizer, &tts_formant},
                                               .on_caller = {&tts_joiner}};

enum tts_status tts_speech_open(struct tts_speech *speech, const struct tts_options *options,
                                struct tts_executor *executor, enum tts_edges usual_edges,
                                struct tts_error *err)
{
    struct tts_options *own = &speech->setup.options;
    *own = *options;
    TTS_TRY(tts_options_own(own, &speech->strings, err));
    if (own->edges == TTS_EDGES_USUAL)
        own->edges = usual_edges;
    speech->setup.executor = executor;
    speech->setup.share_work = tts_executor_share;
    speech->needs = executor ? TTS_NEEDS_ALL & ~TTS_NEEDS_THREADS : TTS_NEEDS_ALL;
    speech->formant = own->voice && own->language && strcmp(own->voice, TTS_FORMANT_VOICE) == 0;
    if (speech->formant) {
        own->voice = nullptr;
        speech->needs &= ~(unsigned)TTS_NEEDS_VOICE;
    }
    return tts_setup_open(&speech->setup, speech->needs, err);
}

static void stop(struct tts_speech *speech)
{
    atomic_store(&speech->setup.cancel, true);
    tts_stage_free(speech->stage);
    speech->stage = nullptr;
    speech->pipeline = nullptr;
}

enum tts_status tts_speech_start(struct tts_speech *speech, struct tts_error *err)
{
    struct tts_pipeline *pipeline;
    stop(speech);
    atomic_store(&speech->setup.cancel, false);
    TTS_TRY(tts_pipeline_new(&speech->stage, &pipeline, &speech->setup,
                             speech->formant ? &formant_route : &tts_speech_route, err));
    TTS_TRY(tts_stage_new(tts_chain_slot(speech->stage), &tts_timeline, &speech->setup, err));
    speech->pipeline = pipeline;
    return TTS_OK;
}

enum tts_status tts_speech_pull(struct tts_speech *speech, const struct tts_packet **packet,
                                enum tts_wait wait, struct tts_error *err)
{
    enum tts_status status = tts_stage_pull(speech->stage, packet, wait);
    if (status == TTS_FAILED)
        *err = speech->stage->error;
    return status;
}

bool tts_speech_event(struct tts_speech *speech, const struct tts_packet *packet,
                      struct tts_event *event)
{
    if (packet->kind == TTS_PACKET_FORMAT) {
        speech->rate_hz = ((const struct tts_audio_format *)packet->data)->rate_hz;
        return false;
    }
    *event = (struct tts_event){TTS_EVENT_SENTENCE_END, .rate_hz = speech->rate_hz};
    if (packet->kind == TTS_PACKET_SAMPLES) {
        event->kind = TTS_EVENT_SAMPLES;
        event->samples = packet->data;
        event->nsamples = packet->size / sizeof *event->samples;
    } else if (tts_is_word_or_mark(packet->kind)) {
        const struct tts_word *word = packet->data;
        event->kind = packet->kind == TTS_PACKET_WORD ? TTS_EVENT_WORD : TTS_EVENT_MARK;
        event->word = tts_word_spelling(packet);
        event->begin_byte = word->begin_byte;
        event->end_byte = word->end_byte;
        event->begin_sample = word->begin;
        event->end_sample = word->end;
    }
    return true;
}

void tts_speech_close(struct tts_speech *speech)
{
    stop(speech);
    tts_setup_close(&speech->setup, speech->needs);
    tts_buffer_free(&speech->strings);
}
