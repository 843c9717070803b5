/* Sounds that are written as words, and words that are drawn out. espeak-ng would spell "shh". */
#include "base/utf8.h"
#include "g2p/en/dictionary.h"
#include "g2p/en/english.h"

/* Each is listed with no letter twice in a row. The sounds are in espeak-ng's notation. */
static const char *const interjections[][2] = {
    {" aw ", "'O:%"},       {" br ", "b'3:%"},   {" gr ", "g'3:%"},  {" hmph hmf ", "h'Vmf"},
    {" m ", "'Vmm"},        {" mhm ", "@mh'Vm"}, {" pft ", "pf'Vt"}, {" sh ", "S'US"},
    {" tsk tch ", "t'Isk"}, {" z ", "z'Vz"}};

/* Copies the word in lower case, with no more than `most` of any letter in a row. Returns the
 * length of its longest run. */
static size_t shorten_runs(char *out, const char *word, size_t size, size_t most)
{
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < size; i++) {
        run = i && (word[i] | 0x20) == (word[i - 1] | 0x20) ? run + 1 : 1;
        longest = TTS_MAX(longest, run);
        if (run <= most)
            *out++ = (char)(word[i] | 0x20);
    }
    *out = '\0';
    return longest;
}

bool tts_interjection_read(const char *word, size_t size, struct tts_buffer *out)
{
    char single[TTS_NOTATED_WORD_MAX + 1], doubled[TTS_NOTATED_WORD_MAX + 1];
    for (size_t i = 0; i < size; i++)
        if (word[i] & 0x80 || !tts_is_lower(i ? word[i] : word[i] | 0x20))
            return false;
    size_t longest_run = shorten_runs(single, word, size, 1);
    for (size_t i = 0; i < TTS_COUNT(interjections) && (size > 2 || longest_run > 1); i++) {
        if (tts_word_in(single, interjections[i][0])) {
            tts_english_add_sounds(out, interjections[i][1], false);
            return true;
        }
    }
    if (longest_run < 3 || strlen(single) < 2 || !strpbrk(single, "aeiouy"))
        return false;
    /* "Cooool" is "cool", and "yesss" is "yes". */
    shorten_runs(doubled, word, size, 2);
    bool is_word = strlen(doubled) > 3 &&
                   doubled[strlen(doubled) - 1] != doubled[strlen(doubled) - 2] &&
                   tts_dictionary_find((char[TTS_SOUNDS_SIZE]){}, doubled, strlen(doubled), true);
    tts_buffer_string(out,
                      is_word || tts_word_in(doubled, " all off see too well ") ? doubled : single);
    return true;
}
