/* The synthesiser of tts.h: one text at a time, on an executor of its own. */
#include <stdlib.h>

#include "engine/speech.h"

struct tts_synth {
    struct tts_speech speech;
};

enum tts_status tts_synth_new(struct tts_synth **out, const struct tts_options *options,
                              struct tts_error *err)
{
    *out = nullptr;
    TTS_TRY(tts_options_check(options, err));
    struct tts_synth *synth = calloc(1, sizeof *synth);
    if (!synth)
        return TTS_NO_MEMORY(err);
    /* The first pull loads the networks, and so finds any fault in them. */
    struct tts_event none;
    if (tts_speech_open(&synth->speech, options, nullptr, TTS_EDGES_KEPT, err) != TTS_OK ||
        tts_speech_start(&synth->speech, err) != TTS_OK ||
        tts_synth_pull(synth, &none, err) != TTS_AGAIN) {
        tts_synth_free(synth);
        return TTS_FAILED;
    }
    *out = synth;
    return TTS_OK;
}

void tts_synth_push(struct tts_synth *synth, const char *text, size_t nbytes)
{
    if (synth->speech.pipeline && nbytes)
        tts_pipeline_feed(synth->speech.pipeline, text, nbytes);
}

void tts_synth_finish(struct tts_synth *synth)
{
    if (synth->speech.pipeline)
        tts_pipeline_end(synth->speech.pipeline);
}

enum tts_status tts_synth_pull(struct tts_synth *synth, struct tts_event *event,
                               struct tts_error *err)
{
    if (!synth->speech.pipeline) /* the last reset could not make one */
        return TTS_NO_MEMORY(err);
    const struct tts_packet *packet;
    do
        TTS_TRY(tts_speech_pull(&synth->speech, &packet, TTS_UNTIL_IDLE, err));
    while (!tts_speech_event(&synth->speech, packet, event));
    return TTS_OK;
}

void tts_synth_cancel(struct tts_synth *synth)
{
    atomic_store(&synth->speech.setup.cancel, true);
}

void tts_synth_reset(struct tts_synth *synth)
{
    tts_speech_start(&synth->speech, &(struct tts_error){});
}

void tts_synth_free(struct tts_synth *synth)
{
    if (synth)
        tts_speech_close(&synth->speech);
    free(synth);
}
