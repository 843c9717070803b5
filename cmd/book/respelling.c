/* Spells English sounds in syllables that are each read rightly alone. */
#include "base/utf8.h"
#include "book/words.h"
#include "stream/ipa.h"

enum kind { CONSONANT, LONG_VOWEL, SHORT_VOWEL };

/* The first that matches is taken. A short vowel keeps the consonant after it. */
static const struct sound {
    enum kind kind;
    const char *ipa, *spelling;
    const char *at_end; /* of a syllable, if that differs */
} sounds[] = {
#include "book/respelling.def"
};

enum { SOUNDS_MAX = 64, SYLLABLE_MAX = 4 * SOUNDS_MAX };

struct word {
    const struct sound *sounds[SOUNDS_MAX];
    size_t count, nvowels;
    size_t stressed; /* the place of that vowel; or SOUNDS_MAX */
};

/* False if it has a sound that cannot be spelt. */
static bool read_sounds(struct word *word, const char *ipa)
{
    bool stress_due = false;
    while (*ipa) {
        if (tts_skip(&ipa, TTS_PRIMARY_STRESS)) {
            stress_due = true;
            continue;
        }
        const struct sound *sound = sounds;
        while (sound < sounds + TTS_COUNT(sounds) && !tts_skip(&ipa, sound->ipa))
            sound++;
        if (sound == sounds + TTS_COUNT(sounds)) {
            if (!tts_is_among(tts_utf8_next(&ipa), TTS_SECONDARY_STRESS "ː· "))
                return false;
            continue;
        }
        if (word->count == SOUNDS_MAX)
            return false;
        if (sound->kind != CONSONANT) {
            word->stressed = stress_due ? word->count : word->stressed;
            stress_due = false;
            word->nvowels++;
        }
        word->sounds[word->count++] = sound;
    }
    return word->nvowels;
}

static size_t next_vowel(const struct word *word, size_t from)
{
    while (from < word->count && word->sounds[from]->kind == CONSONANT)
        from++;
    return from;
}

static void append(char text[SYLLABLE_MAX], const char *more)
{
    memcpy(text + strlen(text), more, strlen(more) + 1);
}

static bool can_begin_syllable(const struct word *word, size_t begin, size_t end)
{
    char onset[SYLLABLE_MAX] = "";
    for (size_t i = begin; i < end; i++)
        append(onset, word->sounds[i]->spelling);
    if (end - begin <= 1)
        return !tts_word_in(onset, " ng nk ");
    return tts_word_in(onset,
                       " bl br by dr dw fl fr fy gl gr gw hy kl kr kw ky my pl pr py shr sk skr "
                       "skw sp spl spr st str sw thr tr tw vy ");
}

/* The next syllable takes all the consonants that it can, but for one after a stressed short vowel.
 */
static size_t syllable_end(const struct word *word, size_t vowel)
{
    size_t next = next_vowel(word, vowel + 1), end = vowel + 1;
    if (next == word->count)
        return next;
    bool has_open_form = word->sounds[vowel]->at_end && vowel != word->stressed;
    if (word->sounds[vowel]->kind == SHORT_VOWEL && !has_open_form && end < next)
        end++;
    while (!can_begin_syllable(word, end, next))
        end++;
    return end;
}

static void spell_syllable(char text[SYLLABLE_MAX], const struct word *word, size_t begin,
                           size_t vowel, size_t end)
{
    const struct sound *nucleus = word->sounds[vowel];
    for (size_t i = begin; i < vowel; i++)
        append(text, word->sounds[i]->spelling);
    bool is_open = vowel + 1 == end, is_y = strcmp(nucleus->spelling, "y") == 0;
    const char *spelling = is_open && nucleus->at_end ? nucleus->at_end : nucleus->spelling;
    if (is_y && (!is_open || begin == vowel))
        spelling = is_open ? "eye" : "igh";
    /* A g is soft before these. */
    if (tts_ends_with(text, "g") && tts_is_any(*spelling, "eiy"))
        append(text, "h");
    append(text, spelling);
    for (size_t i = vowel + 1; i < end; i++)
        append(text, word->sounds[i]->spelling);
    /* A lone s would be read as z. */
    if (end == vowel + 2 && tts_ends_with(text, "s"))
        append(text, "s");
}

void tts_respell(struct tts_buffer *out, const char *ipa)
{
    struct word word = {.stressed = SOUNDS_MAX};
    if (!read_sounds(&word, ipa)) {
        tts_buffer_format(out, "/%s/", ipa);
        return;
    }
    for (size_t begin = 0, end; begin < word.count; begin = end) {
        size_t vowel = next_vowel(&word, begin);
        end = syllable_end(&word, vowel);
        char text[SYLLABLE_MAX + 8] = "";
        spell_syllable(text, &word, begin, vowel, end);
        for (char *at = text; *at && vowel == word.stressed && word.nvowels > 1; at++)
            *at = (char)utf8proc_toupper(*at);
        tts_buffer_format(out, begin ? "-%s" : "%s", text);
    }
}
