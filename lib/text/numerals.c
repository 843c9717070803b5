/* The English names of numbers. */
#include "text/english.h"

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
    if (rest && r->british && (number >= 100 || after_more))
        tts_say(r, "and");
    if (rest >= 20)
        tts_say(r, tens[rest / 10 - 2]);
    if (rest >= 20 ? rest % 10 : rest)
        tts_say(r, small[rest >= 20 ? rest % 10 : rest]);
}

/* Changes the ending of the word just said, by the first of these pairs that fits. */
static void inflect(struct tts_reading *r, enum tts_form form)
{
    static const char *const ordinals[][2] = {
        {"one", "first"},    {"two", "second"}, {"three", "third"}, {"ve", "fth"},
        {"eight", "eighth"}, {"nine", "ninth"}, {"y", "ieth"},      {"", "th"}};
    static const char *const plurals[][2] = {{"y", "ies"}, {"x", "xes"}, {"", "s"}};
    if (form == TTS_CARDINAL || r->said.failed)
        return;
    for (const char *const(*pair)[2] = form == TTS_PLURAL ? plurals : ordinals;; pair++) {
        size_t size = strlen((*pair)[0]);
        if (r->said.size >= size && strcmp(r->said.data + r->said.size - size, (*pair)[0]) == 0) {
            tts_buffer_cut(&r->said, r->said.size - size);
            tts_buffer_string(&r->said, (*pair)[1]);
            break;
        }
    }
    if (form == TTS_FRACTIONS)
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
    inflect(r, form);
}

void tts_say_year(struct tts_reading *r, uint64_t year, enum tts_form form)
{
    if (year < 1000 || year % 1000 < 10) {
        tts_say_number(r, year, form);
        return;
    }
    tts_say_number(r, year / 100, TTS_CARDINAL);
    if (year % 100 < 10)
        tts_say(r, year % 100 ? "oh" : "hundred");
    say_below_thousand(r, (unsigned)(year % 100), false);
    inflect(r, form);
}

void tts_say_digits(struct tts_reading *r, const char *digits, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (tts_is_digit(digits[i]))
            tts_say(r, small[digits[i] - '0']);
}
