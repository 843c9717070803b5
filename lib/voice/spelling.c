#include "voice/spelling.h"

#include <strings.h>

#include "base/utf8.h"
#include "stream/ipa.h"
#include "voice/en/accents.h"

enum accent {
    AMERICAN = 1,
    BRITISH = 2,
    ITALIAN = 4,
    PORTUGUESE = 8,
    OTHER = 16,
    ENGLISH = AMERICAN | BRITISH,
    ALL = ENGLISH | ITALIAN | PORTUGUESE | OTHER
};

/* The stress meant is the primary. A weak word has none, and one secondary stress. */
enum place { ANYWHERE, BEFORE_STRESS, AFTER_STRESS, IN_POLYSYLLABLE, IN_WEAK_POLYSYLLABLE };

/* `before` and `after` list the characters that may stand on each side of `from`, with # for the
 * edge of the word. Null allows any. */
static const struct rule {
    unsigned accents;
    const char *from, *to, *before, *after;
    enum place where;
    bool joins; /* it is for two letters that are one phoneme */
} rules[] = {
#include "voice/spelling_kokoro.def"
};

enum { SYLLABIC = 0x329 };

static bool is_kokoro(const struct tts_voice *voice)
{
    const char *name = tts_voice_field(voice, "spelling");
    return name && strcmp(name, "kokoro") == 0;
}

enum tts_status tts_spelling_check(const struct tts_voice *voice, struct tts_error *err)
{
    const char *name = tts_voice_field(voice, "spelling");
    if (!name || is_kokoro(voice))
        return TTS_OK;
    return TTS_FAIL(err, "the voice %s has the spelling %s, which this program does not know",
                    voice->asked, name);
}

static enum accent accent_of(const char *tag)
{
    if (tts_language_same(tag, "en"))
        return strcasecmp(tag, "en-us") == 0 ? AMERICAN : BRITISH;
    if (tts_language_same(tag, "it"))
        return ITALIAN;
    return tts_language_same(tag, "pt") ? PORTUGUESE : OTHER;
}

struct tts_spelling tts_spelling_of(const struct tts_voice *voice, const char *language)
{
    if (!voice)
        return (struct tts_spelling){};
    if (!is_kokoro(voice)) {
        const char *punctuation = tts_voice_field(voice, "punctuation");
        return (struct tts_spelling){.all_punctuation =
                                         punctuation && strcmp(punctuation, "all") == 0};
    }
    bool foreign = *language && !tts_language_same(language, voice->language);
    enum accent accent = accent_of(foreign ? language : voice->accent);
    /* Kokoro learnt English from a dictionary of single words, and the rest from espeak-ng. */
    return (struct tts_spelling){accent, .parts_words = accent & ENGLISH, .all_punctuation = true};
}

struct tts_spelling tts_spelling_of_line(const struct tts_voice *voice, const struct tts_line *line)
{
    struct tts_spelling spelling = tts_spelling_of(voice, line->language);
    if (!voice || line->own_voice[0] || strcmp(line->voice, voice->asked) == 0 ||
        (line->language[0] && !tts_language_same(line->language, "en")))
        return spelling;
    /* A line that names no voice was made for whichever was the default at the time. */
    enum tts_line_accent accent = tts_line_accent(line);
    if (spelling.accent == AMERICAN) {
        spelling.restores_r =
            accent == TTS_BRITISH_ACCENT || (accent == TTS_EITHER_ACCENT && line->voice[0]);
    } else if (!spelling.accent && strcmp(voice->accent, "en") == 0 &&
               strcmp(tts_voice_or_default(line->voice), voice->asked) != 0) {
        spelling.makes_british =
            accent == TTS_AMERICAN_ACCENT || (accent == TTS_EITHER_ACCENT && line->sources);
    }
    return spelling;
}

bool tts_spelling_changes_words(const struct tts_spelling *spelling)
{
    return spelling->accent || spelling->makes_british;
}

static void swap(struct tts_buffer *a, struct tts_buffer *b)
{
    struct tts_buffer held = *a;
    *a = *b;
    *b = held;
    a->failed |= b->failed;
}

static bool is_stress(int32_t c)
{
    return tts_is_among(c, "'" TTS_PRIMARY_STRESS TTS_SECONDARY_STRESS);
}

/* Whether a vowel, or a consonant that stands for one, begins the text. */
static bool begins_nucleus(const char *at)
{
    int32_t parts[4] = {tts_utf8_next(&at)};
    utf8proc_decompose_char(parts[0], parts, 4, UTF8PROC_DECOMPOSE, &(int){});
    return tts_is_among(parts[0], TTS_VOWELS) || tts_first_char(at) == SYLLABIC;
}

/* Dictionaries mark the stress before its syllable, and Kokoro before the syllable's vowel. */
static void move_stresses(struct tts_buffer *out, const char *at)
{
    while (*at) {
        int32_t c = tts_utf8_next(&at);
        const char *nucleus = at;
        while (is_stress(c) && *nucleus && !begins_nucleus(nucleus) &&
               !is_stress(tts_first_char(nucleus)))
            tts_utf8_next(&nucleus);
        if (*nucleus && begins_nucleus(nucleus)) {
            tts_buffer_add(out, at, (size_t)(nucleus - at));
            at = nucleus;
        }
        tts_buffer_char(out, c);
    }
}

/* What the places of rules depend on. */
struct shape {
    const char *stress; /* the first primary; or null */
    size_t nvowels, nsecondaries;
};

static struct shape shape_of(const char *word)
{
    struct shape shape = {.stress = strstr(word, TTS_PRIMARY_STRESS)};
    while (*word) {
        int32_t c = tts_utf8_next(&word);
        if (tts_is_among(c, TTS_VOWELS))
            shape.nvowels++;
        else if (tts_is_among(c, TTS_SECONDARY_STRESS))
            shape.nsecondaries++;
    }
    return shape;
}

static bool is_in_place(enum place place, const struct shape *shape, const char *at)
{
    switch (place) {
    case BEFORE_STRESS:
        return shape->stress && at < shape->stress;
    case AFTER_STRESS:
        return shape->stress && at > shape->stress + strlen(TTS_PRIMARY_STRESS);
    case IN_POLYSYLLABLE:
        return shape->nvowels > 1;
    case IN_WEAK_POLYSYLLABLE:
        return shape->nvowels > 1 && !shape->stress && shape->nsecondaries == 1;
    default:
        return true;
    }
}

static bool has_neighbours(const struct rule *rule, const char *word, const char *at)
{
    const char *end = at + strlen(rule->from);
    int32_t before = at > word ? tts_first_char(tts_utf8_back(at)) : '#';
    int32_t after = *end ? tts_first_char(end) : '#';
    return (!rule->before || tts_is_among(before, rule->before)) &&
           (!rule->after || tts_is_among(after, rule->after));
}

static void apply_rule(struct tts_buffer *out, const struct rule *rule, const char *word)
{
    struct shape shape = shape_of(word);
    for (const char *at = word; *at;) {
        const char *end = at;
        if (tts_skip(&end, rule->from) && has_neighbours(rule, word, at) &&
            is_in_place(rule->where, &shape, at)) {
            tts_buffer_string(out, rule->to);
            at = end;
        } else {
            tts_buffer_char(out, tts_utf8_next(&at));
        }
    }
}

void tts_spelling_apply(const struct tts_spelling *spelling, struct tts_buffer *word,
                        const struct tts_source *source, struct tts_buffer *scratch)
{
    if (spelling->makes_british) {
        tts_buffer_cut(scratch, 0);
        tts_make_british(scratch, tts_buffer_text(word), source);
        swap(word, scratch);
    }
    if (!spelling->accent)
        return;
    if (spelling->restores_r && source)
        tts_restore_r(word, source);
    tts_buffer_cut(scratch, 0);
    move_stresses(scratch, tts_buffer_text(word));
    swap(word, scratch);
    for (const struct rule *rule = rules; rule < rules + TTS_COUNT(rules); rule++) {
        if (!(rule->accents & spelling->accent) || !strstr(tts_buffer_text(word), rule->from))
            continue;
        tts_buffer_cut(scratch, 0);
        apply_rule(scratch, rule, word->data);
        swap(word, scratch);
    }
}

bool tts_spelling_may_join(int32_t first, int32_t second)
{
    for (const struct rule *rule = rules; rule < rules + TTS_COUNT(rules); rule++) {
        const char *at = rule->from;
        if (rule->joins && tts_utf8_next(&at) == first && tts_first_char(at) == second)
            return true;
    }
    return false;
}

const char *tts_spelling_expand(const struct tts_spelling *spelling, int32_t c)
{
    if (!spelling->accent || !tts_is_upper(c))
        return nullptr;
    for (const struct rule *rule = rules; rule < rules + TTS_COUNT(rules); rule++)
        if (tts_first_char(rule->to) == c)
            return rule->from;
    return nullptr;
}
