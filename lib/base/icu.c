#include "base/icu.h"

#include <pthread.h>

#include "config.h"

/* Each name is a macro that adds ICU's version. */
#define VERSIONED_NAME(name) TTS_LIBRARY_NAME(name)

static struct tts_icu functions;
static struct tts_error fault;

static void load(void)
{
    static const char *const names[] = {TTS_ICU_FUNCTIONS(VERSIONED_NAME) NULL};
    tts_library_load(TTS_ICU_LIBRARY, names, &functions, &fault);
}

const struct tts_icu *tts_icu(struct tts_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!fault.message[0])
        return &functions;
    *err = fault;
    return NULL;
}
