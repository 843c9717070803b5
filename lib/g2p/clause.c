/* A word's sounds depend on its neighbours, so an engine reads the whole clause. A word whose IPA
 * is given has a placeholder there, whose sounds are then replaced. */
#include "g2p/clause.h"

#include "base/utf8.h"
#include "g2p/align.h"
#include "g2p/espeak.h"
#include "g2p/language.h"

static_assert(TTS_CLAUSE_WORDS_MAX * (TTS_CNN_WORD_MAX + 1) <= TTS_CNN_TEXT_MAX, "a clause fits");

void tts_clause_set_accent(struct tts_clause *c, const char *accent)
{
    const struct tts_g2p_language *language = tts_g2p_language_find(accent);
    if (language != c->language) {
        tts_cache_put(c->homographs);
        tts_cache_put(c->guesser);
        c->homographs = c->guesser = nullptr;
    }
    c->language = language;
    c->accent = accent;
}

static void add_text(struct tts_clause *c, const char *word, size_t size)
{
    c->irregular |= !size;
    for (size_t i = 0; i < size && *word != *TTS_PHONEMES_OPEN; i++)
        c->irregular |= !tts_is_lower(i ? word[i] : word[i] | 0x20) && (word[i] != '\'' || !i);
    c->irregular |= size && *word == *TTS_PHONEMES_OPEN && word[size - 1] != ']';
    tts_buffer_add(&c->text, word, size);
    tts_buffer_add(&c->text, " ", 1);
    c->given_ends[c->nwords] = c->given.size;
    c->ends[c->nwords++] = c->text.size;
}

void tts_clause_add_ipa(struct tts_clause *c, const char *ipa)
{
    tts_buffer_string(&c->given, ipa);
    const char *placeholder = c->language->placeholder ? c->language->placeholder(ipa) : "";
    add_text(c, placeholder, strlen(placeholder));
}

enum tts_status tts_clause_add(struct tts_clause *c, const char *word, size_t size,
                               struct tts_error *err)
{
    if (!c->cnn || tts_cnn_knows(word, size)) {
        add_text(c, word, size);
        return TTS_OK;
    }
    tts_buffer_cut(&c->alone, 0);
    TTS_TRY(tts_espeak_phonemes(c->accent, c->notation, word, size, &c->alone, err));
    if (c->alone.size)
        tts_clause_add_ipa(c, c->alone.data);
    else
        add_text(c, "", 0);
    return TTS_OK;
}

void tts_clause_enclose(struct tts_clause *c, const struct tts_enclosure *enclosure)
{
    c->enclosures[c->nwords] = *enclosure;
    if (*enclosure->before || *enclosure->after)
        c->has_enclosures = true;
}

static size_t begin_of(const size_t *ends, size_t i)
{
    return i ? ends[i - 1] : 0;
}

static uint32_t count_words(const char *text, size_t size)
{
    uint32_t count = 0;
    for (const char *end = text + size; tts_line_next_word(&text, end);)
        count++;
    return count;
}

/* Both engines leave the IPA in c->aligned, and each word's share of it in counts. */

static enum tts_status run_espeak(struct tts_clause *c, uint32_t *counts, bool align,
                                  struct tts_error *err)
{
    TTS_TRY(tts_espeak_phonemes(c->accent, c->notation, c->text.data, c->text.size - 1, &c->spoken,
                                err));
    uint32_t nspoken = count_words(tts_buffer_text(&c->spoken), c->spoken.size);
    if (!align || c->nwords == 1 || (!c->irregular && nspoken == c->nwords)) {
        for (size_t i = 0; i < c->nwords; i++)
            counts[i] = align ? 1 : 0;
        if (!align || c->nwords == 1)
            counts[0] = nspoken;
        tts_buffer_add(&c->aligned, c->spoken.data, c->spoken.size);
        return TTS_OK;
    }
    tts_buffer_cut(&c->alone, 0);
    for (size_t i = 0; i < c->nwords; i++) {
        if (i)
            tts_buffer_char(&c->alone, TTS_WORD_BREAK);
        size_t begin = begin_of(c->ends, i);
        TTS_TRY(tts_espeak_phonemes(c->accent, c->notation, c->text.data + begin,
                                    c->ends[i] - begin - 1, &c->alone, err));
    }
    tts_align(&c->aligned, counts, c->nwords, tts_buffer_text(&c->spoken),
              tts_buffer_text(&c->alone), &c->scratch);
    return TTS_OK;
}

static enum tts_status run_cnn(struct tts_clause *c, uint32_t *counts, struct tts_error *err)
{
    TTS_TRY(tts_cnn_phonemes(c->cnn, c->accent, c->text.data, c->text.size - 1, &c->spoken, err));
    const char *at = tts_buffer_text(&c->spoken);
    for (size_t i = 0; i < c->nwords && !c->spoken.failed; i++) {
        const char *gap = at;
        if (i && !tts_skip(&at, TTS_TIE))
            at++;
        const char *word = at;
        while (*at && *at != ' ' && !tts_skip(&(const char *){at}, TTS_TIE))
            at++;
        size_t before = c->aligned.size, begin = begin_of(c->ends, i),
               size = c->ends[i] - begin - 1;
        if (size)
            tts_buffer_add(&c->aligned, gap, (size_t)(at - gap));
        if (size && at == word) /* no word may go unspoken */
            TTS_TRY(tts_espeak_phonemes(c->accent, c->notation, c->text.data + begin, size,
                                        &c->aligned, err));
        counts[i] = count_words(tts_buffer_text(&c->aligned) + before, c->aligned.size - before);
    }
    return TTS_OK;
}

/* Begins a word of IPA with what parts it from the last, and with its opening marks. */
static void begin_word(struct tts_buffer *out, bool tied, bool with_ties, const char *openers)
{
    if (tied && with_ties)
        tts_buffer_string(out, TTS_TIE);
    else if (!tied && out->size)
        tts_buffer_string(out, " ");
    tts_buffer_string(out, openers);
}

/* Copies the engine's IPA, with what is given in place of the placeholders'. */
static void splice(const struct tts_clause *c, const uint32_t *shares, struct tts_buffer *out,
                   uint32_t *counts)
{
    const char *at = tts_buffer_text(&c->aligned), *end = at + c->aligned.size;
    bool parted = true; /* the next word cannot be tied to the last */
    for (size_t i = 0; i < c->nwords; i++) {
        size_t begin = begin_of(c->given_ends, i), ngiven = c->given_ends[i] - begin;
        const struct tts_enclosure *enclosure = &c->enclosures[i];
        if (*enclosure->before)
            parted = true;
        for (uint32_t n = 0; n < shares[i]; n++) {
            bool tied = !parted && *at == TTS_TIE[0];
            const char *word = tts_line_next_word(&at, end);
            if (ngiven || !word)
                continue;
            begin_word(out, tied, counts, n ? "" : enclosure->before);
            tts_buffer_add(out, word, (size_t)(at - word));
            parted = c->parts_words;
        }
        if (ngiven) {
            begin_word(out, false, false, enclosure->before);
            tts_buffer_add(out, c->given.data + begin, ngiven);
            parted = true;
        }
        if (*enclosure->after && out->size) {
            tts_buffer_string(out, enclosure->after);
            parted = true;
        }
        if (counts)
            counts[i] = ngiven ? count_words(c->given.data + begin, ngiven) : shares[i];
    }
}

enum tts_status tts_clause_say(struct tts_clause *c, struct tts_buffer *out, uint32_t *counts,
                               struct tts_error *err)
{
    uint32_t shares[TTS_CLAUSE_WORDS_MAX] = {};
    tts_buffer_cut(&c->spoken, 0);
    tts_buffer_cut(&c->aligned, 0);
    if (c->text.failed || c->given.failed)
        return TTS_NO_MEMORY(err);
    bool align = counts || c->given.size || c->parts_words || c->has_enclosures;
    if (c->text.size > c->nwords)
        TTS_TRY(c->cnn ? run_cnn(c, shares, err) : run_espeak(c, shares, align, err));
    if (c->spoken.failed || c->aligned.failed)
        return TTS_NO_MEMORY(err);
    splice(c, shares, out, counts);
    tts_buffer_cut(&c->text, 0);
    tts_buffer_cut(&c->given, 0);
    memset(c->enclosures, 0, c->nwords * sizeof *c->enclosures);
    c->nwords = 0;
    c->irregular = c->has_enclosures = false;
    return TTS_OK;
}

void tts_clause_free(struct tts_clause *c)
{
    struct tts_buffer *buffers[] = {&c->text,  &c->given, &c->spoken, &c->aligned,
                                    &c->alone, &c->guess, &c->scratch};
    for (size_t i = 0; i < TTS_COUNT(buffers); i++)
        tts_buffer_free(buffers[i]);
    tts_cache_put(c->homographs);
    tts_cache_put(c->guesser);
    tts_cache_put(c->cnn);
}
