#include "text/generic.h"

#include "base/cache.h"
#include "base/icu.h"
#include "stream/line.h"

enum { SPELT_MAX = 512, DIGITS_MAX = 15 /* which a double holds */ };

static const struct conventions {
    const char *language;
    bool ordinal_stop; /* "3." is "third" */
    const char *abbreviations;
} conventions[] = {
#include "text/generic.def"
};

/* ICU's number speller for one language. Opening one is slow, so they are cached. */
struct tts_speller {
    const struct tts_icu *icu;
    UNumberFormat *format;  /* null if ICU cannot spell the language's numbers */
    UChar point, separator; /* decimal, and of thousands */
};

static const struct conventions *conventions_of(const char *language)
{
    for (size_t i = 1; i < TTS_COUNT(conventions); i++)
        if (tts_language_same(conventions[i].language, language))
            return &conventions[i];
    return conventions;
}

static bool is_ordinal(const struct tts_reading *r, const char *word, const char *mark)
{
    return mark > word && mark - word <= 2 && word + tts_count_digits(word) == mark &&
           *mark == '.' && conventions_of(r->tag)->ordinal_stop &&
           !tts_word_in(tts_word_after(mark + 1),
                        " der die das er sie es ich wir ein eine dann und aber ");
}

/* Whether the full stop at `mark` is part of an abbreviation, an initial or an ordinal. */
static bool stop_is_in_word(const struct tts_reading *r, const char *word, const char *mark)
{
    if (tts_is_digit(*word))
        return is_ordinal(r, word, mark);
    char key[24] = " ";
    size_t size = 1;
    for (const char *at = word; at < mark && size < sizeof key - 6;)
        size += (size_t)utf8proc_encode_char(utf8proc_tolower(tts_utf8_next(&at)),
                                             (uint8_t *)key + size);
    key[size] = ' ';
    const char *last = mark > word ? tts_utf8_back(mark) : mark;
    int32_t letter = tts_first_char(last);
    bool initial = tts_word_starts(last) && last[-1] != '\'' &&
                   (tts_is_upper(letter) ||
                    (tts_is_lower(letter) && (last[-1] == '.' || tts_is_any(letter, "cdpstuvz"))));
    return initial || (size > 1 && (strstr(conventions->abbreviations, key) ||
                                    strstr(conventions_of(r->tag)->abbreviations, key)));
}

bool tts_generic_stop_ends_sentence(const struct tts_reading *r, const struct tts_passage *p,
                                    size_t count, const char *word, const char *stop)
{
    const char *next = count < p->count ? tts_past_openers(p->tokens[count].text) : "";
    return !stop_is_in_word(r, word, stop) && !tts_is_lower(tts_first_char(next));
}

/* Marks the character so that tts-g2p asks espeak-ng for its name. */
void tts_generic_name_character(struct tts_reading *r)
{
    tts_say(r, TTS_NAME_OPEN);
    tts_buffer_char(&r->said, tts_utf8_next(&r->at));
    tts_buffer_string(&r->said, TTS_NAME_CLOSE);
}

/* Copies the text up to `end` as one word, so that the groups of a number are joined. A full stop
 * that is part of the word is dropped, as tts-g2p would end the sentence there. */
static void say_verbatim(struct tts_reading *r, const char *end)
{
    const char *word = r->at;
    for (const char *at = word; at < end;) {
        size_t size = TTS_MIN(strcspn(at, " "), (size_t)(end - at));
        if (at == word)
            tts_say_part(r, at, size);
        else
            tts_buffer_add(&r->said, at, size);
        at = tts_past_space(at + size);
    }
    r->at = end;
    if (tts_stop_size(end) == 1 && !tts_passage_ends(end) && stop_is_in_word(r, word, end))
        r->at++;
}

bool tts_read_generic_word(struct tts_reading *r)
{
    if (tts_word_ends(r->at))
        return false;
    bool by_parts = r->punctuation >= TTS_PUNCTUATION_MOST;
    const char *end = r->at;
    for (const char *at = end; (unsigned char)*at > ' ';) {
        if (tts_is_alnum(tts_utf8_next(&at)))
            end = at;
        else if ((by_parts || at[-1] == '[' || (r->lexicon->count && at[-1] == '-')) &&
                 at[-1] != '\'')
            break;
    }
    say_verbatim(r, end);
    return true;
}

static enum tts_status load_speller(void *value, const void *request, struct tts_error *err)
{
    struct tts_speller *s = value;
    const char *tag = request;
    TTS_TRY(tts_icu(&s->icu, err));
    const struct tts_icu *icu = s->icu;
    UErrorCode code = U_ZERO_ERROR;
    UNumberFormat *decimal = icu->unum_open(UNUM_DECIMAL, nullptr, 0, tag, nullptr, &code);
    icu->unum_getSymbol(decimal, UNUM_DECIMAL_SEPARATOR_SYMBOL, &s->point, 1, &code);
    icu->unum_getSymbol(decimal, UNUM_GROUPING_SEPARATOR_SYMBOL, &s->separator, 1, &code);
    icu->unum_close(decimal);
    s->format = icu->unum_open(UNUM_SPELLOUT, nullptr, 0, tag, nullptr, &code);
    /* ICU silently falls back to another language if it lacks this one. Chinese and Japanese keep
     * their digits, which espeak-ng reads better than it reads Chinese characters. */
    const char *found =
        U_SUCCESS(code) ? icu->unum_getLocaleByType(s->format, ULOC_ACTUAL_LOCALE, &code) : nullptr;
    size_t size = strcspn(tag, "-");
    if (!found || tts_word_in(tag, " ja yue zh ") || strcspn(found, "_") != size ||
        strncmp(found, tag, size) != 0) {
        icu->unum_close(s->format);
        s->format = nullptr;
    }
    return code == U_MEMORY_ALLOCATION_ERROR ? TTS_NO_MEMORY(err) : TTS_OK;
}

static void release_speller(void *value)
{
    struct tts_speller *s = value;
    if (s->format)
        s->icu->unum_close(s->format);
}

/* Returns false on failure, or if ICU is not installed, so that espeak-ng reads the digits. */
static bool get_speller(struct tts_reading *r)
{
    /* It is exclusive because spell() changes the speller's rule set. */
    static const struct tts_cache_kind kind = {sizeof(struct tts_speller), load_speller,
                                               release_speller, .exclusive = true};
    if (!r->speller && tts_reading_icu(r)) {
        r->speller = tts_cache_get(&tts_shared_cache, &kind, r->tag, strlen(r->tag), r->tag,
                                   &r->stage->error);
        r->failed |= !r->speller;
    }
    return r->speller;
}

/* Says the number with one of ICU's rule sets. Returns false if the language lacks that set. */
static bool spell(struct tts_reading *r, double value, const char *rules)
{
    const struct tts_speller *s = r->speller;
    UChar wide[SPELT_MAX];
    char words[3 * SPELT_MAX] = "", *out = words;
    int32_t size = 0;
    UErrorCode code = U_ZERO_ERROR;
    s->icu->u_strFromUTF8(wide, SPELT_MAX, &size, rules, -1, &code);
    s->icu->unum_setTextAttribute(s->format, UNUM_DEFAULT_RULESET, wide, size, &code);
    size = s->icu->unum_formatDouble(s->format, value, wide, SPELT_MAX, nullptr, &code);
    s->icu->u_strToUTF8(words, sizeof words, nullptr, wide, size, &code);
    if (U_FAILURE(code))
        return false;
    for (const char *at = words; *at;) /* drop soft hyphens and zero-width spaces */
        if (!tts_skip(&at, "\u00AD") && !tts_skip(&at, "\u200B"))
            *out++ = *at++;
    *out = '\0';
    tts_say(r, words);
    return true;
}

struct number {
    double whole, fraction, unit; /* it is whole + fraction / unit */
    size_t ndigits;
    bool grouped;
};

static void add_digits(const char **at, size_t count, double *value)
{
    while (count--)
        *value = 10 * *value + (*(*at)++ - '0');
}

/* Scans a number in the language's own format. Spaces may also separate the thousands. */
static bool scan_number(const struct tts_speller *s, const char **at, struct number *n)
{
    UChar separator = s->separator == 0x2019 ? '\'' : s->separator; /* as the tokenizer writes it */
    *n = (struct number){.unit = 1, .ndigits = tts_count_digits(*at)};
    bool may_group = n->ndigits <= 3, padded = **at == '0' && n->ndigits > 1;
    add_digits(at, n->ndigits, &n->whole);
    while (may_group && n->whole > 0 && (**at == separator || **at == ' ') &&
           tts_count_digits(*at + 1) == 3) {
        ++*at;
        add_digits(at, 3, &n->whole);
        n->ndigits += 3;
        n->grouped = true;
    }
    if (**at == s->point && tts_is_digit((*at)[1])) {
        for (++*at; tts_is_digit(**at); n->ndigits++) {
            add_digits(at, 1, &n->fraction);
            n->unit *= 10;
        }
    }
    bool runs_on = !tts_word_ends(*at) || ((unsigned char)**at > ' ' && (*at)[1] &&
                                           !(**at & 0x80) && !tts_word_ends(*at + 1));
    return !padded && !runs_on && n->ndigits <= (n->grouped || n->unit > 1 ? DIGITS_MAX : 9);
}

static bool spell_ordinal(struct tts_reading *r, double value)
{
    bool inflected = tts_word_in(tts_word_before(r->at), " am beim dem den des im vom zum zur ");
    return (inflected && spell(r, value, "%spellout-ordinal-n")) ||
           spell(r, value, "%spellout-ordinal") || spell(r, value, "%spellout-ordinal-masculine");
}

/* Returns the end of the currency sign that follows, or null if there is none. */
static const char *currency_end(const char *at)
{
    at = tts_past_space(at);
    return utf8proc_category(tts_utf8_next(&at)) == UTF8PROC_CATEGORY_SC ? at : nullptr;
}

bool tts_read_generic_number(struct tts_reading *r)
{
    const char *at = r->at;
    double sign = tts_scan_minus(&at) ? -1 : 1;
    if (!tts_is_digit(*at) || !get_speller(r))
        return r->failed;
    enum tts_manner manner = tts_reading_token(r)->manner;
    const char *digits = at;
    struct number n;
    if (manner == TTS_AS_DIGITS && sign > 0) {
        r->language->name_character(r);
        return true;
    }
    bool scanned = scan_number(r->speller, &at, &n);
    bool ordinal = is_ordinal(r, digits, at) && !tts_passage_ends(at);
    if (!scanned || !r->speller->format) {
        if (scanned || sign < 0)
            say_verbatim(r, at);
        return scanned || sign < 0;
    }
    if ((ordinal || manner == TTS_AS_ORDINAL) && spell_ordinal(r, n.whole)) {
        r->at = ordinal ? at + 1 : at;
        return true;
    }
    const char *currency = currency_end(at);
    bool year = tts_word_in(r->tag, " da de nb nl nn no sv ") && n.ndigits == 4 && !n.grouped &&
                n.unit == 1 && n.whole >= 1100 && n.whole < 2100 && !manner && !currency &&
                sign > 0;
    if (n.unit == 100 && currency && n.whole > 0) { /* "4,50 €" is "four euros fifty" */
        spell(r, sign * n.whole, "%spellout-numbering");
        r->at = tts_past_space(at);
        tts_say_part(r, r->at, (size_t)(currency - r->at));
        if (n.fraction > 0)
            spell(r, n.fraction, "%spellout-numbering");
        at = currency;
    } else if (n.unit > 1 && at[-1] == '0') { /* ICU would drop the zero */
        say_verbatim(r, at);
    } else if (!(year && spell(r, n.whole, "%spellout-numbering-year"))) {
        spell(r, sign * (n.whole * n.unit + n.fraction) / n.unit, "%spellout-numbering");
    }
    r->at = ordinal ? at + 1 : at;
    return true;
}
