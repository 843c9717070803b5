/* Applies a lexicon to lines. It matches their sources, which tts-normalize has left as written. */
#include "g2p/respell.h"

#include "base/utf8.h"
#include "stream/ipa.h"
#include "text/lexicon.h"
#include "voice/choose.h"

struct item {
    struct tts_source source;
    const char *words, *words_end; /* in the line's text */
    size_t begin;                  /* in `written` */
};

struct respeller {
    struct tts_stage stage;
    struct tts_buffer items, written; /* the sources, and their spellings as a sentence */
    struct tts_buffer line, sources;
    struct tts_line_voice current;
    bool checked; /* the lexicon, against the voice */
};

static const char *marks_begin(const struct item *item)
{
    return tts_before_marks(item->words, item->words_end, TTS_TRAILING_MARKS "\"'");
}

/* Returns what is left of the text, which has more words than its notes if it was edited. */
static const char *gather(struct respeller *r, struct tts_line *line)
{
    const char *at = line->text;
    for (struct item item; tts_line_next_source(line, &item.source);) {
        item.words = at;
        for (uint64_t i = 0; i < item.source.nwords && tts_line_next_word(&at, line->text_end);)
            i++;
        item.words_end = at;
        item.begin = r->written.size;
        tts_buffer_add(&r->items, &item, sizeof item);
        if (item.source.kind != TTS_SOURCE_WORD)
            continue;
        tts_buffer_add(&r->written, item.source.spelling, item.source.size);
        tts_buffer_add(&r->written, marks_begin(&item),
                       at > item.words && tts_is_any(at[-1], ",;:.!?")
                           ? (size_t)(at - marks_begin(&item))
                           : 0);
        tts_buffer_string(&r->written, " ");
    }
    return at;
}

static void keep(struct respeller *r, const struct tts_line *line, const char *words,
                 const char *end)
{
    for (; words < end; words++) /* the line is about to allow IPA, and this is none */
        tts_buffer_add(
            &r->line,
            *words == '[' && !line->inline_ipa && !r->stage.setup->options.inline_ipa ? "(" : words,
            1);
}

/* Returns the last of the items that it stands for; or null, if no entry is for whole items. */
static const struct item *replace(struct respeller *r, const char *language,
                                  const struct item *first, const struct item *end)
{
    const char *at = r->written.data + first->begin;
    at += strspn(at, "\"'(");
    const struct tts_entry *entry = first->source.kind == TTS_SOURCE_WORD
                                        ? tts_lexicon_match(r->stage.setup->lexicon, language, &at)
                                        : nullptr;
    bool possessive = tts_skip(&at, "'s") || tts_skip(&at, "’s");
    if (!entry || *tts_past_marks(at, at + strcspn(at, " "), TTS_TRAILING_MARKS "\"'") != ' ')
        return nullptr;
    struct tts_source source = first->source;
    source.nwords = 1;
    for (const char *said = entry->said; (said = strchr(said, ' ')); said++)
        source.nwords++;
    const char *openers = first->words + strspn(first->words, " "),
               *word = tts_past_marks(openers, first->words_end, TTS_OPENING_MARKS);
    tts_buffer_format(&r->line, " %.*s", (int)(word - openers), openers);
    tts_buffer_format(&r->line, entry->ipa ? "[[%s]]%s" : "%s%s", entry->said,
                      possessive ? "'s" : "");
    tts_line_add_source(&r->sources, &source);
    const struct item *last = first;
    while (last + 1 < end && r->written.data + last[1].begin < at) {
        source = (++last)->source;
        source.nwords = 0;
        tts_line_add_source(&r->sources, &source);
    }
    tts_buffer_add(&r->line, marks_begin(last), (size_t)(last->words_end - marks_begin(last)));
    return last;
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct respeller *r = (struct respeller *)stage;
    const struct tts_options *options = &stage->setup->options;
    struct tts_line line;
    if (!stage->setup->lexicon->count)
        return tts_stage_forward(stage, packet);
    TTS_TRY(tts_line_parse(&line, packet, &stage->error));
    if (line.sources && !options->lexicon) /* tts-normalize has applied the user's own */
        return tts_stage_forward(stage, packet);
    TTS_TRY(tts_line_voice_set(&r->current, stage->setup, &line, false, &stage->error));
    const struct tts_voice *voice = r->current.voice;
    const char *language = tts_line_language(&line, options, voice);
    if (!r->checked && voice)
        TTS_TRY(tts_lexicon_check(r->stage.setup->lexicon, language, voice->marks, &stage->error));
    r->checked = true;

    struct tts_buffer *buffers[] = {&r->items, &r->written, &r->line, &r->sources};
    for (size_t i = 0; i < TTS_COUNT(buffers); i++)
        tts_buffer_cut(buffers[i], 0);
    const char *rest = gather(r, &line);
    if (r->items.failed || r->written.failed)
        return TTS_NO_MEMORY(&stage->error);
    const struct item *items = (const struct item *)tts_buffer_text(&r->items),
                      *end = items + r->items.size / sizeof *items;
    for (const struct item *item = items, *last; item < end; item = last ? last + 1 : item + 1) {
        if ((last = replace(r, language, item, end)))
            continue;
        keep(r, &line, item->words, item->words_end);
        tts_line_add_source(&r->sources, &item->source);
    }
    keep(r, &line, rest, line.text_end);
    tts_line_add_notes(&r->line,
                       &(struct tts_notes){language, line.voice, line.own_voice, line.pause, true});
    tts_buffer_add(&r->line, r->sources.data, r->sources.size);
    if (r->line.failed || r->sources.failed)
        return TTS_NO_MEMORY(&stage->error);
    return tts_stage_forward(stage, &(struct tts_packet){TTS_PACKET_LINE, r->line.data,
                                                         r->line.size, .line = packet->line});
}

static void release(struct tts_stage *stage)
{
    struct respeller *r = (struct respeller *)stage;
    tts_buffer_free(&r->items);
    tts_buffer_free(&r->written);
    tts_buffer_free(&r->line);
    tts_buffer_free(&r->sources);
    tts_cache_put(r->current.voice);
}

const struct tts_stage_ops tts_respeller = {sizeof(struct respeller), push, .release = release};
