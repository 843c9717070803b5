#include "synth/speech.h"

#include "acoustic/acoustic.h"
#include "g2p/g2p.h"
#include "text/normalize.h"
#include "vocoder/vocoder.h"

/* Stands in for a stage that another thread is making, and waits only when it has need of it. */
struct opening {
    struct tts_stage stage;
    pthread_t thread;
    bool running;
    tts_stage_maker *make;
    struct tts_stage *inner;
    enum tts_status status;
    struct tts_error error;
};

static void *open_inner(void *self)
{
    struct opening *o = self;
    o->status = o->make(&o->inner, o->stage.setup, &o->error);
    return NULL;
}

static enum tts_status await(struct opening *o)
{
    if (o->running)
        pthread_join(o->thread, NULL);
    o->running = false;
    if (o->status == TTS_FAILED)
        o->stage.error = o->error;
    return o->status;
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct opening *o = (struct opening *)stage;
    TTS_TRY(await(o));
    return tts_stage_push(o->inner, packet);
}

static enum tts_status work(struct tts_stage *stage, enum tts_patience patience)
{
    struct opening *o = (struct opening *)stage;
    if (o->running && patience == TTS_IMPATIENT)
        return TTS_AGAIN;
    TTS_TRY(await(o));
    return tts_stage_relay(stage, o->inner, patience);
}

static enum tts_status finish(struct tts_stage *stage)
{
    struct opening *o = (struct opening *)stage;
    TTS_TRY(await(o));
    return tts_stage_finish(o->inner);
}

static void reset(struct tts_stage *stage)
{
    struct opening *o = (struct opening *)stage;
    if (await(o) == TTS_OK)
        tts_stage_reset(o->inner);
}

static void release(struct tts_stage *stage)
{
    struct opening *o = (struct opening *)stage;
    await(o);
    tts_stage_free(o->inner);
}

static enum tts_status start_opening(struct tts_stage **out, const struct tts_setup *setup,
                                     tts_stage_maker *make, struct tts_error *err)
{
    static const struct tts_stage_ops ops = {
        sizeof(struct opening), push, work, finish, reset, release};
    TTS_TRY(tts_stage_new(out, &ops, setup, err));
    struct opening *o = (struct opening *)*out;
    o->make = make;
    o->running = pthread_create(&o->thread, NULL, open_inner, o) == 0;
    if (!o->running)
        open_inner(o);
    return TTS_OK;
}

enum tts_status tts_speech_new(struct tts_stage **out, const struct tts_setup *setup,
                               struct tts_error *err)
{
    TTS_TRY(tts_chain_new(out, setup, NULL, err));
    struct tts_stage **text = tts_chain_slot(*out), **phonemes = tts_chain_slot(*out);
    TTS_TRY(start_opening(tts_chain_slot(*out), setup, tts_acoustic_new, err));
    TTS_TRY(start_opening(tts_chain_slot(*out), setup, tts_vocoder_new, err));
    TTS_TRY(tts_normalize_new(text, setup, err));
    return tts_g2p_new(phonemes, setup, err);
}
