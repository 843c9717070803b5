/* The rule for what must be heard character for character: web and mail addresses, paths, the
 * names of files, and identifiers. */
#include "text/en/english.h"

/* Whether the text up to `end` looks like an address, a path, a file name or a hash. */
static bool is_literal(const char *text, const char *end)
{
    const char *at = text;
    bool rooted = tts_skip(&at, "~/") || tts_skip(&at, "./") || tts_skip(&at, "../") ||
                  tts_skip(&at, "/") || tts_skip(&at, "\\\\") || tts_skip(&at, "0x") ||
                  (tts_is_upper(*at) && at[1] == ':' && at[2] == '\\');
    if (rooted && at < end && !tts_word_ends(*at == '.' ? at + 1 : at) &&
        (*text != '/' || !tts_is_digit(*at)))
        return true;
    size_t nslashes = 0, ndigit_letter_pairs = 0, nhex = 0;
    for (at = text; at < end; at++) {
        if (tts_is_any(*at, "0123456789abcdef-"))
            nhex++;
        if (at == text || at + 1 == end)
            continue;
        bool between = (tts_is_alnum(at[-1]) || at[-1] & 0x80) && !tts_word_ends(at + 1);
        bool extension = *at == '.' && between && tts_is_lower(at[1]) &&
                         !(tts_word_ends(at + 2) && (at - text == 1 || at[-2] == '.')) &&
                         !(tts_is_digit(at[-1]) && tts_is_am_pm(at + 1));
        if (extension || (between && tts_is_any(*at, "_\\")) || strncmp(at, "://", 3) == 0 ||
            (between && *at == '@' && memchr(at, '.', (size_t)(end - at))))
            return true;
        if (*at == '/' && tts_is_lower(at[1]))
            nslashes++;
        if (tts_is_digit(*at) && tts_is_lower(at[1]))
            ndigit_letter_pairs++;
    }
    return nslashes > 2 || (nhex == (size_t)(end - text) && nhex >= 7 && ndigit_letter_pairs > 1);
}

/* Returns the end of the token, without the sentence's punctuation. */
static const char *run_end(const char *text)
{
    const char *end = text + strcspn(text, " \t");
    while (end > text && tts_is_any(end[-1], TTS_CLOSERS ".,;:!?>"))
        end--;
    return end;
}

static void read_letters(struct tts_reading *r)
{
    size_t size = strspn(r->at, "abcdefghijklmnopqrstuvwxyz");
    const char *end = r->at + size;
    bool whole = size && !tts_is_letter(tts_first_char(end)) && *end != '\'';
    bool among_digits =
        (tts_is_digit(*end) || tts_is_digit(r->at[-1])) && size == strspn(r->at, "abcdef");
    bool ending = r->at[-1] == '.' || r->at[-1] == '/' || r->at[-1] == '_';
    bool unsayable =
        size <= 5 && !tts_is_pronounceable(r->at, size) && !tts_word_in(r->at, tts_acronyms);
    if (whole && (size == 1 || among_digits || unsayable ||
                  (tts_word_in(r->at, tts_file_types) && (ending || size > 2))))
        tts_spell(r, end);
    else
        tts_read_word(r);
}

static void read_digits(struct tts_reading *r)
{
    size_t count = tts_count_digits(r->at);
    const char *end = r->at;
    unsigned value;
    bool small = *r->at != '0' && tts_scan_digits(&end, 1, 4, &value);
    if (small && (count < 3 || (value >= 1900 && value < 2100)))
        tts_say_year(r, value, TTS_CARDINAL);
    else
        tts_say_digits(r, r->at, count);
    r->at += count;
    r->amount = TTS_NO_AMOUNT;
}

bool tts_read_literal(struct tts_reading *r)
{
    if (r->at >= r->literal_end) {
        const char *plain = r->at;
        while (tts_is_lower(*plain | 0x20))
            plain++;
        if ((unsigned char)*plain <= ' ' || tts_is_any(*r->at, TTS_OPENERS "<") ||
            !tts_run_starts(r->at))
            return false;
        const char *end = run_end(r->at);
        if (!is_literal(r->at, end) ||
            (tts_abbreviation_find(r->at) && strchr(tts_abbreviation_find(r->at)->written, '.')))
            return false;
        r->literal_end = end;
    }
    if (tts_is_digit(*r->at))
        read_digits(r);
    else if (tts_is_letter(tts_first_char(r->at)))
        read_letters(r);
    else if (!tts_say_possessive(r))
        tts_name_character(r);
    return true;
}
