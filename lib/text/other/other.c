/* Any language but English as a struct tts_language: the order of its rules. */
#include "text/other/other.h"

#include "text/en/english.h"

static tts_rule *const at_letter[] = {tts_read_short_form, tts_read_other_roman,
                                      tts_read_other_quantity, tts_read_other_word, nullptr};
static tts_rule *const at_digit[] = {
    tts_read_other_date,     tts_read_other_time,    tts_read_other_telephone,
    tts_read_other_day,      tts_read_other_ordinal, tts_read_other_fraction,
    tts_read_other_quantity, tts_read_other_word,    nullptr};
static tts_rule *const at_symbol[] = {tts_read_other_telephone,
                                      tts_read_other_quantity,
                                      tts_read_other_fraction,
                                      tts_read_short_form,
                                      tts_read_named_mark,
                                      tts_read_other_operator,
                                      tts_read_star,
                                      tts_read_decoration,
                                      tts_read_punctuation,
                                      nullptr};

/* It borrows the English word lists, possessive and levels of punctuation. */
const struct tts_language tts_other_language = {
    .at_letter = at_letter,
    .at_digit = at_digit,
    .at_symbol = at_symbol,
    .read_possessive = tts_say_possessive,
    .symbols = tts_english_symbols,
    .name_character = tts_other_name_character,
    .word_letters = "",
    .stop_ends_sentence = tts_other_stop_ends_sentence,
    .capitalized_words = tts_capitalized_words,
    .leading_words = tts_leading_words,
    .counted_words = tts_counted_words,
    .hyphenated_words = tts_hyphenated_words,
};
