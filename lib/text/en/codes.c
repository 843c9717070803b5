/* Rules for groups of digits that are no quantity: telephone numbers, versions and the like. */
#include "text/en/english.h"

enum { GROUPS_MAX = 8 };

static const char calling[] =
    " call called calling calls dial dialed dialing fax phone ring tel text texting ";

struct groups {
    size_t count, ndigits;
    const char *begins[GROUPS_MAX], *end;
    char shape[GROUPS_MAX + 1]; /* each group's length, as a digit */
    bool spaced, dotted;
};

static void scan_groups(struct groups *g, const char *at)
{
    *g = (struct groups){};
    while (g->count < GROUPS_MAX) {
        bool opened = tts_skip(&at, "(");
        size_t size = tts_count_digits(at);
        const char *end = at + size;
        if (!size || (opened && !tts_skip(&end, ")")) || tts_is_letter(*end) ||
            (*end == ',' && tts_is_digit(end[1])))
            return;
        g->spaced |= g->count && g->end[0] == ' ';
        g->dotted |= g->count && g->end[0] == '.';
        g->begins[g->count] = at;
        g->shape[g->count++] = (char)('0' + TTS_MIN(size, 9));
        g->ndigits += size;
        g->end = end;
        at = tts_is_any(*end, " -.") ? end + 1 : end;
    }
}

static void say_groups(struct tts_reading *r, const struct groups *g)
{
    for (size_t i = 0; i < g->count; i++) {
        r->at = g->begins[i];
        size_t size = tts_count_digits(r->at);
        if (i)
            tts_say_mark(r, ",");
        if (size == 3 && strncmp(r->at, "800", 3) == 0 && i + 3 == g->count)
            tts_say(r, "eight hundred");
        else
            tts_say_digits(r, r->at, size);
    }
    r->at = g->end;
}

static bool has_shape(const struct groups *g, const char *shapes)
{
    char key[GROUPS_MAX + 3] = " ";
    memcpy(key + 1, g->shape, g->count);
    key[1 + g->count] = ' ';
    return strstr(shapes, key);
}

bool tts_read_telephone(struct tts_reading *r)
{
    if (!tts_is_any(*r->at, "+(0123456789") || !tts_run_starts(r->at))
        return false;
    bool plus = *r->at == '+';
    struct groups g;
    scan_groups(&g, plus ? r->at + 1 : r->at);
    if (g.ndigits < 7)
        return false;
    bool international = plus && g.ndigits >= 9 && g.ndigits <= 15 && !(g.dotted && g.count == 2);
    bool north_american = has_shape(&g, " 334 1334 ");
    bool local = g.count == 2 && has_shape(&g, " 34 ") && !g.spaced && !g.dotted &&
                 strncmp(g.end - 2, "00", 2) != 0 &&
                 !(g.begins[1][0] == '1' && g.begins[0][0] > '5'); /* which may be years */
    local |= g.count == 2 && has_shape(&g, " 34 ") && tts_cue_before(r->at, 4, calling);
    bool trunk =
        *g.begins[0] == '0' && g.count > 1 && g.ndigits >= 10 && g.ndigits <= 11 && !g.dotted;
    bool card = has_shape(&g, " 4444 ") && g.begins[0][0] > '2' && !g.dotted;
    if (!international && (plus || (!north_american && !local && !trunk && !card)))
        return false;
    if (plus)
        tts_say(r, "plus");
    say_groups(r, &g);
    return true;
}

/* Reads the digits of 1-800-FLOWERS. */
bool tts_read_lettered_telephone(struct tts_reading *r)
{
    const char *code = r->at;
    tts_skip(&code, "1-");
    if (!tts_run_starts(r->at) || *code != '8' || tts_count_digits(code) != 3 ||
        code[1] != code[2] || code[3] != '-' ||
        !tts_is_upper(code[4 + strspn(code + 4, "0123456789-")]))
        return false;
    tts_say(r, code > r->at ? "one" : "");
    if (code[1] == '0')
        tts_say(r, "eight hundred");
    else
        tts_say_digits(r, code, 3);
    tts_say_mark(r, ",");
    for (r->at = code + 4; !tts_is_upper(*r->at); r->at++)
        tts_say_digits(r, r->at, 1);
    return true;
}

/* Reads versions such as 1.2.10, v2.10 and "version 2.10", and IPv4 addresses. */
bool tts_read_version(struct tts_reading *r)
{
    if (*r->at == 'v' && tts_is_digit(r->at[1]) && tts_word_starts(r->at) &&
        r->at[1 + tts_count_digits(r->at + 1)] == '.' &&
        tts_is_digit(r->at[2 + tts_count_digits(r->at + 1)])) {
        tts_say(r, "version");
        r->at++;
    } else if (!tts_is_digit(*r->at)) {
        return false;
    }
    size_t ngroups = 1;
    const char *end = r->at + tts_count_digits(r->at);
    for (; *end == '.' && tts_is_digit(end[1]); ngroups++)
        end += 1 + tts_count_digits(end + 1);
    if (ngroups < 2 ||
        (ngroups == 2 && r->at[-1] != 'v' && !tts_word_in(tts_word_before(r->at), tts_software)) ||
        (ngroups == 2 && tts_is_unit(tts_past_space(end))))
        return false;
    for (;; r->at++) {
        size_t count = tts_count_digits(r->at);
        unsigned value;
        if (*r->at != '0' &&
            tts_scan_digits(&(const char *){r->at}, 1, ngroups == 4 ? 2 : 4, &value))
            tts_say_number(r, value, TTS_CARDINAL);
        else
            tts_say_digits(r, r->at, count);
        if (r->at + count == end)
            break;
        tts_say(r, ngroups == 4 ? "dot" : "point");
        r->at += count;
    }
    r->at = end;
    r->amount = ngroups == 4 ? TTS_ADDRESS : TTS_NO_AMOUNT;
    return true;
}

/* Reads digit by digit where hyphens join three or more groups, or after a word such as "PIN". */
bool tts_read_code(struct tts_reading *r)
{
    size_t size = tts_count_digits(r->at), ngroups = 1;
    const char *end = r->at + size, *label = r->at;
    for (; *end == '-' && tts_is_digit(end[1]); ngroups++)
        end += 1 + tts_count_digits(end + 1);
    if (label[-1] == '#')
        label--;
    if (label[-1] == ' ' && label[-2] == ':' && label[-3] == ' ')
        label -= 2;
    label = tts_word_before(label);
    if (tts_word_in(label, " is number no "))
        label = tts_word_before(label);
    bool ending = tts_cue_before(r->at, 2, " ending ends ") &&
                  tts_cue_before(r->at, 5, " account card mastercard number phone visa ");
    bool labelled =
        end - r->at >= 4 &&
        (ending || tts_word_in(label, tts_code_words) || (size == 5 && tts_state_name(label))) &&
        !(tts_is_any(*end, ".,") && tts_is_digit(end[1]));
    labelled |=
        size >= 5 &&
        tts_word_in(label, " booking confirmation invoice order reference ticket tracking ");
    labelled &= !tts_is_plural_noun(tts_word_after(end)); /* as in "order 5000 copies" */
    labelled |= tts_word_in(label, calling) && end - r->at == 3 &&
                (end[-1] == end[-2] || end[-2] == '1') && end[-1] != '0' &&
                (!*end || !tts_is_digit(end[1])) && !tts_is_plural_noun(tts_word_after(end));
    bool serial = (size >= 5 && (tts_is_letter(r->at[-1]) || r->at[-1] == '#')) ||
                  (r->at[-1] == '*' && size < 4 && tts_cue_before(r->at, 3, calling));
    if (!labelled && !serial && (ngroups < 3 || *end == '='))
        return false;
    for (; r->at < end; r->at++) {
        if (*r->at == '-')
            tts_say_mark(r, ",");
        tts_say_digits(r, r->at, 1);
    }
    return true;
}
