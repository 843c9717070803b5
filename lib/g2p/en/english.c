#include "g2p/en/english.h"

#include <strings.h>

#include "base/utf8.h"
#include "g2p/espeak.h"
#include "voice/spelling.h"

enum { SHORTEST_NAME = 4 }; /* letters. A shorter word is as likely to be an abbreviation */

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

bool tts_english_is_american(const char *accent)
{
    return strncasecmp(accent, "en-us", 5) == 0 || strcmp(accent, TTS_AMERICAN_WORDS) == 0;
}

void tts_english_add_sounds(struct tts_buffer *out, const char *sounds, bool with_s)
{
    char last = sounds[strlen(sounds) - 1];
    const char *s = "";
    if (with_s && tts_is_any(last, "szSZ"))
        s = "I#z";
    else if (with_s)
        s = tts_is_any(last, "ptkfT") ? "s" : "z";
    tts_buffer_format(out, TTS_PHONEMES_OPEN "%s%s" TTS_PHONEMES_CLOSE, sounds, s);
}

/* Writes the word as the dictionary would have it, and returns its size; or 0 if it is not to be
 * looked up. A name loses its accents, as Suárez does. A common word keeps them: rosé is no rose.
 */
static size_t make_key(char key[TTS_NOTATED_WORD_MAX], const char *word, const char *end)
{
    bool has_capital = tts_is_upper(tts_first_char(word));
    size_t size = 0, ncapitals = 0;
    while (word < end) {
        int32_t parts[4] = {tts_utf8_next(&word)};
        if (has_capital && parts[0] >= 0x80)
            utf8proc_decompose_char(parts[0], parts, 4, UTF8PROC_DECOMPOSE, &(int){});
        if (parts[0] >= 0x80)
            return 0;
        if (tts_is_upper(parts[0]))
            ncapitals++;
        key[size++] = (char)utf8proc_tolower(parts[0]);
    }
    bool initialism = ncapitals > 1 && size <= 3;
    return initialism ? 0 : size;
}

/* The network is right more often than espeak-ng on names, and less often on other words. */
static bool is_name(const char *word, size_t size)
{
    return size >= SHORTEST_NAME && tts_is_upper(*word) && tts_cnn_knows(word, size);
}

/* Adds the sounds of the word, if the dictionary corrects it, or corrects it without its last s; or
 * if it is a name that the dictionary lacks. */
static enum tts_status look_up(struct tts_clause *clause, struct tts_stage *stage, const char *word,
                               const char *end, struct tts_buffer *out)
{
    bool with_s = end - word > 2 && end[-2] == '\'',
         american = tts_english_is_american(clause->accent);
    const char *stem_end = with_s ? end - 2 : end;
    char key[TTS_NOTATED_WORD_MAX], sounds[TTS_SOUNDS_SIZE];
    size_t size = make_key(key, word, stem_end);
    if (size < 2)
        return TTS_OK;
    bool found = tts_dictionary_find(sounds, key, size, american);
    if (!found && !with_s && key[size - 1] == 's' && key[size - 2] != 's')
        found = with_s = tts_dictionary_find(sounds, key, size - 1, american);
    if (!found && !clause->cnn && is_name(word, (size_t)(stem_end - word)) &&
        !tts_dictionary_has_form(key, size))
        TTS_TRY(tts_english_guess(clause, stage, word, (size_t)(stem_end - word), sounds));
    if (*sounds)
        tts_english_add_sounds(out, sounds, with_s);
    return TTS_OK;
}

/* Adds the letters from word to end, or else their sounds if we know better than espeak-ng. */
static enum tts_status read_word(struct tts_clause *clause, struct tts_stage *stage,
                                 const struct tts_line *line, const char *word, const char *end,
                                 struct tts_buffer *out)
{
    size_t before = out->size;
    TTS_TRY(tts_homograph_read(clause, stage, line, word, end, out));
    /* A voice that has marks comes from Piper, and learnt espeak-ng's readings, right or wrong. */
    if (out->size == before && !clause->notation.marks &&
        !tts_interjection_read(word, (size_t)(end - word), out))
        TTS_TRY(look_up(clause, stage, word, end, out));
    if (out->size == before)
        tts_buffer_add(out, word, (size_t)(end - word));
    return TTS_OK;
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
        bool fits = end - word <= TTS_NOTATED_WORD_MAX && out->size <= TTS_NOTATED_WORD_MAX;
        if (at > part && fits && !contraction) {
            at = possessive ? end : at;
            TTS_TRY(read_word(clause, stage, line, part, at, out));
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
