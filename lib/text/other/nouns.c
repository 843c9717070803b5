/* Units, currencies and scales: their symbols, and their words in each plural form and case. */
#include <stdio.h>

#include "text/other/other.h"

enum { MILLION = 1000000 };

struct symbols {
    const char *written, *name;
};

static const struct symbols units[] = {
#include "text/other/units.def"
};

static const struct symbols currencies[] = {
    {" € EUR ", "EUR"}, {" $ US$ USD ", "USD"}, {" £ GBP ", "GBP"},     {" R$ BRL ", "BRL"},
    {" CHF ", "CHF"},   {" ¥ JPY ", "JPY"},     {" ₽ руб RUB ", "RUB"}, {" zł PLN ", "PLN"},
    {" ₴ UAH ", "UAH"}, {" ₹ INR ", "INR"},     {" CAD ", "CAD"},       {" MXN ", "MXN"},
    {" CNY ", "CNY"},   {" Kč CZK ", "CZK"},    {" SEK ", "SEK"},
};

static const char *const case_keys[TTS_NCASES] = {"nominative", "genitive",     "dative",
                                                  "accusative", "instrumental", "locative"};

/* The size of the longest symbol of the list that begins the text, or 0. A symbol of letters must
 * be a whole word, and not the first of "l'eau" or "V-Ausschnitt". */
static size_t symbol_size(const char *text, const char *list)
{
    size_t longest = 0;
    for (size_t size; *++list; list += size) {
        size = strcspn(list, " ");
        if (*list != *text || strncmp(list, text, size) != 0)
            continue;
        const char *end = text + size;
        bool joined = !tts_word_ends(end) || (size == 1 && tts_is_any(*end, "'-") &&
                                              tts_is_letter(tts_first_char(end + 1)));
        if (!joined || tts_word_starts(end))
            longest = TTS_MAX(longest, size);
    }
    return longest;
}

static const char *scan_symbol(const char **at, const struct symbols *table, size_t count)
{
    const char *name = nullptr;
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        size_t size = symbol_size(*at, table[i].written);
        if (size > longest) {
            longest = size;
            name = table[i].name;
        }
    }
    *at += longest;
    return name;
}

static const struct tts_own_noun *scan_own(const char **at, const struct tts_own_noun *table)
{
    for (; table && table->written; table++) {
        size_t size = symbol_size(*at, table->written);
        if (size) {
            *at += size;
            return table;
        }
    }
    return nullptr;
}

static bool find_unit_word(const struct tts_reading *r, char *words, const char *unit,
                           const char *key)
{
    char path[96];
    snprintf(path, sizeof path, "units/%s/%s", unit, key);
    return tts_locale_find(r->locale, words, "unit", path);
}

static bool find_currency_word(const struct tts_reading *r, char *words, const char *code,
                               enum tts_plural plural)
{
    char path[48];
    snprintf(path, sizeof path, "CurrencyPlurals/%s/%s", code, tts_plural_names[plural]);
    return tts_locale_find(r->locale, words, "curr", path);
}

/* As in "/kg". */
static void scan_divisor(const struct tts_reading *r, const char **at, struct tts_noun *noun)
{
    char words[TTS_PHRASE_SIZE];
    const char *end = *at;
    const char *unit = tts_skip(&end, "/") ? scan_symbol(&end, units, TTS_COUNT(units)) : nullptr;
    if (unit && find_unit_word(r, words, unit, "per")) {
        noun->per = unit;
        *at = end;
    }
}

bool tts_scan_unit(const struct tts_reading *r, const char **at, struct tts_noun *noun)
{
    char words[TTS_PHRASE_SIZE];
    const char *end = *at;
    *noun = (struct tts_noun){.own = scan_own(&end, r->grammar->nouns)};
    if (!noun->own) {
        noun->name = scan_symbol(&end, units, TTS_COUNT(units));
        if (*end == '"' && !noun->name && tts_is_digit(end[-1]) && tts_is_unit_mark(end) &&
            tts_skip(&end, "\""))
            noun->name = "length/inch";
        if (!noun->name || !find_unit_word(r, words, noun->name, "other"))
            return false;
    }
    scan_divisor(r, &end, noun);
    *at = end;
    return true;
}

bool tts_scan_currency(const struct tts_reading *r, const char **at, struct tts_noun *noun)
{
    char words[TTS_PHRASE_SIZE];
    const char *end = *at, *code = scan_symbol(&end, currencies, TTS_COUNT(currencies));
    if (!code)
        return false;
    *noun = (struct tts_noun){scan_own(&(const char *){code}, r->grammar->nouns), code,
                              .is_money = true};
    /* Before it has a locale, a rule wants only to know whether to load one. */
    if (r->locale && !noun->own && !find_currency_word(r, words, code, TTS_PLURAL_OTHER))
        return false;
    if (r->locale)
        scan_divisor(r, &end, noun);
    *at = end;
    return true;
}

bool tts_scan_scale(const struct tts_reading *r, const char **at, struct tts_noun *noun)
{
    *noun = (struct tts_noun){.own = scan_own(at, r->grammar->scales)};
    return noun->own;
}

bool tts_find_cents(const struct tts_reading *r, const struct tts_noun *currency,
                    struct tts_noun *cents)
{
    char key[16];
    snprintf(key, sizeof key, "¢%s", currency->name);
    *cents = (struct tts_noun){.own = scan_own(&(const char *){key}, r->grammar->nouns)};
    return cents->own;
}

/* A noun of ours has no cases. But in the languages that have four forms, the last two are the
 * genitive plural and singular. */
static void copy_own_form(char *words, const char *forms, enum tts_plural plural,
                          enum tts_case noun_case)
{
    if (noun_case == TTS_GENITIVE && plural != TTS_PLURAL_OTHER &&
        strchr(forms, '|') != strrchr(forms, '|'))
        plural = plural == TTS_PLURAL_ONE ? TTS_PLURAL_OTHER : TTS_PLURAL_MANY;
    for (size_t i = 0; i < plural && strchr(forms, '|'); i++)
        forms = strchr(forms, '|') + 1;
    snprintf(words, TTS_PHRASE_SIZE, "%.*s", (int)strcspn(forms, "|"), forms);
}

static void find_form(const struct tts_reading *r, char *words, const struct tts_noun *noun,
                      enum tts_plural plural, enum tts_case noun_case)
{
    char key[48];
    *words = '\0';
    snprintf(key, sizeof key, "case/%s/%s", case_keys[noun_case], tts_plural_names[plural]);
    if (noun->own)
        copy_own_form(words, noun->own->forms, plural, noun_case);
    else if (noun->is_money && !find_currency_word(r, words, noun->name, plural))
        find_currency_word(r, words, noun->name, TTS_PLURAL_OTHER);
    else if (!noun->is_money && !find_unit_word(r, words, noun->name, key) &&
             !find_unit_word(r, words, noun->name, tts_plural_names[plural]))
        find_unit_word(r, words, noun->name, "other");
}

void tts_say_noun(struct tts_reading *r, const struct tts_noun *noun, enum tts_plural plural,
                  enum tts_case noun_case)
{
    char words[TTS_PHRASE_SIZE];
    find_form(r, words, noun, plural, noun_case);
    tts_say(r, words);
    if (noun->per && find_unit_word(r, words, noun->per, "per"))
        tts_say(r, words);
}

void tts_say_after_scale(struct tts_reading *r, const struct tts_noun *noun)
{
    const struct tts_grammar *g = r->grammar;
    char words[TTS_PHRASE_SIZE];
    find_form(r, words, noun, TTS_PLURAL_MANY, TTS_NOMINATIVE);
    if (g->after_scale_elided && tts_is_any(*words, "aehiou")) {
        tts_say(r, g->after_scale_elided);
        tts_say_ending(r, words);
        return;
    }
    if (g->after_scale)
        tts_say(r, g->after_scale);
    tts_say_noun(r, noun, TTS_PLURAL_MANY, TTS_NOMINATIVE);
}

static enum tts_gender gender_of(const struct tts_reading *r, const struct tts_noun *noun)
{
    char words[TTS_PHRASE_SIZE];
    if (noun->own)
        return noun->own->gender ? noun->own->gender : TTS_MASCULINE;
    if (!noun->is_money && find_unit_word(r, words, noun->name, "gender")) {
        if (strcmp(words, "feminine") == 0)
            return TTS_FEMININE;
        return strcmp(words, "neuter") == 0 ? TTS_NEUTER : TTS_MASCULINE;
    }
    find_form(r, words, noun, TTS_PLURAL_ONE, TTS_NOMINATIVE);
    return tts_gender_of(r->grammar, words, 1, TTS_NOMINATIVE);
}

void tts_say_counted(struct tts_reading *r, const struct tts_number *n, const struct tts_noun *noun,
                     enum tts_case noun_case)
{
    char words[TTS_PHRASE_SIZE];
    enum tts_plural plural =
        tts_locale_plural(r->locale, (double)n->value + (n->nfraction ? 0.5 : 0));
    find_form(r, words, noun, plural, noun_case);
    if (noun->own && r->grammar->case_endings[TTS_LOCATIVE] && noun_case != TTS_GENITIVE)
        noun_case = TTS_NOMINATIVE; /* as it has no other case for the numeral to agree with */
    struct tts_agreement agreement = {gender_of(r, noun), noun_case};
    if (!tts_say_elided_one(r, n, agreement, words))
        tts_other_say_number(r, n, agreement);
    if (r->grammar->after_scale && n->value && n->value % MILLION == 0 && !n->nfraction)
        tts_say_after_scale(r, noun);
    else
        tts_say_noun(r, noun, plural, noun_case);
}
