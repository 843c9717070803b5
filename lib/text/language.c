#include "text/language.h"

#include "text/en/english.h"
#include "text/other/other.h"

const struct tts_language *tts_language_find(const char *tag)
{
    return tts_language_same(tag, "en") ? &tts_english : &tts_other_language;
}
