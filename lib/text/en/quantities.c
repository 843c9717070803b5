/* Rules for numbers that count and measure. */
#include "text/en/english.h"

static void say_fraction(struct tts_reading *r, unsigned numerator, unsigned denominator)
{
    bool mixed = tts_after_number(r);
    if (mixed)
        tts_say(r, "and");
    if (mixed && numerator == 1)
        tts_say(r, denominator == 8 ? "an" : "a");
    else
        tts_say_number(r, numerator, TTS_CARDINAL);
    if (denominator == 2)
        tts_say(r, numerator == 1 ? "half" : "halves");
    else if (denominator == 4)
        tts_say(r, numerator == 1 ? "quarter" : "quarters");
    else if (denominator == 100)
        tts_say(r, numerator == 1 ? "hundredth" : "hundredths");
    else if (denominator == 1000)
        tts_say(r, numerator == 1 ? "thousandth" : "thousandths");
    else
        tts_say_number(r, denominator, numerator == 1 ? TTS_ORDINAL : TTS_FRACTIONS);
    r->amount = mixed || numerator > denominator ? TTS_MANY : TTS_ONE;
}

/* Reads a fraction such as 3/4 or ¾, but not "24/7" or "9/11". */
bool tts_read_fraction(struct tts_reading *r)
{
    const char *at = r->at, *next = at;
    unsigned numerator, denominator;
    int32_t c = tts_utf8_next(&next), parts[4];
    int unused = 0;
    if (c >= 0x80 && utf8proc_get_property(c)->decomp_type == UTF8PROC_DECOMP_TYPE_FRACTION &&
        utf8proc_decompose_char(c, parts, 4, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, &unused) >= 3) {
        numerator = (unsigned)(parts[0] - '0');
        denominator = c == 0x2152 ? 10 : (unsigned)(parts[2] - '0');
        at = next;
    } else if (at[-1] == '/' || *at == '0' || !tts_scan_digits(&at, 1, 4, &numerator) ||
               !tts_skip(&at, "/") || *at == '0' || !tts_scan_digits(&at, 1, 4, &denominator) ||
               *at == '/' || denominator == 1 || (tts_is_any(*at, ".,") && tts_is_digit(at[1]))) {
        return false;
    } else {
        size_t ending = tts_word_in(at, " nd rd th ") ? 2 : 0;
        if (tts_word_in(at, " nds rds ths "))
            ending = 3;
        bool usual =
            numerator < denominator &&
            (denominator <= 10 || denominator == 12 || denominator % 16 == 0 ||
             denominator == 100 || denominator == 1000 || (numerator == 1 && denominator < 100));
        if (!usual && !ending && tts_reading_token(r)->manner != TTS_AS_FRACTION)
            return false;
        at += ending;
    }
    bool mixed = tts_after_number(r);
    say_fraction(r, numerator, denominator);
    const char *next_word = tts_past_space(at);
    /* "Three quarters of a cup", but "one half cup". */
    if (!mixed && numerator > 1 && numerator < denominator &&
        !tts_word_in(tts_word_before(r->at), " a an the ") &&
        (tts_word_in(next_word, " c cup tablespoon tbsp teaspoon tsp mile lb pound "))) {
        tts_say(r, "of a");
        r->amount = TTS_ONE;
    }
    r->value = 0;
    r->at = at;
    return true;
}

/* Four digits are a year unless they count something. */
static bool is_year(const struct tts_reading *r, const struct tts_number *n, const char *end)
{
    if (n->whole_size != 4 || n->nfraction || n->value < 1000 || n->value > 2099)
        return false;
    const char *next = tts_past_space(end), *before = tts_word_before(r->at);
    if (tts_is_unit(next) && !tts_is_am_pm(next) && *end != 's')
        return false;
    if (tts_word_in(before, " in since until year the his her their its a ") || tts_month(before) ||
        tts_month(tts_word_before(before)))
        return true;
    return !tts_is_plural_noun(next) && !tts_is_any(*next, "=+*\t") &&
           !tts_is_any(tts_before_space(r->at)[-1], "=+*\t");
}

static bool is_era(const char *text)
{
    return tts_is_upper(*text) && (tts_word_in(text, " ad bc bce ce ") || tts_skip(&text, "B.C") ||
                                   tts_skip(&text, "A.D"));
}

/* Scans an ordinal or plural ending. "The 30s" is a decade, but in "in 30s" the s is a unit. */
static enum tts_form scan_ending(const char **at, const struct tts_number *n)
{
    if (tts_word_in(*at, " st nd rd th ")) {
        *at += 2;
        return TTS_ORDINAL;
    }
    const char *end = tts_past_space(*at);
    bool decade =
        n->value % 10 == 0 &&
        (n->ndigits == 4 || (n->ndigits == 2 && n->value > 10 && !tts_is_any(n->whole[-1], "=(") &&
                             !tts_word_in(tts_word_before(n->whole),
                                          " a about after every for in of to took wait within ")));
    bool many =
        n->value % 100 == 0 && tts_word_in(tts_word_after(**at == 's' ? *at + 1 : *at), " of ");
    many |= **at == 's' && tts_is_plural_number(n->whole, *at);
    bool plural = tts_skip(&end, "'s") ? n->value % 10 == 0 || n->ndigits == 1
                                       : (decade || many) && end == *at && tts_skip(&end, "s");
    if (plural && tts_word_ends(end)) {
        *at = end;
        return TTS_PLURAL;
    }
    return TTS_CARDINAL;
}

bool tts_read_number(struct tts_reading *r)
{
    const char *at = r->at;
    bool minus = tts_scan_minus(&at);
    struct tts_number n;
    if ((*at == '.' && !minus && !tts_run_starts(at)) || !tts_scan_number(&at, &n))
        return false;
    if (minus)
        tts_say(r, "minus");
    bool year = !minus && is_year(r, &n, at),
         after_year = n.whole[-1] == '\'' || (r->amount == TTS_NO_AMOUNT && r->value >= 1000 &&
                                              tts_is_any(n.whole[-1], "-/"));
    enum tts_form form = n.nfraction || n.ndigits > 18 ? TTS_CARDINAL : scan_ending(&at, &n);
    if (year && form != TTS_ORDINAL) {
        tts_say_year(r, n.value, form);
    } else if (form == TTS_CARDINAL && n.whole_size == 3 && n.value > 100 && !n.nfraction &&
               is_era(tts_word_after(at))) {
        tts_say_pairs(r, n.value);
    } else if (after_year && n.whole_size == 2 && *n.whole == '0' && n.value && !n.nfraction) {
        tts_say(r, "oh");
        tts_say_number(r, n.value, form);
    } else if (form == TTS_PLURAL && n.whole_size == 3 && n.value % 100) { /* "two 747s" */
        tts_say_pairs(r, n.value);
        tts_inflect(r, form);
    } else if (form != TTS_CARDINAL) {
        tts_say_whole(r, &n, form);
    } else {
        tts_say_decimal(r, &n);
    }
    if (tts_word_in(at, " er ers ")) { /* "the 49ers" */
        at += tts_buffer_ends_with(&r->said, "e") ? 1 : 0;
        size_t size = strspn(at, "ers");
        tts_buffer_add(&r->said, at, size);
        at += size;
    }
    r->amount = r->amount ? r->amount : TTS_MEASURE;
    r->value = n.value;
    r->at = at;
    return true;
}

/* Reads "45 000". A list of numbers looks the same, so a group must begin with a zero, or a noun
 * must follow. */
bool tts_read_spaced_thousands(struct tts_reading *r)
{
    const char *end = r->at;
    unsigned group;
    if (*end == '0' || !tts_run_starts(end) || r->amount || !tts_scan_digits(&end, 1, 3, &group))
        return false;
    const char *first_end = end;
    uint64_t value = group;
    bool padded = false;
    for (const char *next = end;
         end - r->at < 16 && tts_skip(&next, " ") && tts_scan_digits(&next, 3, 3, &group);
         end = next) {
        value = 1000 * value + group;
        padded |= group < 100;
    }
    bool counts = tts_is_plural_noun(tts_word_after(end)) &&
                  tts_is_lower(*tts_word_before(r->at)) &&
                  !tts_word_in(tts_word_before(r->at), tts_counted_words);
    if (end == first_end || (!padded && !counts) ||
        (tts_is_any(*end, ".,- ") && tts_is_digit(end[1])))
        return false;
    tts_say_number(r, value, TTS_CARDINAL);
    r->amount = TTS_MANY;
    r->value = value;
    r->at = end;
    return true;
}

/* Reads a number in the way that SSML's say-as asks for. */
bool tts_read_say_as(struct tts_reading *r)
{
    enum tts_manner manner = tts_reading_token(r)->manner;
    const char *at = r->at;
    struct tts_number n;
    if (manner == TTS_AS_DIGITS) {
        tts_say_digits(r, at, tts_count_digits(at));
        r->at += tts_count_digits(at);
        if (tts_is_any(*r->at, " -.") && tts_is_digit(r->at[1])) {
            r->at++;
            tts_say_mark(r, ",");
        }
        return true;
    }
    if ((manner != TTS_AS_CARDINAL && manner != TTS_AS_ORDINAL) || !tts_scan_number(&at, &n) ||
        n.nfraction || n.ndigits > 18)
        return false;
    tts_say_number(r, n.value, manner == TTS_AS_ORDINAL ? TTS_ORDINAL : TTS_CARDINAL);
    r->amount = n.value == 1 ? TTS_ONE : TTS_MANY;
    r->at = at + (manner == TTS_AS_ORDINAL && tts_word_in(at, " st nd rd th ") ? 2 : 0);
    return true;
}
