/* Things that are costly to make, found again by a key. Each counts its users. Those that nobody is
 * using stay until they are the least recently used of too many. Any thread may call these. */
#ifndef TTS_BASE_CACHE_H
#define TTS_BASE_CACHE_H

#include <pthread.h>

#include "base/base.h"

struct tts_cache_kind {
    size_t size; /* of a value, which starts as zeros */
    enum tts_status (*load)(void *value, const void *request, struct tts_error *err);
    void (*release)(void *value);       /* also follows a load that failed */
    size_t (*weigh)(const void *value); /* gives the bytes that it holds; or is null */
    bool exclusive;                     /* a second user gets a second value */
};

/* A new one is all zero but for its lock. The limits apply to the values that are not in use. */
struct tts_cache {
    pthread_mutex_t lock;
    size_t max_idle_count, max_idle_bytes;
    struct tts_cache_entry *first; /* the most recently used */
};

/* Holds the process's voices, networks and lexicons, and the working memory of networks. */
extern struct tts_cache tts_shared_cache;

/* Returns the value of that kind and key, which the caller now uses. If there is none, it is loaded
 * from `request`, and others who ask meanwhile wait for that. Null means TTS_FAILED. */
void *tts_cache_get(struct tts_cache *cache, const struct tts_cache_kind *kind, const void *key,
                    size_t key_size, const void *request, struct tts_error *err);
/* Counts one more use of a value that is in use. */
void tts_cache_retain(const void *value);
/* Ends one use. Accepts null. */
void tts_cache_put(const void *value);
/* Adds to its limits, or takes from them. With none left it holds only what is in use. */
void tts_cache_resize(struct tts_cache *cache, ptrdiff_t count, ptrdiff_t nbytes);

#endif
