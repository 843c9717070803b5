/* The rule for letters: words, words in capitals, initialisms, and names in camel case. */
#include "text/en/english.h"

static bool is_cluster(const char *text, size_t size, const char *list)
{
    char letters[8] = {};
    return size < 2 || (size < sizeof letters && tts_word_in(memcpy(letters, text, size), list));
}

bool tts_is_pronounceable(const char *text, size_t size)
{
    static const char onsets[] =
        " bl br ch chr cl cr dr dw fl fr gh gl gn gr kh kl kn kr ph phr pl pr ps rh sc sch scr sh "
        "shr sk sl sm sn sp sph spl spr sq st str sw th thr tr tw wh wr ";
    static const char codas[] =
        " bt ch ck ct dd dth ff ft gg gh ght gn gth hn lb lch ld lf lk ll lm lp lt lth mb mn mp "
        "mph mpt nc nch nct nd ng ngth nk nn nt nth nx ph pt pth rb rc rch rd rf rg rk rl rld rm "
        "rn rp rr rsh rst rt rth rtz sc sh sk sm sp ss st tch th thm tt tz wd wk wl wn wth xt xth "
        "zz ";
    size_t first = 0, last = size;
    while (first < size && !tts_is_vowel(text[first]))
        first++;
    if (first == size)
        return false;
    while (!tts_is_vowel(text[last - 1]))
        last--;
    /* Longer runs of letters are seldom initials, and names break the rules. */
    if (size > 6)
        return true;
    for (size_t i = first, nconsonants = 0; i < last; i++) {
        nconsonants = tts_is_vowel(text[i]) ? 0 : nconsonants + 1;
        if (nconsonants > 3)
            return false;
    }
    bool doubled = false;
    for (size_t i = 1; i < size; i++)
        doubled |= text[i] == text[i - 1] && tts_is_any(text[i] | 0x20, "aiuhjqvwxy") && size < 6;
    bool plural = (text[size - 1] | 0x20) == 's' && size > last;
    return !doubled && is_cluster(text, first, onsets) &&
           (is_cluster(text + last, size - last, codas) ||
            (plural && is_cluster(text + last, size - last - 1, codas)));
}

static size_t count_capitals(const char *text)
{
    size_t count = 0;
    while (text[count] >= 'A' && text[count] <= 'Z')
        count++;
    return count;
}

/* Whether those capitals make a word of the language, or a name. */
static bool is_word(const char *text, size_t size)
{
    char word[24] = {};
    memcpy(word, text, TTS_MIN(size, sizeof word - 1));
    if (size < 4 || (size == 4 && tts_is_vowel(*text) && *text != 'Y'))
        return tts_word_in(word, tts_short_words);
    return tts_is_pronounceable(text, size) && !tts_word_in(word, tts_initialisms);
}

bool tts_is_initialism(const char *text, size_t size)
{
    return !is_word(text, size);
}

static bool is_all_caps_word(const char *text)
{
    size_t size = count_capitals(text);
    return size > 1 && tts_word_ends(text + size) && is_word(text, size) &&
           !tts_word_in(text, tts_acronyms);
}

/* Whether a word beside it is in capitals too. */
static bool in_all_caps_text(const char *text, const char *end)
{
    end += strspn(end, ",;:!?");
    const char *before = tts_word_before(text), *after = tts_word_after(end);
    bool contracted = *before && before[-1] == '\'' && count_capitals(before);
    if (count_capitals(before) == 1 && tts_is_any(*before, "AI")) {
        if (count_capitals(tts_word_before(before)))
            before = tts_word_before(before);
        else
            before = *before == 'I' && tts_word_in(text, " am ") ? "AM" : "";
    }
    if (count_capitals(after) == 1 && after[1] == ' ')
        after += 2;
    return contracted || is_all_caps_word(before) || is_all_caps_word(after);
}

static void say_lower(struct tts_reading *r, const char *end)
{
    tts_say_part(r, r->at, (size_t)(end - r->at));
    for (size_t i = 1; i <= (size_t)(end - r->at) && !r->said.failed; i++)
        if (tts_is_upper(r->said.data[r->said.size - i]) &&
            !(r->said.data[r->said.size - i] & 0x80))
            r->said.data[r->said.size - i] |= 0x20;
}

static bool is_spelt(const char *text, const char *end, bool all_caps)
{
    size_t size = (size_t)(end - text);
    const char *before = tts_word_before(text);
    if (tts_word_in(text, tts_acronyms))
        return false;
    if (size == 2 && (*end == '&' || text[-1] == '&')) /* as in AT&T */
        return true;
    if (size == 2 && (tts_is_digit(*end) || tts_is_digit(text[-1])))
        return true;
    if (tts_word_in(text, " or us who ") && tts_word_in(before, " the "))
        return true;
    if (!all_caps)
        return !is_word(text, size) || tts_word_in(text, " us it am ") ||
               (size == 2 && text[-1] == ' ' && text[-2] == ',' && tts_state_name(text));
    return !is_word(text, size);
}

/* Reads the two or more capitals that stop at `end`. */
static void read_capitals(struct tts_reading *r, const char *end)
{
    bool contraction =
        *end == '\'' && tts_is_upper(end[1]) && tts_word_in(end + 1, " d ll m re s t ve ");
    bool plural = *end == 's' && tts_word_ends(end + 1), all_caps = in_all_caps_text(r->at, end);
    const char *whole_end = plural ? end + 1 : end;
    if (contraction && (!tts_word_in(end + 1, " s ") || is_word(r->at, (size_t)(end - r->at)))) {
        whole_end = end + 1 + count_capitals(end + 1);
        say_lower(r, whole_end);
    } else if (is_spelt(r->at, end, all_caps)) {
        tts_spell(r, end);
        tts_buffer_string(&r->said, plural ? "'s" : "");
        r->ambiguous_letter &= !plural;
    } else if (all_caps || *end == '\'' /* espeak-ng would drop the s of NASA's */ ||
               (end - r->at < 4 && !tts_word_in(r->at, " ok "))) {
        say_lower(r, whole_end);
    } else {
        tts_say_part(r, r->at, (size_t)(whole_end - r->at));
    }
    r->at = whole_end;
    tts_say_possessive(r);
}

/* Whether a lone "a" or "A" is the article. */
static bool is_article(const char *text)
{
    const char *before = tts_word_before(text),
               *after = text[1] == ' ' ? tts_past_openers(text + 2) : "";
    if (!tts_word_starts(text) || text[1] != ' ' || !text[2] ||
        tts_is_any(*after, "=<>+^/,.;:)&") ||
        utf8proc_category(tts_first_char(after)) == UTF8PROC_CATEGORY_SM)
        return false;
    if (*text == 'a')
        return true;
    if (tts_word_in(before, tts_labelled_words) ||
        tts_word_in(after, " and or is was to of for in on "))
        return false;
    return !tts_is_lower(tts_first_char(before)) || text[-2] == '.';
}

static void read_lone_letter(struct tts_reading *r, const char *end)
{
    static const char *const greek[] = {
        "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",  "theta", "iota",
        "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",   "rho",   "sigma",
        "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega"};
    int32_t c = tts_first_char(r->at), small = utf8proc_tolower(c == 0xB5 ? 0x3BC : c);
    if (small >= 0x3B1 && small <= 0x3C9)
        tts_say(r, greek[small - 0x3B1]);
    else if (small == 'a' && is_article(r->at))
        tts_say(r,
                tts_passage_starts(r->at) && !in_all_caps_text(r->at, end) && c == 'A' ? "A" : "a");
    else if (small == 'a')
        tts_say_letter(r, c);
    else
        tts_say_part(r, r->at, (size_t)(end - r->at));
    r->at = end;
}

/* Finds the end of a word with its apostrophes and hyphens, or of one part of a camel-case name. */
static const char *word_end(const struct tts_reading *r)
{
    bool by_parts =
        r->lexicon->count || r->punctuation >= TTS_PUNCTUATION_MOST || r->at < r->literal_end;
    bool camel = (tts_is_lower(r->at[0]) && tts_is_lower(r->at[1])) || r->at < r->literal_end ||
                 !tts_word_starts(r->at);
    const char *end = r->at;
    for (const char *at = end;;) {
        const char *here = at;
        int32_t c = tts_utf8_next(&at);
        bool case_change = here > r->at && tts_is_upper(c) && c < 0x80 && tts_is_lower(here[-1]) &&
                           (camel || (tts_is_upper(*at) && strncmp(r->at, "Mc", 2) != 0));
        if (tts_is_letter(c) && !case_change)
            end = at;
        else if (here != end || (c != '\'' && (c != '-' || by_parts || count_capitals(at) > 1)))
            return end;
    }
}

bool tts_read_word(struct tts_reading *r)
{
    size_t ncapitals = count_capitals(r->at);
    const char *end = r->at + ncapitals, *second = r->at;
    bool more = tts_is_letter(tts_first_char(end)), plural = *end == 's' && tts_word_ends(end + 1);
    if (ncapitals > 1 && *end == 'v' && tts_is_digit(end[1])) { /* "IPv6" */
        read_capitals(r, end);
        return true;
    }
    /* The last capital of "HTMLParser" belongs to what follows. */
    if (ncapitals > 1 && (!more || plural || (ncapitals > 2 && tts_is_lower(*end)))) {
        read_capitals(r, more && !plural ? end - 1 : end);
        return true;
    }
    if (ncapitals == 1 && plural && r->at[-1] == '-' && !tts_is_vowel(*r->at)) { /* "10-Ks" */
        read_capitals(r, end);
        return true;
    }
    end = word_end(r);
    size_t size = (size_t)(end - r->at);
    tts_utf8_next(&second);
    if (second == end) {
        read_lone_letter(r, end);
        return true;
    }
    bool vowel = false;
    for (const char *at = r->at; at < end; at++)
        vowel |= tts_is_vowel(*at) || !tts_is_lower(*at | 0x20);
    if (!vowel && size <= 5 && !tts_word_in(r->at, tts_interjections) &&
        !(size == 2 && tts_word_in(r->at, " mc ng "))) {
        plural = size > 3 && end[-1] == 's' && tts_is_upper(end[-2]); /* "PhDs" */
        tts_spell(r, plural ? end - 1 : end);
        tts_buffer_string(&r->said, plural ? "'s" : "");
    } else {
        tts_say_part(r, r->at, size);
    }
    r->at = end;
    return true;
}

bool tts_say_possessive(struct tts_reading *r)
{
    const char *at = *r->at == ' ' || *r->at == '\t' ? r->at + 1 : r->at;
    if (*at != '\'' || !tts_word_in(at + 1, " s ") || at[2] == '\'' || !tts_word_ends(at + 2) ||
        !r->said.size || tts_is_any(r->said.data[r->said.size - 1], ",;:.!?"))
        return false;
    tts_say_ending(r, "'s");
    r->at = at + 2;
    r->amount = TTS_NO_AMOUNT;
    r->ambiguous_letter = false;
    return true;
}
