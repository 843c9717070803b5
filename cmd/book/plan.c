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

/* The block's text begins at `begin` in the plan's. */
static void add_stretches(struct tts_plan *plan, const struct tts_book *book,
                          const struct tts_chapter *chapter, const struct tts_block_of_text *block,
                          size_t begin)
{
    bool is_prose = block->kind != TTS_BLOCK_HEADING && !block->is_code;
    for (struct tts_stretch stretch = {}; tts_block_next_stretch(book, chapter, block, &stretch);) {
        size_t offset = (size_t)(stretch.text - tts_block_text(book, block));
        struct tts_planned_stretch planned = {(uint32_t)(begin + offset), is_prose, stretch.run};
        tts_buffer_add(&plan->stretches, &planned, sizeof planned);
    }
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
        add_stretches(plan, book, chapter, block, span.begin);
        pause = block->kind == TTS_BLOCK_HEADING ? AFTER_HEADING : 0;
    }
}

struct planner {
    struct tts_plan *plan;
    const struct tts_cast *cast;
    SHA2_CTX *hash;
    size_t voice;                        /* of the last line */
    const struct span *span, *spans_end; /* the first that no line has reached */
};

static void add_to_hash(struct planner *p, const void *data, size_t size)
{
    if (p->hash)
        SHA256Update(p->hash, data, size);
}

/* The narrator's voice is in the hash already. */
static void hash_voice(struct planner *p)
{
    if (p->voice == TTS_NARRATOR)
        return;
    struct tts_buffer key = {};
    tts_voice_add_key(&key, p->cast->voices[p->voice]);
    add_to_hash(p, tts_buffer_text(&key), key.size);
    p->plan->lines.failed |= key.failed;
    tts_buffer_free(&key);
}

static void add_line(struct planner *p, const struct tts_line *line, const char *sources)
{
    struct tts_buffer *lines = &p->plan->lines;
    struct tts_notes notes = {line->language, .pause = line->pause};
    size_t begin = lines->size, size = (size_t)(line->text_end - line->text);
    tts_buffer_add(lines, line->text, size);
    tts_line_add_notes(lines, &notes);
    add_to_hash(p, tts_buffer_text(lines) + begin, lines->size - begin);
    /* A voice's name is no part of the hash, since it may be a path. */
    hash_voice(p);
    tts_buffer_cut(lines, begin + size);
    notes.own_voice = line->own_voice;
    tts_line_add_notes(lines, &notes);
    tts_buffer_format(lines, "%s\n", sources);
}

static size_t voice_of(const struct tts_cast *cast, const struct tts_line *line)
{
    size_t number = cast->count - 1;
    while (number != TTS_NARRATOR && strcmp(cast->voices[number]->asked, line->own_voice) != 0)
        number--;
    return number;
}

/* Gives the line the longer pause of any span that begins with it. */
static void follow_spans(struct planner *p, struct tts_line *line, uint64_t begin_byte)
{
    float sentence_pause_s = (float)p->cast->setup->options.sentence_pause_s;
    for (; p->span < p->spans_end && p->span->begin <= begin_byte; p->span++)
        if (p->span->pause)
            line->pause = (struct tts_pause){
                .seconds = TTS_MIN((float)p->span->pause * sentence_pause_s, TTS_MAX_PAUSE_S)};
}

static enum tts_status take_line(void *self, const struct tts_packet *packet, struct tts_error *err)
{
    struct planner *p = self;
    struct tts_line line;
    TTS_TRY(tts_line_parse(&line, packet, err));
    const char *sources = line.sources;
    size_t voice = voice_of(p->cast, &line);
    /* A change of voice ends a line, though the sentence may go on. */
    bool is_first = true, goes_on = voice != p->voice && line.pause.sentences < 1;
    p->voice = voice;
    for (struct tts_source source; tts_line_next_source(&line, &source);) {
        if (source.kind == TTS_SOURCE_PROSODY) {
            add_to_hash(p, &source.prosody, sizeof source.prosody);
            continue;
        }
        if (is_first)
            follow_spans(p, &line, source.begin_byte);
        struct tts_planned_word word = {(uint32_t)source.begin_byte, (uint32_t)source.end_byte,
                                        (uint8_t)voice, is_first && !goes_on};
        tts_buffer_add(&p->plan->words, &word, sizeof word);
        add_to_hash(p, &source.nwords, sizeof source.nwords);
        is_first = false;
    }
    if (!p->plan->lines.size)
        line.pause = (struct tts_pause){.seconds = LEAD_S};
    add_line(p, &line, sources);
    return TTS_OK;
}

static enum tts_status run_front_end(struct planner *p, struct tts_error *err)
{
    const struct tts_plan *plan = p->plan;
    struct tts_stage *stage;
    enum tts_status status =
        tts_chain_new(&stage, p->cast->setup,
                      (const struct tts_stage_ops *[]){&tts_normalizer, &tts_g2p, nullptr}, err);
    if (status == TTS_OK) {
        tts_stage_push(stage, &(struct tts_packet){TTS_PACKET_DELIVERY, plan->deliveries.data,
                                                   .size = plan->deliveries.size});
        status = tts_stage_run(stage, plan->text.data, plan->text.size, take_line, p, err);
    }
    tts_stage_free(stage);
    return status;
}

enum tts_status tts_plan_make(struct tts_plan *plan, struct tts_cast *cast,
                              const struct tts_chapter *chapter, SHA2_CTX *hash,
                              struct tts_error *err)
{
    tts_plan_free(plan);
    write_text(plan, cast->book, chapter);
    if (plan->text.failed || plan->stretches.failed || plan->spans.failed)
        return TTS_NO_MEMORY(err);
    TTS_TRY(tts_plan_deliveries(plan, cast, err));
    const struct span *spans = (const void *)tts_buffer_text(&plan->spans);
    struct planner p = {plan,         cast,  hash,
                        TTS_NARRATOR, spans, spans + plan->spans.size / sizeof *spans};
    TTS_TRY(run_front_end(&p, err));
    tts_buffer_format(&plan->lines, "\tpause=%dms\n", TAIL_MS);
    if (plan->lines.failed || plan->words.failed)
        return TTS_NO_MEMORY(err);
    for (; spans < p.spans_end; spans++)
        if (spans->numeral)
            memcpy(plan->text.data + spans->begin, (char[]){' ', spans->numeral}, 2);
    return TTS_OK;
}

size_t tts_plan_word_begin(const struct tts_plan *plan, size_t number)
{
    const struct tts_planned_word *words = (const void *)plan->words.data;
    if (!number || number == plan->words.size / sizeof *words)
        return number ? plan->text.size : 0;
    size_t at = words[number].begin;
    while (at > words[number - 1].end && (unsigned char)plan->text.data[at - 1] > ' ')
        at--;
    return at > words[number - 1].end ? at : TTS_MAX(words[number].begin, words[number - 1].end);
}

void tts_plan_free(struct tts_plan *plan)
{
    struct tts_buffer *buffers[] = {&plan->text,      &plan->lines,      &plan->words, &plan->times,
                                    &plan->stretches, &plan->deliveries, &plan->spans};
    for (size_t i = 0; i < TTS_COUNT(buffers); i++)
        tts_buffer_free(buffers[i]);
}
