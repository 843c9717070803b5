#include "book/words.h"

#include <libxml/hash.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "g2p/en/dictionary.h"
#include "g2p/g2p.h"
#include "stream/line.h"
#include "text/normalize.h"
#include "voice/voice.h"

enum { WORD_MAX = 64 }; /* bytes */

struct word {
    char written[WORD_MAX]; /* with as few capitals as it ever has */
    size_t ncapitals;
    size_t count, first; /* how often it comes, and its place among the words' first comings */
    size_t respelling;   /* in the survey's respellings */
};

struct survey {
    struct tts_setup setup; /* with no lexicon */
    xmlHashTable *places;   /* by each word in lower case: its place in `words`, from 1 */
    struct tts_buffer words, respellings;
    size_t nrespelt;
};

static void count_word(struct survey *s, const char *begin, const char *end)
{
    char key[WORD_MAX];
    size_t size = 0, ncapitals = 0;
    for (const char *at = begin; at < end;) {
        int32_t c = tts_utf8_next(&at);
        if (size > WORD_MAX - 8)
            return;
        if (tts_is_upper(c))
            ncapitals++;
        size += (size_t)utf8proc_encode_char(utf8proc_tolower(c), (uint8_t *)key + size);
    }
    key[size] = '\0';
    if (size < 3 || (size_t)(end - begin) >= WORD_MAX || tts_dictionary_has_form(key, size))
        return;
    uintptr_t place = (uintptr_t)xmlHashLookup(s->places, BAD_CAST key);
    if (!place) {
        place = s->words.size / sizeof(struct word) + 1;
        tts_buffer_add(&s->words, &(struct word){.first = place}, sizeof(struct word));
        if (s->words.failed)
            return;
        xmlHashAddEntry(s->places, BAD_CAST key,
                        (void *)place); // NOLINT(performance-no-int-to-ptr)
    }
    /* In a lexicon, a letter in lower case stands for a capital too. */
    struct word *word = (struct word *)s->words.data + place - 1;
    if (!word->count++ || ncapitals < word->ncapitals) {
        snprintf(word->written, sizeof word->written, "%.*s", (int)(end - begin), begin);
        word->ncapitals = ncapitals;
    }
}

/* Takes the words as they are to be spoken, so that numerals and abbreviations are none of them. A
 * word with an apostrophe inside it is a contraction or dialect, and is passed over. */
static enum tts_status take_words(void *self, const struct tts_packet *packet, struct tts_error *)
{
    for (const char *at = packet->data; *at;) {
        const char *begin = at;
        while (tts_is_letter(tts_first_char(at)))
            tts_utf8_next(&at);
        const char *end = at;
        while (at > begin && (*at == '\'' || tts_is_letter(tts_first_char(at))))
            tts_utf8_next(&at);
        if (at == begin)
            tts_utf8_next(&at);
        else if (at - end < 2 || (at - end == 2 && end[1] == 's'))
            count_word(self, begin, end);
    }
    return TTS_OK;
}

static enum tts_status take_ipa(void *self, const struct tts_packet *packet, struct tts_error *)
{
    struct survey *s = self;
    if (s->nrespelt == s->words.size / sizeof(struct word))
        return TTS_OK;
    ((struct word *)s->words.data)[s->nrespelt++].respelling = s->respellings.size;
    tts_respell(&s->respellings, packet->data);
    tts_buffer_add(&s->respellings, "", 1);
    return TTS_OK;
}

/* Frees the text. */
static enum tts_status run(struct survey *s, const struct tts_stage_ops *const *stages,
                           struct tts_buffer *text, tts_packet_taker *take, struct tts_error *err)
{
    struct tts_stage *stage;
    enum tts_status status = tts_chain_new(&stage, &s->setup, stages, err);
    if (status == TTS_OK)
        status = tts_stage_run(stage, text->data, text->size, take, s, err);
    if (status == TTS_OK && (text->failed || s->words.failed || s->respellings.failed))
        status = TTS_NO_MEMORY(err);
    tts_stage_free(stage);
    tts_buffer_free(text);
    return status;
}

static enum tts_status survey_open(struct survey *s, const struct tts_book *book,
                                   const struct tts_setup *setup, bool all_chapters,
                                   struct tts_error *err)
{
    static const struct tts_lexicon none = {};
    *s = (struct survey){{setup->options, .plain = true, .formulas_only = true,
                          .voice = setup->voice, .lexicon = &none},
                         .places = xmlHashCreate(0)};
    s->setup.options.punctuation = TTS_PUNCTUATION_NONE;
    struct tts_buffer text = {};
    for (const struct tts_chapter *c = book->chapters; c < book->chapters + book->nchapters; c++) {
        for (const struct tts_block_of_text *block = c->blocks;
             (c->chosen || all_chapters) && block < c->end; block++) {
            tts_buffer_string(&text, block->kind == TTS_BLOCK_LINE ? "\n" : "\n\n");
            tts_buffer_string(&text,
                              block->kind < TTS_BLOCK_SCENE ? tts_block_text(book, block) : "");
        }
    }
    TTS_TRY(
        run(s, (const struct tts_stage_ops *[]){&tts_normalizer, nullptr}, &text, take_words, err));
    const struct word *words = (const struct word *)s->words.data;
    for (size_t i = 0; i < s->words.size / sizeof *words; i++)
        tts_buffer_format(&text, "%s\n", words[i].written);
    return run(s, (const struct tts_stage_ops *[]){&tts_line_reader, &tts_g2p, nullptr}, &text,
               take_ipa, err);
}

static void survey_close(struct survey *s)
{
    xmlHashFree(s->places, nullptr);
    tts_buffer_free(&s->words);
    tts_buffer_free(&s->respellings);
}

static const char *language_of(const struct tts_setup *setup)
{
    return setup->options.language ? setup->options.language : setup->voice->language;
}

static int commonest_first(const void *first, const void *second)
{
    const struct word *a = first, *b = second;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->first < b->first ? -1 : 1;
}

enum tts_status tts_words_list(struct tts_buffer *out, const struct tts_book *book,
                               const struct tts_setup *setup, struct tts_error *err)
{
    if (!tts_language_same(language_of(setup), "en"))
        return TTS_FAIL(err, "--words needs a dictionary, and there is one only for English");
    struct survey s;
    enum tts_status status = survey_open(&s, book, setup, false, err);
    struct word *words = (struct word *)s.words.data;
    size_t count = status == TTS_OK ? s.words.size / sizeof *words : 0;
    if (count)
        qsort(words, count, sizeof *words, commonest_first);
    for (size_t i = 0; i < count; i++) {
        const char *respelling = s.respellings.data + words[i].respelling;
        if (strcmp(respelling, "//") != 0 && !tts_lexicon_match(setup->lexicon, language_of(setup),
                                                                &(const char *){words[i].written}))
            tts_buffer_format(out, "%s = %s\n", words[i].written, respelling);
    }
    survey_close(&s);
    return status == TTS_OK && out->failed ? TTS_NO_MEMORY(err) : status;
}

static bool is_unedited(const struct survey *s, const struct tts_entry *entry)
{
    uintptr_t place = (uintptr_t)xmlHashLookup(s->places, BAD_CAST entry->key);
    if (!place || entry->ipa)
        return false;
    const struct word *word = (const struct word *)s->words.data + place - 1;
    struct tts_buffer said = {};
    tts_mark_stress(&said, s->respellings.data + word->respelling, entry->written);
    bool is_same = strcmp(tts_buffer_text(&said), entry->said) == 0;
    tts_buffer_free(&said);
    return is_same;
}

enum tts_status tts_words_drop_unedited(struct tts_lexicon *out, const struct tts_book *book,
                                        const struct tts_setup *setup, struct tts_error *err)
{
    const struct tts_lexicon *all = setup->lexicon;
    *out = *all;
    out->count = 0;
    if (!(out->entries = calloc(all->count + 1, sizeof *out->entries)))
        return TTS_NO_MEMORY(err);
    struct survey s = {};
    enum tts_status status = TTS_OK;
    /* Every chapter counts, so that a shard comes to the same. */
    if (all->count && tts_language_same(language_of(setup), "en"))
        status = survey_open(&s, book, setup, true, err);
    for (size_t i = 0; status == TTS_OK && i < all->count; i++)
        if (!s.places || !is_unedited(&s, &all->entries[i]))
            out->entries[out->count++] = all->entries[i];
    survey_close(&s);
    return status;
}
