#include "g2p/en/english.h"

#include <strings.h>

#include "base/utf8.h"
#include "g2p/espeak.h"
#include "voice/spelling.h"

/* A longer word goes to espeak-ng in parts, which could split its notation for phonemes. */
enum { HOMOGRAPH_WORD_MAX = 28 };

/* The built-in American voices were trained on the symbols of the British accent. A voice that has
 * marks comes from Piper, and gets exactly what Piper would give it. */
static const char *voice_accent(const struct tts_voice *voice)
{
    /* Kokoro says "bath" with ɑː, which only this one of espeak-ng's British accents writes. */
    if (strcasecmp(voice->accent, "en-gb") == 0 && tts_spelling_of(voice, "").accent)
        return TTS_RECEIVED_PRONUNCIATION;
    bool american = strcasecmp(voice->language, "en-US") == 0 && strcmp(voice->accent, "en") == 0;
    return american && !voice->marks ? TTS_AMERICAN_WORDS : voice->accent;
}

/* Whether the word is the letter A and not the article: it has a capital in the middle of a clause,
 * or it comes before a word that cannot follow an article. */
static bool is_letter_a(const struct tts_clause *clause, const struct tts_line *line,
                        const char *word, const char *end)
{
    const char *at = end, *next = *end == ' ' ? tts_line_next_word(&at, line->text_end) : nullptr;
    if (end - word != 1 || (*word != 'A' && (*word != 'a' || next)))
        return false;
    if (!next || (tts_is_upper(*next) && tts_word_ends(next + 1) && next[1] != '-'))
        return true;
    if (clause->nwords) /* unless the text is all in capitals */
        return !tts_is_upper(next[0]) || !tts_is_upper(next[1]);
    return tts_word_in(next, " and at colon divided dot equals for greater in is minus of or "
                             "plus slash squared times to underscore was ") ||
           (tts_word_in(next, " less ") && tts_word_in(*at == ' ' ? at + 1 : at, " than "));
}

static enum tts_status prepare_word(struct tts_clause *clause, struct tts_stage *stage,
                                    const struct tts_line *line, const char *word, const char *end,
                                    struct tts_buffer *out)
{
    for (const char *at = word; at < end;) {
        const char *part = at;
        while (at < end && !tts_word_ends(at))
            tts_utf8_next(&at);
        bool possessive = end - at == 2 && at[0] == '\'' && at[1] == 's';
        bool contraction = end - at > 1 && *at == '\'' && !possessive;
        bool fits = end - word <= HOMOGRAPH_WORD_MAX && out->size <= HOMOGRAPH_WORD_MAX;
        if (at > part && fits && !contraction) {
            at = possessive ? end : at;
            TTS_TRY(tts_homograph_read(clause, stage, line, part, at, out));
            continue;
        }
        if (at == part)
            tts_utf8_next(&at);
        tts_buffer_add(out, part, (size_t)(at - part));
    }
    /* espeak-ng takes "A" for the article unless a hyphen follows. */
    tts_buffer_string(out, is_letter_a(clause, line, word, end) ? "-" : "");
    return TTS_OK;
}

/* The sounds of "the" and "to" depend on whether a vowel follows. */
static const char *placeholder(const char *ipa)
{
    while (tts_skip(&ipa, "ˈ") || tts_skip(&ipa, "ˌ"))
        ;
    char first[5] = "";
    utf8proc_encode_char(tts_first_char(ipa), (uint8_t *)first);
    return strstr("aeiouæɐɑɒɔəɚɛɜɝɪʊʌᵻ", first) ? "ebb" : "bob";
}

void tts_english_possessive(const char **at, struct tts_buffer *ipa)
{
    if (!tts_skip(at, "'s"))
        return;
    const char *last = ipa->size ? tts_utf8_back(ipa->data + ipa->size) : "ə";
    if (strstr("szʃʒʧʤ", last))
        tts_buffer_string(ipa, "ɪz");
    else
        tts_buffer_string(ipa, strstr("ptkfθ", last) ? "s" : "z");
}

static const char *const syllables[][2] = {
    {"a", "ˈə"},  {"ay", "ˈeɪ"}, {"e", "ˈɛ"},  {"ee", "ˈiː"}, {"eh", "ˈɛ"},
    {"i", "ˈɪ"},  {"ih", "ˈɪ"},  {"o", "ˈəʊ"}, {"oo", "ˈuː"}, {"u", "ˈʌ"},
    {"uh", "ˈʌ"}, {"y", "ˈi"},   {nullptr}};

const struct tts_g2p_language tts_g2p_english = {
    .voice_accent = voice_accent,
    .prepare_word = prepare_word,
    .placeholder = placeholder,
    .read_possessive = tts_english_possessive,
    .after_script = "text",
    .syllables = syllables,
    .reduced_vowels = (const char *const[]){"ʌ", "ɜː", nullptr},
    .merges_consonants = true,
};
