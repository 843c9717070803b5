#include "base/base.h"

#include <stdarg.h>
#include <stdio.h>

#include "config.h"

const char *tts_version()
{
    return TTS_VERSION;
}

void tts_error_set(struct tts_error *err, const char *format, ...)
{
    /* Formatted aside, because an argument may be the old message. */
    struct tts_error made;
    va_list args;
    va_start(args, format);
    vsnprintf(made.message, sizeof made.message, format, args);
    va_end(args);
    for (char *c = made.message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7F)
            *c = '?';
    *err = made;
}
