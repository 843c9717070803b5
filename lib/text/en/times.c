/* Rules for times of day, and for durations that are written like them. */
#include "text/en/english.h"

struct time {
    unsigned hours, minutes;
    struct tts_number seconds; /* which has no digits if there are none */
    const char *end;
};

bool tts_is_am_pm(const char *text)
{
    return tts_word_in(text, " am pm ") || strncasecmp(text, "a.m", 3) == 0 ||
           strncasecmp(text, "p.m", 3) == 0;
}

static void say_hours_and_minutes(struct tts_reading *r, unsigned hours, unsigned minutes)
{
    tts_say_number(r, hours, TTS_CARDINAL);
    if (minutes && minutes < 10)
        tts_say(r, "oh");
    if (minutes)
        tts_say_number(r, minutes, TTS_CARDINAL);
}

static void say_seconds(struct tts_reading *r, struct tts_number seconds)
{
    if (*seconds.whole == '0')
        seconds.whole++;
    seconds.ndigits = seconds.whole_size = seconds.value > 9 ? 2 : 1;
    tts_say_decimal(r, &seconds);
    tts_say(r, r->amount == TTS_ONE ? "second" : "seconds");
}

static bool has_seconds(const struct time *t)
{
    return t->seconds.value ||
           strspn(t->seconds.nfraction ? t->seconds.fraction : "", "0") < t->seconds.nfraction;
}

static void say_clock(struct tts_reading *r, const struct time *t)
{
    const char *next = tts_past_space(t->end);
    say_hours_and_minutes(r, t->hours, t->minutes);
    if (!t->minutes && !tts_is_am_pm(next) && !tts_word_in(next, " o noon midnight "))
        tts_say(r, t->hours && t->hours <= 12 ? "o'clock" : "hundred");
    if (has_seconds(t)) {
        tts_say(r, "and");
        say_seconds(r, t->seconds);
    }
}

/* A part that is zero is left out. */
static void say_duration(struct tts_reading *r, const struct time *t)
{
    if (t->hours)
        tts_say_count(r, t->hours, "hour", "hours");
    if (t->minutes)
        tts_say_count(r, t->minutes, "minute", "minutes");
    if (has_seconds(t) && (t->hours || t->minutes))
        tts_say(r, "and");
    if (has_seconds(t) || (!t->hours && !t->minutes))
        say_seconds(r, t->seconds);
}

/* For a time that has seconds. */
static bool is_time_of_day(const struct tts_reading *r, const struct time *t)
{
    const char *next = tts_past_space(t->end);
    if (tts_is_am_pm(next) || r->amount == TTS_DATE || tts_word_in(next, tts_time_zones))
        return true;
    if (t->hours > 23 || (!t->hours && r->at[1] == ':') ||
        tts_cue_after(t->end, 1, " elapsed left long remaining ") ||
        tts_cue_before(r->at, 2,
                       " duration for in lasted lasts length of runtime takes took uptime "))
        return false;
    return tts_cue_before(r->at, 1, " at around before between by from since until ") ||
           (t->hours && tts_count_digits(r->at) == 2);
}

/* Reads what follows "UTC" or a time in ISO 8601, as in "+05:30". */
static void read_offset(struct tts_reading *r, bool named)
{
    const char *at = r->at + 1;
    unsigned hours, minutes = 0;
    if (!tts_is_any(*r->at, "+-") || !tts_scan_digits(&at, 1, 2, &hours) || hours > 14 ||
        (tts_skip(&at, ":") && !tts_scan_digits(&at, 2, 2, &minutes)) || *at == ':')
        return;
    tts_say(r, named ? "" : "U T C");
    if (hours || minutes) {
        tts_say(r, *r->at == '+' ? "plus" : "minus");
        say_hours_and_minutes(r, hours, minutes);
    }
    r->at = at;
}

bool tts_read_zone(struct tts_reading *r)
{
    const char *first = r->at;
    if (tts_is_any(*r->at, "+-") && tts_is_upper(r->at[-1]) &&
        tts_cue_before(r->at, 1, " gmt utc "))
        read_offset(r, true);
    return r->at > first;
}

/* Reads a lap's time, such as 1:43.21, from its point on. */
static void read_fraction_of_second(struct tts_reading *r)
{
    size_t count = *r->at == '.' ? tts_count_digits(r->at + 1) : 0;
    if (!count)
        return;
    tts_say(r, "point");
    tts_say_digits(r, r->at + 1, count);
    r->at += 1 + count;
}

/* Reads 9:30, 9.30 pm and 1:02:03.5. */
bool tts_read_time(struct tts_reading *r)
{
    struct time t = {.end = r->at};
    if (!tts_scan_digits(&t.end, 1, 2, &t.hours) || !tts_is_any(*t.end, ":."))
        return false;
    bool point = *t.end++ == '.';
    if (!tts_scan_digits(&t.end, 2, 2, &t.minutes) || t.minutes > 59)
        return false;
    if (*t.end == ':' && tts_count_digits(t.end + 1) == 2 && tts_skip(&t.end, ":"))
        tts_scan_number(&t.end, &t.seconds);
    bool am_pm = tts_is_am_pm(tts_past_space(t.end)), after_date = r->amount == TTS_DATE;
    bool is_lap = !point && !t.seconds.ndigits && *t.end == '.' && tts_is_digit(t.end[1]);
    if ((point && !am_pm && tts_reading_token(r)->manner != TTS_AS_TIME) ||
        (t.hours > 24 && !t.seconds.ndigits && !is_lap) ||
        (*t.end == ':' && tts_is_digit(t.end[1])))
        return false;
    bool is_duration = t.seconds.ndigits && !is_time_of_day(r, &t);
    tts_say(r, after_date ? "at" : "");
    if (is_duration)
        say_duration(r, &t);
    else if (is_lap && !t.minutes)
        tts_say_count(r, t.hours, "minute", "minutes");
    else
        say_clock(r, &t);
    r->at = t.end;
    if (is_lap)
        read_fraction_of_second(r);
    if (after_date && *r->at == 'Z' && tts_word_ends(r->at + 1) && tts_skip(&r->at, "Z"))
        tts_say(r, "U T C");
    else if (after_date && (*r->at == '+' || t.seconds.ndigits))
        read_offset(r, false);
    r->amount = am_pm ? TTS_MANY : TTS_MEASURE;
    r->value = 0;
    return true;
}
