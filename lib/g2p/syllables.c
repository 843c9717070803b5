/* espeak-ng reads each syllable as a word. The stresses that it gives are then replaced. */
#include "g2p/syllables.h"

#include "base/utf8.h"
#include "g2p/espeak.h"
#include "stream/ipa.h"
#include "stream/line.h"

/* Where the custom of English respellings differs from how espeak-ng reads the letters alone. */
static const struct {
    const char *spelling, *ipa;
} customs[] = {{"a", "ˈə"},   {"ay", "ˈeɪ"}, {"e", "ˈɛ"},  {"ee", "ˈiː"},
               {"eh", "ˈɛ"},  {"i", "ˈɪ"},   {"ih", "ˈɪ"}, {"o", "ˈəʊ"},
               {"oo", "ˈuː"}, {"u", "ˈʌ"},   {"uh", "ˈʌ"}, {"y", "ˈi"}};

bool tts_has_marked_stress(const char *word, const char *end)
{
    if (!memchr(word, '-', (size_t)(end - word)))
        return false;
    for (const char *at = word; at < end; at++)
        if ((at == word || at[-1] == '-') && tts_skip(&(const char *){at}, TTS_PRIMARY_STRESS))
            return true;
    return false;
}

static const char *custom_ipa(const char *syllable, size_t size)
{
    for (size_t i = 0; i < TTS_COUNT(customs); i++)
        if (strlen(customs[i].spelling) == size && memcmp(customs[i].spelling, syllable, size) == 0)
            return customs[i].ipa;
    return NULL;
}

/* `stress` is the mark that it is to have, or "". */
static void add_syllable(struct tts_buffer *out, const char *ipa, const char *stress, bool english)
{
    bool weak = !*stress && english;
    if (!strstr(ipa, TTS_PRIMARY_STRESS) && !strstr(ipa, TTS_SECONDARY_STRESS))
        tts_buffer_string(out, stress);
    /* A consonant that ends one syllable and begins the next, as in dag-GOO, is said once. */
    else if (english && out->size &&
             tts_first_char(tts_utf8_back(out->data + out->size)) == tts_first_char(ipa))
        tts_utf8_next(&ipa);
    while (*ipa) {
        if (tts_skip(&ipa, TTS_PRIMARY_STRESS) || tts_skip(&ipa, TTS_SECONDARY_STRESS)) {
            tts_buffer_string(out, stress);
            stress = "";
        } else if (weak && (tts_skip(&ipa, "ʌ") || tts_skip(&ipa, "ɜː"))) {
            tts_buffer_string(out, "ə");
        } else if (!tts_skip(&ipa, " ")) {
            tts_buffer_char(out, tts_utf8_next(&ipa));
        }
    }
}

enum tts_status tts_syllables_say(const struct tts_clause *clause, const char *word,
                                  const char *end, struct tts_buffer *out, struct tts_error *err)
{
    bool english = tts_language_same(clause->accent, "en");
    struct tts_buffer ipa = {0};
    enum tts_status status = TTS_OK;
    for (const char *at = word; status == TTS_OK && at < end;) {
        bool stressed = tts_skip(&at, TTS_PRIMARY_STRESS);
        const char *hyphen = memchr(at, '-', (size_t)(end - at));
        size_t size = (size_t)((hyphen ? hyphen : end) - at);
        const char *custom = english ? custom_ipa(at, size) : NULL;
        tts_buffer_cut(&ipa, 0);
        if (!custom)
            status = tts_espeak_phonemes(clause->accent, clause->marks, at, size, &ipa, err);
        add_syllable(out, custom ? custom : tts_buffer_text(&ipa),
                     stressed ? TTS_PRIMARY_STRESS : "", english);
        at = hyphen ? hyphen + 1 : end;
    }
    tts_buffer_free(&ipa);
    return status;
}
