/* Rules for English abbreviations, initials, Roman numerals and symbols. */
#include <strings.h>

#include "text/english.h"

/* Where two are written alike, the first that suits its place wins. */
static const struct tts_abbreviation abbreviations[] = {
#include "text/abbreviations.def"
};

bool tts_starts_sentence(const char *text)
{
    static const char starters[] =
        " a after all also an and are as at because before but by can could did do does each for"
        " from had has have he her here his how however i if in is it its let many most my no not"
        " now of on one our please she so some that the their then there these they this those to"
        " was we were what when where which while who why will with would yes yet you your ";
    return tts_is_upper(*text) && text[1] != '.' && tts_word_in(text, starters);
}

bool tts_leads_on(const char *text)
{
    return tts_word_in(text,
                       " a an and as at but by dr for from her his in into is mr mrs my of on or"
                       " our than that the their to was were with your ");
}

bool tts_is_month(const char *text)
{
    return tts_is_upper(*text) &&
           tts_word_in(text,
                       " january february march april may june july august september october"
                       " november december jan feb mar apr jun jul aug sep sept oct nov dec ");
}

static bool suits(const struct tts_abbreviation *entry, const char *text, const char *end,
                  const struct tts_token *before, const struct tts_token *next)
{
    bool stop = *end == '.';
    const char *following = stop && !tts_word_ends(end + 1) ? end + 1 : tts_token_core(next);
    bool capital = tts_is_upper(*text), shouted = capital && tts_is_upper(text[1]);
    bool adjacent = following == end + 1 || !end[stop];
    /* "Dr. Who" is a doctor, but "Elm Dr. Who" is a drive and a new sentence. */
    int32_t previous = tts_first_char(tts_token_core(before));
    bool address =
        (tts_is_upper(previous) || tts_is_digit(previous)) && tts_starts_sentence(following);
    bool name = adjacent && tts_is_upper(tts_first_char(following)) && !address;
    switch (entry->use) {
    case TTS_TITLE:
        return stop || !shouted || name;
    case TTS_BEFORE_NAME:
        return capital && (stop || !shouted) && (name || (!next && !before && stop));
    case TTS_BEFORE_NUMBER:
        return stop && adjacent && tts_is_digit(*following);
    case TTS_IN_DATE:
        return capital && (tts_is_digit(*following) || tts_is_digit(*tts_token_core(before)));
    default:
        return stop || strchr(entry->written, '.') || tts_word_in(text, " etc vs jr ltd inc ");
    }
}

const struct tts_abbreviation *tts_abbreviation_find(const char *text,
                                                     const struct tts_token *before,
                                                     const struct tts_token *next)
{
    for (size_t i = 0; i < TTS_COUNT(abbreviations); i++) {
        const struct tts_abbreviation *entry = &abbreviations[i];
        if (entry->written[0] != (text[0] | 0x20) ||
            (entry->written[1] && entry->written[1] != (text[1] | 0x20)))
            continue;
        const char *end = text + strlen(entry->written);
        if (strncasecmp(text, entry->written, (size_t)(end - text)) == 0 && tts_word_ends(end) &&
            *end != '\'' && *end != '-' && suits(entry, text, end, before, next))
            return entry;
    }
    return NULL;
}

/* Steps past an abbreviation's stop, unless it also ends the sentence. */
static void pass_stop(struct tts_reading *r)
{
    if (*r->at == '.' && r->at[1] != '.' && (r->next || r->at[1 + strspn(r->at + 1, "\"')]_*")]))
        r->at++;
    if (r->at[0] == '\'' && r->at[1] == 's' && tts_word_ends(r->at + 2)) {
        tts_buffer_string(&r->said, "'s");
        r->at += 2;
    }
}

bool tts_read_abbreviation(struct tts_reading *r)
{
    const struct tts_abbreviation *entry =
        tts_at_core(r) ? tts_abbreviation_find(r->at, r->before, r->next) : NULL;
    if (!entry)
        return false;
    /* "co.uk" is no company. */
    const char *end = r->at + strlen(entry->written);
    if (*end == '.' && tts_is_lower(end[1]))
        return false;
    tts_say(r, entry->said);
    r->at = end;
    pass_stop(r);
    return true;
}

size_t tts_initials_size(const char *text)
{
    const char *end = text;
    size_t count = 0;
    for (const char *at = text; tts_is_letter(tts_utf8_next(&at)) && tts_word_ends(at); count++) {
        end = at + (*at == '.');
        if (!tts_skip(&at, ".") && !count)
            return 0;
        if (end[-1] != '.') {
            count++;
            break;
        }
    }
    return count > 1 || (count && tts_is_upper(tts_first_char(text))) ? (size_t)(end - text) : 0;
}

/* A capital, alone, is the name of its letter. */
static void spell(struct tts_reading *r, const char *end)
{
    while (r->at < end) {
        uint8_t bytes[4];
        int32_t c = tts_utf8_next(&r->at);
        if (c != '.')
            tts_say_part(r, (char *)bytes,
                         (size_t)utf8proc_encode_char(utf8proc_toupper(c), bytes));
    }
}

bool tts_read_initials(struct tts_reading *r)
{
    size_t size = tts_initials_size(r->at);
    if (!size)
        return false;
    spell(r, r->at + size - (r->at[size - 1] == '.'));
    pass_stop(r);
    return true;
}

/* The value of a well-formed numeral from 1 to 399, in either case; or 0. */
static unsigned roman_value(const char *text, size_t size)
{
    static const char *const places[3][10] = {
        {"", "c", "cc", "ccc"},
        {"", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"},
        {"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}};
    unsigned value = 0;
    size_t used = 0;
    for (size_t place = 0; place < 3; place++) {
        unsigned digit = 9;
        while (!places[place][digit] ||
               strncasecmp(text + used, places[place][digit], strlen(places[place][digit])) != 0)
            digit--;
        used += strlen(places[place][digit]);
        value = 10 * value + digit;
    }
    return used == size ? value : 0;
}

bool tts_read_roman(struct tts_reading *r)
{
    static const char counted[] =
        " act adventure article book canto chapter class episode level part"
        " phase psalm scene section stage title type vol volume war ";
    static const char crowned[] =
        " alexander benedict catherine charles edward elizabeth frederick"
        " george gregory henry james john leo louis mary napoleon nicholas"
        " paul peter philip pius richard william ";
    bool capitals = tts_is_upper(*r->at);
    size_t size = strspn(r->at, capitals ? "IVXLC" : "ivxlc");
    unsigned value = size && tts_word_ends(r->at + size) ? roman_value(r->at, size) : 0;
    const char *before = tts_token_core(r->before), *end = r->at + size;
    if (!value || (*end == '\'' && (size == 1 || end[1] != 's')) ||
        (*end == '.' && !tts_word_ends(end + 1)))
        return false;
    /* "I" is a numeral only where the pronoun is unlikely: "Part I." but not "the part I liked". */
    bool joined = r->before && (tts_is_letter(r->before->text[r->before->size - 1]) ||
                                tts_word_in(before, " vol "));
    bool closes = *end || !tts_is_lower(*tts_token_core(r->next));
    bool counts =
        joined && tts_word_in(before, counted) &&
        (size > 1 || (capitals && tts_is_upper(*before) &&
                      (value > 1 ? value <= 10 : closes || tts_word_in(before, " war "))));
    bool reigns = joined && capitals && tts_is_upper(*before) && tts_word_in(before, crowned) &&
                  value < 30 &&
                  (size > 1 || (value <= 5 && (*end != '.' || !r->next) && (value > 1 || closes)));
    bool heads = capitals && size > 1 && !r->before && value < 40 && (*end == '.' || !r->next);
    if (counts || reigns || heads) {
        if (reigns)
            tts_say(r, "the");
        tts_say_number(r, value, reigns ? TTS_ORDINAL : TTS_CARDINAL);
        r->at = end;
    } else if (size > 1 && value < 40) { /* which espeak-ng would announce as "Roman" */
        spell(r, end);
    } else {
        return false;
    }
    if (*end == '\'')
        pass_stop(r);
    return true;
}

bool tts_read_symbol(struct tts_reading *r)
{
    static const struct {
        const char *written, *said;
    } symbols[] = {{"&c", "et cetera"},
                   {"&", "and"},
                   {"<=", "less than or equal to"},
                   {">=", "greater than or equal to"},
                   {"!=", "not equal to"},
                   {"->", "to"},
                   {"<", "less than"},
                   {">", "greater than"},
                   {"==", "equals"},
                   {"=", "equals"},
                   {"+", "plus"},
                   {"%", "percent"},
                   {"@", "at"},
                   {"://", "colon slash slash"},
                   {"/", "slash"},
                   {"\\", "backslash"},
                   {"^", "caret"},
                   {"~", "tilde"},
                   {"#", "hash"},
                   {"$", "dollar"},
                   {"²", "squared"},
                   {"³", "cubed"}};
    const char *at = r->at, *said = NULL;
    size_t run = strspn(at, (char[]){*at, '\0'});
    const char *after = at[1] ? at + 1 : tts_token_core(r->next);
    bool in_word =
        at > r->token->text && (tts_is_alnum(at[-1]) || at[-1] & 0x80) && !tts_word_ends(at + 1);
    bool margin =
        r->token->starts_line && run == r->token->size && r->next; /* "# Title", "> quote" */
    if ((run > 2 && tts_is_any(*at, "=+#~<>/\\^%@")) || (margin && tts_is_any(*at, "#>+"))) {
        r->at += run;
        return true;
    }
    if (tts_is_digit(*after) && tts_is_any(*at, r->amount ? "*#~" : "#~"))
        said = *at == '#' ? "number" : *at == '~' ? "about" : "times";
    else if (*at == '.' && in_word &&
             !(tts_is_upper(at[1]) && tts_is_lower(at[2]) && !strchr(at, '@')))
        said = "dot";
    if (said)
        at++;
    for (size_t i = 0; !said && i < TTS_COUNT(symbols); i++)
        if (tts_skip(&at, symbols[i].written))
            said = symbols[i].said;
    if (said && at[-1] == 'c' && (!tts_word_ends(at) || !tts_at_core(r))) { /* as in "this&co" */
        said = "and";
        at--;
    }
    if (!said)
        return false;
    tts_say(r, said);
    r->at = at;
    return true;
}
