/* The English names of numbers. */
#include "text/en/english.h"

static const char *const small[] = {"zero",    "one",     "two",       "three",    "four",
                                    "five",    "six",     "seven",     "eight",    "nine",
                                    "ten",     "eleven",  "twelve",    "thirteen", "fourteen",
                                    "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"};
static const char *const tens[] = {"twenty", "thirty",  "forty",  "fifty",
                                   "sixty",  "seventy", "eighty", "ninety"};
static const char *const groups[] = {"thousand", "million", "billion", "trillion", "quadrillion"};

static void say_below_thousand(struct tts_reading *r, unsigned number, bool after_more)
{
    if (number >= 100) {
        tts_say(r, small[number / 100]);
        tts_say(r, "hundred");
    }
    unsigned rest = number % 100;
    if (rest && tts_is_british(r) && (number >= 100 || after_more))
        tts_say(r, "and");
    if (rest >= 20) {
        tts_say(r, tens[rest / 10 - 2]);
        rest %= 10;
    }
    if (rest)
        tts_say(r, small[rest]);
}

/* Replaces the ending of the word just said, if it has that one. */
static bool swap_ending(struct tts_buffer *said, const char *from, const char *to)
{
    if (!tts_buffer_ends_with(said, from))
        return false;
    tts_buffer_cut(said, said->size - strlen(from));
    tts_buffer_string(said, to);
    return true;
}

void tts_inflect(struct tts_reading *r, enum tts_form form)
{
    static const char *const ordinals[][2] = {
        {"one", "first"},    {"two", "second"}, {"three", "third"}, {"ve", "fth"},
        {"eight", "eighth"}, {"nine", "ninth"}, {"y", "ieth"},      {"", "th"}};
    for (size_t i = 0; (form == TTS_ORDINAL || form == TTS_FRACTIONS) && i < TTS_COUNT(ordinals);
         i++)
        if (swap_ending(&r->said, ordinals[i][0], ordinals[i][1]))
            break;
    bool plural = form == TTS_PLURAL || form == TTS_FRACTIONS;
    if (plural && !swap_ending(&r->said, "y", "ies") && !swap_ending(&r->said, "x", "xes"))
        tts_buffer_string(&r->said, "s");
}

void tts_say_number(struct tts_reading *r, uint64_t number, enum tts_form form)
{
    if (!number)
        tts_say(r, small[0]);
    uint64_t unit = (TTS_NUMBER_MAX + 1) / 1000;
    for (size_t group = TTS_COUNT(groups); group--; unit /= 1000) {
        if (number / unit % 1000) {
            say_below_thousand(r, (unsigned)(number / unit % 1000), false);
            tts_say(r, groups[group]);
        }
    }
    say_below_thousand(r, (unsigned)(number % 1000), number >= 1000);
    tts_inflect(r, form);
}

void tts_say_pairs(struct tts_reading *r, uint64_t number)
{
    tts_say_number(r, number / 100, TTS_CARDINAL);
    if (number % 100 < 10)
        tts_say(r, number % 100 ? "oh" : "hundred");
    say_below_thousand(r, (unsigned)(number % 100), false);
}

void tts_say_count(struct tts_reading *r, uint64_t number, const char *one, const char *many)
{
    tts_say_number(r, number, TTS_CARDINAL);
    tts_say(r, number == 1 ? one : many);
}

void tts_say_year(struct tts_reading *r, uint64_t year, enum tts_form form)
{
    if (year < 1000 || year % 1000 < 10) {
        tts_say_number(r, year, form);
        return;
    }
    tts_say_pairs(r, year);
    tts_inflect(r, form);
}

void tts_say_digits(struct tts_reading *r, const char *digits, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (tts_is_digit(digits[i]))
            tts_say(r, small[digits[i] - '0']);
}

void tts_say_whole(struct tts_reading *r, const struct tts_number *n, enum tts_form form)
{
    /* Nobody writes a quantity with a zero in front, or of ten digits with no comma. */
    bool code =
        (n->ndigits > 1 && *n->whole == '0') || (n->ndigits > 9 && n->ndigits == n->whole_size);
    if (n->ndigits > 18 || (code && form == TTS_CARDINAL))
        tts_say_digits(r, n->whole, n->whole_size);
    else if (n->ndigits)
        tts_say_number(r, n->value, form);
}

void tts_say_decimal(struct tts_reading *r, const struct tts_number *n)
{
    tts_say_whole(r, n, TTS_CARDINAL);
    if (n->nfraction)
        tts_say(r, "point");
    tts_say_digits(r, n->fraction, n->nfraction);
    r->amount = n->value == 1 && !n->nfraction ? TTS_ONE : TTS_MANY;
    r->value = n->value;
}
