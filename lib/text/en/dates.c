/* Rules for dates. */
#include "text/en/english.h"

static const char *const months[] = {"January",   "February", "March",    "April",
                                     "May",       "June",     "July",     "August",
                                     "September", "October",  "November", "December"};

unsigned tts_month(const char *text)
{
    size_t size = 0;
    while (tts_is_lower(text[size] | 0x20))
        size++;
    if (size < 3 || (!tts_is_upper(*text) && tts_word_in(text, " may march mar august ") &&
                     !tts_is_digit(*tts_word_after(text + size))))
        return 0;
    for (unsigned i = 0; i < TTS_COUNT(months); i++)
        if (strncasecmp(text, months[i], size) == 0 &&
            (size == 3 || !months[i][size] || (size == 4 && i == 8)))
            return i + 1;
    return 0;
}

unsigned tts_weekday(const char *text)
{
    static const char *const names[] = {
        " mon monday ", " tue tues tuesday ", " wed weds wednesday ", " thu thur thurs thursday ",
        " fri friday ", " sat saturday ",     " sun sunday "};
    for (unsigned i = 0; i < TTS_COUNT(names) && tts_is_any(*text, "MTWFS"); i++)
        if (tts_word_in(text, names[i]))
            return i + 1;
    return 0;
}

/* Reads "Mon-Fri" or "Jan.-Mar.", and lists such as "Mon/Wed/Fri". */
bool tts_read_calendar_range(struct tts_reading *r)
{
    static const char *const weekdays[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                           "Friday", "Saturday", "Sunday"};
    const char *end = r->at;
    while (tts_is_lower(*end | 0x20))
        end++;
    const char *next = tts_past_space(*end == '.' ? end + 1 : end);
    bool is_list = tts_skip(&next, "/");
    if (!tts_is_upper(*r->at) || !(is_list || tts_skip(&next, "-") || tts_skip(&next, TTS_DASH)))
        return false;
    next = tts_past_space(next);
    unsigned weekday = tts_weekday(r->at), month = tts_month(r->at);
    if (weekday && tts_weekday(next))
        tts_say(r, weekdays[weekday - 1]);
    else if (month && tts_month(next) && tts_is_upper(*next))
        tts_say(r, months[month - 1]);
    else
        return false;
    if (is_list)
        tts_say_mark(r, ",");
    else
        tts_say(r, "to");
    r->at = next;
    return true;
}

struct field {
    unsigned value;
    size_t ndigits;
};

/* Scans up to three numbers that have the same separator. Returns how many, or 0 if not a date. */
static size_t scan_fields(const char **at, struct field fields[3], char *separator)
{
    *separator = (*at)[tts_count_digits(*at)];
    for (size_t i = 0; i < 3; i++) {
        fields[i].ndigits = tts_count_digits(*at);
        if (!tts_scan_digits(at, 1, 4, &fields[i].value))
            return 0;
        if (**at != *separator || !tts_is_any(*separator, "-/.") || !tts_is_digit((*at)[1]))
            return i + 1;
        ++*at;
    }
    return 0;
}

void tts_say_day_of_month(struct tts_reading *r, unsigned month, unsigned day, bool day_first)
{
    if (day_first && !tts_word_in(tts_word_before(r->at), " the "))
        tts_say(r, "the");
    if (!day_first)
        tts_say(r, months[month - 1]);
    if (day)
        tts_say_number(r, day, TTS_ORDINAL);
    if (day_first) {
        tts_say(r, "of");
        tts_say(r, months[month - 1]);
    }
}

/* Reads 2024-03-05 or 3/5/2024. The region decides the order where day and month are ambiguous. */
bool tts_read_date(struct tts_reading *r)
{
    const char *at = r->at;
    struct field f[3] = {};
    char separator;
    enum tts_manner manner = tts_reading_token(r)->manner;
    size_t count = scan_fields(&at, f, &separator);
    bool marked_up = manner >= TTS_AS_DATE, year_first = f[0].ndigits == 4 || manner == TTS_AS_YMD;
    if (count < (marked_up ? 2 : 3) || !tts_word_starts(r->at) || tts_is_any(r->at[-1], "/.") ||
        (!marked_up && !year_first && f[2].ndigits != 4 &&
         (f[2].ndigits != 2 || separator != '/')) ||
        (!marked_up && separator == '.' && tts_word_in(tts_word_before(r->at), tts_software)))
        return false;
    if (count == 2 && f[1].ndigits == 4) { /* a month and a year */
        f[2] = f[1];
        f[1] = (struct field){};
        manner = TTS_AS_MDY;
    }
    bool day_first =
        manner == TTS_AS_DMY ||
        (manner != TTS_AS_MDY && (f[0].value > 12 || (tts_is_british(r) && f[1].value <= 12)));
    struct field year = f[2], month = f[day_first ? 1 : 0], day = f[day_first ? 0 : 1];
    if (year_first) {
        year = f[0];
        month = f[1];
        day = f[2];
    }
    if (!month.value || month.value > 12 || month.ndigits > 2 || day.ndigits > 2 ||
        day.value > 31 || (day.ndigits && !day.value))
        return false;
    tts_say_day_of_month(r, month.value, day.value,
                         day.value && (tts_is_british(r) || year_first || manner == TTS_AS_DMY ||
                                       (separator == '.' && day_first)));
    if (year.ndigits == 2 && year.value < 10)
        tts_say(r, "oh");
    if (year.ndigits)
        tts_say_year(r, year.value, TTS_CARDINAL);
    r->at = *at == 'T' && tts_is_digit(at[1]) ? at + 1 : at; /* a time follows, in ISO 8601 */
    r->amount = TTS_DATE;
    r->value = 0;
    return true;
}

static bool scan_day(const char **at, unsigned *day)
{
    if (!tts_scan_digits(at, 1, 2, day) || !*day || *day > 31 ||
        (tts_is_any(**at, ".,:/") && tts_is_digit((*at)[1]) && tts_count_digits(*at + 1) != 4))
        return false;
    *at += tts_word_in(*at, " st nd rd th ") ? 2 : 0;
    return tts_word_ends(*at);
}

/* A day of the month, as in "May 5", "5th May" or "5-7 May". */
bool tts_read_day(struct tts_reading *r)
{
    const char *end = r->at, *before = tts_word_before(r->at);
    unsigned day, later;
    if (!tts_word_starts(r->at) || !scan_day(&end, &day))
        return false;
    const char *next = tts_past_space(end), *month = *end == '-' ? end + 1 : tts_word_after(end);
    bool range = *next == '-';
    if (range) {
        next = tts_past_space(next + 1);
        range = scan_day(&next, &later);
    }
    bool month_follows = tts_month(range ? tts_word_after(next) : month);
    bool month_precedes =
        (tts_month(before) && (r->at[-2] != '.' || tts_abbreviation_find(before)) &&
         !tts_is_digit(*tts_word_before(before))) ||
        r->amount == TTS_DAY ||
        (r->at[-1] == '-' && tts_is_letter(r->at[-2]) && tts_is_letter(r->at[-3]) && r->at[-4] &&
         tts_word_starts(r->at - 4) && tts_month(r->at - 4) && r->at[-5] != '-');
    if (!month_precedes && !month_follows)
        return false;
    if (month_follows ? !tts_word_in(before, " the ") : tts_is_british(r) && r->amount != TTS_DAY)
        tts_say(r, "the");
    tts_say_number(r, day, TTS_ORDINAL);
    if (range)
        tts_say(r, "to");
    else if (month_follows)
        tts_say(r, "of");
    r->at = range ? tts_past_space(tts_past_space(end) + 1) : end;
    r->amount = range ? TTS_DAY : TTS_NO_AMOUNT;
    return true;
}
