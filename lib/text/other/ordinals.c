/* The rules for ordinals, and for Roman numerals, which mostly are ordinals. */
#include <stdio.h>

#include "text/other/other.h"

enum { ENDING_BYTES_MAX = 12 };

/* Copies the letters at *at, as they would be written on the line, and advances. */
static bool scan_ending(const char **at, char ending[ENDING_BYTES_MAX + 1])
{
    static const char *const raised[][2] = {{"º", "o"},    {"ª", "a"},   {"ᵉ", "e"},
                                            {"ʳ", "r"},    {"ème", "e"}, {"eme", "e"},
                                            {"ième", "e"}, {"ère", "re"}};
    size_t size = 0;
    for (const char *end = tts_past_letters(*at); *at < end;) {
        if (size + 2 > ENDING_BYTES_MAX)
            return false;
        size_t i = 0;
        while (i < TTS_COUNT(raised) && !tts_skip(at, raised[i][0]))
            i++;
        if (i == TTS_COUNT(raised))
            ending[size++] = *(*at)++;
        else
            size += (size_t)snprintf(ending + size, 3, "%s", raised[i][1]);
    }
    ending[size] = '\0';
    return size && tts_word_ends(*at);
}

/* As "1re", "2.ª", "3de" or "5-го". */
static bool read_with_ending(struct tts_reading *r, uint64_t value, const char *at)
{
    const char *list = r->grammar->ordinal_rules;
    char ending[ENDING_BYTES_MAX + 1], rules[48], words[TTS_PHRASE_SIZE];
    if (tts_is_any(*at, ".-"))
        at++;
    struct tts_noun unit;
    if (!list || !tts_is_letter(tts_first_char(at)) || !tts_other_can_spell(r) ||
        (at[-1] != '-' && tts_scan_unit(r, &(const char *){at}, &unit)) ||
        !scan_ending(&at, ending))
        return false;
    for (size_t size; *++list; list += size) {
        size = strcspn(list, " ");
        snprintf(rules, sizeof rules, "%.*s", (int)size, list);
        if (tts_locale_spell(r->locale, words, (double)value, rules) &&
            tts_ends_with(words, ending)) {
            tts_say(r, words);
            r->at = at;
            return true;
        }
    }
    return false;
}

/* Where its mark ends, if it is written as "3." or "1°"; or null. */
static const char *past_mark(const struct tts_reading *r, const char *at)
{
    if (tts_has_ordinal_stop(r, r->at, at) && tts_word_ends(at + 1) && !tts_passage_ends(at))
        return at + 1;
    bool before_noun = r->grammar->degree_sign_is_ordinal && tts_skip(&at, "° ") &&
                       tts_is_lower(tts_first_char(at)) && !tts_listed(at, r->grammar->not_nouns);
    return before_noun ? at - 1 : nullptr;
}

bool tts_read_with_ordinal_noun(struct tts_reading *r, uint64_t value, const char *end,
                                const struct tts_ordinal_noun *noun)
{
    if (!noun->abbreviation)
        return false;
    const char *word = tts_past_space(end);
    end = tts_past_letters(word);
    enum tts_case governed = tts_case_before(r->grammar, r->at, true), found = TTS_NCASES;
    for (enum tts_case each = 0; each < TTS_NCASES; each++) {
        const char *at = word;
        if (tts_skip(&at, noun->forms[each]) && at == end &&
            (found == TTS_NCASES || each == governed))
            found = each;
    }
    if (tts_skip(&word, noun->abbreviation) && word == end && *end == '.') {
        found = governed ? governed : TTS_GENITIVE;
        tts_other_skip_stop(&end);
    }
    if (found == TTS_NCASES || !tts_other_can_spell(r) ||
        !tts_other_say_ordinal(r, value, (struct tts_agreement){TTS_MASCULINE, found}))
        return false;
    tts_say(r, noun->forms[found]);
    r->at = end;
    return true;
}

bool tts_read_other_ordinal(struct tts_reading *r)
{
    const char *at = r->at;
    unsigned value;
    if (!tts_scan_digits(&at, 1, 6, &value))
        return false;
    if (read_with_ending(r, value, at) ||
        (at - r->at == 4 && tts_read_with_ordinal_noun(r, value, at, &r->grammar->year)))
        return true;
    const char *end = tts_reading_token(r)->manner == TTS_AS_ORDINAL ? at : past_mark(r, at);
    if (!end || !tts_other_can_spell(r) ||
        !tts_other_say_ordinal(r, value, tts_agreement_of(r->grammar, r->at, end, value, true)))
        return false;
    r->at = end;
    return true;
}

/* After a monarch's name. A woman's mostly ends in a. */
static void say_regnal(struct tts_reading *r, unsigned value, const char *name)
{
    int32_t last = tts_first_char(tts_utf8_back(tts_past_letters(name)));
    struct tts_agreement agreement = {.gender =
                                          tts_is_among(last, "aая") ? TTS_FEMININE : TTS_MASCULINE};
    const char *article = r->grammar->regnal_articles[agreement.gender];
    if (article)
        tts_say(r, article);
    if (!article || !tts_other_spell(r, value, "ordinal"))
        tts_other_say_ordinal(r, value, agreement);
}

/* Only I, V and X count, as the other letters are more often an abbreviation, such as CD. */
bool tts_read_other_roman(struct tts_reading *r)
{
    const struct tts_grammar *g = r->grammar;
    size_t size = strspn(r->at, "IVX");
    unsigned value = size && g->roman_ordinal_max ? tts_roman_value(r->at, size) : 0;
    if (!value || !tts_word_starts(r->at))
        return false;
    const char *end = r->at + size, *before = tts_word_before(r->at), *after = tts_word_after(end);
    bool after_name = tts_is_upper(tts_first_char(before)) && r->at[-2] != '.';
    bool of_century = tts_listed(before, g->centuries) ||
                      tts_listed(tts_word_after(tts_past_letters(end)), g->centuries);
    if (!tts_word_ends(end)) /* as in "XIXe", but not in "Vie" */
        return (size > 1 || of_century || (after_name && *r->at == 'I')) &&
               read_with_ending(r, value, end);
    if (tts_read_with_ordinal_noun(r, value, end, &g->century))
        return true;
    /* One letter is more often an initial, or a word. */
    bool labelled = tts_listed(before, g->labels),
         before_name = tts_is_upper(tts_first_char(tts_word_after(end + (*end == '.' ? 1 : 0))));
    if ((size == 1 && !of_century && !labelled && !(after_name && value < 10 && !before_name)) ||
        tts_is_any(*end, "-'") || !tts_other_can_spell(r))
        return false;
    if (labelled || value > g->roman_ordinal_max || (!after_name && !of_century && !*after))
        tts_other_say_cardinal(r, value, (struct tts_agreement){});
    else if (after_name && !of_century)
        say_regnal(r, value, before);
    else
        tts_other_say_ordinal(r, value, tts_agreement_of(g, r->at, end, value, true));
    if (g->regnal_articles[TTS_MASCULINE])
        tts_other_skip_stop(&end);
    r->at = end;
    return true;
}
