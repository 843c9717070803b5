/* Rules for two numbers with a slash or a hyphen between them, where they are no fraction and no
 * range: ratings, odds, short dates and scores. */
#include "text/en/english.h"

struct pair {
    struct tts_number first, second;
    const char *begin, *end;
};

static bool scan_pair(struct pair *p, const char *at, const char *separator)
{
    p->begin = p->end = at;
    return tts_word_starts(at) && !tts_is_any(at[-1], "/-.:") &&
           tts_scan_number(&p->end, &p->first) && tts_skip(&p->end, separator) &&
           tts_is_digit(*p->end) && tts_scan_number(&p->end, &p->second) && p->first.ndigits <= 4 &&
           p->second.ndigits <= 4 && tts_word_ends(p->end) &&
           !(tts_is_any(*p->end, "/-:") && tts_is_digit(p->end[1]));
}

/* Whether it is a part of something, as in "3/4 cup" or "2/3 of them". */
static bool is_portion(const struct pair *p)
{
    const char *next = tts_word_after(p->end);
    return tts_is_unit(tts_past_space(p->end)) || tts_is_any(*p->end, "\"") ||
           tts_word_in(next, " of ") || tts_word_in(next, tts_portions);
}

static bool is_short_date(const struct tts_reading *r, const struct pair *p)
{
    uint64_t a = p->first.value, b = p->second.value;
    const char *before =
        tts_word_before(p->begin[-1] == ' ' && p->begin[-2] == ',' ? p->begin - 1 : p->begin);
    if (!a || !b || TTS_MIN(a, b) > 12 || TTS_MAX(a, b) > 31 || p->first.nfraction ||
        p->second.nfraction || is_portion(p) || (a == 24 && b == 7) || (a == 9 && b == 11) ||
        (a > 12 && !tts_is_british(r)))
        return false;
    bool may_be_fraction = a < b && b <= 10 && p->first.ndigits + p->second.ndigits == 2;
    return tts_weekday(before) ||
           tts_word_in(before, " dated deadline due effective expires on starting until ") ||
           (!may_be_fraction &&
            tts_word_in(before, " after before by ends for from since starts through thru to "));
}

/* The words for the slash, which may be ""; or null, if the pair is not known. */
static const char *words_for_slash(const struct pair *p)
{
    uint64_t a = p->first.value, b = p->second.value;
    const char *before = tts_word_before(p->begin);
    if (tts_cue_near(p->begin,
                     " bet bookmakers favorite favorites favourite favourites odds outsider "))
        return "to";
    if (a > b && b >= 30 && a < 300 && tts_cue_near(p->begin, " bp mmhg pressure "))
        return "over";
    if (a > b && b <= 10 &&
        tts_cue_near(p->begin, " bowled cricket innings overs stumps wicket wickets "))
        return "for";
    if ((a == 20 && b % 5 == 0 && b >= 20 &&
         tts_cue_near(p->begin, " eyesight hindsight vision ")) ||
        (a + b == 100 && a % 5 == 0))
        return "";
    if (a > b || is_portion(p) || (a == 9 && b == 11) || a >= 1000 || *p->second.whole == '0')
        return nullptr;
    if (tts_word_in(before, tts_counted_words) || tts_word_in(before, tts_stages))
        return "of";
    bool rated = tts_cue_near(p->begin, " gave give gives grade marks pain points rate rated rates"
                                        " rating review score scored scores stars ");
    bool no_fraction = a == b || p->first.nfraction || (b > 12 && b % 16 && a > 1 && b != 1000);
    return rated || no_fraction || (b == 10 && a > 1) ? "out of" : nullptr;
}

bool tts_read_slashed_pair(struct tts_reading *r)
{
    struct pair p;
    if (!scan_pair(&p, r->at, "/") || tts_after_number(r) || tts_reading_token(r)->manner ||
        r->punctuation == TTS_PUNCTUATION_ALL || tts_in_equation(r->at))
        return false;
    if (is_short_date(r, &p)) {
        bool day_first = p.first.value > 12 || (tts_is_british(r) && p.second.value <= 12);
        tts_say_day_of_month(r, (unsigned)(day_first ? p.second : p.first).value,
                             (unsigned)(day_first ? p.first : p.second).value, tts_is_british(r));
        r->at = p.end;
        return true;
    }
    const char *words = words_for_slash(&p);
    if (!words)
        return false;
    if (strcmp(words, "over") == 0 && p.first.value >= 110)
        tts_say_pairs(r, p.first.value);
    else
        tts_say_decimal(r, &p.first);
    tts_say(r, words);
    r->at = p.second.whole;
    tts_say_decimal(r, &p.second);
    r->at = p.end;
    return true;
}

/* A team's wins and losses. */
static bool is_record(const struct pair *p)
{
    const char *before = tts_word_before(p->begin);
    if (p->begin[-1] == '(' && *p->end == ')')
        return tts_is_upper(*tts_word_before(p->begin - 1)) &&
               tts_cue_near(p->begin,
                            " beat defeated face faces host hosts lost play visit win won ");
    if (tts_word_in(before, " to "))
        return tts_cue_before(before, 1,
                              " dropped fall falls fell improve improved improves moved ") &&
               !tts_is_unit(tts_past_space(p->end)) && !tts_is_plural_noun(tts_word_after(p->end));
    return tts_cue_after(p->end, 1, " record ") || tts_cue_before(p->begin, 2, " record ") ||
           (tts_word_in(before, " are finished is now was went were ") &&
            tts_cue_after(p->end, 4, " conference games home overall road season "));
}

static void say_points(struct tts_reading *r, uint64_t points, const char *none)
{
    if (points)
        tts_say_number(r, points, TTS_CARDINAL);
    else
        tts_say(r, none);
}

/* The rule for ranges reads any other score, with "to". */
bool tts_read_score(struct tts_reading *r)
{
    struct pair p;
    if (!scan_pair(&p, r->at, "-") || p.first.nfraction || p.second.nfraction ||
        p.first.ndigits > 3 || (p.second.ndigits > 1 && *p.second.whole == '0') ||
        p.second.ndigits > 3 || r->punctuation == TTS_PUNCTUATION_ALL || tts_in_equation(r->at))
        return false;
    bool record = is_record(&p);
    /* No range ends at zero, but a countdown may. */
    if (!record && (p.second.value || tts_cue_before(p.begin, 1, " from ")))
        return false;
    const char *none = tts_is_british(r) ? "nil" : "nothing";
    if (record)
        none = "oh";
    else if (tts_cue_near(p.begin, " serve served serving tennis tiebreak wimbledon "))
        none = "love";
    say_points(r, p.first.value, none);
    tts_say(r, record ? "and" : "");
    r->at = p.second.whole;
    say_points(r, p.second.value, none);
    r->at = p.end;
    return true;
}

/* An average in baseball, as in "batting .312". */
bool tts_read_batting_average(struct tts_reading *r)
{
    const char *end = r->at + 1;
    unsigned thousandths;
    if (*r->at != '.' || !tts_run_starts(r->at) || !tts_scan_digits(&end, 3, 3, &thousandths) ||
        thousandths < 100 ||
        !tts_cue_near(r->at, " average bats batted batting hit hits hitter hitting slugging "))
        return false;
    tts_say_pairs(r, thousandths);
    r->at = end;
    return true;
}
