/* Stand-ins for the sounds of IPA, chosen for an English ear. */
#include "acoustic/symbols.h"
#include "base/utf8.h"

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
    {"-\"()↑↓↗↘ᵝ", ""},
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
