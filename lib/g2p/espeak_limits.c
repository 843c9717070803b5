#include "g2p/espeak_limits.h"

#include "base/utf8.h"
#include "g2p/espeak.h"
#include "stream/ipa.h"

/* Bytes of text, and characters of IPA. A clause holds 1,000 phonemes, and a word 160 bytes and 200
 * phonemes, of which stresses and pauses take their share. */
enum { CLAUSE_IPA_MAX = 600, WORD_TEXT_MAX = 64, WORD_IPA_MAX = 100 };

bool tts_espeak_ipa_fits(const char *ipa)
{
    size_t total = 0, word = 0;
    for (; *ipa && word <= WORD_IPA_MAX; ipa++) {
        if (!tts_utf8_continues(*ipa) && tts_first_char(ipa) != TTS_PHONEME_BREAK_POINT) {
            total++;
            word = *ipa == ' ' ? 0 : word + 1;
        }
    }
    return total <= CLAUSE_IPA_MAX + 1 && word <= WORD_IPA_MAX;
}

size_t tts_espeak_halfway(const char *text, size_t size)
{
    for (size_t away = 0; away < size / 2; away++) {
        if (text[size / 2 + away] == ' ')
            return size / 2 + away;
        if (text[size / 2 - away] == ' ')
            return size / 2 - away;
    }
    size_t middle = size / 2;
    while (middle < size && tts_utf8_continues(text[middle]))
        middle++;
    if (middle == size)
        for (middle--; middle && tts_utf8_continues(text[middle]);)
            middle--;
    return middle;
}

bool tts_espeak_text_fits(const char *text, size_t size)
{
    size_t length = 0;
    for (size_t i = 0; i < size && length <= WORD_TEXT_MAX; i++)
        length = text[i] == ' ' ? 0 : length + 1;
    return size <= TTS_ESPEAK_TEXT_MAX && length <= WORD_TEXT_MAX;
}

size_t tts_espeak_fourth_repeat(const char *text, size_t size)
{
    int32_t repeated = 0;
    size_t count = 0;
    for (const char *at = text, *end = text + size; at < end;) {
        const char *first = at;
        int32_t c = tts_utf8_next(&at);
        if (c == TTS_PHONEMES_OPEN[1])
            count = 0;
        if (!tts_is_letter(c))
            continue;
        c = utf8proc_tolower(c);
        while (at < end && tts_is_letter(tts_first_char(at))) {
            tts_utf8_next(&at);
            c = 0; /* it is a word, not a lone letter */
        }
        count = c && c == repeated ? count + 1 : 1;
        repeated = c;
        if (count == 4)
            return (size_t)(first - text);
    }
    return 0;
}
