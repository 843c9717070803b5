#include "base/language.h"

#include <strings.h>

#include "base/utf8.h"

bool tts_language_same(const char *a, const char *b)
{
    size_t size = strcspn(a, "-_");
    return size == strcspn(b, "-_") && strncasecmp(a, b, size) == 0;
}

bool tts_language_covers(const char *asked, const char *language)
{
    for (; *asked; asked++, language++)
        if (strncasecmp(*asked == '_' ? "-" : asked, language, 1) != 0)
            return false;
    return !*language || *language == '-';
}

enum tts_status tts_language_check(const char *tag, struct tts_error *err)
{
    size_t size = 0;
    while (tts_is_lower(tag[size] | 0x20) || tts_is_any(tag[size], "-0123456789"))
        size++;
    if (size < 2 || size >= TTS_LANGUAGE_MAX || tag[size])
        return TTS_FAIL(err, "'%s' is not a language tag, such as en-US", tag);
    return TTS_OK;
}
