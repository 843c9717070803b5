/* Guesses a numeral's gender and case. A noun's ending tells its gender for most nouns, and a
 * preposition tells the case. */
#include "text/other/grammar.h"

enum { KEY_SIZE = 64 };

const struct tts_grammar *tts_grammar_find(const char *tag)
{
    static const struct {
        const char *tag;
        const struct tts_grammar *grammar;
    } grammars[] = {{"de", &tts_german},     {"es", &tts_spanish}, {"fr", &tts_french},
                    {"it", &tts_italian},    {"nl", &tts_dutch},   {"pl", &tts_polish},
                    {"pt", &tts_portuguese}, {"ru", &tts_russian}};
    static const struct tts_grammar none;
    for (size_t i = 0; i < TTS_COUNT(grammars); i++)
        if (tts_language_same(grammars[i].tag, tag))
            return grammars[i].grammar;
    return &none;
}

const char *tts_past_letters(const char *text)
{
    while (tts_is_letter(tts_first_char(text)))
        tts_utf8_next(&text);
    return text;
}

/* Writes the word in lower case between spaces. Returns false if there is none, or it is too long.
 */
static bool make_key(char key[KEY_SIZE], const char *text)
{
    size_t size = 1;
    for (const char *end = tts_past_letters(text); text < end;) {
        if (size > KEY_SIZE - 6)
            return false;
        int32_t c = utf8proc_tolower(tts_utf8_next(&text));
        size += (size_t)utf8proc_encode_char(c, (uint8_t *)key + size);
    }
    key[0] = key[size] = ' ';
    key[size + 1] = '\0';
    return size > 1;
}

bool tts_listed(const char *text, const char *list)
{
    char key[KEY_SIZE];
    return list && make_key(key, text) && strstr(list, key);
}

/* The size of the word's longest ending that is in the list, or 0. */
static size_t longest_ending(const char *word, const char *list)
{
    char key[KEY_SIZE];
    if (!list || !make_key(key, word))
        return 0;
    for (char *space = key; space[1] != ' '; *++space = ' ')
        if (strstr(list, space))
            return strlen(space) - 2;
    return 0;
}

enum tts_case tts_case_before(const struct tts_grammar *grammar, const char *at, bool is_ordinal)
{
    const char *word = tts_word_before(at);
    if (is_ordinal && tts_listed(word, grammar->place_prepositions))
        return TTS_LOCATIVE;
    for (enum tts_case each = 0; each < TTS_NCASES; each++)
        if (tts_listed(word, grammar->prepositions[each]))
            return each;
    return TTS_NOMINATIVE;
}

enum tts_gender tts_gender_of(const struct tts_grammar *grammar, const char *noun, uint64_t number,
                              enum tts_case noun_case)
{
    if (grammar->feminine_after_two && (number % 10 == 2 || noun_case == TTS_GENITIVE))
        return longest_ending(noun, grammar->feminine_after_two) ? TTS_FEMININE : TTS_MASCULINE;
    enum tts_gender best = TTS_MASCULINE;
    for (enum tts_gender each = TTS_FEMININE; each < TTS_NGENDERS; each++)
        if (longest_ending(noun, grammar->endings[each]) >
            longest_ending(noun, grammar->endings[best]))
            best = each;
    return best;
}

/* The noun that the number counts, or null. */
static const char *find_noun(const struct tts_grammar *grammar, const char *at, const char *end)
{
    const char *word = *end == ' ' ? end + 1 : "";
    if (!tts_is_letter(tts_first_char(word)) || tts_listed(word, grammar->not_nouns) ||
        tts_listed(tts_word_before(at), grammar->labels))
        return nullptr;
    if (!grammar->capitalized_nouns || tts_is_upper(tts_first_char(word)))
        return word;
    /* An adjective may come between. */
    const char *next = tts_word_after(tts_past_letters(word));
    return longest_ending(word, " e en er es ") && tts_is_upper(tts_first_char(next)) ? next
                                                                                      : nullptr;
}

struct tts_agreement tts_agreement_of(const struct tts_grammar *grammar, const char *at,
                                      const char *end, uint64_t number, bool is_ordinal)
{
    const char *noun = find_noun(grammar, at, end);
    struct tts_agreement agreement = {.noun_case = tts_case_before(grammar, at, is_ordinal)};
    if (!noun || !grammar->endings[TTS_FEMININE])
        return agreement;
    for (enum tts_case each = 0; each < TTS_NCASES; each++)
        if (longest_ending(noun, grammar->case_endings[each]))
            agreement.noun_case = each;
    /* After an ordinal the noun is singular, as it is after "one". */
    agreement.gender = tts_gender_of(grammar, noun, is_ordinal ? 1 : number, agreement.noun_case);
    return agreement;
}
