#include "text/language.h"

#include "text/en/english.h"
#include "text/generic.h"

static const struct {
    const char *tag;
    const struct tts_language *language;
} languages[] = {
    {"en", &tts_english},
};

static tts_rule *const generic_rules[] = {tts_read_generic_number, tts_read_generic_word,
                                          tts_read_named_mark, tts_read_punctuation, nullptr};

/* It borrows the English word lists, possessive and levels of punctuation. */
static const struct tts_language generic = {
    .at_letter = generic_rules,
    .at_digit = generic_rules,
    .at_symbol = generic_rules,
    .read_possessive = tts_say_possessive,
    .symbols = tts_english_symbols,
    .name_character = tts_generic_name_character,
    .word_letters = "",
    .stop_ends_sentence = tts_generic_stop_ends_sentence,
    .capitalized_words = tts_capitalized_words,
    .leading_words = tts_leading_words,
    .counted_words = tts_counted_words,
    .hyphenated_words = tts_hyphenated_words,
};

const struct tts_language *tts_language_find(const char *tag)
{
    for (size_t i = 0; i < TTS_COUNT(languages); i++)
        if (tts_language_same(languages[i].tag, tag))
            return languages[i].language;
    return &generic;
}
