#include "base/cache.h"

#include <stdlib.h>
#include <string.h>

struct tts_cache tts_shared_cache = {.lock = PTHREAD_MUTEX_INITIALIZER};

struct tts_cache_entry {
    struct tts_cache *cache;
    const struct tts_cache_kind *kind;
    size_t key_size;

    /* The cache's lock guards these. */
    struct tts_cache_entry *next;
    size_t nusers;

    /* The entry's own lock guards these while it has users. */
    pthread_mutex_t loading;
    bool loaded;
    size_t nbytes;

    max_align_t value[]; /* and then the key */
};

static struct tts_cache_entry *entry_of(const void *value)
{
    return (struct tts_cache_entry *)((char *)value - offsetof(struct tts_cache_entry, value));
}

static char *key_of(struct tts_cache_entry *entry)
{
    return (char *)entry->value + entry->kind->size;
}

/* Unlinks the entry that fits, or else makes one. May give null. */
static struct tts_cache_entry *find(struct tts_cache *cache, const struct tts_cache_kind *kind,
                                    const void *key, size_t key_size)
{
    struct tts_cache_entry *entry;
    for (struct tts_cache_entry **link = &cache->first; (entry = *link); link = &entry->next) {
        if (entry->kind == kind && !(kind->exclusive && entry->nusers) &&
            entry->key_size == key_size && memcmp(key_of(entry), key, key_size) == 0) {
            *link = entry->next;
            return entry;
        }
    }
    if ((entry = calloc(1, sizeof *entry + kind->size + key_size))) {
        *entry = (struct tts_cache_entry){cache, kind, .key_size = key_size};
        pthread_mutex_init(&entry->loading, nullptr);
        memcpy(key_of(entry), key, key_size);
    }
    return entry;
}

static bool load(struct tts_cache_entry *entry, const void *request, struct tts_error *err)
{
    const struct tts_cache_kind *kind = entry->kind;
    if (kind->load(entry->value, request, err) != TTS_OK) {
        kind->release(entry->value);
        memset(entry->value, 0, kind->size);
        return false;
    }
    entry->nbytes = kind->weigh ? kind->weigh(entry->value) : 0;
    return true;
}

void *tts_cache_get(struct tts_cache *cache, const struct tts_cache_kind *kind, const void *key,
                    size_t key_size, const void *request, struct tts_error *err)
{
    pthread_mutex_lock(&cache->lock);
    struct tts_cache_entry *entry = find(cache, kind, key, key_size);
    if (entry) {
        entry->nusers++;
        entry->next = cache->first;
        cache->first = entry;
    }
    pthread_mutex_unlock(&cache->lock);
    if (!entry) {
        (void)TTS_NO_MEMORY(err);
        return nullptr;
    }
    pthread_mutex_lock(&entry->loading);
    bool loaded = entry->loaded = entry->loaded || load(entry, request, err);
    pthread_mutex_unlock(&entry->loading);
    if (loaded)
        return entry->value;
    tts_cache_put(entry->value);
    return nullptr;
}

void tts_cache_retain(const void *value)
{
    struct tts_cache_entry *entry = entry_of(value);
    pthread_mutex_lock(&entry->cache->lock);
    entry->nusers++;
    pthread_mutex_unlock(&entry->cache->lock);
}

/* Frees the idle entries that are past the limits. It is
 * called with the lock, and drops it first, since one value may be a user of another. */
static void evict_and_unlock(struct tts_cache *cache)
{
    struct tts_cache_entry *evicted = nullptr, *entry;
    size_t count = 0, nbytes = 0;
    for (struct tts_cache_entry **link = &cache->first; (entry = *link);) {
        bool stays = entry->nusers > 0;
        if (!stays && entry->loaded) {
            nbytes += entry->nbytes;
            stays = ++count <= cache->max_idle_count && nbytes <= cache->max_idle_bytes;
        }
        if (stays) {
            link = &entry->next;
        } else {
            *link = entry->next;
            entry->next = evicted;
            evicted = entry;
        }
    }
    pthread_mutex_unlock(&cache->lock);
    while ((entry = evicted)) {
        evicted = entry->next;
        if (entry->loaded)
            entry->kind->release(entry->value);
        pthread_mutex_destroy(&entry->loading);
        free(entry);
    }
}

void tts_cache_put(const void *value)
{
    if (!value)
        return;
    struct tts_cache_entry *entry = entry_of(value);
    struct tts_cache *cache = entry->cache;
    pthread_mutex_lock(&cache->lock);
    entry->nusers--;
    evict_and_unlock(cache);
}

void tts_cache_resize(struct tts_cache *cache, ptrdiff_t count, ptrdiff_t nbytes)
{
    pthread_mutex_lock(&cache->lock);
    cache->max_idle_count += (size_t)count;
    cache->max_idle_bytes += (size_t)nbytes;
    evict_and_unlock(cache);
}
