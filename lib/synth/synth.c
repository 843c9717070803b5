/* The interface of tts.h. */
#include "synth/synth.h"

#include <stdlib.h>
#include <string.h>

#include "synth/speech.h"
#include "text/normalize.h"
#include "vocoder/engine.h"
#include "voice/voice.h"

/* Text goes in a little at a time, so that its first words do not wait for the rest. */
enum { SIP_BYTES = 1024 };

struct tts_synth {
    struct tts_setup setup;
    struct tts_stage *speech;
    struct tts_buffer text;
    size_t npushed; /* of the text */
    bool finished, lulled;
    unsigned rate_hz;
};

static enum tts_status open_stages(struct tts_synth *synth, bool live, struct tts_error *err)
{
    struct tts_setup *setup = &synth->setup;
    if (live && strcmp(setup->options.voice, TTS_FORMANT_VOICE) == 0) {
        setup->options.voice = NULL;
        TTS_TRY(tts_chain_new(
            &synth->speech, setup,
            (tts_stage_maker *[]){tts_normalize_new, tts_formant_new, tts_joiner_new, NULL}, err));
    } else {
        TTS_TRY(tts_speech_new(&synth->speech, setup, err));
    }
    return live ? tts_timeline_new(tts_chain_slot(synth->speech), setup, err) : TTS_OK;
}

enum tts_status tts_synth_new(struct tts_synth **out, const struct tts_options *options,
                              struct tts_error *err)
{
    return tts_synth_open(out, options, false, err);
}

enum tts_status tts_synth_open(struct tts_synth **out, const struct tts_options *options, bool live,
                               struct tts_error *err)
{
    *out = NULL;
    TTS_TRY(tts_options_check(options, err));
    struct tts_synth *synth = calloc(1, sizeof *synth);
    if (!synth)
        return TTS_NO_MEMORY(err);
    synth->setup.options = *options;
    synth->setup.options.voice = tts_voice_or_default(options->voice);
    struct tts_event none;
    if (open_stages(synth, live, err) != TTS_OK || tts_synth_pull(synth, &none, err) != TTS_AGAIN) {
        tts_synth_free(synth);
        return TTS_FAILED;
    }
    *out = synth;
    return TTS_OK;
}

void tts_synth_push(struct tts_synth *synth, const char *text, size_t nbytes)
{
    if (synth->npushed > synth->text.size / 2) {
        tts_buffer_drop(&synth->text, synth->npushed);
        synth->npushed = 0;
    }
    tts_buffer_add(&synth->text, text, nbytes);
}

void tts_synth_finish(struct tts_synth *synth)
{
    synth->finished = true;
}

void tts_synth_lull(struct tts_synth *synth)
{
    synth->lulled = true;
}

static enum tts_status next_packet(struct tts_synth *synth, const struct tts_packet **packet)
{
    for (;;) {
        size_t size = TTS_MIN(synth->text.size - synth->npushed, SIP_BYTES);
        enum tts_status status = tts_stage_pull(
            synth->speech, packet, size || synth->finished ? TTS_IMPATIENT : TTS_PATIENT);
        if (status != TTS_AGAIN || (!size && !synth->finished && !synth->lulled))
            return status;
        if (size)
            tts_stage_push(synth->speech,
                           &(struct tts_packet){TTS_PACKET_BYTES, synth->text.data + synth->npushed,
                                                .size = size});
        else if (synth->finished)
            tts_stage_finish(synth->speech);
        else
            tts_stage_push(synth->speech, &(struct tts_packet){.kind = TTS_PACKET_LULL});
        synth->lulled &= size > 0;
        synth->npushed += size;
    }
}

enum tts_status tts_synth_next(struct tts_synth *synth, const struct tts_packet **packet,
                               struct tts_error *err)
{
    if (synth->text.failed)
        return TTS_NO_MEMORY(err);
    enum tts_status status = next_packet(synth, packet);
    if (status == TTS_FAILED)
        *err = synth->speech->error;
    return status;
}

struct tts_event tts_event_of(const struct tts_packet *packet, unsigned rate_hz)
{
    const struct tts_word *word = packet->data;
    if (packet->kind == TTS_PACKET_SAMPLES)
        return (struct tts_event){TTS_EVENT_SAMPLES, rate_hz, packet->data,
                                  .nsamples = packet->size / sizeof(int16_t)};
    if (!tts_is_word_or_mark(packet->kind))
        return (struct tts_event){TTS_EVENT_SENTENCE_END, .rate_hz = rate_hz};
    return (struct tts_event){packet->kind == TTS_PACKET_WORD ? TTS_EVENT_WORD : TTS_EVENT_MARK,
                              rate_hz,
                              .word = tts_word_spelling(packet),
                              word->begin_byte,
                              word->end_byte,
                              word->begin,
                              word->end};
}

enum tts_status tts_synth_pull(struct tts_synth *synth, struct tts_event *event,
                               struct tts_error *err)
{
    const struct tts_packet *packet;
    enum tts_status status;
    while ((status = tts_synth_next(synth, &packet, err)) == TTS_OK &&
           packet->kind == TTS_PACKET_FORMAT)
        synth->rate_hz = ((const struct tts_audio_format *)packet->data)->rate_hz;
    if (status == TTS_OK)
        *event = tts_event_of(packet, synth->rate_hz);
    return status;
}

void tts_synth_cancel(struct tts_synth *synth)
{
    atomic_store(&synth->setup.cancel, true);
}

void tts_synth_reset(struct tts_synth *synth)
{
    tts_synth_cancel(synth);
    tts_stage_reset(synth->speech);
    tts_buffer_free(&synth->text);
    synth->npushed = 0;
    synth->finished = synth->lulled = false;
    atomic_store(&synth->setup.cancel, false);
}

void tts_synth_free(struct tts_synth *synth)
{
    if (!synth)
        return;
    tts_synth_cancel(synth);
    tts_stage_free(synth->speech);
    tts_buffer_free(&synth->text);
    free(synth);
}
