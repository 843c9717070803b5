/* Stand-ins for the sounds of IPA, chosen for an English ear. */
#include "stream/ipa.h"

#include "base/utf8.h"
#include "stream/line.h"

static const struct {
    const char *sounds, *stand_in;
} nearest[] = {
    /* Vowels. */
    {"æɶ", "a"},
    {"oɷ", "ɔ"},
    {"ɚ", "əɹ"},
    {"ɝ", "ɜːɹ"},
    {"ᵻɨɩ", "ɪ"},
    {"ᵿʏɵɯ", "ʊ"},
    {"yʉ", "u"},
    {"øœɞ", "ɜ"},
    {"ɘɤ", "ə"},
    {"ε", "ɛ"},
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
    {"-\"()↑↓↗↘ᵝ¹²³⁴⁵⁶⁷", ""},
};

const char *tts_nearest_symbols(int32_t c, int32_t next)
{
    if (c == 'o' && next == 0x28A) /* the American oʊ is the British əʊ */
        return "ə";
    for (size_t i = 0; i < TTS_COUNT(nearest); i++)
        for (const char *at = nearest[i].sounds; *at;)
            if (tts_utf8_next(&at) == c)
                return nearest[i].stand_in;
    bool modifier = c >= 0x2B0 && c <= 0x36F; /* spacing or combining */
    return modifier ? "" : NULL;
}

bool tts_is_ipa(int32_t c)
{
    for (const char *at = "ðŋɐɑɒɔəɛɜɡɪɹʃʊʌʒθ"; *at;)
        if (tts_utf8_next(&at) == c)
            return true;
    if ((c >= 'a' && c <= 'z') || c == TTS_TIE_POINT || tts_nearest_symbols(c, 0))
        return true;
    /* A letter with accents is taken as that letter. */
    int32_t parts[4];
    utf8proc_ssize_t count = utf8proc_decompose_char(c, parts, 4, UTF8PROC_DECOMPOSE, &(int){0});
    return count > 1 && count <= 4 && tts_is_ipa(parts[0]);
}
