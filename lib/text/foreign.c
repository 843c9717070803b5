#include "text/foreign.h"

#include <stdlib.h>

#include "base/icu.h"
#include "stream/line.h"
#include "text/en/english.h"

enum { SPELT_MAX = 512, DIGITS_MAX = 15 /* which a double holds */ };

static const struct custom {
    const char *language; /* the first row is for all */
    bool ordinal_stop;    /* "3." is "third" */
    const char *abbreviations;
} customs[] = {
#include "text/foreign.def"
};

struct tts_foreign {
    const struct tts_icu *icu;
    UNumberFormat *speller; /* NULL if ICU cannot spell the language's numbers */
    UChar point, separator; /* decimal, and of thousands */
};

static const struct custom *custom_of(const char *language)
{
    for (size_t i = 1; i < TTS_COUNT(customs); i++)
        if (tts_language_same(customs[i].language, language))
            return &customs[i];
    return customs;
}

static bool is_ordinal(const struct tts_reading *r, const char *word, const char *mark)
{
    return mark > word && mark - word <= 2 && word + tts_count_digits(word) == mark &&
           *mark == '.' && custom_of(r->language)->ordinal_stop &&
           !tts_word_in(tts_word_after(mark + 1),
                        " der die das er sie es ich wir ein eine dann und aber ");
}

bool tts_foreign_stop_leads_on(const struct tts_reading *r, const char *word, const char *mark)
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
    return initial || (size > 1 && (strstr(customs->abbreviations, key) ||
                                    strstr(custom_of(r->language)->abbreviations, key)));
}

/* Says a word as it stands, and drops a stop that is its own, which would end the sentence. */
static void say_verbatim(struct tts_reading *r, const char *end)
{
    const char *word = r->at;
    for (const char *at = word; at < end;
         at = tts_gap(at)) { /* a number's groups become one word */
        size_t size = TTS_MIN(strcspn(at, " "), (size_t)(end - at));
        if (at == word)
            tts_say_part(r, at, size);
        else
            tts_buffer_add(&r->said, at, size);
        at += size;
    }
    r->at = end + (tts_stop_size(end) == 1 && !tts_passage_ends(end) &&
                   tts_foreign_stop_leads_on(r, word, end));
}

bool tts_read_foreign_word(struct tts_reading *r)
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

static struct tts_foreign *open_speller(struct tts_reading *r)
{
    const struct tts_icu *icu = tts_reading_icu(r);
    if (!icu) /* espeak-ng will read the digits */
        return NULL;
    struct tts_foreign *f = calloc(1, sizeof *f);
    r->said.failed |= !f;
    if (!f)
        return NULL;
    UErrorCode code = U_ZERO_ERROR;
    UNumberFormat *decimal = icu->unum_open(UNUM_DECIMAL, NULL, 0, r->language, NULL, &code);
    icu->unum_getSymbol(decimal, UNUM_DECIMAL_SEPARATOR_SYMBOL, &f->point, 1, &code);
    icu->unum_getSymbol(decimal, UNUM_GROUPING_SEPARATOR_SYMBOL, &f->separator, 1, &code);
    icu->unum_close(decimal);
    f->icu = icu;
    f->speller = icu->unum_open(UNUM_SPELLOUT, NULL, 0, r->language, NULL, &code);
    /* For a language that it lacks, it gives another's words without complaint. And espeak-ng
     * reads digits better than it reads Chinese characters. */
    const char *found =
        U_SUCCESS(code) ? icu->unum_getLocaleByType(f->speller, ULOC_ACTUAL_LOCALE, &code) : NULL;
    size_t size = strcspn(r->language, "-");
    if (!found || tts_word_in(r->language, " ja yue zh ") || strcspn(found, "_") != size ||
        strncmp(found, r->language, size) != 0) {
        icu->unum_close(f->speller);
        f->speller = NULL;
    }
    return f;
}

/* By one of ICU's sets of rules. False if the language has no such set. */
static bool spell(struct tts_reading *r, double value, const char *rules)
{
    const struct tts_foreign *f = r->foreign;
    UChar wide[SPELT_MAX];
    char words[3 * SPELT_MAX] = "", *out = words;
    int32_t size = 0;
    UErrorCode code = U_ZERO_ERROR;
    f->icu->u_strFromUTF8(wide, SPELT_MAX, &size, rules, -1, &code);
    f->icu->unum_setTextAttribute(f->speller, UNUM_DEFAULT_RULESET, wide, size, &code);
    size = f->icu->unum_formatDouble(f->speller, value, wide, SPELT_MAX, NULL, &code);
    f->icu->u_strToUTF8(words, sizeof words, NULL, wide, size, &code);
    if (U_FAILURE(code))
        return false;
    for (const char *at = words; *at;) /* it parts the words of some numbers by invisible marks */
        if (!tts_skip(&at, "\u00AD") && !tts_skip(&at, "\u200B"))
            *out++ = *at++;
    *out = '\0';
    tts_say(r, words);
    return true;
}

struct figure {
    double whole, fraction, unit; /* it is whole + fraction / unit */
    size_t ndigits;
    bool grouped;
};

static void add_digits(const char **at, size_t count, double *value)
{
    while (count--)
        *value = 10 * *value + (*(*at)++ - '0');
}

/* In the language's own format, in which thousands may also be parted by spaces. */
static bool scan_figure(const struct tts_foreign *f, const char **at, struct figure *n)
{
    char separator = (char)(f->separator < 0x80      ? f->separator
                            : f->separator == 0x2019 ? '\''
                                                     : ' ');
    *n = (struct figure){.unit = 1, .ndigits = tts_count_digits(*at)};
    bool may_group = n->ndigits <= 3, padded = **at == '0' && n->ndigits > 1;
    add_digits(at, n->ndigits, &n->whole);
    while (may_group && n->whole > 0 && (**at == separator || **at == ' ') &&
           tts_count_digits(*at + 1) == 3) {
        ++*at;
        add_digits(at, 3, &n->whole);
        n->ndigits += 3;
        n->grouped = true;
    }
    for (bool more = **at == f->point && tts_is_digit((*at)[1]) && ++*at;
         more && tts_is_digit(**at); n->ndigits++, n->unit *= 10)
        add_digits(at, 1, &n->fraction);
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

/* The currency sign that follows, if one does. */
static const char *sign_end(const char *at)
{
    at = tts_gap(at);
    return utf8proc_category(tts_utf8_next(&at)) == UTF8PROC_CATEGORY_SC ? at : NULL;
}

bool tts_read_foreign_number(struct tts_reading *r)
{
    const char *at = r->at;
    double sign = tts_scan_minus(&at) ? -1 : 1;
    if (!tts_is_digit(*at) || (!r->foreign && !(r->foreign = open_speller(r))))
        return r->failed;
    enum tts_manner manner = tts_reading_token(r)->manner;
    const char *digits = at, *currency;
    struct figure n;
    if (manner == TTS_AS_DIGITS && sign > 0) {
        tts_name_character(r);
        return true;
    }
    bool scanned = scan_figure(r->foreign, &at, &n),
         ordinal = is_ordinal(r, digits, at) && !tts_passage_ends(at);
    if (!scanned || !r->foreign->speller) {
        if (scanned || sign < 0)
            say_verbatim(r, at);
        return scanned || sign < 0;
    }
    if ((ordinal || manner == TTS_AS_ORDINAL) && spell_ordinal(r, n.whole)) {
        r->at = at + ordinal;
        return true;
    }
    bool year = tts_word_in(r->language, " da de nb nl nn no sv ") && n.ndigits == 4 &&
                !n.grouped && n.unit == 1 && n.whole >= 1100 && n.whole < 2100 && !manner &&
                !sign_end(at) && sign > 0;
    if (n.unit == 100 && (currency = sign_end(at)) &&
        n.whole > 0) { /* "4,50 €" is "four euros fifty" */
        spell(r, sign * n.whole, "%spellout-numbering");
        r->at = tts_gap(at);
        tts_say_part(r, r->at, (size_t)(currency - r->at));
        if (n.fraction > 0)
            spell(r, n.fraction, "%spellout-numbering");
        at = currency;
    } else if (n.unit > 1 && at[-1] == '0') { /* ICU would drop the zero */
        say_verbatim(r, at);
    } else if (!(year && spell(r, n.whole, "%spellout-numbering-year"))) {
        spell(r, sign * (n.whole * n.unit + n.fraction) / n.unit, "%spellout-numbering");
    }
    r->at = at + ordinal;
    return true;
}

void tts_foreign_free(struct tts_foreign *foreign)
{
    if (foreign)
        foreign->icu->unum_close(foreign->speller);
    free(foreign);
}
