/* Reads a line of IPA, with its notes, into the symbols of a voice. */
#include "acoustic/symbols.h"

#include "acoustic/en/questions.h"
#include "base/utf8.h"
#include "stream/ipa.h"

/* The most marks that a model is given on one side of a word. */
enum { MARKS_MAX = 4 };

/* A line on its way to symbols. */
struct reading {
    struct tts_symbols *s;
    const struct tts_alphabet *alphabet;
    const struct tts_spelling *spelling;
    const struct tts_source *source; /* of the word in hand, if it has one to itself */
    bool parted;                     /* a space is due before the next sound */
    enum tts_boundary boundary;      /* of that space */
    uint16_t openers[MARKS_MAX];     /* quotes and brackets that are due after it */
    size_t nopeners;
    size_t sound_begin; /* where this source word begins, or SIZE_MAX */
    size_t sound_end;   /* the count of symbols up to the last sound */
    bool stresses;      /* the word in hand has emphasis to itself */
    bool asks;          /* a question mark has come since the last sound */
};

static void append(struct tts_symbols *s, uint16_t id, enum tts_boundary boundary)
{
    tts_buffer_add(&s->all, &(struct tts_line_symbol){id, .boundary = (uint8_t)boundary},
                   sizeof(struct tts_line_symbol));
}

static enum tts_boundary boundary_at(int32_t mark)
{
    if (tts_is_among(mark, ".!?"))
        return TTS_AT_STOP;
    if (tts_is_among(mark, ";:—"))
        return TTS_AT_COLON;
    return tts_is_among(mark, ",…()") ? TTS_AT_COMMA : TTS_AT_SPACE;
}

/* As in training, punctuation comes straight after a sound, and most voices have a single mark. */
static void put_mark(struct reading *reading, uint16_t id, int32_t mark)
{
    size_t nmarks = tts_symbols_count(reading->s) - reading->sound_end;
    if (!reading->sound_end || nmarks >= (reading->spelling->all_punctuation ? MARKS_MAX : 1))
        return;
    append(reading->s, id, TTS_NO_BOUNDARY);
    reading->boundary = nmarks ? TTS_MAX(reading->boundary, boundary_at(mark)) : boundary_at(mark);
}

/* As in training, spaces are single. */
static void put_sound(struct reading *reading, uint16_t id)
{
    struct tts_symbols *s = reading->s;
    /* The model gives a word's first moments to the space before it. */
    reading->sound_begin = TTS_MIN(reading->sound_begin, tts_symbols_count(s));
    if (reading->sound_end && (reading->parted || reading->sound_end < tts_symbols_count(s)))
        append(s, reading->alphabet->space, reading->boundary);
    for (size_t i = 0; i < reading->nopeners; i++)
        append(s, reading->openers[i], TTS_NO_BOUNDARY);
    append(s, id, TTS_NO_BOUNDARY);
    reading->nopeners = 0;
    reading->boundary = TTS_AT_SPACE;
    reading->parted = reading->asks = false;
    reading->sound_end = tts_symbols_count(s);
}

/* Returns how many parts it has, or 0 if it is whole. */
static size_t decompose(int32_t c, int32_t parts[4])
{
    int unused = 0;
    utf8proc_ssize_t count = utf8proc_decompose_char(c, parts, 4, UTF8PROC_DECOMPOSE, &unused);
    return count > 1 && count <= 4 ? (size_t)count : 0;
}

static bool add_symbol(struct reading *reading, int32_t c, int32_t next)
{
    uint16_t id;
    int32_t parts[4];
    size_t count = decompose(c, parts), nfound = 0;
    /* Voices are trained on decomposed IPA, even those that have a symbol for the whole. */
    while (nfound < count && tts_alphabet_find(reading->alphabet, parts[nfound], &id))
        nfound++;
    bool in_parts = count && nfound == count;
    if (!in_parts && c != '^' && c != '$' && tts_alphabet_find(reading->alphabet, c, &id)) {
        /* Inside a word that has been respelt, a stop is part of a sound's name. */
        if (tts_is_any(c, TTS_PUNCTUATION_SYMBOLS) && !(reading->spelling->accent && c == '.'))
            put_mark(reading, id, c);
        else
            put_sound(reading, id);
        return true;
    }
    const char *stand_in = in_parts ? nullptr : tts_nearest_symbols(c, next);
    if (!stand_in)
        stand_in = tts_spelling_expand(reading->spelling, c);
    if (stand_in) {
        while (*stand_in)
            if (!add_symbol(reading, tts_utf8_next(&stand_in), 0))
                return false;
        return true;
    }
    bool known = count;
    for (size_t i = 0; known && i < count; i++)
        known = add_symbol(reading, parts[i], 0);
    return known;
}

/* False unless the voice was trained on that quote, bracket, dash or ellipsis. Piper's voices list
 * brackets that they never met, so the alphabet alone does not tell. */
static bool find_rare_mark(const struct reading *reading, int32_t mark, uint16_t *id)
{
    return reading->spelling->all_punctuation && tts_alphabet_find(reading->alphabet, mark, id);
}

/* For a voice that has no brackets, an aside is set off by commas. */
static void add_opener(struct reading *reading, int32_t mark)
{
    uint16_t id;
    if (!find_rare_mark(reading, mark, &id)) {
        if (mark == '(' && tts_symbols_count(reading->s) == reading->sound_end)
            add_symbol(reading, ',', 0);
    } else if (reading->nopeners < MARKS_MAX) {
        reading->openers[reading->nopeners++] = id;
        reading->boundary = TTS_MAX(reading->boundary, boundary_at(mark));
    }
}

/* `end` is that of the word's marks. */
static void add_trailing_mark(struct reading *reading, const char **at, const char *end)
{
    int32_t mark = tts_utf8_next(at);
    uint16_t id;
    reading->asks |= mark == '?';
    bool usual = tts_is_any(mark, TTS_PUNCTUATION_SYMBOLS);
    if (usual ? tts_alphabet_find(reading->alphabet, mark, &id)
              : find_rare_mark(reading, mark, &id))
        put_mark(reading, id, mark);
    else if (mark == ')' && tts_past_marks(*at, end, TTS_CLOSING_MARKS) == end)
        add_symbol(reading, ',', 0);
    else if (tts_is_among(mark, "—…"))
        add_symbol(reading, tts_first_char(tts_nearest_symbols(mark, 0)), 0);
}

static enum tts_status add_sounds(struct reading *reading, const struct tts_line *line,
                                  const char *at, const char *end, struct tts_error *err)
{
    if (tts_spelling_changes_words(reading->spelling) || reading->stresses) {
        struct tts_buffer *spelt = &reading->s->spelt;
        tts_buffer_cut(spelt, 0);
        tts_buffer_add(spelt, at, (size_t)(end - at));
        tts_spelling_apply(reading->spelling, spelt, reading->source, &reading->s->scratch);
        if (reading->stresses && !spelt->failed)
            tts_ipa_stress(spelt);
        if (spelt->failed)
            return TTS_NO_MEMORY(err);
        at = tts_buffer_text(spelt);
        end = at + spelt->size;
    }
    while (at < end) {
        const char *first = at;
        int32_t c = tts_utf8_next(&at);
        if (!add_symbol(reading, c, tts_first_char(at)))
            return TTS_FAIL(err,
                            "line %llu: the voice has no symbol like '%.*s' (U+%04X); "
                            "the input must be IPA, such as tts-g2p writes",
                            (unsigned long long)line->number, (int)(at - first), first,
                            (unsigned)c);
    }
    return TTS_OK;
}

/* Adds the next word of the text, or gives TTS_END. */
static enum tts_status add_word(struct reading *reading, const struct tts_line *line,
                                const char **at, struct tts_error *err)
{
    const char *before = *at, *word = tts_line_next_word(at, line->text_end);
    if (!word)
        return TTS_END;
    bool tied = word - before == sizeof TTS_TIE - 1 && *before == TTS_TIE[0];
    if (!tied || reading->spelling->parts_words)
        reading->parted = true;
    const char *sounds = tts_past_marks(word, *at, TTS_OPENING_MARKS),
               *marks = tts_before_marks(sounds, *at, TTS_TRAILING_MARKS);
    /* Dictionaries put brackets round a sound that may be left out, as in (h)wɪtʃ and fɑː(ɹ). */
    size_t size = (size_t)(marks - sounds);
    if (sounds > word && sounds[-1] == '(' && memchr(sounds, ')', size))
        sounds--;
    else if (marks < *at && *marks == ')' && memchr(sounds, '(', size))
        marks++;
    while (word < sounds)
        add_opener(reading, tts_utf8_next(&word));
    TTS_TRY(add_sounds(reading, line, sounds, marks, err));
    while (marks < *at)
        add_trailing_mark(reading, &marks, *at);
    return TTS_OK;
}

/* It replaces one that no symbol has followed. */
static void add_change(struct tts_symbols *s, struct tts_prosody prosody)
{
    if (!s->varies_prosody) /* so that emphasis alone does not cut the sentence */
        prosody.emphasis = 0;
    struct tts_prosody_change change = {(uint32_t)tts_symbols_count(s), prosody},
                              *changes = (struct tts_prosody_change *)s->changes.data;
    size_t count = s->changes.size / sizeof change;
    if (count && changes[count - 1].symbol == change.symbol)
        changes[count - 1] = change;
    else if (!tts_prosody_same(prosody, count ? changes[count - 1].prosody : TTS_USUAL_PROSODY))
        tts_buffer_add(&s->changes, &change, sizeof change);
}

/* Whether the line ends, or the prosody changes, after the word that was just taken from it. */
static bool prosody_ends(const struct tts_line *line)
{
    struct tts_line ahead = *line;
    struct tts_source next;
    while (tts_line_next_source(&ahead, &next))
        if (next.kind != TTS_SOURCE_MARK)
            return next.kind == TTS_SOURCE_PROSODY;
    return true;
}

/* Follows a sentence's last word. Bare IPA has no spellings to tell the kind of question by. */
static void end_sentence(struct reading *reading, const struct tts_line *line)
{
    struct tts_symbols *s = reading->s;
    const struct tts_written_word *words = (const struct tts_written_word *)s->written.data;
    if (reading->asks && line->sources && tts_language_same(line->language, "en"))
        ((struct tts_line_symbol *)s->all.data)[reading->sound_end - 1].rises =
            tts_english_question_rises(words, s->written.size / sizeof *words);
    tts_buffer_cut(&s->written, 0);
}

static enum tts_status add_source(struct reading *reading, const struct tts_line *line,
                                  const struct tts_source *source, const char **at,
                                  struct tts_error *err)
{
    struct tts_symbols *s = reading->s;
    struct tts_written_word written = {source->spelling, reading->boundary >= TTS_AT_COMMA};
    reading->sound_begin = SIZE_MAX;
    reading->source = source->nwords == 1 ? source : nullptr;
    enum tts_status status = TTS_OK;
    for (uint64_t i = 0; status == TTS_OK && i < source->nwords; i++)
        status = add_word(reading, line, at, err);
    struct tts_line_word word = {*source,
                                 .begin = TTS_MIN(reading->sound_begin, tts_symbols_count(s))};
    word.end = TTS_MAX(word.begin, reading->sound_end);
    reading->boundary = TTS_MAX(reading->boundary, TTS_AT_SOURCE_WORD);
    tts_buffer_add(&s->words, &word, sizeof word);
    if (word.begin < word.end) {
        tts_buffer_add(&s->written, &written, sizeof written);
        if (reading->boundary == TTS_AT_STOP)
            end_sentence(reading, line);
    }
    return status;
}

enum tts_status tts_symbols_read(struct tts_symbols *s, const struct tts_alphabet *alphabet,
                                 const struct tts_spelling *spelling, struct tts_line *line,
                                 struct tts_error *err)
{
    /* A line with nothing to do leaves its pause to the next that has none of its own. */
    if (!tts_pause_is_usual(line->pause))
        s->pause = line->pause;
    tts_buffer_cut(&s->all, 0);
    tts_buffer_cut(&s->words, 0);
    tts_buffer_cut(&s->changes, 0);
    tts_buffer_cut(&s->written, 0);
    s->nsymbols_sent = s->nwords_sent = s->nchanges_sent = 0;
    s->prosody = TTS_USUAL_PROSODY;

    struct reading reading = {s, alphabet, spelling, .boundary = TTS_AT_SPACE};
    const char *at = line->text;
    enum tts_status status = TTS_OK;
    bool has_marks = false, emphasis_begins = false;
    for (struct tts_source source; status == TTS_OK && tts_line_next_source(line, &source);) {
        if (source.kind == TTS_SOURCE_PROSODY) {
            add_change(s, source.prosody);
            emphasis_begins = source.prosody.emphasis > 0;
            continue;
        }
        if (source.kind == TTS_SOURCE_MARK) {
            has_marks = true;
        } else {
            reading.stresses = emphasis_begins && source.nwords == 1 && prosody_ends(line);
            emphasis_begins = false;
        }
        status = add_source(&reading, line, &source, &at, err);
    }
    /* Text that was edited may have more words than its notes. */
    reading.source = nullptr;
    reading.stresses = false;
    while (status == TTS_OK)
        status = add_word(&reading, line, &at, err);
    if (status != TTS_FAILED &&
        (s->all.failed || s->words.failed || s->changes.failed || s->written.failed))
        status = TTS_NO_MEMORY(err);
    if (status == TTS_FAILED)
        tts_buffer_cut(&s->all, 0);
    s->silence_due =
        status != TTS_FAILED && !tts_symbols_count(s) && (has_marks || s->pause.seconds > 0);
    return status == TTS_FAILED ? status : TTS_OK;
}

void tts_symbols_free(struct tts_symbols *s)
{
    tts_buffer_free(&s->all);
    tts_buffer_free(&s->words);
    tts_buffer_free(&s->changes);
    tts_buffer_free(&s->written);
    tts_buffer_free(&s->spelt);
    tts_buffer_free(&s->scratch);
}
