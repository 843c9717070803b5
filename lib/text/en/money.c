/* The rule for sums of money. */
#include "text/en/english.h"

/* Each row comes before any whose sign is a prefix of its own. */
static const struct currency {
    const char *sign, *code, *one, *many, *one_part, *parts;
} currencies[] = {{"$", "$", "dollar", "dollars", "cent", "cents"},
                  {"US$", "USD", "U S dollar", "U S dollars", "cent", "cents"},
                  {"A$", "AUD", "Australian dollar", "Australian dollars", "cent", "cents"},
                  {"C$", "CAD", "Canadian dollar", "Canadian dollars", "cent", "cents"},
                  {"NZ$", "NZD", "New Zealand dollar", "New Zealand dollars", "cent", "cents"},
                  {"HK$", "HKD", "Hong Kong dollar", "Hong Kong dollars", "cent", "cents"},
                  {"R$", "BRL", "real", "reals", "centavo", "centavos"},
                  {"£", "GBP", "pound", "pounds", "penny", "pence"},
                  {"€", "EUR", "euro", "euros", "cent", "cents"},
                  {"¥", "JPY", "yen", "yen", nullptr, nullptr},
                  {"CNY", "RMB", "yuan", "yuan", nullptr, nullptr},
                  {"CHF", "CHF", "Swiss franc", "Swiss francs", "centime", "centimes"},
                  {"₹", "INR", "rupee", "rupees", "paisa", "paise"},
                  {"Rs.", "Rs", "rupee", "rupees", "paisa", "paise"},
                  {"₩", "KRW", "won", "won", nullptr, nullptr},
                  {"₽", "RUB", "ruble", "rubles", "kopek", "kopeks"},
                  {"₪", "ILS", "shekel", "shekels", nullptr, nullptr},
                  {"₺", "₺", "lira", "lira", nullptr, nullptr},
                  {"₿", "BTC", "bitcoin", "bitcoins", nullptr, nullptr}};

static const struct currency *scan_currency(const char **at)
{
    if (!tts_is_upper(**at) && **at != '$' && !(**at & 0x80))
        return nullptr;
    for (size_t i = 0; i < TTS_COUNT(currencies); i++) {
        const char *end = *at;
        if ((tts_skip(&end, currencies[i].sign) || tts_skip(&end, currencies[i].code)) &&
            !tts_is_letter(tts_first_char(end))) {
            *at = end;
            return &currencies[i];
        }
    }
    return nullptr;
}

/* The "m" of "$5m", or the word in "$5 million". */
static const char *scan_scale(const char **at)
{
    static const char *const scales[][2] = {{" k thousand ", "thousand"},
                                            {" m mn mm million ", "million"},
                                            {" b bn billion ", "billion"},
                                            {" t tn trillion ", "trillion"},
                                            {" lakh ", "lakh"},
                                            {" crore ", "crore"}};
    const char *word = tts_past_space(*at);
    for (size_t i = 0; i < TTS_COUNT(scales); i++) {
        if (tts_word_in(word, scales[i][0])) {
            *at = word;
            while (tts_is_letter(**at))
                ++*at;
            return scales[i][1];
        }
    }
    return nullptr;
}

static void say_money(struct tts_reading *r, const struct currency *currency,
                      const struct tts_number *n, bool attributive)
{
    size_t nfraction = n->nfraction;
    while (nfraction > 2 && n->fraction[nfraction - 1] == '0')
        nfraction--;
    if (!currency->parts || nfraction > 2 || n->ndigits > 18) {
        tts_say_decimal(r, n);
        tts_say(r, r->amount == TTS_ONE ? currency->one : currency->many);
        return;
    }
    unsigned parts = 0;
    for (size_t i = 0; i < 2; i++)
        parts = parts * 10 + (i < nfraction ? (unsigned)(n->fraction[i] - '0') : 0);
    if (n->value || !parts)
        tts_say_count(r, n->value, currency->one,
                      attributive && !parts ? currency->one : currency->many);
    if (n->value && parts)
        tts_say(r, "and");
    if (parts)
        tts_say_count(r, parts, currency->one_part, currency->parts);
}

/* "20€", "5.50 USD", and the pence of "50p". */
static bool read_sign_after(struct tts_reading *r)
{
    const char *at = r->at;
    struct tts_number n;
    tts_scan_number(&at, &n);
    bool pence = *at == 'p' && tts_word_ends(at + 1) && n.value < 100 && !n.nfraction &&
                 tts_run_starts(r->at);
    at = tts_past_space(at);
    const struct currency *currency = scan_currency(&at);
    if (pence)
        tts_say_count(r, n.value, "penny", "pence");
    else if (currency && !tts_is_digit(*tts_past_space(at)))
        say_money(r, currency, &n, false);
    else
        return false;
    r->at = pence ? at + 1 : at;
    r->amount = TTS_MEASURE;
    return true;
}

bool tts_read_money(struct tts_reading *r)
{
    if (tts_is_digit(*r->at))
        return read_sign_after(r);
    const char *first = r->at, *at = first;
    bool minus = tts_scan_minus(&at) && !r->amount;
    const struct currency *currency =
        tts_word_starts(at) || *at == '$' ? scan_currency(&at) : nullptr;
    struct tts_number n, upper;
    if (!currency || (*r->at == '-' && !minus))
        return false;
    at = tts_past_space(at);
    minus |= tts_skip(&at, "-");
    const char *digits = at;
    if (!tts_scan_number(&at, &n))
        return false;
    r->at = digits;
    if (minus)
        tts_say(r, "minus");
    const char *rest = at;
    bool range = tts_skip(&rest, "-");
    tts_skip(&rest, currency->sign);
    if (range && tts_scan_number(&rest, &upper) && !n.nfraction) {
        tts_say_decimal(r, &n);
        tts_say(r, "to");
        n = upper;
        at = rest;
    }
    const char *number_end = at, *scale = scan_scale(&at), *next = tts_word_after(at);
    /* "A $5 bill" takes the singular. In "$5 dollars", the currency is said only once. */
    bool attributive = tts_modifies_noun(first, at);
    if (scale) {
        tts_say_decimal(r, &n);
        r->at = number_end;
        tts_say(r, scale);
        if (strncasecmp(next, currency->one, strlen(currency->one)) != 0)
            tts_say(r, attributive ? currency->one : currency->many);
    } else if (!n.nfraction && strncasecmp(next, currency->one, strlen(currency->one)) == 0 &&
               tts_is_lower(*next)) {
        tts_say_decimal(r, &n);
    } else {
        say_money(r, currency, &n, attributive);
    }
    r->at = at;
    r->amount = TTS_MEASURE;
    r->value = 0;
    return true;
}
