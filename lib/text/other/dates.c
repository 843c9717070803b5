/* The rules for times and dates in figures, which are said by a grammar's patterns. */
#include <strings.h>

#include "text/other/other.h"

struct moment {
    unsigned year, month, day, hour, minute, second;
};

static void say_with_unit(struct tts_reading *r, unsigned value, const char *unit)
{
    enum tts_case noun_case = tts_case_before(r->grammar, r->at, false);
    tts_say_counted(r, &(struct tts_number){.value = value}, &(struct tts_noun){.name = unit},
                    noun_case);
}

static void say_day(struct tts_reading *r, unsigned day)
{
    const struct tts_grammar *g = r->grammar;
    struct tts_agreement agreement = g->day;
    enum tts_case governed = tts_case_before(g, r->at, false);
    if (tts_listed(tts_word_before(r->at), g->today))
        agreement.noun_case = TTS_NOMINATIVE;
    else if (governed)
        agreement.noun_case = governed;
    if (day > g->day_ordinal_max || !tts_other_say_ordinal(r, day, agreement))
        tts_other_say_cardinal(r, day, (struct tts_agreement){});
}

static void say_year(struct tts_reading *r, unsigned year)
{
    if (r->grammar->year.abbreviation)
        tts_other_say_ordinal(r, year, (struct tts_agreement){TTS_MASCULINE, TTS_GENITIVE});
    else
        tts_other_spell(r, year, "numbering-year");
}

/* Says the field whose name is at *at, and advances past that. */
static void say_field(struct tts_reading *r, const char **at, const struct moment *m)
{
    if (tts_skip(at, "{day}")) {
        say_day(r, m->day);
    } else if (tts_skip(at, "{month}")) {
        tts_say(r, r->locale->months[m->month - 1]);
    } else if (tts_skip(at, "{year}")) {
        say_year(r, m->year);
    } else if (tts_skip(at, "{hour}")) {
        tts_other_say_cardinal(r, m->hour,
                               (struct tts_agreement){.gender = r->grammar->hour_gender});
    } else if (tts_skip(at, "{ordinal hour}")) {
        enum tts_case noun_case = tts_case_before(r->grammar, r->at, false);
        tts_other_say_ordinal(r, m->hour, (struct tts_agreement){TTS_FEMININE, noun_case});
    } else if (tts_skip(at, "{minute}")) {
        tts_other_say_cardinal(r, m->minute, (struct tts_agreement){});
    } else if (tts_skip(at, "{padded minute}")) {
        if (m->minute < 10)
            tts_other_say_digits(r, "0", 1);
        tts_other_say_cardinal(r, m->minute, (struct tts_agreement){});
    } else if (tts_skip(at, "{hours}")) { /* these three are said with their units */
        say_with_unit(r, m->hour, "duration/hour");
    } else if (tts_skip(at, "{minutes}")) {
        say_with_unit(r, m->minute, "duration/minute");
    } else if (tts_skip(at, "{seconds}")) {
        say_with_unit(r, m->second, "duration/second");
    }
}

static void say_pattern(struct tts_reading *r, const char *pattern, const struct moment *m)
{
    for (const char *at = pattern; *at; at = tts_past_space(at)) {
        const char *word = at;
        say_field(r, &at, m);
        if (at == word) {
            at += strcspn(at, " ");
            tts_say_part(r, word, (size_t)(at - word));
        }
    }
}

/* Steps past a word of the list that comes next, and any stop that shortens it. */
static bool skip_listed(const char **at, const char *list)
{
    const char *word = tts_past_space(*at);
    if (!tts_listed(word, list))
        return false;
    *at = tts_past_letters(word);
    if (tts_utf8_back(*at) == word)
        tts_other_skip_stop(at);
    return true;
}

/* Steps past what parts the hours from the minutes, and returns its first byte; or 0. */
static char scan_time_separator(const struct tts_grammar *g, const char **at)
{
    if (tts_is_any(**at, ":."))
        return *(*at)++;
    const char *mark = tts_past_space(*at);
    if (!g->hour_marks || !tts_is_any(*mark, g->hour_marks))
        return '\0';
    *at = tts_past_space(mark + 1);
    return *mark;
}

bool tts_read_other_time(struct tts_reading *r)
{
    const struct tts_grammar *g = r->grammar;
    const char *at = r->at;
    struct moment m = {};
    if (!g->time || !tts_scan_digits(&at, 1, 2, &m.hour))
        return false;
    char separator = scan_time_separator(g, &at);
    if (!separator || !tts_scan_digits(&at, 2, 2, &m.minute))
        return false;
    const char *after = at + 1;
    if (*at == ':' && tts_scan_digits(&after, 2, 2, &m.second))
        at = after;
    bool marked =
        skip_listed(&at, g->clock_words) || tts_listed(tts_word_before(r->at), g->clock_openers);
    struct tts_noun unit;
    if (m.hour > 24 || m.minute > 59 || m.second > 59 || !tts_word_ends(at) ||
        (separator == '.' && !marked) || (tts_is_any(*at, ".,:") && tts_is_digit(at[1])) ||
        !tts_other_can_spell(r) ||
        (separator != ':' && tts_scan_unit(r, &(const char *){tts_past_space(at)}, &unit)))
        return false;
    say_pattern(r, m.minute ? g->time : g->on_the_hour, &m);
    if (m.second)
        say_pattern(r, g->seconds, &m);
    /* A hyphen between two times is a range. */
    if (*at == '-' && tts_is_digit(at[1])) {
        tts_say(r, g->range);
        at++;
    }
    r->at = at;
    return true;
}

static bool scan_iso_date(const char **at, struct moment *m)
{
    return tts_scan_digits(at, 4, 4, &m->year) && tts_skip(at, "-") &&
           tts_scan_digits(at, 2, 2, &m->month) && tts_skip(at, "-") &&
           tts_scan_digits(at, 2, 2, &m->day);
}

/* As 17.6.2022, 17/06/22 or 17.6. with no year. */
static bool scan_date(const char **at, struct moment *m)
{
    if (!tts_scan_digits(at, 1, 2, &m->day) || !tts_is_any(**at, "./-"))
        return false;
    const char separator[] = {*(*at)++, '\0'}, *month = *at;
    if (!tts_scan_digits(at, 1, 2, &m->month) || **at != *separator)
        return false;
    bool padded = *at - month == 2;
    if (!tts_is_digit((*at)[1])) { /* the stop may be that of a sentence that ends in a decimal */
        bool goes_on = *separator == '.' && !tts_passage_ends(*at);
        tts_other_skip_stop(at);
        return goes_on;
    }
    ++*at;
    if (tts_scan_digits(at, 4, 4, &m->year))
        return true;
    if (!padded || !tts_scan_digits(at, 2, 2, &m->year))
        return false;
    m->year += m->year < 70 ? 2000 : 1900;
    return true;
}

bool tts_read_other_date(struct tts_reading *r)
{
    const struct tts_grammar *g = r->grammar;
    const char *at = r->at;
    struct moment m = {};
    if (!g->date || !(tts_count_digits(at) == 4 ? scan_iso_date : scan_date)(&at, &m))
        return false;
    bool before_time = *at == 'T' && tts_is_digit(at[1]);
    if (!m.day || m.day > 31 || !m.month || m.month > 12 || !(before_time || tts_word_ends(at)) ||
        (tts_is_any(*at, "./-") && tts_is_digit(at[1])) || !tts_other_can_spell(r))
        return false;
    say_pattern(r, g->date, &m);
    if (m.year) {
        say_pattern(r, g->date_year, &m);
        skip_listed(&at, g->year_words);
    }
    r->at = before_time ? at + 1 : at;
    return true;
}

/* A number before the name of a month, as in "9 мая" or "1 de mayo". */
bool tts_read_other_day(struct tts_reading *r)
{
    const char *end = r->at;
    unsigned day;
    if (!r->grammar->date || !tts_scan_digits(&end, 1, 2, &day) || !day || day > 31 ||
        *end != ' ' || !tts_other_can_spell(r))
        return false;
    const char *word = end + 1;
    tts_skip(&word, "de ");
    size_t size = (size_t)(tts_past_letters(word) - word);
    for (size_t i = 0; i < TTS_COUNT(r->locale->months); i++) {
        const char *month = r->locale->months[i];
        if (size && strlen(month) == size && strncasecmp(word, month, size) == 0) {
            say_day(r, day);
            r->at = end;
            return true;
        }
    }
    return false;
}
