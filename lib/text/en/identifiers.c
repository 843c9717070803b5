/* Rules for numbers that name a thing and count nothing: flights, models, ports and errors. */
#include "text/en/english.h"

static const char named_by_number[] = " airbus apartment apt boeing bus cessna chmod error exit "
                                      "flight form gate highway hwy interstate"
                                      " model port ports rm room route rte status ste suite ";

/* Whether capitals name the series, as in "A320", "I-405" or "HTTP 404". */
static bool follows_series(const char *number)
{
    const char *end = tts_is_any(number[-1], " -") ? number - 1 : number, *word = end;
    while (end - word < 6 && word[-1] >= 'A' && word[-1] <= 'Z')
        word--;
    if (!tts_word_starts(word) || tts_word_in(word, " ad bc ce usd eur gbp "))
        return false;
    return *end == ' ' ? end - word > 1 && tts_is_initialism(word, (size_t)(end - word))
                       : word < end;
}

static bool is_identifier(const struct tts_reading *r, const char *end, unsigned value)
{
    const char *number = r->at, *next = tts_word_after(end);
    if (*end == '(' && tts_is_letter(end[1]) && end[2] == ')') /* a plan such as a 401(k) */
        return true;
    if (number[-1] == ':' && tts_is_alnum(number[-2]) && r->amount == TTS_ADDRESS)
        return true;
    if (number[-1] == '-' && r->amount == TTS_NAME)
        return true;
    if ((tts_is_any(*end, ".,:/") && tts_is_digit(end[1])) || tts_is_any(*end, "%s") ||
        (value >= 1900 && value < 2100 && number[-1] == ' '))
        return false;
    if (tts_word_in(tts_word_before(number), named_by_number))
        return tts_word_ends(end) || (tts_is_upper(*end) && tts_word_ends(end + 1));
    if (tts_word_in(next, " error errors status ") && end - number == 3 && value >= 400 &&
        value < 600 && value % 100 < 32)
        return tts_cue_before(number, 1, " a an the ");
    return follows_series(number) && !(*end == '-' && number[-1] == ' ') &&
           (number[-1] != ' ' || (!tts_is_plural_noun(next) && !tts_is_unit(tts_past_space(end))));
}

/* Says three or four digits in two halves, as in "four oh four". */
bool tts_read_identifier(struct tts_reading *r)
{
    const char *end = r->at;
    unsigned value;
    if (*end == '0' || !tts_scan_digits(&end, 3, 4, &value) || !is_identifier(r, end, value))
        return false;
    if (value % 1000)
        tts_say_pairs(r, value);
    else
        tts_say_number(r, value, TTS_CARDINAL);
    r->at = end;
    if (*end == '(' && tts_is_letter(end[1]) && end[2] == ')') {
        tts_say_letter(r, end[1]);
        r->at += 3;
        if (*r->at == 's' && tts_word_ends(r->at + 1)) {
            tts_say_ending(r, "'s");
            r->at++;
        }
    }
    r->amount = TTS_NAME;
    return true;
}

/* Reads the colon between a host and its port. */
bool tts_read_port(struct tts_reading *r)
{
    if (*r->at != ':' || r->amount != TTS_ADDRESS || !tts_is_digit(r->at[1]))
        return false;
    tts_say(r, "port");
    r->at++;
    r->amount = TTS_ADDRESS;
    return true;
}
