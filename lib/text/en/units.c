/* The rule for units of measure. */
#include "text/en/english.h"

static const struct unit {
    const char *written, *one;
    const char *many;          /* null where it only adds an s */
    enum { ANY, TIGHT } space; /* a TIGHT unit must touch its number, as it is also a word */
} units[] = {
#include "text/en/units.def"
};

struct measure {
    const struct unit *unit;
    const char *power; /* "square", "cubic" or "" */
    const char *end;
};

static bool scan_unit(struct measure *m, const char *at)
{
    bool spaced = at[-1] == ' ';
    m->power = "";
    if (tts_skip(&at, "sq"))
        m->power = "square";
    else if (tts_skip(&at, "cu "))
        m->power = "cubic";
    if (*m->power)
        at = tts_past_space(at + tts_stop_size(at));
    for (m->unit = units; m->unit < units + TTS_COUNT(units); m->unit++) {
        m->end = at;
        if (*m->unit->written != *at || !tts_skip(&m->end, m->unit->written))
            continue;
        bool length = strstr(m->unit->one, "meter") || tts_word_in(at, " in ft yd mi ");
        if (length && !*m->power && (tts_skip(&m->end, "²") || tts_skip(&m->end, "2")))
            m->power = "square";
        else if (length && !*m->power && (tts_skip(&m->end, "³") || tts_skip(&m->end, "3")))
            m->power = "cubic";
        bool initial = m->end == at + 1 && tts_is_letter(*at) &&
                       (tts_is_any(*m->end, "-'&") ||
                        (*m->end == '.' &&
                         (tts_is_upper(*at) ? spaced && m->end[1] : !tts_word_ends(m->end + 1))));
        bool stopped = *m->end == '.' && m->end[1] == ' ' && !tts_is_upper(m->end[2]);
        bool sized =
            *at == 'i' && tts_word_in(tts_word_after(m->end), " by deep of tall thick wide x ");
        bool ends = tts_word_ends(m->end) || (tts_word_starts(m->end) && tts_is_digit(*m->end));
        if (ends && !initial && (m->unit->space == ANY || !spaced || stopped || sized || *m->power))
            return true;
    }
    return false;
}

bool tts_is_unit(const char *text)
{
    return *text && scan_unit(&(struct measure){}, text);
}

static void say_measure(struct tts_reading *r, const struct measure *m, bool many)
{
    tts_say(r, m->power);
    const char *name = many && m->unit->many ? m->unit->many : m->unit->one;
    tts_say(r, name);
    if (tts_is_british(r) && (tts_ends_with(name, "meter") || tts_ends_with(name, "liter")) &&
        !r->said.failed)
        memcpy(r->said.data + r->said.size - 2, (char[]){'r', 'e'}, 2);
    tts_buffer_string(&r->said, many && !m->unit->many ? "s" : "");
    r->at = m->end;
    if (tts_is_letter(r->at[-1]) && *r->at == '.' && r->at[1] == ' ')
        tts_skip_stop(r, true);
    r->amount = TTS_MEASURE;
}

/* Returns the unit of a quote that follows a number, as in 27" or 8'; or null. */
static const char *unit_of_mark(const struct tts_reading *r)
{
    const char *at = r->at;
    if (!tts_is_any(*at, "\"'") || tts_is_letter(at[-1]) || at[-1] == ' ' || r->value >= 1000 ||
        tts_number_before(at)[-1] == *at || !tts_is_unit_mark(at))
        return nullptr;
    if (*at == '"' || at[1] == '\'')
        return "in";
    bool is_minute = tts_cue_near(at, " goal goals minute minutes penalty scored ");
    return is_minute ? nullptr : "ft";
}

static const struct unit *find_unit(const char *written)
{
    const struct unit *unit = units;
    while (strcmp(unit->written, written) != 0)
        unit++;
    return unit;
}

/* Reads the rest of a height such as 5'10". */
static bool read_feet(struct tts_reading *r)
{
    const char *at = r->at;
    unsigned inches;
    if ((!tts_skip(&at, "'") && !tts_skip(&at, "′")) || !tts_is_digit(r->at[-1]) || r->value > 9)
        return false;
    at = tts_past_space(at);
    const char *digits = at;
    if (!tts_scan_digits(&at, 1, 2, &inches) || inches > 11 ||
        (!tts_skip(&at, "\"") && !tts_skip(&at, "″") && !tts_skip(&at, "''")))
        return false;
    tts_say(r, r->amount == TTS_ONE ? "foot" : "feet");
    r->at = digits;
    tts_say_count(r, inches, "inch", "inches");
    r->at = at;
    return true;
}

bool tts_read_unit(struct tts_reading *r)
{
    struct measure m;
    if (!r->amount)
        return false;
    const char *divisor = tts_past_space(r->at + 1);
    if (*r->at == '/' && tts_is_letter(*divisor)) { /* "km/h", "$5/month" */
        bool known = scan_unit(&m, divisor);
        if (!known && (r->amount != TTS_MEASURE || !tts_is_lower(*divisor)))
            return false;
        tts_say(r, "per");
        r->at = divisor;
        if (known)
            say_measure(r, &m, false);
        if (known && tts_skip(&r->at, "²"))
            tts_say(r, "squared");
        return true;
    }
    if (!tts_after_number(r))
        return false;
    if (read_feet(r))
        return true;
    /* "A 5-km run" has the singular. */
    bool attributive = *r->at == '-' && tts_is_letter(r->at[1]) && tts_is_letter(r->at[2]);
    const char *mark = unit_of_mark(r), *number = tts_number_before(r->at);
    if (mark)
        m = (struct measure){find_unit(mark), "", r->at + (r->at[1] == '\'' ? 2 : 1)};
    else if (!scan_unit(&m, attributive ? r->at + 1 : r->at))
        return false;
    /* In recipes a pt. is no point. */
    static const struct unit pint = {"pt", "pint", nullptr, ANY};
    if (strcmp(m.unit->written, pint.written) == 0 && *m.end == '.' && r->value < 5)
        m.unit = &pint;
    attributive |= tts_modifies_noun(
        number, m.end + (m.end[0] == '.' && tts_is_lower(*tts_word_after(m.end + 1)) ? 1 : 0));
    say_measure(r, &m, r->amount == TTS_MANY && !attributive);
    return true;
}

/* Reads a prescription's "q6h". */
bool tts_read_dose_interval(struct tts_reading *r)
{
    const char *end = r->at + 1;
    unsigned hours;
    if (*r->at != 'q' || !tts_word_starts(r->at) || !tts_scan_digits(&end, 1, 2, &hours) ||
        !tts_word_in(end, " h hr ") || !tts_word_ends(end + strspn(end, "hr")))
        return false;
    tts_say(r, "every");
    tts_say_count(r, hours, "hour", "hours");
    r->at = end + strspn(end, "hr");
    return true;
}
