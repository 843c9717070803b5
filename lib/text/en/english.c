/* English as a struct tts_language: the order of its rules. */
#include "text/en/english.h"

/* The fast path for most of any text: a word in lower case that no other rule could match. */
static bool read_ordinary(struct tts_reading *r)
{
    const char *end = r->at;
    bool vowel = false;
    for (; *end >= 'a' && *end <= 'z'; end++)
        vowel |= tts_is_vowel(*end);
    size_t size = (size_t)(end - r->at);
    if (!vowel || size < 2 || r->amount || (*end != ' ' && (*end != ',' || end[1] != ' ')) ||
        tts_is_digit(end[1]) || end[1] == '.' || end[1] == '\'' ||
        strspn(r->at, "ivxlcet") == size || r->at < r->literal_end || (*r->at == 'e' && size == 2))
        return false;
    tts_say_part(r, r->at, size);
    r->at = end;
    return true;
}

// clang-format off
static tts_rule *const at_letter[] = {
    read_ordinary, tts_read_literal, tts_read_state, tts_read_party, tts_read_compass, tts_read_suffix,
    tts_read_unit, tts_read_money, tts_read_times_sign, tts_read_version, tts_read_calendar_range,
    tts_read_abbreviation, tts_read_dose_interval, tts_read_roman, tts_read_initials, tts_read_dialect, tts_read_word,
    nullptr};
static tts_rule *const at_digit[] = {
    tts_read_literal, tts_read_say_as, tts_read_date, tts_read_time, tts_read_lettered_telephone,
    tts_read_telephone, tts_read_version, tts_read_code, tts_read_old_money, tts_read_money,
    tts_read_slashed_pair, tts_read_score, tts_read_fraction, tts_read_house_number,
    tts_read_identifier, tts_read_day, tts_read_spaced_thousands, tts_read_number, nullptr};
static tts_rule *const at_symbol[] = {
    tts_read_literal, tts_say_possessive, tts_read_inner_stop, tts_read_telephone, tts_read_money,
    tts_read_fraction, tts_read_zone, tts_read_port, tts_read_operator, tts_read_batting_average,
    tts_read_number, tts_read_unit, tts_read_power, tts_read_named_mark, tts_read_star,
    tts_read_decoration, tts_read_stars, tts_read_symbol, tts_read_punctuation, tts_read_emoji,
    nullptr};
// clang-format on

static void say_run_length(struct tts_reading *r, uint64_t length)
{
    tts_say_number(r, length, TTS_CARDINAL);
}

const struct tts_language tts_english = {
    .at_letter = at_letter,
    .at_digit = at_digit,
    .at_symbol = at_symbol,
    .read_possessive = tts_say_possessive,
    .read_spaced_possessive = tts_say_possessive,
    .symbols = tts_english_symbols,
    .name_character = tts_name_character,
    .say_run_length = say_run_length,
    .capital = "capital",
    .word_letters = "Aa",
    .stop_ends_sentence = tts_stop_ends_sentence,
    .judge_later = tts_judge_later,
    .starts_sentence = tts_starts_sentence,
    .splits_glued = true,
    .capitalized_words = tts_capitalized_words,
    .leading_words = tts_leading_words,
    .counted_words = tts_counted_words,
    .hyphenated_words = tts_hyphenated_words,
};
