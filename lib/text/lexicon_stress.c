#include "text/lexicon.h"

#include <stdio.h>

#include "base/utf8.h"
#include "stream/ipa.h"

/* Whether the syllable is all in capitals, and can be said as a syllable. */
static bool is_stressed(const char *syllable, const char *end, const char *written)
{
    bool has_vowel = false;
    for (const char *at = syllable; at < end;) {
        int32_t c = tts_utf8_next(&at);
        if (!tts_is_upper(c))
            return false;
        has_vowel |= c >= 0x80 || tts_is_any(c, "AEIOUY");
    }
    char letters[32];
    snprintf(letters, sizeof letters, "%.*s", (int)(end - syllable), syllable);
    bool lone_letter = tts_utf8_back(end) == syllable;
    return has_vowel && !lone_letter && !strstr(written, letters);
}

/* It is letters and hyphens, has some lower case, and has a stressed syllable. */
static bool is_respelling(const char *word, const char *end, const char *written)
{
    bool has_lower = false, has_stress = false;
    for (const char *at = word, *syllable = word; at < end;) {
        int32_t c = tts_utf8_next(&at);
        if (!tts_is_letter(c) && c != '-' && c != '\'')
            return false;
        has_lower |= tts_is_lower(c);
        if (c != '-' && (at == end || *at == '-'))
            has_stress |= is_stressed(syllable, at, written);
        if (c == '-')
            syllable = at;
    }
    return has_lower && has_stress;
}

static void add_respelling(struct tts_buffer *out, const char *at, const char *end,
                           const char *written)
{
    while (at < end) {
        const char *syllable_end = at + strcspn(at, "- ");
        syllable_end = TTS_MIN(syllable_end, end);
        if (syllable_end > at && is_stressed(at, syllable_end, written))
            tts_buffer_string(out, TTS_PRIMARY_STRESS);
        while (at <= syllable_end && at < end)
            tts_buffer_char(out, utf8proc_tolower(tts_utf8_next(&at)));
    }
}

void tts_mark_stress(struct tts_buffer *out, const char *said, const char *written)
{
    while (*said) {
        const char *end = said + strcspn(said, " ,;:.!?"), *next = end + strspn(end, " ,;:.!?");
        if (is_respelling(said, end, written)) {
            add_respelling(out, said, end, written);
            said = end;
        }
        tts_buffer_add(out, said, (size_t)(next - said));
        said = next;
    }
}
