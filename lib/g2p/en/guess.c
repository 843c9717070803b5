/* Guesses the names that the dictionary lacks, with the network that learnt from it. The guess is
 * written in espeak-ng's notation, as the dictionary's entries are, so that espeak-ng fits it to
 * the accent and to the words on each side. */
#include "g2p/en/english.h"

#include <stdio.h>
#include <strings.h>

#include "base/utf8.h"
#include "stream/ipa.h"

/* Where the network hesitates more than this, espeak-ng is the better guess. */
constexpr float LEAST_MARGIN = 0.3f;

/* A sound in IPA, and its name. The first that matches is taken. */
static const char *const vowels[][2] = {
    {"aʊə", "aU|@"}, {"ɪəʊ", "I|oU"}, {"iəʊ", "i|oU"}, {"ɜːɹ", "3:"}, {"ɚɹ", "3"},  {"əʊ", "oU"},
    {"oʊ", "oU"},    {"eɪ", "eI"},    {"aɪ", "aI"},    {"aʊ", "aU"},  {"ɔɪ", "OI"}, {"ɪə", "i@"},
    {"iə", "i@"},    {"eə", "e@"},    {"ʊə", "U@"},    {"ɑː", "A:"},  {"ɔː", "O:"}, {"ɜː", "3:"},
    {"iː", "i:"},    {"uː", "u:"},    {"n̩", "@n"},     {"ɒ", "0"},    {"æ", "a"},   {"a", "a"},
    {"ɐ", "a#"},     {"ɔ", "O"},      {"ə", "@"},      {"ɚ", "3"},    {"ɛ", "E"},   {"i", "i"},
    {"ɪ", "I"},      {"ᵻ", "I#"},     {"ʊ", "U"},      {"ʌ", "V"},    {nullptr}};
/* In American these are each one sound. In British the r belongs to the next syllable. */
static const char *const rhotic_vowels[][2] = {{"ɑːɹ", "A@"}, {"ɔːɹ", "O@"}, {"ɔɹ", "O@"},
                                               {"oːɹ", "o@"}, {"ɛɹ", "e@"},  {"ɪɹ", "i@3"},
                                               {"ʊɹ", "U@"},  {nullptr}};
static const char *const consonants[][2] = {
    {"ð", "D"}, {"ɡ", "g"}, {"ŋ", "N"}, {"ɹ", "r"}, {"ʃ", "S"}, {"ʒ", "Z"}, {"θ", "T"},
    {"ɾ", "t"}, {"ʔ", "t"}, {"b", "b"}, {"d", "d"}, {"f", "f"}, {"h", "h"}, {"j", "j"},
    {"k", "k"}, {"l", "l"}, {"m", "m"}, {"n", "n"}, {"p", "p"}, {"s", "s"}, {"t", "t"},
    {"v", "v"}, {"w", "w"}, {"x", "x"}, {"z", "z"}, {nullptr}};

/* Passes over the next sound and returns its name, if it is one of those; or else null. */
static const char *skip_sound(const char **ipa, const char *const (*sounds)[2])
{
    while ((*sounds)[0] && !tts_skip(ipa, (*sounds)[0]))
        sounds++;
    return (*sounds)[1];
}

/* False if the IPA is no English word: it has a stray symbol, or a sound twice over, a stressed
 * schwa, or not one main stress; or if it is too long. */
static bool notate(char sounds[TTS_SOUNDS_SIZE], const char *ipa, bool american)
{
    size_t size = 0, nstresses = 0;
    for (const char *last = "", *name; *ipa; last = name) {
        const char *stress = tts_skip(&ipa, TTS_SECONDARY_STRESS) ? "," : "";
        if (tts_skip(&ipa, TTS_PRIMARY_STRESS)) {
            stress = "'";
            nstresses++;
        }
        name = american ? skip_sound(&ipa, rhotic_vowels) : nullptr;
        name = name ? name : skip_sound(&ipa, vowels);
        if (!name && !*stress)
            name = skip_sound(&ipa, consonants);
        if (!name || strcmp(name, last) == 0 || (*stress && *name == '@'))
            return false;
        /* Before a quote or a bracket, espeak-ng takes a colon for punctuation. The sign for no
         * stress parts them, and changes nothing. */
        bool is_parted =
            name[1] == ':' && (!*ipa || tts_skip(&(const char *){ipa}, TTS_PRIMARY_STRESS));
        size += (size_t)snprintf(sounds + size, TTS_SOUNDS_SIZE - size, "%s%s%s", stress, name,
                                 is_parted ? "%" : "");
        if (size >= TTS_SOUNDS_SIZE)
            return false;
    }
    return nstresses == 1;
}

enum tts_status tts_english_guess(struct tts_clause *clause, struct tts_stage *stage,
                                  const char *word, size_t size, char sounds[TTS_SOUNDS_SIZE])
{
    if (!clause->guesser)
        TTS_TRY(tts_cnn_get(&clause->guesser, stage->setup, &stage->error));
    /* The other accents have vowels that American has merged. */
    bool american = strncasecmp(clause->accent, "en-us", 5) == 0;
    struct tts_buffer *ipa = &clause->guess;
    tts_buffer_cut(ipa, 0);
    TTS_TRY(tts_cnn_phonemes(clause->guesser, american ? "en-us" : "en", word, size, ipa,
                             &stage->error));
    if (ipa->failed)
        return TTS_NO_MEMORY(&stage->error);
    if (tts_cnn_least_margin(clause->guesser, size) < LEAST_MARGIN ||
        !notate(sounds, tts_buffer_text(ipa), american))
        *sounds = '\0';
    return TTS_OK;
}
