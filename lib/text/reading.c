#include "text/reading.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/cache.h"
#include "base/icu.h"
#include "stream/ipa.h"
#include "text/other/grammar.h"

static void say_ipa(struct tts_reading *r, const char *sounds, size_t size)
{
    tts_say(r, "[[");
    tts_buffer_add(&r->said, sounds, size);
    tts_buffer_string(&r->said, "]]");
    r->has_ipa = true;
}

static enum tts_status keep_token(void *passage, const struct tts_token *token)
{
    tts_passage_add(passage, token);
    return TTS_OK;
}

/* Reads a lexicon entry's text by the usual rules, without the lexicon. Returns the word count. */
static uint64_t say_respelling(struct tts_reading *r, const char *text)
{
    if (!r->respelling && !(r->respelling = calloc(1, sizeof *r->respelling))) {
        r->said.failed = true;
        return 0;
    }
    struct tts_tokenizer tokenizer = {r->respelling, .take_token = keep_token};
    r->respelling->count = 0;
    tts_tokenizer_add_text(&tokenizer, text, 0, 0);
    tts_tokenizer_flush(&tokenizer);
    struct tts_reading outer = *r;
    r->lexicon = &(struct tts_lexicon){};
    r->punctuation = TTS_PUNCTUATION_NONE;
    tts_read_passage(r, r->respelling);
    outer.said = r->said;
    memcpy(outer.openers, r->openers, sizeof outer.openers);
    outer.locale = r->locale;
    outer.failed = r->failed;
    outer.amount = TTS_NO_AMOUNT;
    outer.ambiguous_letter = false;
    uint64_t nwords = 0;
    for (size_t i = 0; i < r->respelling->count; i++)
        nwords += r->respelling->tokens[i].nwords;
    *r = outer;
    return nwords;
}

/* Words with a stress mark bypass the rules, as tts-g2p reads them. Returns how many words the
 * rules made of the rest. */
static uint64_t say_entry(struct tts_reading *r, const char *text)
{
    uint64_t nwords = 0;
    while (strstr(text, TTS_PRIMARY_STRESS)) {
        const char *mark = strstr(text, TTS_PRIMARY_STRESS);
        const char *word = mark, *end = mark + strcspn(mark, " ");
        while (word > text && word[-1] != ' ')
            word--;
        char before[TTS_SAID_MAX + 1];
        snprintf(before, sizeof before, "%.*s", (int)(word - text), text);
        nwords += say_respelling(r, before);
        tts_say_part(r, word, (size_t)(end - word));
        text = end;
    }
    return nwords + say_respelling(r, text);
}

static bool read_lexicon_entry(struct tts_reading *r)
{
    const char *end = r->at;
    bool inside =
        tts_is_letter(tts_first_char(end)) && tts_is_letter(tts_first_char(tts_utf8_back(end)));
    const struct tts_entry *entry = inside ? nullptr : tts_lexicon_match(r->lexicon, r->tag, &end);
    if (!entry)
        return false;
    struct tts_token *first = tts_reading_token(r);
    if (!entry->ipa) {
        uint64_t nwords = say_entry(r, entry->said); /* which may add to first->nwords itself */
        first->nwords += nwords;
    } else if (r->stage->setup->plain) { /* which cannot carry IPA: tts-g2p will find it again */
        tts_say(r, entry->written);
    } else {
        for (const char *at = entry->said; *at; at = tts_past_space(at + strcspn(at, " ")))
            say_ipa(r, at, strcspn(at, " "));
    }
    r->at = end;
    if (end[-1] == '.' && tts_passage_ends(end))
        tts_say_mark(r, ".");
    if (r->language->read_possessive)
        r->language->read_possessive(r);
    return true;
}

static void apply_rules(struct tts_reading *r)
{
    const char *end = r->at;
    int32_t c = tts_utf8_next(&end);
    tts_rule *const *rules = r->language->at_symbol;
    if (tts_is_digit(c))
        rules = r->language->at_digit;
    else if (tts_is_letter(c))
        rules = r->language->at_letter;
    for (; *rules; rules++)
        if ((*rules)(r))
            return;
    /* A character that matches no rule becomes a word of its own, which espeak-ng will name. */
    if (!tts_is_ornament(c))
        tts_say_part(r, r->at, (size_t)(end - r->at));
    r->at = end;
}

static void read_next(struct tts_reading *r, const struct tts_token *token)
{
    if (r->stage->setup->options.capitals && r->language->capital && token->manner != TTS_AS_IPA &&
        r->at == tts_past_openers(token->text) && tts_is_upper(tts_first_char(r->at)))
        tts_say(r, r->language->capital);
    if (token->manner == TTS_AS_IPA) {
        say_ipa(r, token->text, token->size);
        r->at = token->text + token->size;
    } else if (token->manner == TTS_AS_CHARACTER) {
        r->language->name_character(r);
    } else if (!r->lexicon->count || !read_lexicon_entry(r)) {
        apply_rules(r);
    }
}

/* A rule that reads several tokens credits all its words to the first. This moves one word to each
 * later token while there are enough, so that each has a place in the audio. */
static void share_words(struct tts_passage *passage)
{
    for (struct tts_token *token = passage->tokens, *donor = token;
         token < passage->tokens + passage->count; token++) {
        if (token->nwords) {
            donor = token;
        } else if (donor->nwords > 1 && !tts_word_ends(token->text)) {
            donor->nwords--;
            token->nwords++;
        }
    }
}

enum tts_status tts_read_passage(struct tts_reading *r, struct tts_passage *passage)
{
    if (!passage->count)
        return TTS_OK;
    r->token = passage->tokens;
    r->final = r->token + passage->count - 1;
    r->literal_end = r->at = r->token->text;
    r->amount = TTS_NO_AMOUNT;
    tts_rule *possessive = r->language->read_spaced_possessive;
    while (*r->at && !r->failed) {
        if (*r->at != ' ' && *r->at != '\t')
            read_next(r, tts_reading_token(r));
        else if (r->at[1] != '\'' || !possessive || !possessive(r))
            r->at++;
    }
    r->ambiguous_letter = false;
    share_words(passage);
    return r->failed ? TTS_FAILED : TTS_OK;
}

void tts_reading_set_language(struct tts_reading *r, const char *language)
{
    r->tag = language;
    r->language = tts_language_find(language);
    r->grammar = tts_grammar_find(language);
    tts_cache_put(r->locale);
    r->locale = nullptr;
}

void tts_reading_init(struct tts_reading *r, struct tts_stage *stage, const char *language)
{
    *r = (struct tts_reading){stage, .lexicon = stage->setup->lexicon,
                              .punctuation = stage->setup->options.punctuation};
    tts_reading_set_language(r, language);
}

const struct tts_icu *tts_reading_icu(struct tts_reading *r)
{
    const struct tts_icu *icu;
    r->failed |= tts_icu(&icu, &r->stage->error) != TTS_OK;
    return icu;
}

void tts_reading_release(struct tts_reading *r)
{
    tts_buffer_free(&r->said);
    free(r->respelling);
    tts_cache_put(r->locale);
}
