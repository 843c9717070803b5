#include "text/gather.h"

#include <stdio.h>
#include <stdlib.h>

#include "voice/choose.h"
#include "voice/spelling.h"

/* A sentence that runs on is cut at its next comma after so many tokens, or anywhere after more. */
enum { LONG_SENTENCE = 120 };
enum { MARKS_BYTES_MAX = 1 << 18 }; /* that wait for a word */

static bool line_for_line(const struct tts_gatherer *g)
{
    return g->stage->setup->options.lines && g->stage->setup->plain;
}

static void add_marks_before(struct tts_gatherer *g, uint64_t byte)
{
    while (g->marks.first) {
        const struct tts_packet *packet = &g->marks.first->packet;
        const struct tts_word *mark = packet->data;
        if (mark->begin_byte >= byte)
            break;
        tts_line_add_source(&g->sources, &(struct tts_source){mark->begin_byte, mark->end_byte, 0,
                                                              tts_word_spelling(packet),
                                                              packet->size - sizeof *mark,
                                                              .kind = TTS_SOURCE_MARK});
        free(tts_fifo_take(&g->marks));
    }
}

static void add_source(struct tts_gatherer *g, const struct tts_token *token)
{
    add_marks_before(g, token->begin_byte);
    if (!tts_prosody_same(token->prosody, g->prosody))
        tts_line_add_source(&g->sources, &(struct tts_source){.kind = TTS_SOURCE_PROSODY,
                                                              .prosody = token->prosody});
    g->prosody = token->prosody;
    struct tts_source source = {token->begin_byte, token->end_byte, token->nwords, token->spelling,
                                .size = token->spelling_size};
    if (!source.size) /* punctuation alone, which is spoken here */
        source = (struct tts_source){source.begin_byte, source.begin_byte, source.nwords,
                                     token->text, .size = token->size};
    tts_line_add_source(&g->sources, &source);
}

/* Adds the tokens gathered so far to the line. */
static enum tts_status read_passage(struct tts_gatherer *g)
{
    struct tts_passage *p = &g->passage;
    TTS_TRY(tts_read_passage(&g->reading, p));
    tts_passage_find_emphasis(p);
    for (size_t i = 0; i < p->count && !g->stage->setup->plain; i++)
        if (p->tokens[i].nwords ||
            (g->reading.said.size && !tts_word_ends(tts_past_openers(p->tokens[i].text))))
            add_source(g, &p->tokens[i]);
    p->count = g->undecided = 0;
    return TTS_OK;
}

static enum tts_status send_line(struct tts_gatherer *g)
{
    const struct tts_setup *setup = g->stage->setup;
    struct tts_buffer *line = &g->reading.said;
    if (!setup->plain) {
        struct tts_notes notes = {g->language, setup->options.voice, g->own_voice,
                                  g->nlines_made || g->pause_given ? g->pause : TTS_USUAL_PAUSE,
                                  g->reading.has_ipa};
        tts_line_add_notes(line, &notes);
        tts_buffer_add(line, g->sources.data, g->sources.size);
    }
    if (line->failed || g->sources.failed)
        return TTS_NO_MEMORY(&g->stage->error);
    TTS_TRY(
        tts_stage_forward(g->stage, &(struct tts_packet){TTS_PACKET_LINE, tts_buffer_text(line),
                                                         line->size, .line = ++g->nlines_made}));
    tts_buffer_cut(line, 0);
    tts_buffer_cut(&g->sources, 0);
    g->reading.has_ipa = g->pause_given = false;
    tts_forget_quotes(&g->reading);
    g->prosody = TTS_USUAL_PROSODY;
    return TTS_OK;
}

/* `pause` goes before the next sentence, as do the marks that come after this one's last word,
 * unless they are to be `closing`. A sentence with no words leaves no line. */
static enum tts_status end_sentence(struct tts_gatherer *g, struct tts_pause pause, bool closing)
{
    const struct tts_passage *p = &g->passage;
    /* A line of ornaments, such as "***", parts scenes. */
    bool ornament = p->count && p->tokens[0].starts_line && !g->stage->setup->options.lines;
    TTS_TRY(read_passage(g));
    if (!g->reading.said.size) {
        pause = ornament ? TTS_PARAGRAPH_PAUSE : pause;
        g->pause = pause.sentences > g->pause.sentences && !g->pause_given ? pause : g->pause;
        return TTS_OK;
    }
    if (closing)
        add_marks_before(g, UINT64_MAX);
    TTS_TRY(send_line(g));
    g->pause = pause;
    return TTS_OK;
}

/* Marks, and a pause of a given length, that have no words to go with. */
static enum tts_status send_silence(struct tts_gatherer *g)
{
    if (g->stage->setup->plain || (!g->marks.first && g->pause.seconds == 0))
        return TTS_OK;
    struct tts_pause next = g->pause_given ? TTS_NO_PAUSE : g->pause;
    g->pause = g->pause_given ? g->pause : TTS_NO_PAUSE;
    add_marks_before(g, UINT64_MAX);
    TTS_TRY(send_line(g));
    g->pause = next;
    return TTS_OK;
}

static enum tts_status cut_long_sentence(struct tts_gatherer *g)
{
    const struct tts_passage *p = &g->passage;
    bool at_comma = p->count >= LONG_SENTENCE && tts_ends_clause(&p->tokens[p->count - 1]);
    if (!at_comma && p->count < TTS_PASSAGE_MAX)
        return TTS_OK;
    if (!line_for_line(g))
        return end_sentence(g, at_comma ? TTS_CLAUSE_PAUSE : TTS_NO_PAUSE, false);
    TTS_TRY(read_passage(g));
    if (g->reading.said.size <= TTS_LINE_MAX)
        return TTS_OK;
    return TTS_FAIL(&g->stage->error,
                    "line %llu comes to over %d MiB; leave out --lines to have it split",
                    (unsigned long long)g->nlines_read + 1, TTS_LINE_MAX >> 20);
}

/* Ends a sentence with the first `count` tokens, and begins the next with the rest. */
static enum tts_status end_sentence_at(struct tts_gatherer *g, size_t count)
{
    struct tts_passage *p = &g->passage;
    size_t total = p->count;
    p->count = count + 1;
    tts_passage_drop_last(p);
    TTS_TRY(end_sentence(g, TTS_USUAL_PAUSE, false));
    for (size_t i = count; i < total; i++)
        tts_passage_add(p, &p->tokens[i]);
    return TTS_OK;
}

/* Sets g->undecided, if the language cannot yet tell whether a sentence has ended. */
static enum tts_status judge_later(struct tts_gatherer *g, const struct tts_token *token)
{
    const struct tts_passage *p = &g->passage;
    size_t count = g->undecided ? g->undecided : p->count - 1;
    if (!g->reading.language->judge_later ||
        (!g->undecided && (token->glued || p->count > LONG_SENTENCE)))
        return TTS_OK;
    enum tts_verdict verdict = g->reading.language->judge_later(p, count);
    bool ends = g->undecided && verdict == TTS_SENTENCE_ENDS;
    g->undecided = verdict == TTS_UNDECIDED ? count : 0;
    return ends ? end_sentence_at(g, count) : TTS_OK;
}

static void set_voice(struct tts_gatherer *g, const struct tts_voice *voice)
{
    /* Plain lines for which no voice was named are for any reader, and so have words alone. */
    const struct tts_setup *setup = g->stage->setup;
    bool for_a_voice = !setup->plain || setup->options.voice;
    g->reading.all_punctuation = for_a_voice && tts_spelling_of(voice, "").all_punctuation;
    g->tokenizer.keeps_quotes = g->reading.all_punctuation;
}

/* A voice that cannot be opened is left for the stages that need it to report. */
static void follow_voice(struct tts_gatherer *g)
{
    struct tts_line line = {};
    struct tts_line_voice current = {};
    snprintf(line.language, sizeof line.language, "%s", g->language);
    snprintf(line.own_voice, sizeof line.own_voice, "%s", g->own_voice);
    tts_line_voice_set(&current, g->stage->setup, &line, false, &(struct tts_error){});
    set_voice(g, current.voice);
    tts_cache_put(current.voice);
}

static bool is_speaking(const struct tts_gatherer *g, const char *language, const char *own_voice)
{
    return strcmp(language, g->language) == 0 && strcmp(own_voice, g->own_voice) == 0;
}

static enum tts_status change_voice(struct tts_gatherer *g, const char *language,
                                    const char *own_voice, bool ends_sentence)
{
    const struct tts_passage *p = &g->passage;
    struct tts_pause pause = ends_sentence ? TTS_USUAL_PAUSE : TTS_NO_PAUSE;
    if (!ends_sentence && p->count &&
        (tts_ends_clause(&p->tokens[p->count - 1]) || tts_sentence_ends(p, p->count, &g->reading)))
        pause = TTS_CLAUSE_PAUSE;
    TTS_TRY(line_for_line(g) ? read_passage(g) : end_sentence(g, pause, false));
    snprintf(g->language, sizeof g->language, "%s", language);
    snprintf(g->own_voice, sizeof g->own_voice, "%s", own_voice);
    tts_reading_set_language(&g->reading, g->language);
    follow_voice(g);
    return TTS_OK;
}

static enum tts_status gather(struct tts_gatherer *g, const struct tts_token *token)
{
    struct tts_passage *p = &g->passage;
    if (p->count && token->closes_quote && !token->spelling_size && tts_passage_attach(p, token))
        return TTS_OK;
    bool joins = p->count && !g->stage->setup->options.lines;
    if (joins && token->starts_line && tts_rejoin(p, token, g->reading.language)) {
        g->wrapping.wrapped = TTS_MAX(g->wrapping.wrapped, g->wrapping.width);
        return TTS_OK;
    }
    tts_passage_add(p, token);
    if (joins)
        TTS_TRY(judge_later(g, token));
    if (g->undecided)
        return TTS_OK;
    const struct tts_token *last = &p->tokens[joins ? p->count - 2 : 0];
    bool ends = joins && ((token->starts_line &&
                           (g->stage->setup->options.spell ||
                            tts_line_break_ends(&g->wrapping, last, token, g->reading.language))) ||
                          tts_sentence_ends(p, p->count - 1, &g->reading));
    if (!ends && p->count <= LONG_SENTENCE)
        return TTS_OK;
    tts_passage_drop_last(p);
    TTS_TRY(ends ? end_sentence(g, TTS_USUAL_PAUSE, false) : cut_long_sentence(g));
    tts_passage_add(p, token);
    return TTS_OK;
}

/* Punctuation that stands alone stays with the voice before it. */
static enum tts_status follow_delivery(struct tts_gatherer *g, struct tts_token *token)
{
    const struct tts_delivery *all = (const struct tts_delivery *)g->deliveries.data;
    size_t count = g->deliveries.size / sizeof *all;
    while (token->spelling_size && g->delivery + 1 < count &&
           all[g->delivery + 1].begin_byte <= token->begin_byte)
        g->delivery++;
    const struct tts_delivery *delivery = &all[g->delivery];
    token->prosody = delivery->prosody;
    if (is_speaking(g, delivery->language, delivery->voice))
        return TTS_OK;
    struct tts_passage *p = &g->passage;
    tts_passage_add(p, token);
    bool ends = p->count > 1 && tts_sentence_ends(p, p->count - 1, &g->reading);
    tts_passage_drop_last(p);
    return change_voice(g, delivery->language, delivery->voice, ends);
}

static enum tts_status take_token(void *self, const struct tts_token *token)
{
    struct tts_gatherer *g = self;
    if (!g->deliveries.size)
        return gather(g, token);
    struct tts_token delivered = *token;
    TTS_TRY(follow_delivery(g, &delivered));
    return gather(g, &delivered);
}

static enum tts_status check_brackets(struct tts_gatherer *g)
{
    if (!g->tokenizer.in_brackets)
        return TTS_OK;
    return TTS_FAIL(&g->stage->error, "IPA was begun with [[, and no ]] has ended it by line %llu",
                    (unsigned long long)g->nlines_read + 1);
}

static enum tts_status take_line_end(void *self, size_t width)
{
    struct tts_gatherer *g = self;
    g->wrapping.width = width;
    if (g->stage->setup->options.lines) {
        TTS_TRY(tts_gatherer_finish(g, true));
    } else if (!width) {
        TTS_TRY(check_brackets(g));
        g->wrapping = (struct tts_wrapping){};
        TTS_TRY(end_sentence(g, TTS_PARAGRAPH_PAUSE, false));
    }
    g->nlines_read++;
    return TTS_OK;
}

void tts_gatherer_init(struct tts_gatherer *g, struct tts_stage *stage, const char *language)
{
    const struct tts_options *options = &stage->setup->options;
    g->stage = stage;
    snprintf(g->language, sizeof g->language, "%s", language);
    tts_reading_init(&g->reading, stage, g->language);
    g->tokenizer = (struct tts_tokenizer){g,
                                          take_token,
                                          take_line_end,
                                          options->spell ? TTS_AS_CHARACTER : TTS_AS_TEXT,
                                          TTS_USUAL_PROSODY,
                                          options->spell,
                                          .inline_ipa = options->inline_ipa};
    set_voice(g, stage->setup->voice);
    g->pause = TTS_USUAL_PAUSE;
    g->prosody = TTS_USUAL_PROSODY;
}

void tts_gatherer_release(struct tts_gatherer *g)
{
    tts_buffer_free(&g->sources);
    tts_buffer_free(&g->deliveries);
    tts_fifo_clear(&g->marks);
    tts_reading_release(&g->reading);
}

enum tts_status tts_gatherer_switch(struct tts_gatherer *g, const char *language,
                                    const char *own_voice)
{
    if (is_speaking(g, language, own_voice))
        return TTS_OK;
    TTS_TRY(tts_tokenizer_flush(&g->tokenizer));
    const struct tts_passage *p = &g->passage;
    return change_voice(g, language, own_voice,
                        p->count && tts_sentence_ends(p, p->count, &g->reading));
}

enum tts_status tts_gatherer_break(struct tts_gatherer *g, struct tts_pause pause, bool given)
{
    TTS_TRY(tts_tokenizer_flush(&g->tokenizer));
    if (line_for_line(g))
        return TTS_OK;
    if (!given)
        return end_sentence(g, pause, true);
    TTS_TRY(read_passage(g));
    tts_say_mark(&g->reading, ","); /* so that the voice does not fall, as it would at an end */
    TTS_TRY(end_sentence(g, pause, true));
    if (g->pause_given || g->marks.first)
        TTS_TRY(send_silence(g));
    g->pause = pause;
    g->pause_given = true;
    return TTS_OK;
}

enum tts_status tts_gatherer_mark(struct tts_gatherer *g, const char *name, uint64_t begin_byte,
                                  uint64_t end_byte)
{
    if (g->stage->setup->plain)
        return TTS_OK;
    if (g->marks.nbytes > MARKS_BYTES_MAX) {
        TTS_TRY(tts_gatherer_break(g, TTS_NO_PAUSE, false));
        TTS_TRY(send_silence(g));
    }
    struct tts_buffer mark = {};
    tts_buffer_add(&mark, &(struct tts_word){begin_byte, .end_byte = end_byte},
                   sizeof(struct tts_word));
    tts_mark_spell(&mark, name);
    struct tts_packet packet = {TTS_PACKET_MARK, mark.data, .size = mark.size};
    enum tts_status status = TTS_OK;
    if (mark.size > sizeof(struct tts_word) + TTS_SPELLING_MAX)
        status = TTS_FAIL(&g->stage->error, "the name of the mark at byte %llu is over %d bytes",
                          (unsigned long long)begin_byte + 1, TTS_SPELLING_MAX);
    else if (mark.failed || !tts_fifo_add(&g->marks, &packet))
        status = TTS_NO_MEMORY(&g->stage->error);
    tts_buffer_free(&mark);
    return status;
}

enum tts_status tts_gatherer_lull(struct tts_gatherer *g)
{
    const struct tts_passage *p = &g->passage;
    bool complete = p->count && !g->tokenizer.token.size && !g->stage->setup->options.lines &&
                    (!g->tokenizer.line_has_token || tts_sentence_ends(p, p->count, &g->reading));
    return complete ? end_sentence(g, TTS_USUAL_PAUSE, false) : TTS_OK;
}

enum tts_status tts_gatherer_finish(struct tts_gatherer *g, bool always)
{
    TTS_TRY(tts_tokenizer_flush(&g->tokenizer));
    TTS_TRY(check_brackets(g));
    TTS_TRY(read_passage(g));
    if (always && line_for_line(g))
        return send_line(g);
    TTS_TRY(end_sentence(g, TTS_USUAL_PAUSE, true));
    return send_silence(g);
}
