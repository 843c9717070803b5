/* espeak-ng reads each syllable as a word. The stresses that it gives are then replaced. */
#include "base/utf8.h"
#include "g2p/espeak.h"
#include "g2p/language.h"
#include "stream/ipa.h"

bool tts_has_marked_stress(const char *word, const char *end)
{
    if (!memchr(word, '-', (size_t)(end - word)))
        return false;
    for (const char *at = word; at < end; at++)
        if ((at == word || at[-1] == '-') && tts_skip(&(const char *){at}, TTS_PRIMARY_STRESS))
            return true;
    return false;
}

static const char *listed_ipa(const struct tts_g2p_language *language, const char *syllable,
                              size_t size)
{
    for (const char *const(*row)[2] = language->syllables; row && (*row)[0]; row++)
        if (strlen((*row)[0]) == size && memcmp((*row)[0], syllable, size) == 0)
            return (*row)[1];
    return nullptr;
}

static bool skip_reduced_vowel(const struct tts_g2p_language *language, const char **ipa)
{
    for (const char *const *vowel = language->reduced_vowels; vowel && *vowel; vowel++)
        if (tts_skip(ipa, *vowel))
            return true;
    return false;
}

/* `stress` is the mark that it is to have, or "". */
static void add_syllable(struct tts_buffer *out, const char *ipa, const char *stress,
                         const struct tts_g2p_language *language)
{
    bool weak = !*stress;
    if (!strstr(ipa, TTS_PRIMARY_STRESS) && !strstr(ipa, TTS_SECONDARY_STRESS))
        tts_buffer_string(out, stress);
    else if (language->merges_consonants && out->size &&
             tts_first_char(tts_utf8_back(out->data + out->size)) == tts_first_char(ipa))
        tts_utf8_next(&ipa);
    while (*ipa) {
        if (tts_skip(&ipa, TTS_PRIMARY_STRESS) || tts_skip(&ipa, TTS_SECONDARY_STRESS)) {
            tts_buffer_string(out, stress);
            stress = "";
        } else if (weak && skip_reduced_vowel(language, &ipa)) {
            tts_buffer_string(out, "ə");
        } else if (!tts_skip(&ipa, " ")) {
            tts_buffer_char(out, tts_utf8_next(&ipa));
        }
    }
}

enum tts_status tts_syllables_say(const struct tts_clause *clause, const char *word,
                                  const char *end, struct tts_buffer *out, struct tts_error *err)
{
    struct tts_buffer ipa = {};
    enum tts_status status = TTS_OK;
    for (const char *at = word; status == TTS_OK && at < end;) {
        bool stressed = tts_skip(&at, TTS_PRIMARY_STRESS);
        const char *hyphen = memchr(at, '-', (size_t)(end - at));
        size_t size = (size_t)((hyphen ? hyphen : end) - at);
        const char *listed = listed_ipa(clause->language, at, size);
        tts_buffer_cut(&ipa, 0);
        if (!listed)
            status = tts_espeak_phonemes(clause->accent, clause->notation, at, size, &ipa, err);
        add_syllable(out, listed ? listed : tts_buffer_text(&ipa),
                     stressed ? TTS_PRIMARY_STRESS : "", clause->language);
        at = hyphen ? hyphen + 1 : end;
    }
    tts_buffer_free(&ipa);
    return status;
}
