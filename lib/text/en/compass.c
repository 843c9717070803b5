/* The rule for the points of the compass, in weather, directions and addresses. */
#include "text/en/english.h"

static const char moving[] = " bear blocks continue drive due exit facing go going head heading km"
                             " kilometers kilometres meters mi mile miles moving nm proceed"
                             " swell travel traveling travelling walk wind winds ";
static const char placed[] = " breeze coast corner edge entrance gale gales gusts horizon quadrant"
                             " side sky swell wind winds ";

static const char *name_of(char letter)
{
    static const char *const names[] = {"north", "south", "east", "west"};
    static const char letters[] = "NSEW";
    return names[strchr(letters, letter) - letters];
}

/* Whether the number of a road ends there, as in "I-95" or "Route 9". */
static bool follows_road(const char *at)
{
    const char *number = tts_number_before(at);
    return tts_is_digit(*number) && tts_is_any(number[-1], " -") &&
           tts_cue_before(number, 1, " highway hwy i interstate route rte sr us ");
}

/* Whether it ends a latitude that a longitude follows, or that longitude. */
static bool in_position(const char *at)
{
    if (tts_is_any(*at, "EW")) {
        const char *last = tts_before_space(tts_number_before(at));
        last -= last[-1] == ',' ? 1 : 0;
        return tts_is_any(last[-1], "NS") && tts_word_starts(last - 1) == (last[-2] == ' ');
    }
    const char *next = tts_past_space(at[1] == ',' ? at + 2 : at + 1);
    struct tts_number longitude;
    return tts_scan_number(&next, &longitude) && tts_is_any(*tts_past_space(next), "EW") &&
           tts_word_ends(tts_past_space(next) + 1);
}

static bool is_direction(const struct tts_reading *r, size_t size)
{
    const char *at = r->at, *end = at + size, *before = tts_word_before(at);
    const char *next = tts_word_after(end);
    if (size == 1 && r->amount &&
        (in_position(at) ||
         tts_is_among(tts_first_char(tts_utf8_back(tts_before_space(at))), "°′″")))
        return true;
    if (!tts_run_starts(at) || tts_is_any(*end, "&-/") || (*end == '.' && !tts_word_ends(end + 1)))
        return false;
    if (follows_road(at) || tts_word_in(before, moving) || tts_word_in(next, placed))
        return true;
    /* A name may have an initial, as "John N. Street" does. */
    if (tts_street_follows(end + tts_stop_size(end)))
        return size > 1 || !tts_is_upper(*before) || tts_word_in(before, tts_sentence_starters);
    if (tts_word_in(before, " the ") && tts_cue_before(at, 2, " from to toward towards "))
        return size > 1 || tts_cue_near(at, " km knots miles mph wind winds ");
    if (size == 3) /* all but one of which are nothing else */
        return strncmp(at, "SSE", 3) != 0 || tts_cue_near(at, placed);
    return size == 2 &&
           (tts_word_in(before, tts_streets) || tts_cue_before(at, 4, " wind winds ") ||
            (tts_word_in(before, " across in of over ") && tts_is_upper(*next) &&
             tts_is_lower(next[1])));
}

bool tts_read_compass(struct tts_reading *r)
{
    size_t size = strspn(r->at, "NSEW");
    if (size == 1 && r->at[1] == 'B' && tts_word_ends(r->at + 2) && tts_word_starts(r->at) &&
        (follows_road(r->at) || tts_cue_after(r->at + 2, 1, " i lane lanes route traffic us "))) {
        tts_say(r, name_of(*r->at));
        tts_buffer_string(&r->said, "bound");
        r->at += 2;
        return true;
    }
    if (!size || !tts_word_ends(r->at + size) || tts_is_letter(r->at[-1]) ||
        !tts_word_in(r->at, " n s e w ne nw se sw nne ene ese sse ssw wsw wnw nnw ") ||
        !is_direction(r, size))
        return false;
    bool before_street = tts_street_follows(r->at + size + tts_stop_size(r->at + size));
    if (size != 2)
        tts_say(r, name_of(*r->at));
    if (size > 1) {
        tts_say(r, name_of(r->at[size - 2]));
        tts_buffer_string(&r->said, name_of(r->at[size - 1]));
    }
    r->at += size;
    tts_skip_stop(r, !before_street);
    return true;
}
