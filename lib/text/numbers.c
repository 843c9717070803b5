/* Rules for what is written in digits, in English. */
#include <strings.h>

#include "text/english.h"

static bool is_half_day(const char *at)
{
    return tts_word_in(at, " am pm ") || strncasecmp(at, "a.m", 3) == 0 ||
           strncasecmp(at, "p.m", 3) == 0;
}

bool tts_read_time(struct tts_reading *r)
{
    const char *at = r->at;
    unsigned hours, minutes, seconds;
    if (!tts_scan_digits(&at, 1, 2, &hours) || !tts_skip(&at, ":") ||
        !tts_scan_digits(&at, 2, 2, &minutes) || hours > 24 || minutes > 59)
        return false;
    tts_say_number(r, hours, TTS_CARDINAL);
    if (minutes && minutes < 10)
        tts_say(r, "oh");
    if (minutes)
        tts_say_number(r, minutes, TTS_CARDINAL);
    else if (!is_half_day(*at ? at : tts_token_core(r->next)))
        tts_say(r, hours && hours <= 12 ? "o'clock" : "hundred");
    r->at = at;
    if (tts_skip(&at, ":") && tts_scan_digits(&at, 2, 2, &seconds)) {
        tts_say(r, "and");
        tts_say_number(r, seconds, TTS_CARDINAL);
        tts_say(r, seconds == 1 ? "second" : "seconds");
        r->at = at;
    }
    r->amount = TTS_MANY;
    if (r->at[0] == '-' && tts_is_digit(r->at[1])) {
        tts_say(r, "to");
        r->at++;
    }
    return true;
}

/* 2024-03-05; or 3/5/2024, in the order of the reader's country unless only the other can be. */
bool tts_read_date(struct tts_reading *r)
{
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    const char *at = r->at;
    unsigned year, month, day;
    if (tts_scan_digits(&at, 4, 4, &year)) {
        if (!tts_skip(&at, "-") || !tts_scan_digits(&at, 2, 2, &month) || !tts_skip(&at, "-") ||
            !tts_scan_digits(&at, 2, 2, &day))
            return false;
    } else {
        unsigned first, second;
        if (!tts_scan_digits(&at, 1, 2, &first) || !tts_skip(&at, "/") ||
            !tts_scan_digits(&at, 1, 2, &second) || !tts_skip(&at, "/") ||
            !tts_scan_digits(&at, 4, 4, &year))
            return false;
        bool day_first = first > 12 || (r->british && second <= 12);
        day = day_first ? first : second;
        month = day_first ? second : first;
    }
    if (!month || month > 12 || !day || day > 31 || *at == '/' || !tts_at_core(r))
        return false;
    tts_say(r, r->british ? "the" : months[month - 1]);
    tts_say_number(r, day, TTS_ORDINAL);
    if (r->british) {
        tts_say(r, "of");
        tts_say(r, months[month - 1]);
    }
    tts_say_year(r, year, TTS_CARDINAL);
    r->at = at;
    return true;
}

/* Groups of digits: a telephone number or the like, with hyphens; a version, with stops. */
bool tts_read_code(struct tts_reading *r)
{
    size_t first = tts_count_digits(r->at), ngroups = 1;
    const char *end = r->at + first, *next = tts_token_core(r->next);
    if (first == 3 && strcmp(end, ")") == 0 && tts_count_digits(next) == 3 && next[3] == '-') {
        tts_say_digits(r, r->at, first); /* an area code */
        r->at = end;
        return true;
    }
    char joint = *end;
    for (; first && tts_is_any(joint, "-.") && *end == joint && tts_is_digit(end[1]); ngroups++)
        end += 1 + tts_count_digits(end + 1);
    bool local_call =
        joint == '-' && first == 3 && end - r->at == 8 && strncmp(end - 2, "00", 2) != 0;
    if (ngroups < 3 && !(ngroups == 2 && local_call))
        return false;
    for (;; r->at++) {
        size_t count = tts_count_digits(r->at);
        unsigned value;
        if (joint == '.' && *r->at != '0' && tts_scan_digits(&r->at, 1, 4, &value)) {
            tts_say_number(r, value, TTS_CARDINAL);
        } else {
            tts_say_digits(r, r->at, count);
            r->at += count;
        }
        if (r->at == end)
            return true;
        if (joint == '.')
            tts_say(r, "point");
        else
            tts_say_mark(r, ",");
    }
}

/* 3/4, or ¾. */
bool tts_read_fraction(struct tts_reading *r)
{
    const char *at = r->at, *next = at;
    unsigned above, below;
    int32_t c = tts_utf8_next(&next), parts[3];
    int unused = 0;
    if (c >= 0x80 && utf8proc_get_property(c)->decomp_type == UTF8PROC_DECOMP_TYPE_FRACTION &&
        utf8proc_decompose_char(c, parts, 3, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, &unused) == 3) {
        above = (unsigned)(parts[0] - '0');
        below = (unsigned)(parts[2] - '0');
        at = next;
    } else if ((at > r->token->text && at[-1] == '/') || *at == '0' ||
               !tts_scan_digits(&at, 1, 2, &above) || !tts_skip(&at, "/") || *at == '0' ||
               !tts_scan_digits(&at, 1, 2, &below) || *at == '/' || above >= below ||
               (below > 10 && below % 16)) {
        return false;
    }
    bool mixed = r->amount != TTS_NO_AMOUNT;
    if (mixed)
        tts_say(r, "and");
    if (mixed && above == 1)
        tts_say(r, below == 8 ? "an" : "a");
    else
        tts_say_number(r, above, TTS_CARDINAL);
    if (below == 2 || below == 4)
        tts_say(r, below == 2 ? "half" : above == 1 ? "quarter" : "quarters");
    else
        tts_say_number(r, below, above == 1 ? TTS_ORDINAL : TTS_FRACTIONS);
    r->amount = mixed ? TTS_MANY : TTS_ONE;
    r->at = at;
    return true;
}

static const struct unit {
    const char *written, *one, *many;
} units[] = {
#include "text/units.def"
};

static const struct unit *find_unit(const char *at)
{
    for (size_t i = 0; i < TTS_COUNT(units); i++) {
        const char *end = at;
        if (tts_skip(&end, units[i].written) && tts_word_ends(end))
            return &units[i];
    }
    return NULL;
}

bool tts_read_unit(struct tts_reading *r)
{
    const struct unit *unit = r->amount ? find_unit(r->at) : NULL;
    if (!unit)
        return false;
    tts_say(r, r->amount == TTS_ONE || !unit->many ? unit->one : unit->many);
    r->at += strlen(unit->written);
    if (r->at[0] == '.' && !r->at[1] && r->next)
        r->at++;
    return true;
}

/* Four digits are a year unless they count something. */
static bool is_year(const struct tts_reading *r, const struct tts_number *n, const char *end)
{
    if (n->whole_size != 4 || n->nfraction || n->value < 1000 || n->value > 2099)
        return false;
    const char *next = *end ? end : tts_token_core(r->next);
    if (find_unit(next) && !is_half_day(next))
        return false;
    if (tts_word_in(tts_token_core(r->before), " in since until year ") ||
        tts_is_month(tts_token_core(r->before)))
        return true;
    size_t size = strspn(next, "abcdefghijklmnopqrstuvwxyz");
    bool plural = (size > 3 && next[size - 1] == 's' && !tts_is_any(next[size - 2], "sui")) ||
                  tts_word_in(next, " men people feet ");
    return !plural;
}

static enum tts_form scan_ending(const char **at)
{
    if (tts_word_in(*at, " st nd rd th ")) {
        *at += 2;
        return TTS_ORDINAL;
    }
    const char *end = *at;
    bool tens = end[-1] == '0';
    if ((tts_skip(&end, "'s") || (tens && tts_skip(&end, "s"))) && tts_word_ends(end)) {
        *at = end;
        return TTS_PLURAL;
    }
    return TTS_CARDINAL;
}

/* A day of the month, as in "May 5" or "5 May". */
static bool say_day(struct tts_reading *r, const struct tts_number *n, const char *end)
{
    if (n->ndigits > 2 || !n->value || n->value > 31 || !tts_at_core(r) || !tts_word_ends(end))
        return false;
    const char *before = tts_token_core(r->before);
    bool month_first = tts_is_month(before) && !strpbrk(before, ",;:");
    if (!month_first && (*end || !tts_is_month(tts_token_core(r->next))))
        return false;
    if (!month_first && !tts_word_in(before, " the "))
        tts_say(r, "the");
    tts_say_number(r, n->value, TTS_ORDINAL);
    if (!month_first)
        tts_say(r, "of");
    return true;
}

/* Whether `at` joins a range, a score or a size, and not the parts of a code or of a file's name.
 */
static bool joins_pair(const struct tts_number *first, const char *at)
{
    const char *end = at + 1;
    struct tts_number second;
    if (!tts_is_any(*at, "-:x") || !tts_is_digit(*end) || !tts_scan_number(&end, &second) ||
        (*at == 'x' && !first->value))
        return false;
    bool padded = second.ndigits > 1 && *second.whole == '0' && first->ndigits != 4;
    return !padded && second.ndigits <= first->ndigits + 3 &&
           !(*end == '.' && !tts_word_ends(end + 1));
}

bool tts_read_number(struct tts_reading *r)
{
    const char *at = r->at;
    bool minus = tts_scan_minus(r, &at);
    struct tts_number n;
    if ((*at == '.' && !minus && !tts_at_core(r)) || !tts_scan_number(&at, &n))
        return false;
    if (minus)
        tts_say(r, "minus");
    bool year = !minus && is_year(r, &n, at);
    enum tts_form form = n.nfraction || n.ndigits > 18 ? TTS_CARDINAL : scan_ending(&at);
    if (year && form != TTS_ORDINAL)
        tts_say_year(r, n.value, form);
    else if (form != TTS_CARDINAL)
        tts_say_whole(r, &n, form);
    else if (minus || n.nfraction || !say_day(r, &n, at))
        tts_say_decimal(r, &n);
    if (tts_at_core(r) && joins_pair(&n, at))
        tts_say(r, *at++ == 'x' ? "by" : "to");
    r->at = at;
    return true;
}
