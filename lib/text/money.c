/* The rule for sums of money, in English. */
#include <strings.h>

#include "text/english.h"

static const struct currency {
    const char *sign, *one, *many, *one_part, *parts;
} currencies[] = {{"$", "dollar", "dollars", "cent", "cents"},
                  {"£", "pound", "pounds", "penny", "pence"},
                  {"€", "euro", "euros", "cent", "cents"},
                  {"¥", "yen", "yen", NULL, NULL},
                  {"₹", "rupee", "rupees", "paisa", "paise"}};

static const struct currency *scan_currency(const char **at)
{
    for (size_t i = 0; i < TTS_COUNT(currencies); i++)
        if (tts_skip(at, currencies[i].sign))
            return &currencies[i];
    return NULL;
}

/* The "m" of "$5m". */
static const char *scan_scale(const char **at)
{
    static const char *const scales[][2] = {
        {"k", "thousand"}, {"m", "million"}, {"b", "billion"}, {"bn", "billion"}};
    for (size_t i = 0; i < TTS_COUNT(scales); i++) {
        size_t size = strlen(scales[i][0]);
        if (strncasecmp(*at, scales[i][0], size) == 0 && tts_word_ends(*at + size)) {
            *at += size;
            return scales[i][1];
        }
    }
    return NULL;
}

static void say_money(struct tts_reading *r, const struct currency *currency,
                      const struct tts_number *n)
{
    if (!currency->parts || n->nfraction > 2) {
        tts_say_decimal(r, n);
        tts_say(r, r->amount == TTS_ONE ? currency->one : currency->many);
        return;
    }
    unsigned parts = 0;
    for (size_t i = 0; i < 2; i++)
        parts = parts * 10 + (i < n->nfraction ? (unsigned)(n->fraction[i] - '0') : 0);
    if (n->value || n->ndigits > 18 || !parts) {
        if (n->ndigits > 18)
            tts_say_whole(r, n, TTS_CARDINAL);
        else
            tts_say_number(r, n->value, TTS_CARDINAL);
        tts_say(r, n->value == 1 ? currency->one : currency->many);
        if (parts)
            tts_say(r, "and");
    }
    if (parts) {
        tts_say_number(r, parts, TTS_CARDINAL);
        tts_say(r, parts == 1 ? currency->one_part : currency->parts);
    }
}

/* A sign that a space parts from its number, as in "$ 5" or "5 €". */
static bool read_lone_sign(struct tts_reading *r)
{
    const char *at = r->at;
    const struct currency *currency = scan_currency(&at);
    if (!currency || !tts_word_ends(at) || (*at == '.' && tts_is_digit(at[1])))
        return false;
    if (!*at && !r->amount && tts_is_digit(*tts_token_core(r->next)))
        r->owed = currency->many;
    else if (r->amount)
        tts_say(r, r->amount == TTS_ONE ? currency->one : currency->many);
    else
        return false;
    r->at = at;
    return true;
}

bool tts_read_money(struct tts_reading *r)
{
    if (read_lone_sign(r))
        return true;
    const char *at = r->at;
    bool minus = tts_scan_minus(r, &at);
    const struct currency *currency = scan_currency(&at);
    struct tts_number n, upper;
    if (!tts_scan_number(&at, &n))
        return false;
    if (!currency && n.ndigits && *at && !tts_is_digit(at[1])) /* "20€", but not "5$6" */
        currency = scan_currency(&at);
    if (!currency)
        return false;
    if (minus)
        tts_say(r, "minus");
    const char *rest = at;
    bool range = tts_skip(&rest, "-");
    tts_skip(&rest, currency->sign);
    if (range && tts_scan_number(&rest, &upper)) {
        tts_say_decimal(r, &n);
        tts_say(r, "to");
        n = upper;
        at = rest;
    }
    const char *scale = scan_scale(&at);
    if (scale) {
        tts_say_decimal(r, &n);
        tts_say(r, scale);
        tts_say(r, currency->many);
    } else if (!*at && r->next &&
               tts_word_in(r->next->text, " thousand million billion trillion ")) {
        tts_say_decimal(r, &n);
        r->owed = currency->many;
    } else {
        say_money(r, currency, &n);
    }
    r->at = at;
    return true;
}
