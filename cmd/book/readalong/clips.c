/* Finds where each sentence of a plan lies in the book's own pages, and when it is heard. */
#include "base/utf8.h"
#include "book/readalong/readalong.h"

/* A word's first sound may come a little before its time. */
enum { LEAD_MS = 60 };

struct cursor {
    const struct tts_plan *plan;
    const struct tts_planned_word *words;
    const struct tts_word_time *times;
    size_t nwords, word;  /* the last that has begun */
    bool starts_sentence; /* one has begun since the last clip */
};

/* Where the next word begins; or SIZE_MAX, if there is none. */
static size_t next_begin(const struct cursor *c)
{
    return c->word + 1 < c->nwords ? tts_plan_word_begin(c->plan, c->word + 1) : SIZE_MAX;
}

static void move_to(struct cursor *c, size_t place)
{
    while (next_begin(c) <= place)
        c->starts_sentence |= c->words[++c->word].starts_sentence;
}

static void add_clip(struct tts_buffer *clips, struct cursor *c, xmlNode *node, size_t offset)
{
    const struct tts_clip *last =
        clips->size ? (const struct tts_clip *)(clips->data + clips->size) - 1 : nullptr;
    if (last && last->node == node && (!c->starts_sentence || offset <= last->offset))
        return;
    uint32_t begin_ms = c->times[c->word].begin_ms;
    if (c->starts_sentence && c->word)
        begin_ms = TTS_MAX(begin_ms - TTS_MIN(begin_ms, LEAD_MS), c->times[c->word - 1].end_ms);
    struct tts_clip clip = {node, (uint32_t)offset, last ? begin_ms : 0,
                            .starts_sentence = c->starts_sentence, .page = node->doc};
    tts_buffer_add(clips, &clip, sizeof clip);
    c->starts_sentence = false;
}

enum tts_status tts_clips_find(struct tts_buffer *clips, const struct tts_plan *plan,
                               struct tts_error *err)
{
    struct cursor c = {plan, (const struct tts_planned_word *)plan->words.data,
                       (const struct tts_word_time *)plan->times.data,
                       plan->words.size / sizeof *c.words, .starts_sentence = true};
    const struct tts_planned_stretch *stretches = (const void *)plan->stretches.data;
    size_t count = c.nwords ? plan->stretches.size / sizeof *stretches : 0;
    for (size_t i = 0; i < count; i++) {
        const struct tts_run *run = &stretches[i].run;
        size_t begin = stretches[i].begin,
               end = i + 1 < count ? stretches[i + 1].begin : plan->text.size;
        /* A stretch is as a rule one word. In a script with no spaces it holds many sentences. */
        for (size_t at = begin; at < end; at = next_begin(&c)) {
            move_to(&c, at);
            if (run->node && (unsigned char)plan->text.data[at] > (at > begin ? ' ' : 0))
                add_clip(clips, &c, run->node, run->offset + at - begin);
        }
    }
    return clips->failed ? TTS_NO_MEMORY(err) : TTS_OK;
}
