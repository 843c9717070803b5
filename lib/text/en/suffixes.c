/* Rules for a letter after a number, which only the words round it can settle: 5m may be meters,
 * minutes or millions. Where nothing settles it, the rule for units takes the usual sense. */
#include "text/en/english.h"

static const char time_before[] =
    " after bake cook countdown delay downtime duration eta every for in interval lasted lasts prep"
    " rest runtime sleep time timeout timer took takes take total uptime wait waited within ";
static const char time_after[] = " ago before delay early faster interval late later left old"
                                 " remaining slower timeout timer ";
static const char length_near[] =
    " above across ahead altitude away below deep depth distance elevation exit height high length"
    " long race radius range relay sprint tall thick turn wide width ";
static const char money_near[] = " bill cost costs debt fare fine fined guineas income lent owed "
                                 "paid pay penny pounds price rent"
                                 " salary sold sum wages worth ";
static const char heat_near[] =
    " bake baked boil chill cold cool degrees dropped fan fever freezing heat high highs hot low "
    "lows"
    " outside oven preheat roast temp temperature temperatures thermostat warm weather ";
static const char current_near[] =
    " amp amps battery breaker charger charging circuit current draw draws drew fuse output rated"
    " supplies supply volt volts v w ";

/* Whether a number with one of those letters for its unit begins there, as "15m" does. */
static bool is_lettered(const char *at, const char *letters)
{
    const char *letter = at + tts_count_digits(at);
    return letter > at && tts_is_any(*letter, letters) && !tts_is_letter(letter[1]);
}

/* Whether it is one of the parts of a duration, as in "2h 15m" or "1m30s". */
static bool in_duration(const char *number, const char *letter)
{
    static const char order[] = "ywdhms";
    const char *place = strchr(order, *letter), *last = tts_before_space(number) - 1;
    const char *earlier = tts_is_digit(*last) || !*last ? nullptr : strchr(order, *last);
    return (earlier && earlier < place && tts_is_digit(last[-1])) ||
           is_lettered(tts_past_space(letter + 1), place + 1);
}

static bool counts_things(const char *end)
{
    const char *next = tts_word_after(end);
    if (tts_is_lower(*next) && !tts_word_in(next, tts_function_words) && !tts_is_plural_noun(next))
        next = tts_word_after(next + strcspn(next, " ,.;:")); /* "5m new users" */
    return tts_is_plural_noun(next) || tts_word_in(next, " americans britons euro yen yuan ");
}

static const char *sense_of_m(const struct tts_reading *r, const char *number)
{
    const char *end = r->at + 1;
    if (in_duration(number, r->at))
        return "minute";
    if (counts_things(end) && !tts_cue_after(end, 1, " cables hurdles poles ropes swells waves "))
        return "million";
    if (tts_cue_before(number, 3, " population "))
        return "million";
    bool timed = tts_cue_before(number, 2, time_before) || tts_cue_after(end, 1, time_after);
    bool whole = number + tts_count_digits(number) == r->at;
    return timed && whole && r->value < 100 && !tts_cue_near(number, length_near) ? "minute"
                                                                                  : nullptr;
}

/* A letter that names a seat or a flat is no unit. */
static const char *sense_of_capital(const struct tts_reading *r, const char *number)
{
    const char *end = r->at + 1;
    bool tight = r->at[-1] != ' ', decimal = memchr(number, '.', (size_t)(r->at - number));
    if (tts_word_in(tts_word_before(number), tts_labelled_words) || tts_is_letter(number[-1]) ||
        (tts_is_any(*end, "-.") && !tts_word_ends(end + 1) && !tts_is_digit(end[1])))
        return nullptr;
    switch (*r->at) {
    case 'K':
        return tight &&
                       !tts_cue_near(number,
                                     " display gold monitor race resolution run screen tv ") &&
                       (decimal || counts_things(end) || r->value > 10) && r->value != 401
                   ? "thousand"
                   : nullptr;
    case 'M':
    case 'B':
        if (!tight || (!decimal && !counts_things(end)))
            return nullptr;
        return *r->at == 'M' ? "million" : "billion";
    case 'A':
        return (decimal && tight) || tts_cue_near(number, current_near) ? "amp" : nullptr;
    case 'T':
        return !tight && r->value < 10 && tts_is_lower(*tts_word_after(end + tts_stop_size(end)))
                   ? "tablespoon"
                   : nullptr;
    default:
        return nullptr;
    }
}

static bool read_temperature(struct tts_reading *r, const char *number)
{
    bool after_degree =
        r->amount == TTS_MEASURE && tts_first_char(tts_utf8_back(r->at - 1)) == 0xB0;
    bool beyond_seats = r->value > 60 && r->at[-1] != ' ' && !tts_is_letter(number[-1]);
    if (!after_degree &&
        (!tts_after_number(r) || tts_word_in(tts_word_before(number), tts_labelled_words) ||
         !(beyond_seats || number[-1] == '-' || tts_cue_near(number, heat_near))))
        return false;
    if (!after_degree)
        tts_say(r, r->amount == TTS_ONE ? "degree" : "degrees");
    tts_say(r, *r->at == 'C' ? "Celsius" : "Fahrenheit");
    r->at++;
    r->amount = TTS_MEASURE;
    return true;
}

static const char *sense_of(const struct tts_reading *r, const char *number)
{
    const char *end = r->at + 1;
    bool tight = r->at[-1] != ' ';
    if (tts_is_upper(*r->at))
        return tts_is_digit(*end) ? nullptr : sense_of_capital(r, number);
    if (*r->at == 'c')
        return tts_is_lower(*tts_word_after(end + tts_stop_size(end))) && r->value < 13 &&
                       (!tight || *end == '.')
                   ? "cup"
                   : nullptr;
    if (!tight || !tts_is_any(*r->at, "ywdhm"))
        return nullptr;
    if (*r->at == 'm')
        return sense_of_m(r, number);
    bool timed = tts_cue_after(end, 1, time_after) ||
                 (tts_cue_before(number, 1, time_before) && r->value > 3); /* and not "in 3d" */
    if (!in_duration(number, r->at) && (!timed || tts_is_digit(*end)))
        return nullptr;
    static const char *const periods[] = {"year", "week", "day", "hour"};
    return periods[strchr("ywdh", *r->at) - "ywdh"];
}

bool tts_read_suffix(struct tts_reading *r)
{
    if (!r->amount || tts_is_letter(tts_first_char(r->at + 1)) || *r->at & 0x80 ||
        (r->at[1] == '\'' && tts_is_letter(r->at[2])))
        return false;
    const char *number = tts_number_before(r->at);
    if (tts_is_any(*r->at, "CF") && tts_word_ends(r->at + 1))
        return read_temperature(r, number);
    const char *sense = tts_after_number(r) ? sense_of(r, number) : nullptr;
    if (!sense)
        return false;
    bool is_scale = tts_word_in(sense, " thousand million billion ");
    bool plural = r->amount == TTS_MANY && !is_scale && !tts_modifies_noun(number, r->at + 1);
    tts_say(r, sense);
    tts_buffer_string(&r->said, plural ? "s" : "");
    r->at++;
    if (tts_word_in(sense, " cup tablespoon "))
        tts_skip_stop(r, true);
    r->amount = TTS_MEASURE;
    return true;
}

bool tts_is_plural_number(const char *number, const char *letter)
{
    const char *next = tts_word_after(letter + 1);
    if (tts_is_upper(number[number[-1] == '-' ? -2 : -1])) /* as in "C-130s" */
        return true;
    if (in_duration(number, letter) || tts_cue_after(letter + 1, 1, time_after) ||
        (tts_is_lower(*next) && tts_modifies_noun(number, letter + 1)))
        return false;
    if (number[-1] == '-')
        return tts_cue_before(number, 1, " over under ");
    if (tts_cue_before(number, 2, time_before) && !tts_cue_before(number, 1, tts_determiners))
        return false;
    return tts_cue_before(number, 2, tts_determiners) ||
           tts_cue_before(number, 1, " all boeing count counting ") ||
           tts_cue_before(number, 3, " count counting pair ") ||
           (tts_word_in(next, " and or ") &&
            is_lettered(tts_word_after(next + strcspn(next, " ")), "s")) ||
           (tts_cue_before(number, 1, " and or ") &&
            is_lettered(tts_word_before(tts_word_before(number)), "s"));
}

/* Pounds, shillings and pence. */

bool tts_sum_goes_on(const char *word, const char *next)
{
    return (is_lettered(word, "l") && is_lettered(next, "sd")) ||
           (is_lettered(word, "s") && is_lettered(next, "d"));
}

static bool is_old_money(const char *number, const char *letter)
{
    const char *after = letter + 1 + tts_stop_size(letter + 1), *next = tts_word_after(after),
               *before = tts_word_before(number);
    if (tts_sum_goes_on(number, next) || tts_sum_goes_on(before, number) ||
        (*letter != 'l' && tts_is_digit(*before) && tts_first_char(tts_utf8_back(before)) == 0xA3))
        return true;
    /* Only older books put a stop after the letter in the midst of a sentence. */
    bool inner_stop = after > letter + 1 && (tts_is_lower(*next) || tts_is_any(*after, ",;"));
    if (after == letter + 1 || tts_cue_before(number, 1, " early her his late mid my the their "))
        return false;
    if (*letter == 'l' && tts_word_in(next, " of "))
        return tts_cue_near(number, money_near);
    return inner_stop ? !tts_cue_before(number, 1, " after every in took wait within ")
                      : tts_cue_near(number, money_near);
}

bool tts_read_old_money(struct tts_reading *r)
{
    const char *letter = r->at;
    struct tts_number n;
    tts_scan_number(&letter, &n);
    if (!tts_is_any(*letter, "lsd") || !tts_word_ends(letter + 1) || n.nfraction || n.ndigits > 7 ||
        (*letter != 'l' && n.ndigits > 2) || !is_old_money(r->at, letter))
        return false;
    if (*letter == 'd' && r->amount == TTS_MEASURE)
        tts_say(r, "and");
    if (*letter == 'l') {
        tts_say_count(r, n.value, "pound", "pounds");
    } else if (*letter == 's') {
        tts_say_count(r, n.value, "shilling", "shillings");
    } else if (n.value > 1 && n.value <= 10) {
        tts_say_number(r, n.value, TTS_CARDINAL);
        tts_buffer_string(&r->said, "pence");
    } else {
        tts_say_count(r, n.value, "penny", "pence");
    }
    r->at = letter + 1;
    tts_skip_stop(r, true);
    r->amount = TTS_MEASURE;
    return true;
}
