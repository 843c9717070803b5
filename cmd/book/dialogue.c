/* Only the outermost quotes count, so a quotation inside a speech stays in the speaker's voice. One
 * character may open a quote in one language and close it in another, or be an apostrophe or an
 * inch mark, so each is judged by what stands on its two sides. */
#include "book/dialogue.h"

#include "base/language.h"
#include "base/utf8.h"

static const struct quote {
    const char *opener, *closers;
    bool is_single;       /* its closers are apostrophes too */
    bool may_stand_apart; /* a space may follow it */
} quotes[] = {
    {"“", "”\"", false, true}, {"\"", "\"”", false, false}, {"„", "“”\"", false, true},
    {"«", "»", false, true},   {"»", "«»", false, false},   {"”", "”", false, false},
    {"「", "」", false, true}, {"『", "』", false, true},   {"‹", "›", false, true},
    {"›", "‹", false, false},  {"‘", "’'", true, false},    {"'", "'’", true, false},
    {"‚", "‘’", true, false},
};

#define DASHES "—–―"
#define ENDINGS ".,;:!?…-" DASHES
#define BEFORE_OPENER " \n([_*:“‘\"'«-" DASHES

enum { WRAPPED_LINE_MAX = 160 }; /* bytes. A longer line is a paragraph */
enum { CARRIED_MAX = 8 }; /* paragraphs that a quote may run on for, unless each opens it again */
enum { TERM_WORDS_MAX = 6 }; /* in a quote that only names something */

struct finder {
    const char *text;
    uint8_t *roles;
};

static void mark(const struct finder *f, const char *begin, const char *end, enum tts_role role)
{
    for (const char *at = begin; at < end; at++)
        f->roles[at - f->text] |= (uint8_t)role;
}

static const char *paragraph_end(const char *line)
{
    for (;;) {
        const char *end = line + strcspn(line, "\n");
        if (!*end || end[1] == '\n' || end - line > WRAPPED_LINE_MAX)
            return end;
        line = end + 1;
    }
}

static const char *next_paragraph(const char *end)
{
    return end + strspn(end, "\n");
}

static int32_t char_before(const struct finder *f, const char *at)
{
    return at > f->text ? tts_first_char(tts_utf8_back(at)) : '\n';
}

static int32_t char_after(const char *at)
{
    tts_utf8_next(&at);
    return tts_first_char(at);
}

/* Of the scripts that put no spaces between words. */
static bool is_unspaced(int32_t c)
{
    return c >= 0x2E80;
}

/* As in 'tis and '90s. */
static bool is_elision(const char *word)
{
    return tts_is_digit(*word) ||
           tts_word_in(word, " bout cause em er im n ns s t til till tis twas twere twill twixt "
                             "twould tween ");
}

static const struct quote *opener_at(const struct finder *f, const char *at)
{
    if (tts_is_lower(*at | 0x20) || *at == ' ')
        return nullptr;
    for (const struct quote *quote = quotes; quote < quotes + TTS_COUNT(quotes); quote++) {
        const char *next = at;
        if (!tts_skip(&next, quote->opener))
            continue;
        int32_t before = char_before(f, at), after = tts_first_char(next);
        bool starts = tts_is_among(before, BEFORE_OPENER);
        if (quote->is_single && is_elision(next))
            return nullptr;
        if (after <= ' ')
            return starts && quote->may_stand_apart ? quote : nullptr;
        bool glued = before == ',' || is_unspaced(before) || is_unspaced(after);
        bool only_ends = tts_is_any(after, ",;:!?)") || (after == '.' && next[1] != '.');
        return (starts || (glued && !quote->is_single)) && !only_ends ? quote : nullptr;
    }
    return nullptr;
}

static bool may_close(const struct finder *f, const char *at, const struct quote *quote)
{
    if (tts_is_lower(*at | 0x20) || *at == ' ' || !tts_is_among(tts_first_char(at), quote->closers))
        return false;
    int32_t before = char_before(f, at), after = char_after(at);
    if (tts_is_alnum(after) && !is_unspaced(after))
        return !quote->is_single && tts_is_any(before, ",!?");
    return before > ' ' || (quote->may_stand_apart && *at != '"') || after <= ' ';
}

/* Returns the place after the quote's closer; or null, if there is none before `end`. A mark right
 * after a word may be an apostrophe or an inch mark, which it is if another closer comes next. */
static const char *find_closer(const struct finder *f, const char *at, const char *end,
                               const struct quote *quote)
{
    const char *doubtful = nullptr;
    while (at < end) {
        const char *here = at;
        tts_utf8_next(&at);
        if (may_close(f, here, quote)) {
            if (!tts_is_alnum(char_before(f, here)) || is_unspaced(char_before(f, here)))
                return at;
            doubtful = at;
        } else if (doubtful && opener_at(f, here) == quote) {
            break;
        }
    }
    return doubtful;
}

/* Some styles open a long speech once, and close it paragraphs later. Returns the place after such
 * a closer; or null, if another speech begins first. */
static const char *find_later_closer(const struct finder *f, const char *at,
                                     const struct quote *quote)
{
    for (size_t i = 0; i < CARRIED_MAX && *at; i++) {
        at = next_paragraph(at);
        for (const char *end = paragraph_end(at); at < end;) {
            const char *here = at;
            tts_utf8_next(&at);
            if (may_close(f, here, quote) && tts_is_among(char_before(f, here), ENDINGS " "))
                return at;
            if (opener_at(f, here) == quote)
                return nullptr;
        }
    }
    return nullptr;
}

/* Whether the quote is a name or a term within the narrator's sentence, as in: a jar labelled
 * "Jam". */
static bool is_term(const struct finder *f, const char *opener, const char *end)
{
    const char *closer = tts_utf8_back(end);
    if (opener - f->text < 2 || !tts_is_any(opener[-1], " \n") ||
        !tts_is_alnum(char_before(f, opener - 1)) ||
        tts_is_among(char_before(f, closer[-1] == ' ' ? closer - 1 : closer), "!?…"))
        return false;
    const char *word = opener - 1;
    while (word > f->text && tts_is_lower(word[-1] | 0x20))
        word--;
    if (tts_word_in(word,
                    " added answered asked cried replied said say saying says shouted whispered "))
        return false;
    size_t nwords = 1;
    for (const char *at = opener; at < closer && nwords <= TERM_WORDS_MAX; at++)
        if (tts_is_any(*at, " \n"))
            nwords++;
    return nwords <= TERM_WORDS_MAX;
}

static bool is_opened_again(const struct finder *f, const char *end, const struct quote *quote)
{
    return opener_at(f, next_paragraph(end)) == quote;
}

/* Marks the quoted speech from `at` to the end of its paragraph, and returns where it got to. */
static const char *read_quotes(const struct finder *f, const char *at)
{
    bool is_unclosed[TTS_COUNT(quotes)] =
        {}; /* so that each kind is looked for only once in vain */
    for (const char *end = paragraph_end(at); at < end;) {
        const char *opener = at;
        const struct quote *quote = opener_at(f, at);
        tts_utf8_next(&at);
        if (!quote || is_unclosed[quote - quotes])
            continue;
        const char *closer = find_closer(f, at, end, quote);
        if (!closer)
            closer = find_later_closer(f, end, quote);
        if (!closer && (!quote->is_single || is_opened_again(f, end, quote)))
            closer = end;
        is_unclosed[quote - quotes] = !closer;
        if (closer && !is_term(f, opener, closer))
            mark(f, opener, closer, TTS_ROLE_SPEECH);
        at = closer ? closer : at;
    }
    return at;
}

static bool skip_dash(const char **at)
{
    return tts_skip(at, "—") || tts_skip(at, "–") || tts_skip(at, "―") || tts_skip(at, "--") ||
           tts_skip(at, "- ");
}

/* A dash opens the speech, and each further one passes between the speaker and the narrator.
 * Russian has dashes within its sentences too, so there one counts only after punctuation. */
static const char *read_dashes(const struct finder *f, const char *at, bool needs_punctuation)
{
    bool is_speech = false;
    for (const char *end = paragraph_end(at); at < end;) {
        const char *here = at;
        int32_t before = char_before(f, at);
        int32_t last = before == ' ' ? char_before(f, at - 1) : before;
        bool in_word = tts_is_alnum(before) && (*at == '-' || tts_is_alnum(char_after(at)));
        if (in_word || !skip_dash(&at))
            tts_utf8_next(&at);
        else if (before == '\n')
            is_speech = true;
        else if (!needs_punctuation || tts_is_among(last, ENDINGS))
            is_speech = !is_speech;
        if (is_speech)
            mark(f, here, at, TTS_ROLE_SPEECH);
    }
    return at;
}

void tts_find_speech(uint8_t *roles, const char *text, const char *language)
{
    struct finder f = {text, roles};
    /* In English, a paragraph that opens with a dash most often names an author. */
    bool has_dashes = !tts_language_same(language, "en");
    for (const char *at = text; *(at = next_paragraph(at));) {
        if (has_dashes && char_before(&f, at) == '\n' && skip_dash(&(const char *){at}))
            at = read_dashes(&f, at, tts_language_same(language, "ru"));
        else
            at = read_quotes(&f, at);
    }
}

/* Not if it is a label or a number, as (a) and (1851) are. */
static bool has_word(const char *at, const char *end)
{
    size_t nletters = 0;
    while (at < end && nletters < 3)
        nletters = tts_is_letter(tts_utf8_next(&at)) ? nletters + 1 : 0;
    return nletters == 3;
}

void tts_find_asides(uint8_t *roles, const char *text)
{
    struct finder f = {text, roles};
    for (const char *at = text; *(at = next_paragraph(at));) {
        const char *opener = nullptr;
        size_t depth = 0;
        for (const char *end = paragraph_end(at); at < end; at++) {
            if (*at == '(') {
                if (depth == 0)
                    opener = at;
                depth++;
            } else if (*at == ')' && depth > 0) {
                depth--;
                if (depth == 0 && !tts_is_alnum(char_before(&f, opener)) && has_word(opener, at))
                    mark(&f, opener, at + 1, TTS_ROLE_ASIDE);
            }
        }
    }
}
