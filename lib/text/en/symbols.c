/* The English names of symbols and emoji. */
#include "base/icu.h"
#include "text/en/english.h"

enum { NAME_MAX_BYTES = 128 };

const struct tts_symbol tts_english_symbols[] = {
#include "text/en/symbols.def"
    {}};

/* Says the character's Unicode name, or returns false if it has none. Unless `whole` is set, words
 * that only describe the glyph are dropped, such as "heavy" and "sign". */
static bool say_unicode_name(struct tts_reading *r, int32_t c, bool whole)
{
    const struct tts_icu *icu = tts_reading_icu(r);
    char name[NAME_MAX_BYTES] = "";
    UErrorCode code = U_ZERO_ERROR;
    if (!icu || !icu->u_charName(c, U_UNICODE_CHAR_NAME, name, sizeof name - 1, &code) ||
        U_FAILURE(code))
        return false;
    for (char *at = name; *at; at++)
        *at = (char)(*at == '-' ? ' ' : *at | 0x20);
    const char *said = name;
    bool coloured = strstr(name, " heart") || strstr(name, " circle") || strstr(name, " square") ||
                    strstr(name, " flag") || strstr(name, " chess");
    while (!whole && (tts_skip(&said, "heavy ") ||
                      (!coloured && (tts_skip(&said, "black ") || tts_skip(&said, "white ")))))
        ;
    size_t stem = whole ? 0 : TTS_MAX(tts_stem(name, " sign"), tts_stem(name, " symbol"));
    if (name + stem > said)
        name[stem] = '\0';
    tts_say(r, said);
    return true;
}

static bool is_flag_letter(int32_t c)
{
    return c >= 0x1F1E6 && c <= 0x1F1FF;
}

static void say_flag(struct tts_reading *r, int32_t first, int32_t second)
{
    const struct tts_icu *icu = tts_reading_icu(r);
    char region[] = {'_', (char)('A' + first - 0x1F1E6), (char)('A' + second - 0x1F1E6), '\0'},
         name[NAME_MAX_BYTES] = "";
    UChar wide[NAME_MAX_BYTES];
    UErrorCode code = U_ZERO_ERROR;
    if (icu)
        icu->u_strToUTF8(name, sizeof name - 1, nullptr, wide,
                         icu->uloc_getDisplayCountry(region, "en", wide, NAME_MAX_BYTES, &code),
                         &code);
    tts_say(r, "flag of");
    tts_say(r, name);
}

bool tts_read_emoji(struct tts_reading *r)
{
    const char *end = r->at;
    int32_t c = tts_utf8_next(&end);
    bool skin_tone = c >= 0x1F3FB && c <= 0x1F3FF;
    if (is_flag_letter(c) && is_flag_letter(tts_first_char(end)))
        say_flag(r, c, tts_utf8_next(&end));
    else if (tts_is_ornament(c) || (!skin_tone && !say_unicode_name(r, c, false)))
        return false;
    else /* one that is repeated is named once */
        tts_count_run(r->at, &end);
    r->at = end;
    return true;
}

/* Reads a rating, such as ★★★☆☆. */
bool tts_read_stars(struct tts_reading *r)
{
    if (!tts_is_among(tts_first_char(r->at), "★⭐🌟"))
        return false;
    const char *end;
    size_t nfull = tts_count_run(r->at, &end);
    size_t nempty = tts_is_among(tts_first_char(end), "☆") ? tts_count_run(end, &end) : 0;
    if (nempty) {
        tts_say_number(r, nfull, TTS_CARDINAL);
        tts_say(r, "out of");
    }
    if (nfull + nempty > 1)
        tts_say_number(r, nfull + nempty, TTS_CARDINAL);
    tts_say(r, nfull + nempty > 1 || r->amount == TTS_MANY || tts_is_digit(r->at[-1]) ? "stars"
                                                                                      : "star");
    r->at = end;
    return true;
}

void tts_name_character(struct tts_reading *r)
{
    const char *end = r->at;
    int32_t c = tts_utf8_next(&end);
    const struct tts_symbol *symbol = tts_symbol_find(r, r->at, (size_t)(end - r->at));
    if (symbol) {
        tts_say(r, symbol->name ? symbol->name : symbol->said);
    } else if (tts_is_digit(c)) {
        tts_say_digits(r, r->at, 1);
    } else if (tts_is_upper(c) || tts_is_lower(c) ||
               !say_unicode_name(r, c, utf8proc_category(c) != UTF8PROC_CATEGORY_SO)) {
        tts_say_letter(r, c);
    }
    r->at = end;
}

/* Whether a few capitals stand on each side of the slash, as in A/C or TCP/IP. */
static bool joins_initials(const char *slash)
{
    size_t after = strspn(slash + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"), before = 0;
    while (before < 4 && tts_is_upper(*(slash - 1 - before)))
        before++;
    return before && before <= 3 && after && after <= 2 && tts_word_ends(slash + 1 + after) &&
           tts_word_starts(slash - before);
}

/* Returns the word for a symbol whose context changes its reading, or null. */
static const char *said_in_context(struct tts_reading *r)
{
    const char *at = r->at, *after = tts_past_space(at + 1);
    bool in_word = !tts_word_starts(at) && !tts_word_ends(at + 1);
    if (*at == '#' && tts_is_digit(*after))
        return "number";
    if (*at == '#' && tts_is_upper(at[-1]) && tts_word_starts(at - 1))
        return "sharp";
    if (*at == ':' && *after == '/' && after[1] == '/')
        return "colon";
    if (*at == '~' && (tts_is_digit(*after) || *after == '$'))
        return r->amount ? "to" : "about";
    if (*at == '/' && in_word && tts_is_lower(at[-1]) && tts_is_lower(at[1]) &&
        (tts_word_in(at + 1, " her hers him no off she ")))
        return "or";
    if (*at == '/' && in_word && joins_initials(at))
        return "";
    static const char periods[] = " day hour minute month night person second serving week year ";
    if (*at == '/' && in_word && tts_is_lower(at[1]) && tts_word_in(at + 1, periods) &&
        !tts_cue_before(at, 1, periods))
        return "per";
    if (*at == '$' && tts_run_starts(at) &&
        tts_cue_near(
            at, " buy closed earnings fell price rose sell shares stock stocks traders trading ") &&
        tts_is_upper(at[1]) && tts_is_upper(at[2]))
        return ""; /* a ticker */
    if (*at == '-' && at[1] == '-' && tts_run_starts(at) && at[-1] && tts_is_lower(at[2]) &&
        !tts_word_in(at + 2, tts_function_words))
        return "dash dash";
    return *at == '.' && tts_is_letter(at[1]) && (in_word || (tts_run_starts(at) && at[-1] != '.'))
               ? "dot"
               : nullptr;
}

bool tts_read_symbol(struct tts_reading *r)
{
    /* A slash between spaces separates lines of verse, or alternatives; and ">" the steps of a
     * menu. */
    bool spaced = r->at[-1] == ' ' && r->at[1] == ' ';
    bool in_menu =
        spaced && *r->at == '>' && tts_is_upper(r->at[2]) && tts_is_lower(r->at[3]) && !r->amount;
    if (spaced && (in_menu || (*r->at == '/' && !(tts_after_number(r) && r->value < 1000 &&
                                                  tts_count_digits(r->at + 2) - 1 < 3)))) {
        tts_say_mark(r, ",");
        r->at++;
        return true;
    }
    const char *said = said_in_context(r);
    const struct tts_symbol *symbol =
        said || tts_is_any(*r->at, ",.;:\"'") ? nullptr : tts_symbol_find(r, r->at, 0);
    const char *end = r->at + (symbol ? strlen(symbol->written) : 1);
    if (said && *r->at == '-')
        end++;
    if (*r->at == '&' && *end == 'c' && tts_word_ends(end + 1) && tts_run_starts(r->at)) {
        said = "et cetera";
        end++;
    }
    if (!said && (!symbol || symbol->level != TTS_PUNCTUATION_NONE))
        return false;
    tts_say(r, said ? said : symbol->said);
    if (utf8proc_category(tts_first_char(r->at)) == UTF8PROC_CATEGORY_SO)
        tts_count_run(r->at, &end);
    r->at = end;
    return true;
}
