/* Stand-ins for the sounds of IPA, chosen for an English ear. */
#include "stream/ipa.h"

#include "base/utf8.h"
#include "stream/line.h"

static const struct {
    const char *sounds, *stand_in;
} nearest[] = {
    /* Vowels. */
    {"æɶ", "a"},
    {"aɒ", "ɑ"},
    {"oɷ", "ɔ"},
    {"ɚ", "əɹ"},
    {"ɝ", "ɜːɹ"},
    {"ᵻɨɩ", "ɪ"},
    {"ᵿʏɵɯ", "ʊ"},
    {"yʉ", "u"},
    {"øœɞ", "ɜ"},
    {"ɘɤᵊ", "ə"},
    {"eε", "ɛ"},
    /* Stops, and clicks. */
    {"gɢɠʛɣ", "ɡ"},
    {"cqǂǃǁʞ", "k"},
    {"ɟʄɖɗɾ", "d"},
    {"ʈʔʡǀ", "t"},
    {"ɓʙ", "b"},
    {"ʘ", "p"},
    {"ʦ", "ts"},
    {"ʣ", "dz"},
    {"ʧʨ", "tʃ"},
    {"ʤʥ", "dʒ"},
    /* Fricatives. */
    {"çɕʂɧ", "ʃ"},
    {"ʑʐ", "ʒ"},
    {"χ", "x"},
    {"x", "k"},
    {"ħɦʜʢʕ", "h"},
    {"βʋⱱ", "v"},
    {"ɸΦφ", "f"},
    /* Nasals, liquids and glides. */
    {"ɱ", "m"},
    {"ɳⁿ", "n"},
    {"ɲ", "nj"},
    {"ɴᵑ", "ŋ"},
    {"ᵐ", "m"},
    {"ɫɭɬɮʟɺ", "l"},
    {"ʎ", "lj"},
    {"rʀʁɻɽ˞", "ɹ"},
    {"ʝ", "j"},
    {"ɥɰʍ", "w"},
    /* Marks. Those that only colour a sound are left out. */
    {"'", "ˈ"},
    {"ˑ", "ː"},
    {"…", ","},
    {"—–", ";"},
    {"-\"()↑↓↗↘ᵝ¹²³⁴⁵⁶⁷" TTS_QUOTE_OPEN TTS_QUOTE_CLOSE TTS_PHONEME_BREAK, ""},
};

const char *tts_nearest_symbols(int32_t c, int32_t next)
{
    if (c == 'o' && next == 0x28A) /* the American oʊ is the British əʊ */
        return "ə";
    for (size_t i = 0; i < TTS_COUNT(nearest); i++)
        if (tts_is_among(c, nearest[i].sounds))
            return nearest[i].stand_in;
    bool modifier = c >= 0x2B0 && c <= 0x36F; /* spacing or combining */
    return modifier ? "" : nullptr;
}

bool tts_is_ipa(int32_t c)
{
    if (tts_is_among(c, "ðŋɐɑɒɔəɛɜɡɪɹʃʊʌʒθ"))
        return true;
    if ((c >= 'a' && c <= 'z') || c == TTS_TIE_POINT || tts_nearest_symbols(c, 0))
        return true;
    /* A letter with accents is taken as that letter. */
    int32_t parts[4];
    utf8proc_ssize_t count = utf8proc_decompose_char(c, parts, 4, UTF8PROC_DECOMPOSE, &(int){});
    return count > 1 && count <= 4 && tts_is_ipa(parts[0]);
}

const char *tts_past_marks(const char *word, const char *end, const char *marks)
{
    while (word < end && tts_is_among(tts_first_char(word), marks))
        tts_utf8_next(&word);
    return word;
}

const char *tts_before_marks(const char *word, const char *end, const char *marks)
{
    while (end > word && tts_is_among(tts_first_char(tts_utf8_back(end)), marks))
        end = tts_utf8_back(end);
    return end;
}

void tts_ipa_stress(struct tts_buffer *word)
{
    const size_t mark_size = sizeof TTS_PRIMARY_STRESS - 1;
    static_assert(sizeof TTS_SECONDARY_STRESS == sizeof TTS_PRIMARY_STRESS);
    const char *text = tts_buffer_text(word);
    if (strstr(text, TTS_PRIMARY_STRESS) || strchr(text, '\''))
        return;
    const char *at = strstr(text, TTS_SECONDARY_STRESS);
    if (at) {
        memcpy(word->data + (at - text), TTS_PRIMARY_STRESS, mark_size);
        return;
    }
    for (at = text; *at && !tts_is_among(tts_first_char(at), TTS_VOWELS);)
        tts_utf8_next(&at);
    if (*at)
        tts_buffer_insert(word, (size_t)(at - text), TTS_PRIMARY_STRESS);
}
