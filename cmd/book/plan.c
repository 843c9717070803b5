#include "book/plan.h"

#include "base/utf8.h"
#include "book/readers.h"
#include "g2p/g2p.h"
#include "stream/line.h"
#include "text/normalize.h"

/* The silence before a chapter, and after it. */
constexpr float LEAD_S = 0.5f;
enum { TAIL_MS = 2000 };
/* Pause lengths, as multiples of the pause between sentences. */
enum { AFTER_HEADING = 4, BEFORE_SCENE = 7 };

/* Marks a block that needs a longer pause than a paragraph's, or whose numeral was replaced. */
struct span {
    uint32_t begin;
    unsigned pause;
    char numeral;
};

/* Returns the I, V or X that begins a heading as a number, or 0. The normaliser would read it as a
 * letter, so it is given digits instead, and the numeral is put back afterwards. */
static char lone_numeral(const struct tts_block_of_text *block, const char *text)
{
    if (block->kind != TTS_BLOCK_HEADING || !tts_is_any(*text, "IVX") ||
        tts_numeral_size(text) != 1)
        return 0;
    bool hyphenated = text[1] == '-' && text[2] != '-';
    if (hyphenated || !tts_word_ends(text[1] == ' ' ? text + 2 : text + 1))
        return 0;
    return *text;
}

static void write_text(struct tts_plan *plan, const struct tts_book *book,
                       const struct tts_chapter *chapter)
{
    unsigned pause = 0;
    for (const struct tts_block_of_text *block = chapter->blocks; block < chapter->end; block++) {
        if (block->kind == TTS_BLOCK_SCENE ||
            (block->kind == TTS_BLOCK_HEADING && pause != AFTER_HEADING))
            pause = BEFORE_SCENE;
        if (block->kind >= TTS_BLOCK_SCENE)
            continue;
        const char *text = tts_block_text(book, block);
        tts_buffer_string(&plan->text, block->kind == TTS_BLOCK_LINE && !pause ? "\n" : "\n\n");
        struct span span = {(uint32_t)plan->text.size, pause, lone_numeral(block, text)};
        if (span.pause || span.numeral)
            tts_buffer_add(&plan->spans, &span, sizeof span);
        if (span.numeral)
            tts_buffer_string(&plan->text, *text == 'I' ? " 1" : *text == 'V' ? " 5" : "10");
        tts_buffer_string(&plan->text, span.numeral ? text + 1 : text);
        pause = block->kind == TTS_BLOCK_HEADING ? AFTER_HEADING : 0;
    }
}

struct planner {
    struct tts_plan *plan;
    SHA2_CTX *hash;
    const struct span *span, *spans_end; /* the first that no line has reached */
    float sentence_pause_s;
};

static void add_line(struct planner *p, const struct tts_line *line, const char *sources)
{
    struct tts_buffer *lines = &p->plan->lines;
    size_t begin = lines->size;
    tts_buffer_add(lines, line->text, (size_t)(line->text_end - line->text));
    tts_line_add_notes(lines, &(struct tts_notes){line->language, .pause = line->pause});
    SHA256Update(p->hash, (const uint8_t *)tts_buffer_text(lines) + begin, lines->size - begin);
    tts_buffer_format(lines, "%s\n", sources);
}

static enum tts_status take_line(void *self, const struct tts_packet *packet, struct tts_error *err)
{
    struct planner *p = self;
    struct tts_line line;
    TTS_TRY(tts_line_parse(&line, packet, err));
    const char *sources = line.sources;
    bool starts_sentence = true;
    for (struct tts_source source; tts_line_next_source(&line, &source); starts_sentence = false) {
        for (; starts_sentence && p->span < p->spans_end && p->span->begin <= source.begin_byte;
             p->span++)
            if (p->span->pause)
                line.pause = (struct tts_pause){
                    .seconds =
                        TTS_MIN((float)p->span->pause * p->sentence_pause_s, TTS_MAX_PAUSE_S)};
        struct tts_planned_word word = {(uint32_t)source.begin_byte, (uint32_t)source.end_byte,
                                        starts_sentence};
        tts_buffer_add(&p->plan->words, &word, sizeof word);
        SHA256Update(p->hash, (const uint8_t *)&source.nwords, sizeof source.nwords);
    }
    if (!p->plan->lines.size)
        line.pause = (struct tts_pause){.seconds = LEAD_S};
    add_line(p, &line, sources);
    return TTS_OK;
}

enum tts_status tts_plan_make(struct tts_plan *plan, const struct tts_book *book,
                              const struct tts_chapter *chapter, const struct tts_setup *setup,
                              SHA2_CTX *hash, struct tts_error *err)
{
    tts_plan_free(plan);
    write_text(plan, book, chapter);
    const struct span *spans = (const void *)tts_buffer_text(&plan->spans);
    struct planner p = {plan, hash, spans, spans + plan->spans.size / sizeof *spans,
                        (float)setup->options.sentence_pause_s};
    struct tts_stage *stage;
    enum tts_status status = tts_chain_new(
        &stage, setup, (const struct tts_stage_ops *[]){&tts_normalizer, &tts_g2p, nullptr}, err);
    if (status == TTS_OK)
        status = tts_stage_run(stage, plan->text.data, plan->text.size, take_line, &p, err);
    tts_stage_free(stage);
    TTS_TRY(status);
    tts_buffer_format(&plan->lines, "\tpause=%dms\n", TAIL_MS);
    if (plan->text.failed || plan->lines.failed || plan->words.failed || plan->spans.failed)
        return TTS_NO_MEMORY(err);
    for (; spans < p.spans_end; spans++)
        if (spans->numeral)
            memcpy(plan->text.data + spans->begin, (char[]){' ', spans->numeral}, 2);
    return TTS_OK;
}

void tts_plan_free(struct tts_plan *plan)
{
    struct tts_buffer *buffers[] = {&plan->text, &plan->lines, &plan->words, &plan->times,
                                    &plan->spans};
    for (size_t i = 0; i < TTS_COUNT(buffers); i++)
        tts_buffer_free(buffers[i]);
}
