/* Joins sentences into one stream of audio. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "vocoder/vocoder.h"

enum { SILENCE_MAX = 1 << 15 }; /* samples in one packet */

struct joiner {
    struct tts_stage stage;
    uint32_t rate_hz;
    bool in_sentence;
    struct tts_pause pause;
    uint64_t nsamples, sentence_begin; /* both include the silence still owed */
    size_t owed;
    struct tts_node *held; /* what comes after that silence */
};

/* A pause lies between sentences, so only one given in seconds can open the audio. */
static void begin_sentence(struct joiner *joiner)
{
    double between_s = joiner->nsamples ? joiner->stage.setup->options.sentence_pause_s : 0;
    double pause_s = joiner->pause.seconds + joiner->pause.sentences * between_s;
    joiner->owed = (size_t)llround(pause_s * joiner->rate_hz);
    joiner->nsamples += joiner->owed;
    joiner->sentence_begin = joiner->nsamples;
    joiner->pause = TTS_USUAL_PAUSE;
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct joiner *joiner = (struct joiner *)stage;
    if (packet->kind == TTS_PACKET_FORMAT) {
        joiner->rate_hz = ((const struct tts_audio_format *)packet->data)->rate_hz;
        return tts_stage_forward(stage, packet);
    }
    if (packet->kind == TTS_PACKET_PAUSE) {
        joiner->pause = *(const struct tts_pause *)packet->data;
        return TTS_OK;
    }
    if (!joiner->in_sentence)
        begin_sentence(joiner);
    joiner->in_sentence = packet->kind != TTS_PACKET_SENTENCE;
    if (!(joiner->held = tts_node_new(packet)))
        return TTS_NO_MEMORY(&stage->error);
    if (packet->kind == TTS_PACKET_SAMPLES)
        joiner->nsamples += packet->size / sizeof(int16_t);
    if (tts_is_word_or_mark(packet->kind)) {
        struct tts_word *word = (struct tts_word *)joiner->held->data;
        word->begin += joiner->sentence_begin;
        word->end += joiner->sentence_begin;
    }
    return TTS_OK;
}

static enum tts_status work(struct tts_stage *stage, enum tts_wait)
{
    struct joiner *joiner = (struct joiner *)stage;
    if (joiner->owed) {
        size_t count = TTS_MIN(joiner->owed, SILENCE_MAX);
        int16_t *silence = tts_stage_reserve(stage, TTS_PACKET_SAMPLES, count * sizeof *silence);
        if (!silence)
            return TTS_FAILED;
        memset(silence, 0, count * sizeof *silence);
        joiner->owed -= count;
        return TTS_OK;
    }
    if (!joiner->held)
        return TTS_AGAIN;
    tts_fifo_put(&stage->made, joiner->held);
    joiner->held = nullptr;
    return TTS_OK;
}

static void release(struct tts_stage *stage)
{
    free(((struct joiner *)stage)->held);
}

static enum tts_status open_stage(struct tts_stage *stage, struct tts_error *)
{
    ((struct joiner *)stage)->pause = TTS_USUAL_PAUSE;
    return TTS_OK;
}

const struct tts_stage_ops tts_joiner = {sizeof(struct joiner), push, work, nullptr, release,
                                         .open = open_stage};
