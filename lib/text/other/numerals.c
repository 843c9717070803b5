/* Numbers as they are written, and as words in the form that their noun asks for. */
#include <math.h>
#include <stdio.h>

#include "text/other/other.h"

enum { DIGITS_MAX = 15 }; /* which a double holds */

static const char *const gender_names[] = {"masculine", "masculine", "feminine", "neuter"};
/* ICU has two names for the instrumental. */
static const char *const case_names[][2] = {
    {}, {"genitive"}, {"dative"}, {"accusative"}, {"instrumental", "ablative"}, {"locative"}};

bool tts_other_can_spell(struct tts_reading *r)
{
    return tts_locale_get(r) && r->locale->speller;
}

static const char *past_groups(const char *at, char separator)
{
    while (*at == separator && tts_count_digits(at + 1) == 3)
        at += 4;
    return at;
}

static bool begins_fraction(const char *at)
{
    return tts_is_any(*at, ".,") && tts_is_digit(at[1]);
}

/* `at` follows the first digits of a number. */
static const char *past_thousands(const struct tts_locale *locale, const char *at)
{
    if (!tts_is_any(*at, " .,'"))
        return at;
    const char *end = past_groups(at, *at);
    bool cannot_be_point = end - at > 4 || (begins_fraction(end) && *end != *at);
    return *at == ' ' || *at == locale->thousands || cannot_be_point ? end : at;
}

bool tts_other_scan_number(const struct tts_locale *locale, const char **at, struct tts_number *n)
{
    const char *end = *at + tts_count_digits(*at);
    if (end == *at)
        return false;
    if (end - *at <= 3 && **at != '0')
        end = past_thousands(locale, end);
    *n = (struct tts_number){*at, .whole_size = (size_t)(end - *at)};
    for (const char *digit = *at; digit < end; digit++)
        if (tts_is_digit(*digit) && ++n->ndigits <= DIGITS_MAX)
            n->value = n->value * 10 + (uint64_t)(*digit - '0');
    if (begins_fraction(end)) {
        n->fraction = end + 1;
        n->nfraction = tts_count_digits(n->fraction);
        end = n->fraction + n->nfraction;
    }
    if (n->ndigits + n->nfraction > DIGITS_MAX || begins_fraction(end)) /* as in a version */
        return false;
    *at = end;
    return true;
}

bool tts_other_spell(struct tts_reading *r, double value, const char *rules)
{
    char words[TTS_PHRASE_SIZE];
    if (!rules || !tts_locale_spell(r->locale, words, value, rules))
        return false;
    tts_say(r, words);
    return true;
}

bool tts_other_spell_agreeing(struct tts_reading *r, double value, const char *kind,
                              struct tts_agreement agreement)
{
    char rules[48];
    const char *gender = gender_names[agreement.gender];
    for (size_t i = 0; i < 2 && case_names[agreement.noun_case][i]; i++) {
        snprintf(rules, sizeof rules, "%s-%s-%s", kind, gender, case_names[agreement.noun_case][i]);
        if (tts_other_spell(r, value, rules))
            return true;
    }
    snprintf(rules, sizeof rules, "%s-%s", kind, gender);
    return tts_other_spell(r, value, rules) || tts_other_spell(r, value, kind);
}

void tts_other_say_cardinal(struct tts_reading *r, uint64_t value, struct tts_agreement agreement)
{
    const struct tts_grammar *g = r->grammar;
    const char *rules = g->cardinal_rules[agreement.noun_case][agreement.gender];
    /* Where numerals decline, one that counts nothing still follows its preposition. */
    bool agrees = agreement.gender || (agreement.noun_case && g->case_endings[TTS_LOCATIVE]);
    if (value == 1 && g->one)
        tts_say(r, g->one);
    else if (!tts_other_spell(r, (double)value, rules) &&
             !(agrees && tts_other_spell_agreeing(r, (double)value, "cardinal", agreement)))
        tts_other_spell(r, (double)value, "numbering");
}

bool tts_other_say_ordinal(struct tts_reading *r, uint64_t value, struct tts_agreement agreement)
{
    if (r->grammar->say_ordinal)
        return r->grammar->say_ordinal(r, value, agreement);
    return tts_other_spell_agreeing(r, (double)value, "ordinal", agreement);
}

void tts_other_say_digits(struct tts_reading *r, const char *digits, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tts_other_say_cardinal(r, (uint64_t)(digits[i] - '0'), (struct tts_agreement){});
}

uint64_t tts_fraction_value(const struct tts_number *n)
{
    uint64_t value = 0;
    for (size_t i = 0; i < n->nfraction; i++)
        value = value * 10 + (uint64_t)(n->fraction[i] - '0');
    return value;
}

void tts_other_say_number(struct tts_reading *r, const struct tts_number *n,
                          struct tts_agreement agreement)
{
    const struct tts_grammar *g = r->grammar;
    if (!n->nfraction) {
        tts_other_say_cardinal(r, n->value, agreement);
    } else if (g->say_decimal) {
        g->say_decimal(r, n, agreement.noun_case);
    } else if (g->point) {
        tts_other_say_cardinal(r, n->value, (struct tts_agreement){});
        tts_say(r, g->point);
        size_t nsingle =
            n->nfraction > g->fraction_digits_max ? n->nfraction : strspn(n->fraction, "0");
        tts_other_say_digits(r, n->fraction, nsingle);
        if (nsingle < n->nfraction)
            tts_other_say_cardinal(r, tts_fraction_value(n), (struct tts_agreement){});
    } else {
        double unit = pow(10, (double)n->nfraction);
        double value = ((double)n->value * unit + (double)tts_fraction_value(n)) / unit;
        tts_other_spell(r, value, "numbering");
    }
}

bool tts_say_elided_one(struct tts_reading *r, const struct tts_number *n,
                        struct tts_agreement agreement, const char *noun)
{
    const char *elided = r->grammar->one_before_vowel;
    if (!elided || n->value != 1 || n->nfraction || agreement.gender != TTS_FEMININE ||
        !tts_is_any(*noun, "aeiou"))
        return false;
    tts_say(r, elided);
    return true;
}
