#include "voice/en/accents.h"

#include "base/utf8.h"
#include "stream/ipa.h"

#define SOUND_R "ɹ"
#define CONSONANTS "bdfhjklmnpstvwzðɡʃʒθ"

enum tts_line_accent tts_line_accent(const struct tts_line *line)
{
    enum tts_line_accent accent = TTS_EITHER_ACCENT;
    for (const char *at = line->text; at < line->text_end;) {
        if (tts_skip(&at, "aɪ") || tts_skip(&at, "aʊ"))
            continue;
        if (tts_skip(&at, "əʊ") || tts_skip(&at, "eə") || tts_skip(&at, "ɒ") || tts_skip(&at, "a"))
            accent = TTS_BRITISH_ACCENT;
        else if (tts_is_among(tts_utf8_next(&at), "ɚɾᵻoæ"))
            return TTS_AMERICAN_ACCENT;
    }
    return accent;
}

/* A double r counts once. */
static size_t count_written(const struct tts_source *source)
{
    const char *word = source->spelling;
    size_t count = 0;
    for (size_t i = 0; i < source->size; i++)
        if (tts_is_any(word[i], "rR") && !(i && tts_is_any(word[i - 1], "rR")))
            count++;
    return count;
}

/* The vowels of "bird" and "there" count, as they always stand for an r. */
static size_t count_spoken(const char *ipa)
{
    size_t count = 0;
    while (*ipa) {
        bool implied = tts_skip(&ipa, "ɜː") || tts_skip(&ipa, "eə");
        if (tts_skip(&ipa, SOUND_R) || implied)
            count++;
        else
            tts_utf8_next(&ipa);
    }
    return count;
}

/* As "water", "more", "cars" and "cured" do. */
static bool ends_in_r(const struct tts_source *source)
{
    static const char *const later_letters[] = {"sdSD", "'", "eE"};
    size_t size = source->size;
    for (size_t i = 0; i < TTS_COUNT(later_letters); i++)
        if (size && tts_is_any(source->spelling[size - 1], later_letters[i]))
            size--;
    return size && tts_is_any(source->spelling[size - 1], "rR");
}

/* These two return the offset just after the vowel, or 0 if it is not there. */

static size_t find_final(const struct tts_buffer *ipa, const char *vowel)
{
    size_t end = ipa->size, size = strlen(vowel);
    if (tts_is_any(ipa->data[end - 1], "zd"))
        end--;
    return end >= size && memcmp(ipa->data + end - size, vowel, size) == 0 ? end : 0;
}

static size_t find_before_consonant(const struct tts_buffer *ipa, const char *vowel)
{
    for (const char *at = ipa->data; (at = strstr(at, vowel));) {
        at += strlen(vowel);
        if (tts_is_among(tts_first_char(at), CONSONANTS))
            return (size_t)(at - ipa->data);
    }
    return 0;
}

static void insert_r(struct tts_buffer *ipa, size_t offset)
{
    if (offset)
        tts_buffer_insert(ipa, offset, SOUND_R);
}

void tts_restore_r(struct tts_buffer *ipa, const struct tts_source *source)
{
    /* The likeliest to have lost an r come first. */
    static const char *const vowels[] = {"ɑː", "ɔː", "iə", "ʊə", "ə"};
    size_t nwritten = count_written(source);
    if (nwritten <= count_spoken(tts_buffer_text(ipa)) || !ipa->size)
        return;
    for (size_t i = 0; i < TTS_COUNT(vowels) && ends_in_r(source); i++)
        insert_r(ipa, find_final(ipa, vowels[i]));
    for (size_t i = 0; i < TTS_COUNT(vowels) && nwritten > count_spoken(ipa->data); i++)
        insert_r(ipa, find_before_consonant(ipa, vowels[i]));
}

/* Whether an ɑː in the word would be the vowel of "stop" or "watch", and not that of "father". */
static bool is_spelt_short(const struct tts_source *source, const char *ipa)
{
    if (count_written(source) > count_spoken(ipa)) /* as in the British "cardboard" */
        return false;
    const char *word = source->spelling;
    for (size_t i = 0; i < source->size; i++)
        if (tts_is_any(word[i], "oO") ||
            (i && tts_is_any(word[i], "aA") && tts_is_any(word[i - 1], "uUwW")))
            return true;
    return false;
}

void tts_make_british(struct tts_buffer *out, const char *ipa, const struct tts_source *source)
{
    bool has_short_o = !source || is_spelt_short(source, ipa);
    while (*ipa) {
        if (tts_skip(&ipa, "ɑː")) {
            bool is_short = has_short_o && !tts_is_among(tts_first_char(ipa), SOUND_R);
            tts_buffer_string(out, is_short ? "ɒ" : "ɑː");
        } else if (tts_skip(&ipa, "ɔ")) {
            tts_buffer_string(out, tts_is_among(tts_first_char(ipa), "ːɪ" SOUND_R) ? "ɔ" : "ɒ");
        } else if (tts_skip(&ipa, SOUND_R)) {
            tts_buffer_string(out, tts_is_among(tts_first_char(ipa), CONSONANTS) ? "" : SOUND_R);
        } else if (tts_skip(&ipa, "ɚ")) {
            tts_buffer_string(out, tts_is_among(tts_first_char(ipa), TTS_VOWELS) ? "əɹ" : "ə");
        } else if (tts_skip(&ipa, "ɾ")) {
            tts_buffer_string(out, "t");
        } else {
            tts_buffer_char(out, tts_utf8_next(&ipa));
        }
    }
}
