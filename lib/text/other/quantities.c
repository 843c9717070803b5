/* The rule for a number, with any sign, range, scale, unit or currency; and those for telephone
 * numbers and fractions. */
#include "stream/line.h"
#include "text/markup/wording.h"
#include "text/other/other.h"

enum { TELEPHONE_DIGITS_MIN = 9 };
enum { UNGROUPED_DIGITS_MAX = 9 }; /* more are a code, and not an amount */

struct quantity {
    char sign;
    struct tts_number low, number; /* the first is the start of a range, if it has digits */
    struct tts_noun scale, noun;
    const char *digits, *end;
};

static bool exists(const struct tts_noun *noun)
{
    return noun->own || noun->name;
}

static char scan_sign(const struct tts_reading *r, const char **at)
{
    if (tts_scan_minus(at))
        return '-';
    return r->grammar->plus && tts_run_starts(*at) && tts_skip(at, "+") ? '+' : '\0';
}

static bool is_code(const struct tts_number *n)
{
    bool padded = *n->whole == '0' && n->ndigits > 1;
    return !n->nfraction &&
           (padded || (n->ndigits == n->whole_size && n->ndigits > UNGROUPED_DIGITS_MAX));
}

/* Not a score, in which the first may be the greater, nor a telephone number. */
static void scan_range(const struct tts_reading *r, struct quantity *q)
{
    const char *at = q->end + 1;
    struct tts_number high;
    if (*q->end != '-' || !r->grammar->range || !tts_other_scan_number(r->locale, &at, &high) ||
        *at == '-' || is_code(&high) || high.value < q->number.value ||
        (q->number.ndigits == 3 && high.whole_size == 4))
        return;
    q->low = q->number;
    q->number = high;
    q->end = at;
}

/* A scale, and then a unit or a currency, each of which may be abbreviated with a stop. */
static void scan_nouns(const struct tts_reading *r, struct quantity *q)
{
    const char *at = tts_past_space(q->end);
    if (tts_scan_scale(r, &at, &q->scale)) {
        q->end = at;
        tts_other_skip_stop(&q->end);
        at = tts_past_space(*at == '.' ? at + 1 : at);
    }
    struct tts_noun noun;
    if (!exists(&q->noun) && (tts_scan_currency(r, &at, &noun) || tts_scan_unit(r, &at, &noun))) {
        q->noun = noun;
        q->end = at;
        if (!tts_word_starts(at))
            tts_other_skip_stop(&q->end);
    }
}

/* Whether letters or more digits are joined to it, as in "3D" or "5:4". */
static bool runs_on(const char *end)
{
    return !tts_word_ends(end) ||
           ((unsigned char)*end > ' ' && !(*end & 0x80) && end[1] && !tts_word_ends(end + 1));
}

static bool scan_quantity(struct tts_reading *r, struct quantity *q)
{
    const char *at = r->at;
    q->sign = scan_sign(r, &at);
    if (tts_scan_currency(r, &at, &q->noun)) {
        at = tts_past_space(at);
        if (!q->sign && tts_skip(&at, "-"))
            q->sign = '-';
    }
    q->digits = q->end = at;
    if (!tts_is_digit(*at))
        return false;
    if (!r->locale) { /* only now is it worth loading, and it may lack the currency */
        q->noun = (struct tts_noun){};
        return tts_locale_get(r) && scan_quantity(r, q);
    }
    if (!tts_other_scan_number(r->locale, &q->end, &q->number))
        return false;
    scan_range(r, q);
    /* A price with no cents may be written as "12,-". */
    const char *after = q->end;
    if ((tts_skip(&after, ",-") || tts_skip(&after, "," TTS_DASH)) && !tts_is_digit(*after))
        q->end = after;
    scan_nouns(r, q);
    return !runs_on(q->end) || exists(&q->noun);
}

static void say_sign(struct tts_reading *r, char sign)
{
    char words[TTS_PHRASE_SIZE];
    if (sign == '+') {
        tts_say(r, r->grammar->plus);
    } else if (sign && r->grammar->minus) {
        tts_say(r, r->grammar->minus);
    } else if (sign && tts_locale_spell(r->locale, words, -1, "numbering")) {
        tts_say_part(r, words, strcspn(words, " ")); /* the first word of "minus one" */
    }
}

/* As "four euros fifty". Returns false if the amount is not of that kind. */
static bool say_with_cents(struct tts_reading *r, const struct quantity *q, enum tts_case noun_case)
{
    const struct tts_number *n = &q->number;
    if (!q->noun.is_money || n->nfraction != 2 || q->noun.per)
        return false;
    struct tts_number whole = {.value = n->value},
                      cents = {.value =
                                   (uint64_t)(10 * (n->fraction[0] - '0') + n->fraction[1] - '0')};
    struct tts_noun cent;
    bool has_noun = tts_find_cents(r, &q->noun, &cent), has_whole = whole.value || !cents.value;
    if (!has_whole && !has_noun)
        return false;
    if (has_whole)
        tts_say_counted(r, &whole, &q->noun, noun_case);
    if (has_whole && cents.value && r->grammar->before_cents)
        tts_say(r, r->grammar->before_cents);
    if (cents.value && has_noun && (!has_whole || r->grammar->always_names_cents))
        tts_say_counted(r, &cents, &cent, noun_case);
    else if (cents.value)
        tts_other_say_cardinal(r, cents.value, (struct tts_agreement){});
    return true;
}

/* Some languages say 1989 as "nineteen hundred eighty-nine", if it is a year. */
static bool say_as_year(struct tts_reading *r, const struct quantity *q, const struct tts_number *n)
{
    return tts_word_in(r->tag, " da de nb nl nn no sv ") && n->whole_size == 4 && !n->nfraction &&
           n->value >= 1100 && n->value < 2100 && !q->sign && !exists(&q->noun) &&
           !exists(&q->scale) && !tts_reading_token(r)->manner &&
           tts_other_spell(r, (double)n->value, "numbering-year");
}

static void say_bare(struct tts_reading *r, const struct quantity *q)
{
    const struct tts_number *n = &q->number;
    struct tts_agreement agreement = tts_agreement_of(r->grammar, r->at, q->end, n->value, false);
    if (is_code(n))
        tts_other_say_digits(r, n->whole, n->ndigits);
    else if (!say_as_year(r, q, n) && !tts_say_elided_one(r, n, agreement, tts_past_space(q->end)))
        tts_other_say_number(r, n, agreement);
}

static void say_quantity(struct tts_reading *r, struct quantity *q)
{
    enum tts_case noun_case = tts_case_before(r->grammar, r->at, false);
    say_sign(r, q->sign);
    if (q->low.ndigits) {
        if (!say_as_year(r, q, &q->low))
            tts_other_say_number(r, &q->low, (struct tts_agreement){.noun_case = noun_case});
        tts_say(r, r->grammar->range);
    }
    if (exists(&q->scale)) {
        tts_say_counted(r, &q->number, &q->scale, noun_case);
        if (exists(&q->noun))
            tts_say_after_scale(r, &q->noun);
    } else if (!exists(&q->noun)) {
        say_bare(r, q);
    } else if (!say_with_cents(r, q, noun_case)) {
        tts_say_counted(r, &q->number, &q->noun, noun_case);
    }
}

bool tts_read_other_quantity(struct tts_reading *r)
{
    struct quantity q = {};
    if (tts_is_digit(*r->at) && tts_reading_token(r)->manner == TTS_AS_DIGITS) {
        r->language->name_character(r);
        return true;
    }
    bool scanned = scan_quantity(r, &q);
    if (scanned && r->locale->speller) {
        say_quantity(r, &q);
        r->at = q.end;
    } else if (q.sign == '-' && q.digits == r->at + 1 && tts_is_digit(*q.digits)) {
        /* espeak-ng reads the sign, as long as it stays joined to the digits. */
        tts_other_say_verbatim(r, tts_other_word_end(r, q.digits));
    } else if (scanned && q.digits == r->at && !exists(&q.noun)) {
        tts_other_say_verbatim(r, q.end); /* which joins the groups of its digits */
    } else {
        return r->failed;
    }
    return true;
}

/* It begins with a plus or a zero. A pair of digits is said as a number, and other groups singly.
 */
bool tts_read_other_telephone(struct tts_reading *r)
{
    const char *first = r->at, *end;
    if (!tts_run_starts(first) || !(tts_skip(&first, "+") || *first == '0') || !r->grammar->plus)
        return false;
    size_t ndigits = 0;
    for (end = first;
         tts_is_digit(*end) || (ndigits && tts_is_any(*end, " -/") && tts_is_digit(end[1])); end++)
        if (tts_is_digit(*end))
            ndigits++;
    if (ndigits < TELEPHONE_DIGITS_MIN || runs_on(end) || !tts_other_can_spell(r))
        return false;
    if (first > r->at)
        tts_say(r, r->grammar->plus);
    for (r->at = first; r->at < end; r->at++) {
        unsigned pair;
        size_t count = tts_count_digits(r->at);
        if (*r->at != '0' && tts_scan_digits(&(const char *){r->at}, 2, 2, &pair))
            tts_other_say_cardinal(r, pair, (struct tts_agreement){});
        else
            tts_other_say_digits(r, r->at, count);
        r->at += count;
    }
    r->at = end;
    return true;
}

bool tts_read_other_fraction(struct tts_reading *r)
{
    static const char *const written[][2] = {
        {"1/2", "½"}, {"1/3", "⅓"}, {"2/3", "⅔"}, {"1/4", "¼"}, {"3/4", "¾"}};
    for (size_t i = 0; i < 2 * TTS_COUNT(written) && r->grammar->fractions[0]; i++) {
        const char *end = r->at;
        if (!tts_skip(&end, written[i / 2][i % 2]) || runs_on(end) || !tts_other_can_spell(r))
            continue;
        tts_say(r, r->grammar->fractions[i / 2]);
        struct tts_noun unit;
        const char *after = tts_past_space(end);
        if (tts_scan_unit(r, &after, &unit)) {
            tts_say_noun(r, &unit, TTS_PLURAL_ONE, i / 2 ? TTS_GENITIVE : TTS_NOMINATIVE);
            end = after;
        }
        r->at = end;
        return true;
    }
    return false;
}

/* A star between two numbers is a product, and a hyphen in an equation is a minus sign. */
bool tts_read_other_operator(struct tts_reading *r)
{
    char sign[] = {*r->at, '\0'};
    const char *words = tts_wording_sign(tts_wording_of(r->tag), sign);
    if (!tts_is_any(*sign, "*-") || (words == sign && *sign == '*') ||
        !tts_is_digit(tts_before_space(r->at)[-1]) || !tts_is_digit(*tts_past_space(r->at + 1)) ||
        (*sign == '-' && !tts_in_equation(r->at)))
        return false;
    if (words == sign && !tts_other_can_spell(r))
        return r->failed;
    if (words == sign)
        say_sign(r, '-');
    else
        tts_say(r, words);
    r->at++;
    return true;
}
