/* Rules for what joins numbers: ranges, scores, sums and powers. */
#include "text/en/english.h"

/* Whether a hyphen or a colon joins a range, a score or a ratio, and not the parts of a code. */
static bool joins_pair(const struct tts_reading *r, const char *next)
{
    struct tts_number second;
    bool spaced = r->at[-1] == ' ' || r->at[1] == ' ';
    const char *run = tts_before_space(r->at);
    while (tts_is_digit(run[-1]))
        run--;
    if (r->amount == TTS_NAME)
        return false;
    if (utf8proc_category(tts_first_char(next)) == UTF8PROC_CATEGORY_SC)
        return *r->at == '-' && r->amount == TTS_MEASURE;
    if (!tts_is_digit(*next) || (run[-1] == '-' && tts_is_letter(run[-2])) ||
        (tts_is_letter(run[-1]) && tts_is_digit(*run)) || (r->at[-1] == ' ') != (r->at[1] == ' '))
        return false;
    tts_scan_number(&next, &second);
    bool padded = second.ndigits > 1 && *second.whole == '0' && r->value < 1000 && *next != ':';
    if (*r->at == ':')
        return !spaced && !padded && tts_after_number(r) && r->value < 1000;
    return !padded && second.ndigits <= 18 && (!r->value || second.value / 2000 <= r->value);
}

/* Returns the words for the sign at r->at, which may be "", or null if it is no operator. */
static const char *operator_words(const struct tts_reading *r)
{
    const char *next = tts_past_space(r->at + 1);
    bool operand =
        tts_is_any(*next, "0123456789(") || (tts_is_lower(*next) && tts_word_ends(next + 1));
    bool arithmetic = operand && (r->amount || r->at[-1] == ' ') &&
                      (r->at[-1] == ' ') == (r->at[1] == ' ') && tts_in_equation(r->at);
    struct tts_number second;
    bool between_numbers = r->amount && tts_is_digit(*next);
    if (*r->at == '*')
        return arithmetic || between_numbers ? "times" : nullptr;
    /* What is given as "range = 3-5" is no sum. */
    if (arithmetic && *r->at == '-' && r->at[1] != ' ' && between_numbers && !strchr(next, '=') &&
        tts_scan_number(&(const char *){next}, &second) && second.value > r->value)
        return "to";
    if (arithmetic && *r->at != ':')
        return *r->at == '-' ? "minus" : "divided by";
    if (*r->at != '/')
        return r->amount && joins_pair(r, next) ? "to" : nullptr;
    if (r->amount == TTS_MEASURE && r->value && tts_is_digit(*next) && !tts_is_digit(r->at[-1]))
        return "or"; /* one measure in two units */
    /* The slash is silent in 24/7, 9/11 and 1990/91. */
    bool silent = r->value == 24 || r->value == 9 || r->value >= 1000;
    return between_numbers && silent ? "" : nullptr;
}

/* An en dash with spaces round it comes here as a dash, which only a sum or a range can overrule.
 */
static bool read_spaced_dash(struct tts_reading *r)
{
    const char *next = r->at;
    struct tts_number second;
    if (!r->amount || r->at[-1] != ' ' || !tts_skip(&next, TTS_DASH " ") ||
        !tts_scan_number(&(const char *){next}, &second))
        return false;
    bool is_range = second.value > r->value && second.value / 10 <= r->value;
    bool is_minus = tts_in_equation(next);
    if (!is_minus && !is_range)
        return false;
    tts_say(r, is_minus ? "minus" : "to");
    r->at = next;
    return true;
}

bool tts_read_operator(struct tts_reading *r)
{
    if (r->punctuation < TTS_PUNCTUATION_ALL && read_spaced_dash(r))
        return true;
    const char *said = tts_is_any(*r->at, "-:*/") ? operator_words(r) : nullptr;
    if (!said || r->punctuation == TTS_PUNCTUATION_ALL)
        return false;
    tts_say(r, said);
    r->amount = TTS_NO_AMOUNT;
    r->at++;
    return true;
}

/* The letters in 10x20, 3x and 1e-5. */
bool tts_read_times_sign(struct tts_reading *r)
{
    if (!r->amount)
        return false;
    const char *next = r->at + 1, *exponent = tts_is_any(*next, "+-") ? next + 1 : next;
    bool tight = tts_is_digit(r->at[-1]);
    if ((*r->at | 0x20) == 'x' && tts_is_digit(*tts_past_space(next)) && r->value) {
        bool power = strncmp(tts_past_space(next), "10", 2) == 0 &&
                     tts_is_among(tts_first_char(tts_past_space(next) + 2), "^⁻⁰¹²³⁴⁵⁶⁷⁸⁹");
        tts_say(r, power || tts_in_equation(r->at) ? "times" : "by");
    } else if (*r->at == 'x' && tight && tts_word_ends(next) && !tts_in_equation(r->at) &&
               !tts_is_any(*tts_past_space(next), "+-^")) {
        tts_say(r, "times");
    } else if ((*r->at | 0x20) == 'e' && tight && r->value < 10 && tts_is_digit(*exponent) &&
               tts_count_digits(exponent) < 3 &&
               tts_word_ends(exponent + tts_count_digits(exponent))) {
        tts_say(r, *next == '-' ? "times ten to the power of minus" : "times ten to the power of");
        next = *exponent == '0' && tts_is_digit(exponent[1]) ? exponent + 1 : exponent;
    } else {
        return false;
    }
    r->at = next;
    return true;
}

static int superscript_digit(int32_t c)
{
    if (c == 0xB9)
        return 1;
    if (c == 0xB2 || c == 0xB3)
        return c - 0xB0;
    return c == 0x2070 || (c >= 0x2074 && c <= 0x2079) ? c - 0x2070 : -1;
}

/* Reads the exponent in x², 2^10 or 10⁻³. A superscript after a word is a footnote's number. */
bool tts_read_power(struct tts_reading *r)
{
    const char *at = r->at, *base = tts_before_space(at);
    if (*at != '^' && !(*at & 0x80))
        return false;
    bool caret = tts_skip(&at, "^"), minus = tts_skip(&at, caret ? "-" : "⁻");
    bool term = r->amount || base[-1] == ')' || base[-1] == '\t' ||
                (tts_is_letter(base[-1]) && !tts_is_letter(base[-2]));
    /* A caret and figures straight after a word are a power too, as in sin^2. */
    term |= caret && tts_is_letter(r->at[-1]) && tts_is_digit(*at);
    unsigned power = 0;
    const char *first = at;
    if (caret && term && !minus && (*at == '(' || (tts_is_letter(*at) && tts_word_ends(at + 1)))) {
        tts_say(r, "to the power of");
        r->at = at;
        return true;
    }
    at = caret ? tts_past_space(at) : at;
    if (caret &&
        (!term || !tts_scan_digits(&at, 1, 9, &power) || (*at == '.' && tts_is_digit(at[1]))))
        return false;
    while (!caret && power < 100000 && superscript_digit(tts_first_char(at)) >= 0)
        power = 10 * power + (unsigned)superscript_digit(tts_utf8_next(&at));
    if (at == first)
        return false;
    if (term && !minus && (power == 2 || power == 3)) {
        tts_say(r, power == 2 ? "squared" : "cubed");
    } else {
        tts_say(r, !term ? "note" : "to the power of");
        tts_say(r, minus ? "minus" : "");
        tts_say_number(r, power, TTS_CARDINAL);
    }
    r->amount = term ? TTS_MANY : TTS_NO_AMOUNT;
    r->at = at;
    return true;
}
