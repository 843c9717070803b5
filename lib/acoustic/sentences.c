/* Cuts a line's symbols into sentences that a model can take, and sends each with its words. */
#include "acoustic/model.h"
#include "acoustic/symbols.h"
#include "base/utf8.h"

/* How many of count symbols to take. A model has only ever met a stop at the end of a sentence.
 * Failing that, the last of the best boundaries that leaves neither side short. */
static size_t choose_cut(const struct tts_line_symbol *symbols, size_t count)
{
    enum { MOST = TTS_SENTENCE_MAX - 2, LEAST = MOST / 5 };
    for (size_t i = 1; i < TTS_MIN(count, MOST + 1); i++)
        if (symbols[i].boundary == TTS_AT_STOP)
            return i;
    if (count <= MOST)
        return count;
    size_t best = LEAST;
    for (size_t i = LEAST; i <= TTS_MIN(MOST, count - LEAST); i++)
        if (symbols[i].boundary >= symbols[best].boundary)
            best = i;
    return best;
}

/* The start mark comes first, and takes the place of a space for the first word. */
static size_t place(size_t symbol, size_t first, size_t count)
{
    return symbol > first ? 1 + TTS_MIN(symbol - first, count) : 0;
}

/* Of the count symbols from `first`; and all that are left, if those are the last. */
static enum tts_status send_words(struct tts_symbols *s, size_t first, size_t count,
                                  struct tts_stage *stage)
{
    const struct tts_line_word *words = (const struct tts_line_word *)s->words.data;
    for (; s->nwords_sent < s->words.size / sizeof *words; s->nwords_sent++) {
        const struct tts_line_word *word = &words[s->nwords_sent];
        const struct tts_source *source = &word->source;
        if (first + count < tts_symbols_count(s) && word->begin >= first + count)
            break;
        struct tts_word span = {source->begin_byte, source->end_byte,
                                place(word->begin, first, count), place(word->end, first, count)};
        TTS_TRY(tts_stage_emit_source(stage, &span, source));
    }
    return TTS_OK;
}

/* Each symbol, and the mark at each end, goes as a word that is spelt so and has no source. */
static enum tts_status send_symbols_as_words(const struct tts_line_symbol *symbols, size_t count,
                                             const struct tts_alphabet *alphabet,
                                             struct tts_stage *stage)
{
    for (size_t i = 0; i < count + 2; i++) {
        uint16_t id = i == 0 ? alphabet->start : i > count ? alphabet->end : symbols[i - 1].id;
        char spelling[5] = "";
        utf8proc_encode_char((int32_t)alphabet->points[id], (uint8_t *)spelling);
        TTS_TRY(tts_stage_emit_word(stage, TTS_PACKET_WORD,
                                    &(struct tts_word){.begin = i, .end = i + 1}, spelling,
                                    strlen(spelling)));
    }
    return TTS_OK;
}

/* The next that has not been sent, if it comes before that symbol. */
static const struct tts_prosody_change *change_before(const struct tts_symbols *s, size_t symbol)
{
    const struct tts_prosody_change *changes = (const struct tts_prosody_change *)s->changes.data;
    size_t next = s->nchanges_sent;
    return next < s->changes.size / sizeof *changes && changes[next].symbol < symbol
               ? &changes[next]
               : nullptr;
}

static enum tts_status send_changes(struct tts_symbols *s, size_t first, size_t count,
                                    struct tts_stage *stage)
{
    struct tts_prosody_change change = {0, s->prosody};
    if (!tts_prosody_same(change.prosody, TTS_USUAL_PROSODY))
        TTS_TRY(tts_stage_emit(stage, TTS_PACKET_PROSODY, &change, sizeof change));
    for (const struct tts_prosody_change *next; (next = change_before(s, first + count));
         s->nchanges_sent++) {
        change =
            (struct tts_prosody_change){(uint32_t)place(next->symbol, first, count), next->prosody};
        s->prosody = next->prosody;
        TTS_TRY(tts_stage_emit(stage, TTS_PACKET_PROSODY, &change, sizeof change));
    }
    return TTS_OK;
}

static enum tts_status send_pause(struct tts_symbols *s, struct tts_pause next,
                                  struct tts_stage *stage)
{
    struct tts_pause pause = s->pause;
    s->pause = next;
    return tts_pause_is_usual(pause)
               ? TTS_OK
               : tts_stage_emit(stage, TTS_PACKET_PAUSE, &pause, sizeof pause);
}

bool tts_symbols_have_sentence(const struct tts_symbols *s)
{
    return s->silence_due || s->nsymbols_sent < tts_symbols_count(s);
}

enum tts_status tts_symbols_send(struct tts_symbols *s, const struct tts_alphabet *alphabet,
                                 struct tts_stage *stage)
{
    if (s->silence_due) {
        s->silence_due = false;
        TTS_TRY(send_pause(s, TTS_NO_PAUSE, stage));
        if (!stage->setup->time_symbols)
            TTS_TRY(send_words(s, 0, 0, stage));
        return tts_stage_emit(stage, TTS_PACKET_SYMBOLS, nullptr, 0);
    }
    size_t first = s->nsymbols_sent, left = tts_symbols_count(s) - first;
    const struct tts_line_symbol *symbols = (const struct tts_line_symbol *)s->all.data + first;
    size_t count = choose_cut(symbols, left);
    const struct tts_prosody_change *change;
    for (; (change = change_before(s, first + 1)); s->nchanges_sent++)
        s->prosody = change->prosody;
    if (!s->varies_prosody && (change = change_before(s, first + count)))
        count = change->symbol - first;

    /* The model would have paused at punctuation, but not at the end of what it is given. */
    enum tts_boundary boundary = count < left ? symbols[count].boundary : TTS_AT_STOP;
    TTS_TRY(send_pause(s,
                       boundary == TTS_AT_STOP    ? TTS_USUAL_PAUSE
                       : boundary >= TTS_AT_COMMA ? TTS_CLAUSE_PAUSE
                                                  : TTS_NO_PAUSE,
                       stage));
    s->nsymbols_sent += count;
    if (count < left && symbols[count].id == alphabet->space)
        s->nsymbols_sent++;
    TTS_TRY(send_changes(s, first, count, stage));
    TTS_TRY(stage->setup->time_symbols ? send_symbols_as_words(symbols, count, alphabet, stage)
                                       : send_words(s, first, count, stage));
    for (size_t i = 0; i < count; i++)
        if (symbols[i].rises)
            TTS_TRY(tts_stage_emit(stage, TTS_PACKET_RISE, nullptr, 0));
    uint16_t *ids = tts_stage_reserve(stage, TTS_PACKET_SYMBOLS, (count + 2) * sizeof *ids);
    if (!ids)
        return TTS_FAILED;
    ids[0] = alphabet->start;
    for (size_t i = 0; i < count; i++)
        ids[i + 1] = symbols[i].id;
    ids[count + 1] = alphabet->end;
    return TTS_OK;
}
