#include "g2p/language.h"

#include "g2p/en/english.h"

static const struct {
    const char *tag;
    const struct tts_g2p_language *language;
} languages[] = {
    {"en", &tts_g2p_english},
};

static const struct tts_g2p_language generic = {.read_possessive = tts_english_possessive};

const struct tts_g2p_language *tts_g2p_language_find(const char *tag)
{
    for (size_t i = 0; i < TTS_COUNT(languages); i++)
        if (tts_language_same(languages[i].tag, tag))
            return languages[i].language;
    return &generic;
}
