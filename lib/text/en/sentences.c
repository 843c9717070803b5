/* Where English sentences end. */
#include "text/en/english.h"

enum { NAME_WORDS_MAX = 3 };

static const char *word_of(const struct tts_passage *p, size_t i)
{
    return tts_past_openers(p->tokens[i].text);
}

/* Whether the first `count` tokens only tell the time, as "At about 5 a.m." does. */
static bool lacks_verb(const struct tts_passage *p, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *word = word_of(p, i);
        if (!tts_is_digit(*word) && !tts_is_am_pm(word) && !tts_word_in(word, tts_prepositions) &&
            !tts_word_in(word, " almost and approximately but exactly just nearly precisely roughly"
                               " shortly soon then "))
            return false;
    }
    return tts_is_letter(*word_of(p, 0));
}

/* A name such as iPhone may begin a sentence with no capital. */
static bool is_lower_case(const char *word)
{
    return tts_is_lower(tts_first_char(word)) && !tts_is_upper(word[1]);
}

bool tts_stop_ends_sentence([[maybe_unused]] const struct tts_reading *r,
                            const struct tts_passage *p, size_t count, const char *word,
                            const char *stop)
{
    const char *next = count < p->count ? word_of(p, count) : "";
    const struct tts_abbreviation *short_form = tts_abbreviation_find(word);
    const char *end = word + (short_form ? strlen(short_form->written) : 0);
    bool has_capital = tts_is_upper(*next) && tts_is_lower(next[1]);
    if (short_form && end + tts_stop_size(end) == stop + 1) {
        bool ends_phrase = short_form->use == TTS_IN_DATE || tts_is_digit(*tts_word_before(word));
        return tts_abbreviation_may_end(short_form) &&
               (tts_starts_sentence(next) ||
                (ends_phrase && has_capital && short_form->use != TTS_AFTER_NAME &&
                 !tts_month(next)));
    }
    const char *hours_end = word + strspn(word, "0123456789:");
    if (tts_is_am_pm(hours_end) && hours_end + 3 == stop)
        return !lacks_verb(p, count) && (tts_starts_sentence(next) ||
                                         (has_capital && !tts_weekday(next) && !tts_month(next) &&
                                          !tts_word_in(next, tts_time_zones)));
    if (word + tts_initials_size(word) > stop)
        return tts_starts_sentence(next);
    if (count < p->count && p->tokens[count].glued)
        return tts_starts_sentence(next);
    /* Someone who begins one sentence with no capital may begin the next so too. */
    if (is_lower_case(next))
        return is_lower_case(word_of(p, 0)) && !tts_looks_abbreviated(word, stop);
    return !tts_sum_goes_on(word, next);
}

bool tts_looks_abbreviated(const char *word, const char *stop)
{
    size_t size = (size_t)(stop - word);
    bool after_number = tts_is_digit(*word) || tts_is_digit(*tts_word_before(word));
    if (size > 5 || (tts_is_upper(*word) && tts_roman_value(word, size)))
        return false;
    return (after_number && size < 5 && tts_is_letter(stop[-1])) || tts_is_initialism(word, size);
}

/* The stop in the midst of a sentence makes a short pause, unless it marks an abbreviation. */
bool tts_read_inner_stop(struct tts_reading *r)
{
    if (*r->at != '.' || tts_word_starts(r->at) ||
        !(r->at[1] == ',' || is_lower_case(tts_word_after(r->at + 1))) ||
        r->stage->setup->options.lines || r->punctuation == TTS_PUNCTUATION_ALL)
        return false;
    const char *word = r->at;
    while (!tts_word_starts(word))
        word = tts_utf8_back(word);
    if (!tts_looks_abbreviated(word, r->at) && !tts_word_in(word, " max min "))
        tts_say_mark(r, ",");
    r->at++;
    return true;
}

/* After a question or a cry in quotes, a name and a verb of speech go with it. */
static enum tts_verdict judge_speech(const struct tts_passage *p, size_t count)
{
    const struct tts_token *last = &p->tokens[p->count - 1];
    const char *word = word_of(p, p->count - 1);
    size_t nwords = p->count - count;
    if (nwords > 1 && tts_is_lower(*word) && tts_word_in(word, tts_speech_verbs))
        return TTS_SENTENCE_GOES_ON;
    bool is_title = tts_word_in(word, " dr mr mrs ms st ");
    bool is_name = tts_is_upper(tts_first_char(last->text)) &&
                   (is_title || *word == 'I' || !tts_word_in(word, tts_sentence_starters)) &&
                   (is_title || !tts_word_starts(last->text + last->size));
    return is_name && nwords <= NAME_WORDS_MAX ? TTS_UNDECIDED : TTS_SENTENCE_ENDS;
}

enum tts_verdict tts_judge_later(const struct tts_passage *p, size_t count)
{
    const struct tts_token *last = &p->tokens[count - 1];
    const char *end = last->text + last->size;
    if (tts_is_any(end[-1], "\"'") && tts_is_any(end[-2], "?!"))
        return judge_speech(p, count);
    /* "No. 12" is a number, unless those twelve are counted things. */
    if (last->size != 3 || end[-1] != '.' || !tts_word_in(last->text, " no ") ||
        (count > 1 && !tts_word_in(word_of(p, count - 2), " is said says voted was ")))
        return TTS_SENTENCE_GOES_ON;
    if (p->count == count + 1)
        return tts_is_digit(*last[1].text) && last[1].size == tts_count_digits(last[1].text)
                   ? TTS_UNDECIDED
                   : TTS_SENTENCE_GOES_ON;
    return tts_is_plural_noun(last[2].text) && strcmp(last[1].text, "1") != 0
               ? TTS_SENTENCE_ENDS
               : TTS_SENTENCE_GOES_ON;
}
