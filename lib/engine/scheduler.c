/* The scheduler of tts.h: many texts on one executor, with a cache of the speech of short ones. */
#include <stdlib.h>
#include <string.h>

#include "base/cache.h"
#include "engine/speech.h"
#include "text/lexicon.h"
#include "voice/voice.h"

enum { HINTS_MAX = 32 };
enum { CACHED_TEXT_MAX = 256, CACHED_SPEECH_MAX = 1 << 18 }; /* bytes */
enum { CACHE_TEXTS = 1024, CACHE_BYTES = 16 << 20 };

struct tts_utterance {
    struct tts_scheduler *scheduler;
    struct tts_speech speech; /* it is not started if it is cached, or has failed */
    struct tts_buffer key;    /* empty, unless the text came whole */
    struct tts_error error;   /* why it has failed */

    /* These belong to the thread that pulls. */
    const struct tts_fifo *cached;
    const struct tts_node *next_cached;
    struct tts_fifo copy; /* of what has been pulled, while that is to be cached */
    bool cacheable;

    /* The scheduler's lock guards these. */
    struct tts_utterance *next;
    enum { IN_USE, HINT, ABANDONED } role;
    enum { RUNNING, PAUSING, PAUSED } pause;
};

struct tts_scheduler {
    struct tts_executor *executor;
    struct tts_cache cache; /* of struct tts_fifo */
    pthread_mutex_t lock;
    struct tts_utterance *first; /* the oldest */
};

/* `made` is the speech to store; or null, if this is only a look in the cache. */
static enum tts_status store_speech(void *packets, const void *made, struct tts_error *)
{
    if (made)
        tts_fifo_move(packets, (struct tts_fifo *)made);
    return made ? TTS_OK : TTS_FAILED;
}

static void release_speech(void *packets)
{
    tts_fifo_clear(packets);
}

static size_t weigh_speech(const void *packets)
{
    return ((const struct tts_fifo *)packets)->nbytes;
}

static const struct tts_fifo *get_speech(struct tts_utterance *u, struct tts_fifo *made)
{
    static const struct tts_cache_kind kind = {sizeof(struct tts_fifo), store_speech,
                                               release_speech, .weigh = weigh_speech};
    return tts_cache_get(&u->scheduler->cache, &kind, u->key.data, u->key.size, made,
                         &(struct tts_error){});
}

/* SSML can ask for any installed voice, so its key covers the whole store. */
static void make_key(struct tts_buffer *key, const struct tts_setup *setup, const char *text,
                     size_t nbytes)
{
    uint64_t stamps[] = {setup->voice ? setup->voice->stamp : 0, setup->lexicon->stamp,
                         setup->options.ssml ? tts_store_stamp() : 0};
    tts_buffer_add(key, stamps, sizeof stamps);
    tts_options_add_key(key, &setup->options, TTS_ON_SPEECH, TTS_STRING, TTS_FLAG);
    tts_buffer_add(key, "", 1);
    tts_buffer_add(key, text, nbytes);
}

static enum tts_status prepare(struct tts_utterance *u, const struct tts_options *options,
                               const char *text, size_t nbytes)
{
    TTS_TRY(tts_speech_open(&u->speech, options, u->scheduler->executor, TTS_EDGES_CUT, &u->error));
    if (text)
        make_key(&u->key, &u->speech.setup, text, nbytes);
    if (u->key.failed)
        return TTS_NO_MEMORY(&u->error);
    u->cacheable = text && nbytes <= CACHED_TEXT_MAX;
    if (u->cacheable && (u->cached = get_speech(u, nullptr))) {
        u->next_cached = u->cached->first;
        return TTS_OK;
    }
    TTS_TRY(tts_speech_start(&u->speech, &u->error));
    if (text && nbytes)
        tts_pipeline_feed(u->speech.pipeline, text, nbytes);
    if (text)
        tts_pipeline_end(u->speech.pipeline);
    return TTS_OK;
}

/* A fault in the voice or the lexicon is left for the first pull to report. */
static struct tts_utterance *new_utterance(struct tts_scheduler *s,
                                           const struct tts_options *options, const char *text,
                                           size_t nbytes, struct tts_error *err)
{
    if (tts_options_check(options, err) != TTS_OK)
        return nullptr;
    struct tts_utterance *u = calloc(1, sizeof *u);
    if (!u) {
        (void)TTS_NO_MEMORY(err);
        return nullptr;
    }
    u->scheduler = s;
    prepare(u, options, text, nbytes);
    return u;
}

static void destroy(struct tts_utterance *u)
{
    tts_speech_close(&u->speech);
    tts_cache_put(u->cached);
    tts_fifo_clear(&u->copy);
    tts_buffer_free(&u->key);
    free(u);
}

/* Returns whether a step of it is still under way. */
static bool cancel(struct tts_utterance *u)
{
    atomic_store(&u->speech.setup.cancel, true);
    return u->speech.pipeline && tts_pipeline_stop(u->speech.pipeline);
}

/* The functions from here to the interface are called with the lock. */

/* One that a thread is still at work on is left for a later call, so that no caller waits. */
static void free_abandoned(struct tts_scheduler *s)
{
    for (struct tts_utterance **link = &s->first, *u; (u = *link);) {
        if (u->role == ABANDONED && !cancel(u)) {
            *link = u->next;
            destroy(u);
        } else {
            link = &u->next;
        }
    }
}

static void append(struct tts_scheduler *s, struct tts_utterance *u)
{
    struct tts_utterance **link = &s->first;
    while (*link)
        link = &(*link)->next;
    *link = u;
}

/* The hint that has the same key; or null. Counts the hints before it, or else all. */
static struct tts_utterance *find_hint(const struct tts_scheduler *s, const struct tts_buffer *key,
                                       size_t *nbefore)
{
    *nbefore = 0;
    for (struct tts_utterance *u = s->first; u; u = u->next) {
        if (u->role != HINT)
            continue;
        if (u->key.size == key->size && memcmp(u->key.data, key->data, key->size) == 0)
            return u;
        ++*nbefore;
    }
    return nullptr;
}

static void drop_oldest_hints(struct tts_scheduler *s, size_t count)
{
    for (struct tts_utterance *u = s->first; u && count; u = u->next) {
        if (u->role == HINT) {
            u->role = ABANDONED;
            count--;
        }
    }
    free_abandoned(s);
}

/* The interface. */

enum tts_status tts_scheduler_new(struct tts_scheduler **out, unsigned threads,
                                  struct tts_error *err)
{
    struct tts_scheduler *s = *out = calloc(1, sizeof *s);
    if (!s)
        return TTS_NO_MEMORY(err);
    pthread_mutex_init(&s->cache.lock, nullptr);
    tts_cache_resize(&s->cache, CACHE_TEXTS, CACHE_BYTES);
    pthread_mutex_init(&s->lock, nullptr);
    if (tts_executor_new(&s->executor, threads, false, err) == TTS_OK)
        return TTS_OK;
    tts_scheduler_free(s);
    *out = nullptr;
    return TTS_FAILED;
}

void tts_scheduler_free(struct tts_scheduler *s)
{
    if (!s)
        return;
    for (struct tts_utterance *u; (u = s->first);) {
        s->first = u->next;
        destroy(u);
    }
    tts_executor_free(s->executor);
    tts_cache_resize(&s->cache, -CACHE_TEXTS, -CACHE_BYTES);
    pthread_mutex_destroy(&s->cache.lock);
    pthread_mutex_destroy(&s->lock);
    free(s);
}

enum tts_status tts_scheduler_say(struct tts_scheduler *s, struct tts_utterance **out,
                                  const struct tts_options *options, int priority, const char *text,
                                  size_t nbytes, struct tts_error *err)
{
    struct tts_utterance *fresh = *out = new_utterance(s, options, text, nbytes, err);
    if (!fresh)
        return TTS_FAILED;
    pthread_mutex_lock(&s->lock);
    size_t nbefore;
    struct tts_utterance *hint = find_hint(s, &fresh->key, &nbefore);
    append(s, fresh);
    if (hint) {
        *out = hint;
        hint->role = IN_USE;
        fresh->role = ABANDONED;
        drop_oldest_hints(s, nbefore); /* the reader has gone past them */
    }
    pthread_mutex_unlock(&s->lock);
    if ((*out)->speech.pipeline)
        tts_pipeline_queue((*out)->speech.pipeline, TTS_QUEUED, priority);
    return TTS_OK;
}

void tts_scheduler_hint(struct tts_scheduler *s, const struct tts_options *options,
                        const char *text, size_t nbytes)
{
    struct tts_utterance *u =
        text ? new_utterance(s, options, text, nbytes, &(struct tts_error){}) : nullptr;
    size_t count;
    pthread_mutex_lock(&s->lock);
    if (!text) {
        drop_oldest_hints(s, HINTS_MAX);
    } else if (u && (!u->speech.pipeline || find_hint(s, &u->key, &count))) {
        destroy(u);
    } else if (u) {
        u->role = HINT;
        append(s, u);
        tts_pipeline_queue(u->speech.pipeline, TTS_HINTED, 0);
        drop_oldest_hints(s, count >= HINTS_MAX ? 1 : 0);
    }
    pthread_mutex_unlock(&s->lock);
}

void tts_utterance_push(struct tts_utterance *u, const char *text, size_t nbytes)
{
    if (u->speech.pipeline)
        tts_pipeline_feed(u->speech.pipeline, text, nbytes);
}

void tts_utterance_finish(struct tts_utterance *u)
{
    if (u->speech.pipeline)
        tts_pipeline_end(u->speech.pipeline);
}

static enum tts_status next_packet(struct tts_utterance *u, const struct tts_packet **packet,
                                   struct tts_error *err)
{
    if (u->cached) {
        if (!u->next_cached)
            return TTS_END;
        *packet = &u->next_cached->packet;
        u->next_cached = u->next_cached->next;
        return TTS_OK;
    }
    if (!u->speech.pipeline) {
        *err = u->error;
        return TTS_FAILED;
    }
    enum tts_status status = tts_speech_pull(&u->speech, packet, TTS_UNTIL_OUTPUT, err);
    if (u->cacheable && status == TTS_END)
        tts_cache_put(get_speech(u, &u->copy));
    u->cacheable = u->cacheable && status == TTS_OK && u->copy.nbytes < CACHED_SPEECH_MAX &&
                   tts_fifo_add(&u->copy, *packet);
    return status;
}

enum tts_status tts_utterance_pull(struct tts_utterance *u, struct tts_event *event,
                                   struct tts_error *err)
{
    pthread_mutex_t *lock = &u->scheduler->lock;
    pthread_mutex_lock(lock);
    enum tts_status status = u->pause == PAUSED ? TTS_AGAIN : TTS_OK;
    pthread_mutex_unlock(lock);
    if (atomic_load(&u->speech.setup.cancel))
        status = TTS_CANCELLED;
    for (const struct tts_packet *packet; status == TTS_OK;) {
        status = next_packet(u, &packet, err);
        if (status == TTS_OK && tts_speech_event(&u->speech, packet, event))
            break;
    }
    if (status != TTS_OK) {
        *event = (struct tts_event){.rate_hz = u->speech.rate_hz};
    } else if (event->kind == TTS_EVENT_MARK || event->kind == TTS_EVENT_SENTENCE_END) {
        pthread_mutex_lock(lock);
        if (u->pause == PAUSING)
            u->pause = PAUSED;
        pthread_mutex_unlock(lock);
    }
    return status;
}

void tts_utterance_pause(struct tts_utterance *u, bool paused)
{
    pthread_mutex_lock(&u->scheduler->lock);
    if (!paused)
        u->pause = RUNNING;
    else if (u->pause == RUNNING)
        u->pause = PAUSING;
    pthread_mutex_unlock(&u->scheduler->lock);
}

void tts_utterance_cancel(struct tts_utterance *u)
{
    cancel(u);
}

void tts_utterance_free(struct tts_utterance *u)
{
    if (!u)
        return;
    struct tts_scheduler *s = u->scheduler;
    pthread_mutex_lock(&s->lock);
    u->role = ABANDONED;
    free_abandoned(s);
    pthread_mutex_unlock(&s->lock);
}
