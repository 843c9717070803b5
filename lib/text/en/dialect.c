/* The rule for the ways in which novels write speech: stammers, and clipped words. */
#include "text/en/english.h"

static bool is_participle(const char *word)
{
    size_t size = strspn(word, "abcdefghijklmnopqrstuvwxyz");
    return size > 3 &&
           (strncmp(word + size - 3, "ing", 3) == 0 || strncmp(word + size - 2, "in'", 3) == 0);
}

bool tts_read_dialect(struct tts_reading *r)
{
    const char *at = r->at;
    if (tts_word_in(at, " th ") && at[2] == '\'' && tts_word_starts(at) && !tts_is_upper(at[1])) {
        tts_say(r, "the");
        r->at += 3;
        return true;
    }
    if (at[1] != '-' || !tts_word_starts(at) || !tts_is_lower(at[2]))
        return false;
    char letter = (char)(*at | 0x20);
    if (*at == 'a' && is_participle(at + 2))
        tts_say(r, "a");
    else if (at[2] == letter && !tts_is_vowel(letter) &&
             !tts_word_in(at + 2, " ball boy day test tests top "))
        tts_say(r, (char[]){letter == 'c' || letter == 'q' ? 'k' : letter, 'u', 'h', '\0'});
    else
        return false;
    r->at += 2;
    return true;
}
