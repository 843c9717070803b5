/* For a listener who is waiting: cuts the silence off the two ends of the audio, and gives each
 * word and mark where its first sample is. A pause that was asked for is all zeros, and is kept. */
#include <stdlib.h>

#include "synth/speech.h"

#define AUDIBLE 104.0 /* -50 dBFS */
enum { HELD_BYTES_MAX = 1 << 16 };

struct timeline {
    struct tts_stage stage;
    struct tts_fifo early;   /* words and marks that the audio has not reached */
    struct tts_fifo held;    /* all that has come since the last audible sample */
    uint64_t nsamples, ncut; /* that have come in, and that were cut from the front */
    bool begun;
};

static enum tts_status hold(struct timeline *t, struct tts_fifo *fifo,
                            const struct tts_packet *packet)
{
    return tts_fifo_add(fifo, packet) ? TTS_OK : TTS_NO_MEMORY(&t->stage.error);
}

/* Returns how many samples lie before the next that is early. */
static uint64_t release_before(struct timeline *t, uint64_t sample)
{
    while (t->early.first) {
        struct tts_word *word = (struct tts_word *)t->early.first->data;
        if (word->begin > sample)
            return word->begin - sample;
        word->begin -= TTS_MIN(word->begin, t->ncut);
        word->end -= TTS_MIN(word->end, t->ncut);
        tts_fifo_put(&t->held, tts_fifo_take(&t->early));
    }
    return UINT64_MAX;
}

static enum tts_status hold_samples(struct timeline *t, const int16_t *samples, size_t count)
{
    for (size_t size; count; count -= size, samples += size, t->nsamples += size) {
        uint64_t until = release_before(t, t->nsamples);
        size = (size_t)TTS_MIN(count, until);
        TTS_TRY(hold(
            t, &t->held,
            &(struct tts_packet){TTS_PACKET_SAMPLES, samples, .size = size * sizeof *samples}));
    }
    return TTS_OK;
}

static enum tts_status take_samples(struct timeline *t, const int16_t *samples, size_t count)
{
    int least = (int)(AUDIBLE * TTS_MIN(t->stage.setup->options.volume, 1)), any = 0;
    size_t first = 0, end = count;
    for (; end && abs(samples[end - 1]) <= least; end--)
        any |= samples[end - 1];
    end = end || any ? end : count;
    if (!t->begun && (any || (end && samples[end - 1]))) {
        while (first < count && abs(samples[first]) <= least)
            first++;
        t->nsamples += first;
        t->ncut += first;
    }
    t->begun |= first < count;
    if (end > first) {
        TTS_TRY(hold_samples(t, samples + first, end - first));
        tts_fifo_move(&t->stage.made, &t->held);
    }
    end = TTS_MAX(end, first);
    TTS_TRY(hold_samples(t, samples + end, count - end));
    if (t->held.nbytes > HELD_BYTES_MAX)
        tts_fifo_move(&t->stage.made, &t->held);
    return TTS_OK;
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct timeline *t = (struct timeline *)stage;
    if (packet->kind == TTS_PACKET_SAMPLES)
        return take_samples(t, packet->data, packet->size / sizeof(int16_t));
    if (packet->kind != TTS_PACKET_SENTENCE)
        return hold(t, tts_is_word_or_mark(packet->kind) ? &t->early : &stage->made, packet);
    release_before(t, UINT64_MAX);
    return hold(t, &t->held, packet);
}

static enum tts_status finish(struct tts_stage *stage)
{
    struct timeline *t = (struct timeline *)stage;
    for (struct tts_node *node; (node = tts_fifo_take(&t->held));) {
        if (node->packet.kind == TTS_PACKET_SAMPLES)
            free(node);
        else
            tts_fifo_put(&stage->made, node);
    }
    return TTS_OK;
}

static void reset(struct tts_stage *stage)
{
    struct timeline *t = (struct timeline *)stage;
    tts_fifo_clear(&t->early);
    tts_fifo_clear(&t->held);
    *t = (struct timeline){.stage = *stage};
}

enum tts_status tts_timeline_new(struct tts_stage **out, const struct tts_setup *setup,
                                 struct tts_error *err)
{
    static const struct tts_stage_ops ops = {
        sizeof(struct timeline), push, NULL, finish, reset, reset};
    return tts_stage_new(out, &ops, setup, err);
}
