/* Numbers as they are written, for the rules that read them. */
#include <strings.h>

#include "text/reading.h"

size_t tts_count_digits(const char *at)
{
    size_t count = 0;
    while (tts_is_digit(at[count]))
        count++;
    return count;
}

bool tts_scan_digits(const char **at, size_t least, size_t most, unsigned *value)
{
    size_t count = tts_count_digits(*at);
    if (count < least || count > most)
        return false;
    *value = 0;
    for (size_t i = 0; i < count; i++)
        *value = *value * 10 + (unsigned)((*at)[i] - '0');
    *at += count;
    return true;
}

bool tts_scan_number(const char **at, struct tts_number *n)
{
    const char *end = *at + tts_count_digits(*at);
    bool may_group = end > *at && end - *at <= 3;
    while (may_group && *end == ',' && tts_count_digits(end + 1) == 3)
        end += 4;
    /* Indian numbering groups by twos above the thousands, as in 12,34,567. */
    const char *lakhs = end;
    while (may_group && end - *at < 3 && lakhs - end < 12 && *lakhs == ',' &&
           tts_count_digits(lakhs + 1) == 2)
        lakhs += 3;
    if (lakhs > end && *lakhs == ',' && tts_count_digits(lakhs + 1) == 3 && lakhs[4] != ',')
        end = lakhs + 4;
    *n = (struct tts_number){.whole = *at, .whole_size = (size_t)(end - *at), .fraction = end + 1};
    for (const char *digit = *at; digit < end; digit++)
        if (*digit != ',' && ++n->ndigits <= 18)
            n->value = n->value * 10 + (uint64_t)(*digit - '0');
    n->nfraction = *end == '.' ? tts_count_digits(end + 1) : 0;
    *at = n->nfraction ? n->fraction + n->nfraction : end;
    return n->ndigits || n->nfraction;
}

bool tts_scan_minus(const char **at)
{
    return **at == '-' && (tts_run_starts(*at) || tts_is_any((*at)[-1], "(=^*/,")) &&
           tts_skip(at, "-");
}

unsigned tts_roman_value(const char *text, size_t size)
{
    static const char *const places[4][10] = {
        {"", "m", "mm"},
        {"", "c", "cc", "ccc", "cd", "d", "dc", "dcc", "dccc", "cm"},
        {"", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"},
        {"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}};
    unsigned value = 0;
    size_t used = 0;
    for (size_t place = 0; place < TTS_COUNT(places); place++) {
        unsigned digit = 9;
        while (!places[place][digit] ||
               strncasecmp(text + used, places[place][digit], strlen(places[place][digit])) != 0)
            digit--;
        used += strlen(places[place][digit]);
        value = 10 * value + digit;
    }
    return used == size ? value : 0;
}

static bool reaches_equals(const char *at, int step)
{
    enum { REACH = 40 };
    for (int i = 0; i < REACH && *at != '='; i++, at += step) {
        bool variable = tts_is_lower(*at) && !tts_is_letter(at[-1]) && !tts_is_letter(at[1]);
        if (!variable && !tts_is_any(*at, "0123456789 \t.+-*/^()") &&
            !(*at == ',' && tts_is_digit(at[1])))
            break;
    }
    return *at == '=';
}

bool tts_in_equation(const char *at)
{
    return reaches_equals(at, -1) || reaches_equals(at, 1);
}
