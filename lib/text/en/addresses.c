/* Rules for street addresses. The words for streets are among the abbreviations. */
#include "text/en/english.h"

static const char *const states[][2] = {
#include "text/en/states.def"
};

const char *tts_state_name(const char *text)
{
    for (size_t i = 0; i < TTS_COUNT(states) && tts_is_upper(*text); i++)
        if (strncmp(text, states[i][0], 2) == 0 && tts_word_ends(text + 2))
            return states[i][1];
    return nullptr;
}

/* Whether the name of a street comes after `at`, as "N. Elm St" or "5th Avenue" does. */
static bool street_follows(const char *at)
{
    for (size_t nwords = 0; nwords < 5 && *at == ' '; nwords++) {
        const char *word = at + 1;
        if (nwords && tts_word_in(word, tts_streets) &&
            (tts_is_upper(*word) || tts_is_digit(*tts_word_before(word))))
            return true;
        if (!tts_is_upper(*word) &&
            !(tts_is_digit(*word) && tts_word_in(word + tts_count_digits(word), " st nd rd th ")))
            return false;
        at = word + strcspn(word, " ,;:");
        at += tts_stop_size(at);
    }
    return false;
}

bool tts_read_house_number(struct tts_reading *r)
{
    const char *end = r->at;
    unsigned number;
    if (*end == '0' || !tts_run_starts(end) || !tts_scan_digits(&end, 3, 4, &number) ||
        number % 1000 == 0)
        return false;
    const char *rest = tts_is_letter(*end) && end[1] == ' ' ? end + 1 : end; /* as in 221B */
    bool room =
        tts_word_in(tts_word_before(r->at), " room rm suite ste apt apartment flight route ") &&
        tts_word_ends(rest) && !(tts_is_any(*end, ".,") && tts_is_digit(end[1]));
    if (!room && !street_follows(rest))
        return false;
    tts_say_pairs(r, number);
    r->at = end;
    return true;
}

/* Expands a compass point beside a street's name, and a state's code before a ZIP code. */
bool tts_read_address_word(struct tts_reading *r)
{
    static const char *const points[][2] = {
        {"NE", "northeast"}, {"NW", "northwest"}, {"SE", "southeast"}, {"SW", "southwest"},
        {"N", "north"},      {"S", "south"},      {"E", "east"},       {"W", "west"}};
    if (!tts_is_upper(r->at[0]) || tts_is_lower(r->at[1]) || r->at[-1] != ' ')
        return false;
    const char *state = tts_state_name(r->at), *before = tts_word_before(r->at);
    if (state && tts_count_digits(tts_word_after(r->at + 2)) == 5 &&
        (r->at[-2] == ',' || tts_is_upper(*before))) {
        tts_say(r, state);
        r->at += 2;
        return true;
    }
    for (size_t i = 0; i < TTS_COUNT(points); i++) {
        const char *end = r->at;
        if (!tts_skip(&end, points[i][0]) || !tts_word_ends(end))
            continue;
        if (tts_is_digit(*before) ? !street_follows(end + tts_stop_size(end))
                                  : !points[i][0][1] || !tts_word_in(before, tts_streets))
            return false;
        tts_say(r, points[i][1]);
        r->at = end;
        tts_skip_stop(r, !tts_is_digit(*before));
        return true;
    }
    return false;
}
