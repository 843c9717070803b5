#include "text/reading.h"

#include "text/english.h"

void tts_say_part(struct tts_reading *r, const char *word, size_t size)
{
    if (r->said.size)
        tts_buffer_add(&r->said, " ", 1);
    tts_buffer_add(&r->said, word, size);
    r->nwords++;
    r->amount = TTS_NO_AMOUNT;
}

void tts_say(struct tts_reading *r, const char *words)
{
    tts_say_part(r, words, strlen(words));
    while ((words = strchr(words + 1, ' ')))
        r->nwords++;
}

bool tts_skip(const char **at, const char *text)
{
    size_t size = strlen(text);
    bool there = **at == *text && strncmp(*at, text, size) == 0;
    *at += there ? size : 0;
    return there;
}

/* Weakest first, but for the stop, which must be looked for after the ellipsis. */
static const char *const marks[] = {",", TTS_DASH, ";", ":", "...", ".", "!", "?"};

void tts_say_mark(struct tts_reading *r, const char *mark)
{
    r->amount = TTS_NO_AMOUNT;
    if (!r->said.size)
        return;
    for (size_t i = 0, weaker = 0; i < TTS_COUNT(marks); i++) {
        size_t size = strlen(marks[i]);
        weaker |= strcmp(marks[i], mark) == 0;
        if (r->said.size > size &&
            memcmp(r->said.data + r->said.size - size, marks[i], size) == 0) {
            bool spaced_ellipsis = *mark == '.' && *marks[i] == '.';
            if (weaker && !spaced_ellipsis)
                return;
            mark = spaced_ellipsis ? "..." : mark;
            tts_buffer_cut(&r->said, r->said.size - size);
            break;
        }
    }
    tts_buffer_string(&r->said, mark);
}

/* Letters, with any apostrophes and hyphens between them. */
static bool read_word(struct tts_reading *r)
{
    const char *end = r->at;
    for (const char *at = end;;) {
        int32_t c = tts_utf8_next(&at);
        if (tts_is_letter(c))
            end = at;
        else if ((c != '\'' && c != '-') || end == r->at || at - end > 1)
            break;
    }
    if (end == r->at)
        return false;
    tts_say_part(r, r->at, (size_t)(end - r->at));
    r->at = end;
    return true;
}

static bool read_punctuation(struct tts_reading *r)
{
    const char *at = r->at;
    size_t ndots = strspn(at, "."), nhyphens = strspn(at, "-");
    bool alone = at == r->token->text && !at[nhyphens];
    if (ndots > 1) {
        tts_say_mark(r, "...");
        at += ndots;
    } else if (tts_skip(&at, TTS_DASH) || nhyphens > 1 || (nhyphens && alone)) {
        tts_say_mark(r, TTS_DASH);
        at += nhyphens;
    } else if (tts_is_any(*at, ",;:.!?")) {
        tts_say_mark(r, (char[]){*at++, '\0'});
    } else if (tts_is_any(*at, "()[]{}|")) {
        /* An aside is set off as by commas, but "word(s)" has none. */
        if (tts_is_any(*at, "([{") ? at == r->token->text : tts_word_ends(at + 1))
            tts_say_mark(r, ",");
        at++;
    } else if (tts_is_any(*at, TTS_OPENERS "-")) {
        at++;
    }
    bool found = at != r->at;
    r->at = at;
    return found;
}

/* For a language whose rules we lack: espeak-ng reads its numbers and symbols. */
static bool read_verbatim(struct tts_reading *r)
{
    if (tts_word_ends(r->at))
        return false;
    const char *end = r->at;
    for (const char *at = end; *at;)
        if (tts_is_alnum(tts_utf8_next(&at)))
            end = at;
    tts_say_part(r, r->at, (size_t)(end - r->at));
    r->at = end;
    return true;
}

/* Anything else stands alone, for espeak-ng to name, unless it only decorates. */
static void read_other(struct tts_reading *r)
{
    const char *first = r->at;
    int32_t c = tts_utf8_next(&r->at);
    bool drawing = c >= 0x2500 && c <= 0x25FF,
         bullet = c == 0x2022 || c == 0x2023 || c == 0x2043 || c == 0xB7;
    if (!drawing && !bullet)
        tts_say_part(r, first, (size_t)(r->at - first));
}

static tts_rule *const english_letters[] = {
    tts_read_unit, tts_read_abbreviation, tts_read_roman, tts_read_initials, read_word, NULL};
static tts_rule *const english_others[] = {
    tts_read_money,  tts_read_time, tts_read_date,   tts_read_code,    tts_read_fraction,
    tts_read_number, tts_read_unit, tts_read_symbol, read_punctuation, NULL};
static tts_rule *const any_language[] = {read_verbatim, read_punctuation, NULL};

void tts_read_token(struct tts_reading *r, const struct tts_token *tokens, size_t count,
                    size_t index)
{
    r->token = &tokens[index];
    r->before = index ? r->token - 1 : NULL;
    r->next = index + 1 < count ? r->token + 1 : NULL;
    r->nwords = 0;
    if (!index)
        r->amount = TTS_NO_AMOUNT;
    const char *owed = r->owed;
    r->owed = NULL;
    for (r->at = r->token->text; *r->at;) {

        tts_rule *const *rule = !r->english                            ? any_language
                                : tts_is_letter(tts_first_char(r->at)) ? english_letters
                                                                       : english_others;
        while (*rule && !(*rule)(r))
            rule++;
        if (!*rule)
            read_other(r);
        if (owed && r->nwords) {
            tts_say(r, owed);
            owed = NULL;
        }
    }
}
