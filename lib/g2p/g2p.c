/* Splits a line into clauses, prepares each word for the engine, and restores the punctuation that
 * the voices were trained on: a comma, colon or semicolon after a clause, and a stop at the end.
 * Some voices were trained on quotes, brackets, dashes and ellipses too. */
#include "g2p/g2p.h"

#include <strings.h>

#include "base/icu.h"
#include "base/utf8.h"
#include "g2p/espeak.h"
#include "g2p/language.h"
#include "g2p/punctuation.h"
#include "stream/ipa.h"
#include "voice/choose.h"
#include "voice/spelling.h"

struct g2p {
    struct tts_stage stage;
    bool all_punctuation;
    bool in_ipa;              /* between [[ and ]] */
    struct tts_buffer line;   /* being made */
    struct tts_buffer counts; /* uint32_t: for each word of the input, its words of IPA */
    struct tts_buffer word, trial;
    struct tts_clause clause;
    struct tts_line_voice current;
};

/* Finds the first letter or digit of a word that espeak-ng would pass over in silence; or 0. */
static enum tts_status find_unspoken(struct g2p *g, const char *word, const char *end,
                                     int32_t *first)
{
    *first = 0;
    for (const char *at = word; at < end;) {
        int32_t c = tts_utf8_next(&at);
        if (c < 0x80 && tts_is_alnum(c)) {
            *first = 0;
            return TTS_OK;
        }
        utf8proc_category_t category = utf8proc_category(c);
        if (!*first && category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO)
            *first = c;
    }
    tts_buffer_cut(&g->trial, 0);
    if (*first)
        TTS_TRY(tts_espeak_phonemes(g->clause.accent, g->clause.notation, word,
                                    (size_t)(end - word), &g->trial, &g->stage.error));
    *first = g->trial.size ? 0 : *first;
    return TTS_OK;
}

/* Names the character's script if the language has a phrase for that, or else its code point. */
static enum tts_status name_unspoken(struct g2p *g, int32_t c)
{
    const struct tts_icu *icu = nullptr;
    const char *after_script = g->clause.language->after_script;
    if (after_script)
        TTS_TRY(tts_icu(&icu, &g->stage.error));
    UScriptCode script =
        icu ? icu->uscript_getScript(c, &(UErrorCode){U_ZERO_ERROR}) : USCRIPT_COMMON;
    if (script <= USCRIPT_INHERITED || script == USCRIPT_LATIN || script == USCRIPT_UNKNOWN)
        tts_buffer_format(&g->word, "U+%04X", (unsigned)c);
    else
        tts_buffer_format(&g->word, "%s %s", icu->uscript_getName(script), after_script);
    if (g->word.data)
        tts_replace(g->word.data, '_', ' ');
    return TTS_OK;
}

static enum tts_status prepare_word(struct g2p *g, const struct tts_line *line, const char *word,
                                    const char *end)
{
    const struct tts_g2p_language *language = g->clause.language;
    if (language->prepare_word)
        TTS_TRY(language->prepare_word(&g->clause, &g->stage, line, word, end, &g->word));
    else
        tts_buffer_add(&g->word, word, (size_t)(end - word));
    /* Two brackets in the text could begin espeak-ng's own notation for phonemes. */
    for (size_t i = 0; i < g->word.size; i++)
        if (g->word.data[i] == '[' && g->word.data[i + 1] != TTS_PHONEMES_OPEN[1])
            g->word.data[i] = '(';
    return TTS_OK;
}

static void add_typed_ipa(struct g2p *g, int32_t c, int32_t next)
{
    struct tts_buffer *out = &g->word;
    if (c == '.' && g->clause.notation.parts_phonemes && out->size &&
        tts_spelling_may_join(tts_first_char(tts_utf8_back(out->data + out->size)), next))
        tts_buffer_string(out, TTS_PHONEME_BREAK);
    else if (c == '\'')
        tts_buffer_string(out, TTS_PRIMARY_STRESS);
    else if (c == ',')
        tts_buffer_string(out, TTS_SECONDARY_STRESS);
    else if (c == ':')
        tts_buffer_string(out, "ː");
    else if (!tts_is_any(c, "./[];!?"))
        tts_buffer_char(out, c);
}

/* Reads IPA as people type it, with stops between syllables and ASCII marks for stress and length.
 * Returns where it ends. */
static const char *read_ipa(struct g2p *g, const char *at, const char *end)
{
    g->in_ipa = true;
    while (at < end && g->in_ipa) {
        if (strncmp(at, "]]", 2) != 0) {
            int32_t c = tts_utf8_next(&at);
            add_typed_ipa(g, c, tts_first_char(at));
        }
        g->in_ipa = !tts_skip(&at, "]]");
    }
    if (at < end && g->clause.language->read_possessive)
        g->clause.language->read_possessive(&at, &g->word);
    return at;
}

static bool begins_ipa(const struct g2p *g, const struct tts_line *line, const char **at)
{
    return (line->inline_ipa || g->stage.setup->options.inline_ipa) && tts_skip(at, "[[");
}

/* For a voice that has no opening marks, they are left to espeak-ng, unless they hide a word that
 * is in one of our own notations. */
static const char *strip_openers(const struct g2p *g, const struct tts_line *line, const char *word,
                                 const char *end, struct tts_word_marks *marks)
{
    if (g->in_ipa)
        return word;
    if (g->all_punctuation)
        return tts_strip_openers(word, end, marks);
    const char *bare = tts_past_marks(word, end, TTS_OPENING_MARKS), *at = bare;
    bool ours = begins_ipa(g, line, &at) || tts_skip(&at, TTS_NAME_OPEN) ||
                tts_skip(&at, TTS_PRIMARY_STRESS);
    return ours ? bare : word;
}

/* Fills in `marks`, which is all zero. */
static enum tts_status add_word(struct g2p *g, const struct tts_line *line, const char *word,
                                const char *end, struct tts_word_marks *marks)
{
    struct tts_error *err = &g->stage.error;
    word = strip_openers(g, line, word, end, marks);
    const char *at = word;
    tts_buffer_cut(&g->word, 0);
    int32_t named = tts_skip(&at, TTS_NAME_OPEN) && at < end ? tts_utf8_next(&at) : 0;
    if (g->in_ipa || begins_ipa(g, line, &word)) {
        word = read_ipa(g, word, end);
    } else if (named && tts_skip(&at, TTS_NAME_CLOSE)) {
        TTS_TRY(tts_espeak_name(g->clause.accent, g->clause.notation, named, &g->word, err));
        word = g->word.size ? at : word + strlen(TTS_NAME_OPEN);
    }
    end = tts_strip_ending(word, end, g->all_punctuation, marks);
    tts_clause_enclose(&g->clause, &marks->enclosure);
    if (!g->word.size && tts_has_marked_stress(word, end)) {
        TTS_TRY(tts_syllables_say(&g->clause, word, end, &g->word, err));
        word = end;
    }
    if (g->word.size && word < end) { /* letters that follow with no space */
        tts_buffer_cut(&g->trial, 0);
        TTS_TRY(tts_espeak_phonemes(g->clause.accent, g->clause.notation, word,
                                    (size_t)(end - word), &g->trial, err));
        tts_buffer_format(&g->word, g->trial.size ? " %s" : "%s", tts_buffer_text(&g->trial));
    }
    if (g->word.size) {
        tts_clause_add_ipa(&g->clause, g->word.data);
        return TTS_OK;
    }
    int32_t unspoken;
    TTS_TRY(find_unspoken(g, word, end, &unspoken));
    TTS_TRY(unspoken ? name_unspoken(g, unspoken) : prepare_word(g, line, word, end));
    return tts_clause_add(&g->clause, tts_buffer_text(&g->word), g->word.size, err);
}

static enum tts_status read_clauses(struct g2p *g, const struct tts_line *line, bool with_counts)
{
    struct tts_error *err = &g->stage.error;
    const char *at = line->text, *word = tts_line_next_word(&at, line->text_end);
    while (word) {
        struct tts_word_marks marks = {};
        while (word && !*marks.ending && g->clause.nwords < TTS_CLAUSE_WORDS_MAX) {
            marks = (struct tts_word_marks){};
            TTS_TRY(add_word(g, line, word, at, &marks));
            word = tts_line_next_word(&at, line->text_end);
        }
        uint32_t *counts =
            with_counts ? tts_buffer_grow(&g->counts, g->clause.nwords * sizeof *counts) : nullptr;
        if (g->word.failed || g->counts.failed)
            return TTS_NO_MEMORY(err);
        TTS_TRY(tts_clause_say(&g->clause, &g->line, counts, err));
        if (g->line.size && !tts_is_any(g->line.data[g->line.size - 1], ",;:.!?"))
            tts_buffer_string(&g->line, marks.ending);
    }
    if (g->in_ipa)
        return TTS_FAIL(err, "line %llu: IPA was begun with [[, and no ]] ends it",
                        (unsigned long long)line->number);
    return TTS_OK;
}

static bool is_mandarin(const char *language)
{
    return strcmp(language, "cmn") == 0 || strcasecmp(language, "zh") == 0 ||
           strcasecmp(language, "zh-CN") == 0;
}

/* `asked` means that the user named the language, which overrides the voice's own accent. */
static const char *choose_accent(const struct tts_voice *voice, const char *language, bool asked)
{
    if (asked || !voice || !tts_language_same(language, voice->language))
        return is_mandarin(language) ? TTS_MANDARIN : language;
    const struct tts_g2p_language *hooks = tts_g2p_language_find(language);
    return hooks->voice_accent ? hooks->voice_accent(voice) : voice->accent;
}

static void add_sources(struct g2p *g, struct tts_line *line)
{
    const uint32_t *counts = (const uint32_t *)g->counts.data;
    size_t next = 0, total = g->counts.size / sizeof *counts;
    for (struct tts_source source; tts_line_next_source(line, &source);) {
        size_t end = next + (size_t)TTS_MIN(source.nwords, total - next);
        for (source.nwords = 0; next < end; next++)
            source.nwords += counts[next];
        tts_line_add_source(&g->line, &source);
    }
}

/* The voice to name to the next stage, if any. */
static const char *stream_voice(const struct g2p *g, const struct tts_line *line)
{
    const struct tts_options *options = &g->stage.setup->options;
    const struct tts_voice *voice = g->current.voice;
    if (options->voice)
        return options->voice;
    bool chosen_here = options->language && voice && !line->voice[0] && !line->own_voice[0];
    return chosen_here && strcmp(voice->asked, tts_voice_or_default(nullptr)) != 0 ? voice->asked
                                                                                   : line->voice;
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct g2p *g = (struct g2p *)stage;
    const struct tts_options *options = &stage->setup->options;
    struct tts_line line;
    TTS_TRY(tts_line_parse(&line, packet, &stage->error));
    TTS_TRY(tts_line_voice_set(&g->current, stage->setup, &line, false, &stage->error));
    const struct tts_voice *voice = g->current.voice;
    const char *language = tts_line_language(&line, options, voice);
    const char *accent = choose_accent(voice, language, options->language && !line.own_voice[0]);
    tts_clause_set_accent(&g->clause, accent);
    struct tts_spelling spelling = tts_spelling_of(voice, language);
    /* Plain lines for which no voice was named are for any reader, and so have common marks only.
     */
    bool for_a_voice = !stage->setup->plain || options->voice || line.voice[0] || line.own_voice[0];
    g->clause.notation =
        (struct tts_notation){voice ? voice->marks : nullptr, for_a_voice && spelling.accent != 0};
    g->clause.parts_words = spelling.parts_words;
    g->all_punctuation = for_a_voice && spelling.all_punctuation;

    tts_buffer_cut(&g->line, 0);
    tts_buffer_cut(&g->counts, 0);
    /* The acoustic stage tells the kind of a question by its words. */
    bool needs_words = line.has_cues || memchr(line.text, '?', (size_t)(line.text_end - line.text));
    bool with_words = !stage->setup->plain && (!stage->setup->no_words || needs_words);
    TTS_TRY(read_clauses(g, &line, with_words));
    if (!stage->setup->plain)
        tts_line_add_notes(&g->line, &(struct tts_notes){language, stream_voice(g, &line),
                                                         line.own_voice, .pause = line.pause});
    if (with_words)
        add_sources(g, &line);
    if (g->line.failed)
        return TTS_NO_MEMORY(&stage->error);
    return tts_stage_forward(stage, &(struct tts_packet){TTS_PACKET_LINE, tts_buffer_text(&g->line),
                                                         g->line.size, .line = packet->line});
}

static void release(struct tts_stage *stage)
{
    struct g2p *g = (struct g2p *)stage;
    struct tts_buffer *buffers[] = {&g->line, &g->counts, &g->word, &g->trial};
    for (size_t i = 0; i < TTS_COUNT(buffers); i++)
        tts_buffer_free(buffers[i]);
    tts_clause_free(&g->clause);
    tts_cache_put(g->current.voice);
}

static enum tts_status open_stage(struct tts_stage *stage, struct tts_error *err)
{
    const struct tts_setup *setup = stage->setup;
    double began_s = tts_now_s();
    struct g2p *g = (struct g2p *)stage;
    /* With neither a language nor a voice, the accent is not known until the first line comes. */
    const char *language = tts_line_language(&(struct tts_line){}, &setup->options, setup->voice);
    if (setup->options.engine == TTS_G2P_CNN)
        TTS_TRY(tts_cnn_get(&g->clause.cnn, setup, err));
    else
        TTS_TRY(tts_espeak_prepare(
            language ? choose_accent(setup->voice, language, setup->options.language) : nullptr,
            err));
    tts_profile_load(setup->profile, began_s);
    return TTS_OK;
}

const struct tts_stage_ops tts_g2p = {sizeof(struct g2p), push, .release = release,
                                      .open = open_stage};
