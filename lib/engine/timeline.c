/* Gives each word and mark just before its first sample. With TTS_EDGES_CUT it also cuts the
 * silence off the two ends of the audio. A pause that was asked for is all zeros, and is kept. */
#include <stdlib.h>

#include "engine/speech.h"

constexpr double AUDIBLE = 104.0; /* -50 dBFS */
enum { HELD_BYTES_MAX = 1 << 16 };

struct timeline {
    struct tts_stage stage;
    struct tts_fifo early;   /* words and marks that the audio has not reached */
    struct tts_fifo held;    /* all that has come since the last audible sample */
    uint64_t nsamples, ncut; /* that have come in, and that were cut from the front */
    bool begun;              /* the front has been cut */
};

static enum tts_status hold(struct timeline *t, struct tts_fifo *fifo,
                            const struct tts_packet *packet)
{
    return tts_fifo_add(fifo, packet) ? TTS_OK : TTS_NO_MEMORY(&t->stage.error);
}

/* Lets out the words that begin by that sample. Returns how many samples lie before the next. */
static uint64_t release_words(struct timeline *t, uint64_t sample)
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
    while (count) {
        uint64_t until_word = release_words(t, t->nsamples);
        size_t part = (size_t)TTS_MIN(count, until_word);
        struct tts_packet packet = {TTS_PACKET_SAMPLES, samples, .size = part * sizeof *samples};
        TTS_TRY(hold(t, &t->held, &packet));
        count -= part;
        samples += part;
        t->nsamples += part;
    }
    return TTS_OK;
}

static bool is_pause(const int16_t *samples, size_t count)
{
    while (count && samples[count - 1] == 0)
        count--;
    return !count;
}

/* Drops what is quiet at the start of the audio, and holds back what is quiet at its end so far. */
static enum tts_status cut_edges(struct timeline *t, const int16_t *samples, size_t count)
{
    int quiet = (int)(AUDIBLE * TTS_MIN(t->stage.setup->options.volume, 1));
    size_t first = 0, end = count;
    if (!is_pause(samples, count)) {
        while (!t->begun && first < count && abs(samples[first]) <= quiet)
            first++;
        while (end > first && abs(samples[end - 1]) <= quiet)
            end--;
    }
    t->nsamples += first;
    t->ncut += first;
    if (end > first) {
        t->begun = true;
        TTS_TRY(hold_samples(t, samples + first, end - first));
        tts_fifo_move(&t->stage.made, &t->held);
    }
    return hold_samples(t, samples + end, count - end);
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct timeline *t = (struct timeline *)stage;
    bool cuts = stage->setup->options.edges == TTS_EDGES_CUT;
    if (packet->kind == TTS_PACKET_SAMPLES) {
        TTS_TRY((cuts ? cut_edges : hold_samples)(t, packet->data, packet->size / sizeof(int16_t)));
    } else if (packet->kind == TTS_PACKET_SENTENCE) {
        release_words(t, UINT64_MAX);
        TTS_TRY(hold(t, &t->held, packet));
    } else {
        TTS_TRY(hold(t, tts_is_word_or_mark(packet->kind) ? &t->early : &stage->made, packet));
    }
    if (!cuts || t->held.nbytes > HELD_BYTES_MAX)
        tts_fifo_move(&stage->made, &t->held);
    return TTS_OK;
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

static void release(struct tts_stage *stage)
{
    struct timeline *t = (struct timeline *)stage;
    tts_fifo_clear(&t->early);
    tts_fifo_clear(&t->held);
}

const struct tts_stage_ops tts_timeline = {sizeof(struct timeline), push, nullptr, finish,
                                           .release = release};
