/* What the words round a number or a sign tell of it. */
#include "text/en/english.h"

/* No search goes further than this for each word, so that a long run of symbols takes linear time.
 */
enum { BYTES_A_WORD = 16 };

bool tts_cue_before(const char *at, size_t nwords, const char *cues)
{
    for (size_t left = nwords * BYTES_A_WORD; left && nwords && at[-1]; left--) {
        if (!tts_is_alnum(*--at) || tts_is_alnum(at[-1]))
            continue;
        if (tts_word_in(at, cues))
            return true;
        nwords--;
    }
    return false;
}

bool tts_cue_after(const char *at, size_t nwords, const char *cues)
{
    for (size_t left = nwords * BYTES_A_WORD; left && nwords && *at; left--, at++) {
        if (!tts_is_alnum(*at) || tts_is_alnum(at[-1]))
            continue;
        if (tts_word_in(at, cues))
            return true;
        nwords--;
    }
    return false;
}

bool tts_cue_near(const char *at, const char *cues)
{
    enum { REACH = 8 }; /* words */
    return tts_cue_before(at, REACH, cues) || tts_cue_after(at, REACH, cues);
}

const char *tts_number_before(const char *at)
{
    const char *number = tts_before_space(at);
    while (tts_is_digit(number[-1]) || (tts_is_any(number[-1], ".,/") && tts_is_digit(*number)))
        number--;
    return number;
}

bool tts_is_plural_noun(const char *word)
{
    size_t size = strspn(word, "abcdefghijklmnopqrstuvwxyz");
    if (size > 3 && word[size - 1] == 's' && !tts_is_any(word[size - 2], "sui"))
        return !tts_word_in(word, tts_function_words);
    return size && tts_word_in(word, " children feet men people staff women ");
}

static bool may_be_noun(const char *word)
{
    size_t size = strspn(word, "abcdefghijklmnopqrstuvwxyz");
    bool is_verb_or_adverb = size > 5 && (strncmp(word + size - 2, "ed", 2) == 0 ||
                                          strncmp(word + size - 2, "ly", 2) == 0);
    return tts_is_letter(*word) && !tts_word_in(word, tts_function_words) && !is_verb_or_adverb;
}

bool tts_modifies_noun(const char *begin, const char *end)
{
    const char *before = tts_word_before(begin), *next = tts_word_after(end);
    if (tts_word_in(before, " a an ") && tts_is_lower(*next))
        return !tts_word_in(next, tts_leading_words);
    if (!may_be_noun(next) ||
        tts_word_in(next, " across apart deep high long tall thick wide worth "))
        return false;
    /* An adjective may come between, unless it makes a noun of the amount: "the last 5 km took". */
    if (tts_is_lower(*before) && before[-1] != '\'' && may_be_noun(before) &&
        !tts_word_in(before, tts_determiners) && !tts_is_plural_noun(before) &&
        !tts_word_in(before, " cost first final last next remaining "))
        return tts_word_in(tts_word_before(before), " a an ");
    return (tts_word_in(before, tts_determiners) && !tts_word_in(before, " her that ")) ||
           (*before == 's' && before[-1] == '\'');
}
