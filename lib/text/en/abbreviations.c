/* Rules for abbreviations and initials. */
#include "text/en/english.h"

#include <pthread.h>

/* Where two are written alike, the first that fits its context is used. */
static const struct tts_abbreviation abbreviations[] = {
#include "text/en/abbreviations.def"
};

bool tts_starts_sentence(const char *text)
{
    return tts_is_upper(*text) && text[1] != '.' && tts_word_in(text, tts_sentence_starters);
}

/* Whether the word before is part of a name, as "Elm" and "5th" are, and "Visit" is not. */
static bool follows_name(const char *text)
{
    const char *before = tts_word_before(text);
    if (text[-1] == ' ' && text[-2] == ',')
        return tts_word_in(text, " jr sr esq ");
    if (tts_is_digit(*before))
        return tts_is_letter(text[-2]);
    return tts_is_upper(tts_first_char(before)) && !tts_word_in(before, tts_sentence_starters);
}

static bool follows_town(const char *comma)
{
    const char *town = tts_before_space(comma);
    while (!tts_word_starts(town))
        town = tts_utf8_back(town);
    return tts_is_upper(*town) && !tts_word_in(town, tts_sentence_starters);
}

/* The word before, whatever marks lie between; as the first in "Mon.-Fri." */
static const char *name_before(const char *at)
{
    for (int i = 0; i < 6 && at[-1] && tts_word_starts(at); i++)
        at = tts_utf8_back(at);
    while (!tts_word_starts(at))
        at = tts_utf8_back(at);
    return at;
}

/* Jan, Sat, Sun and a few others are also words or names, and need more evidence than Feb does. */
static bool is_in_date(const char *text, const char *end, const char *following)
{
    const char *before = tts_word_before(text);
    size_t stop = tts_stop_size(end);
    bool is_month = tts_month(text), all_caps = tts_is_upper(text[1]);
    if (is_month && (tts_is_upper(*text) || !tts_word_in(text, " mar dec ")) &&
        (tts_is_digit(*following) || tts_is_digit(*before) ||
         (*end == '-' && tts_is_digit(end[1])) || (text[-1] == '-' && tts_is_digit(text[-2]))))
        return true;
    if (!tts_is_upper(*text) || tts_word_in(before, " the "))
        return false;
    const char *date = tts_word_after(end[stop] == ',' ? end + stop + 1 : end + stop);
    if ((!is_month && (tts_month(date) || tts_is_digit(*date) || tts_weekday(date))) ||
        (stop && tts_is_lower(*following)) ||
        tts_word_in(text, " fri thur thurs tue tues feb sept "))
        return true;
    const char *other = name_before(tts_word_in(before, " and or to ") ? before : text);
    if (other < text && (is_month ? tts_month(other) : tts_weekday(other)))
        return true;
    bool is_name =
        (!stop && tts_is_upper(*following) && !all_caps) || (all_caps && !tts_is_upper(*before));
    return !is_name &&
           (tts_word_in(before,
                        " early every last late mid next since this through thru till until ") ||
            tts_word_in(before, is_month ? " in " : " am midnight noon on pm "));
}

static bool fits_context(const struct tts_abbreviation *entry, const char *text, const char *end)
{
    size_t stop = tts_stop_size(end);
    const char *following =
                   stop && !tts_word_ends(end + stop) ? end + stop : tts_word_after(end + stop),
               *before = tts_word_before(text);
    bool capital = tts_is_upper(*text), all_caps = capital && tts_is_upper(text[1]);
    /* "Dr. Who" is a doctor, but "Elm Dr. Who" is a drive and a new sentence. */
    bool street = tts_word_in(text, tts_streets) && follows_name(text) &&
                  (tts_starts_sentence(following) || tts_is_digit(*before) ||
                   tts_is_digit(*tts_word_before(before)) ||
                   tts_word_in(following, " n s e w nw ne sw se apt suite ste "));
    bool name = tts_is_upper(tts_first_char(following)) && !street;
    switch (entry->use) {
    case TTS_TITLE:
        return stop || !all_caps || name;
    case TTS_BEFORE_NAME:
        return (capital || tts_word_in(text, " dr mt prof st ")) && !tts_is_digit(text[-1]) &&
               (stop || (!all_caps && !tts_word_in(text, " col gen rep rev det sen fr rt "))) &&
               (name || (stop && !text[-1] && !end[stop]));
    case TTS_BEFORE_NUMBER:
        if (!entry->written[1] && (capital || tts_is_digit(*before)))
            return false;
        return tts_is_digit(*following) &&
               (stop ? !tts_word_in(text, " art ") || capital
                     : *end == ' ' && !all_caps &&
                           (tts_word_in(text, " pp pg ch fig nr apt ext hwy ") || text[1] & 0x80 ||
                            (capital && tts_word_in(text, " no ") && text[-1])));
    case TTS_IN_DATE:
        return is_in_date(text, end, following);
    case TTS_AFTER_NAME:
        return follows_name(text) &&
               (!all_caps || stop || tts_word_in(text, " st ave rd blvd jr ")) &&
               (capital || stop || tts_is_digit(*before));
    case TTS_AFTER_TOWN: /* or after a party, as in "D-Calif." */
        return stop && capital && !all_caps &&
               (text[-1] == '-' || (text[-1] == ' ' && text[-2] == ',' && follows_town(text - 2)));
    case TTS_BETWEEN_NAMES:
        return stop && !capital && name && !tts_starts_sentence(following) &&
               !tts_is_lower(*before) && !tts_is_digit(*before);
    case TTS_BEFORE_WORD:
        return stop && (tts_is_lower(*following) || tts_is_any(end[stop], ",:;")) && !all_caps;
    case TTS_NEVER_LAST:
        return stop || strchr(entry->written, '.') || tts_word_in(text, " vs approx ") ||
               (tts_word_in(text, " vol vols ") && !tts_is_lower(*following) && *end != '-');
    case TTS_WITH_STOP:
        return stop && !all_caps && (!tts_word_in(text, " al ") || tts_word_in(before, " et "));
    default: /* "w/" may touch the next word, but not end a path */
        return end[-1] != '/' || (!capital && text[-1] != '/');
    }
}

/* The entries are chained by their first two letters, each chain in the order of the table. */
static const struct tts_abbreviation *chains[32][32], *next_in_chain[TTS_COUNT(abbreviations)];

static const struct tts_abbreviation **chain_of(const char *text)
{
    return &chains[text[0] & 31][tts_is_lower(text[1] | 0x20) ? text[1] & 31 : 0];
}

static void make_chains()
{
    for (size_t i = TTS_COUNT(abbreviations); i--;) {
        next_in_chain[i] = *chain_of(abbreviations[i].written);
        *chain_of(abbreviations[i].written) = &abbreviations[i];
    }
}

const struct tts_abbreviation *tts_abbreviation_find(const char *text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_chains);
    for (const struct tts_abbreviation *entry = *text ? *chain_of(text) : nullptr; entry;
         entry = next_in_chain[entry - abbreviations]) {
        size_t size = strlen(entry->written);
        if (strncasecmp(text, entry->written, size) != 0)
            continue;
        const char *end = text + size;
        if ((tts_word_ends(end) || end[-1] == '/') && (*end != '\'' || end[1] == 's') &&
            (*end != '-' || tts_is_digit(end[1])) && fits_context(entry, text, end))
            return entry;
    }
    return nullptr;
}

bool tts_abbreviation_may_end(const struct tts_abbreviation *entry)
{
    return entry->use >= TTS_IN_DATE && entry->use != TTS_NEVER_LAST &&
           entry->use != TTS_BETWEEN_NAMES;
}

void tts_skip_stop(struct tts_reading *r, bool may_end)
{
    const char *end = r->at + tts_stop_size(r->at);
    bool ends =
        !end[strspn(end, TTS_CLOSERS)] || (may_end && tts_starts_sentence(tts_word_after(end)) &&
                                           !tts_abbreviation_find(tts_word_after(end)));
    if (end > r->at && !ends) {
        if (r->punctuation == TTS_PUNCTUATION_ALL)
            tts_say(r, "dot");
        r->at = end;
    }
    tts_say_possessive(r);
}

bool tts_read_abbreviation(struct tts_reading *r)
{
    const struct tts_abbreviation *entry =
        tts_word_starts(r->at) && (r->at[-1] != '\'' || tts_run_starts(r->at))
            ? tts_abbreviation_find(r->at)
            : nullptr;
    if (!entry)
        return false;
    tts_say(r, entry->said);
    r->at += strlen(entry->written);
    tts_skip_stop(r, tts_abbreviation_may_end(entry));
    return true;
}

size_t tts_initials_size(const char *text)
{
    const char *end = text;
    size_t count = 0;
    for (const char *at = text; tts_is_letter(tts_utf8_next(&at)) && tts_word_ends(at);) {
        size_t stop = tts_stop_size(at);
        if (!stop && !count)
            return 0;
        count++;
        at += stop;
        end = at;
        if (stop != 1)
            break;
    }
    /* One capital is no initial in "an A.", "plan B." or "you and I." */
    const char *before = count == 1 ? tts_word_before(text) : "";
    bool letter = tts_is_lower(*before) && (*text == 'I' || tts_word_in(before, " a an ") ||
                                            tts_word_in(before, tts_labelled_words));
    return count > 1 || (count && tts_is_upper(tts_first_char(text)) && !letter)
               ? (size_t)(end - text)
               : 0;
}

bool tts_read_initials(struct tts_reading *r)
{
    size_t size = tts_word_starts(r->at) && r->at[-1] != '&' ? tts_initials_size(r->at) : 0;
    if (!size)
        return false;
    const char *end = r->at + size;
    if (size == 2 && *r->at == 'M' && !tts_is_upper(*tts_word_before(r->at)) &&
        tts_word_in(tts_word_after(end), " d de des du l la le ")) {
        tts_say(r, "monsieur");
        r->at = end;
        return true;
    }
    bool time = r->amount && tts_is_am_pm(r->at), several = size > 3;
    while (end[-1] == '.' || end[-1] == ' ')
        end--;
    tts_spell(r, end);
    tts_skip_stop(r, several);
    r->amount = time && *r->at != '.' ? TTS_MEASURE : TTS_NO_AMOUNT;
    return true;
}
