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

bool tts_street_follows(const char *at)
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
    if (!tts_street_follows(rest))
        return false;
    tts_say_pairs(r, number);
    r->at = end;
    return true;
}

/* Expands a state's code before a ZIP code. */
bool tts_read_state(struct tts_reading *r)
{
    const char *state =
        r->at[-1] == ' ' && tts_is_upper(r->at[1]) ? tts_state_name(r->at) : nullptr;
    if (!state || tts_count_digits(tts_word_after(r->at + 2)) != 5 ||
        (r->at[-2] != ',' && !tts_is_upper(*tts_word_before(r->at))))
        return false;
    tts_say(r, state);
    r->at += 2;
    return true;
}

/* Reads the party and the state that follow a politician's name, as in "(D-Calif.)". */
bool tts_read_party(struct tts_reading *r)
{
    const char *state = r->at + 2;
    if (!tts_is_any(*r->at, "DR") || r->at[1] != '-' ||
        (r->at[-1] != '(' && (r->at[-1] != ' ' || r->at[-2] != ',')))
        return false;
    const struct tts_abbreviation *short_form = tts_abbreviation_find(state);
    if (!tts_state_name(state) && !(short_form && short_form->use == TTS_AFTER_TOWN))
        return false;
    tts_say(r, *r->at == 'D' ? "Democrat of" : "Republican of");
    r->at = state;
    if (tts_state_name(state)) {
        tts_say(r, tts_state_name(state));
        r->at += 2;
    }
    return true;
}
