#include "base/icu.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

static struct tts_icu functions;
static bool loaded, failed;
static struct tts_error fault;
static void *(*resizer)(void *old, size_t size);

void tts_icu_allocate_with(void *(*resize)(void *old, size_t size))
{
    resizer = resize;
}

static void *reallocate([[maybe_unused]] const void *context, void *old, size_t size)
{
    return resizer(old, size);
}

static void *allocate(const void *context, size_t size)
{
    return reallocate(context, nullptr, size);
}

static void release([[maybe_unused]] const void *context, void *data)
{
    free(data);
}

static void load()
{
    errno = 0;
    loaded = TTS_LIBRARY_BIND(&functions, TTS_ICU_LIBRARY, TTS_ICU_FUNCTIONS, &fault) == TTS_OK;
    failed = !loaded && (errno == ENOMEM || errno == EIO);
    if (loaded && resizer)
        functions.u_setMemoryFunctions(nullptr, allocate, reallocate, release, &(UErrorCode){});
}

enum tts_status tts_icu(const struct tts_icu **icu, struct tts_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    *icu = loaded ? &functions : nullptr;
    return failed ? TTS_FAIL(err, "%s", fault.message) : TTS_OK;
}
