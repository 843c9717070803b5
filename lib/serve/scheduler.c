/* Threads take one short step of one utterance at a time, so what is urgent waits for no more than
 * that. Each utterance has a bounded queue, so a slow listener only stops its own work. Nothing
 * here has a timer: with no work, every thread sleeps. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/setup.h"
#include "base/system.h"
#include "serve/power.h"
#include "serve/stock.h"
#include "synth/synth.h"

enum { AHEAD = 3, HINTS_MAX = 32, QUEUE_BYTES = 1 << 19, IDLE_SYNTHS = 6 };
enum { CACHE_ITEMS = 1024, CACHE_BYTES = 16 << 20 };
#define POWER_FRESH_S 1.0
#define POWER_STALE_S 30.0

struct tts_utterance {
    struct tts_scheduler *scheduler;
    struct tts_utterance *next;
    pthread_cond_t changed;
    struct tts_buffer key; /* the options, and then the text if that came whole */
    size_t options_size;
    int priority;
    uint64_t turn; /* of its last step */

    struct tts_buffer text; /* that its synthesiser has not been given */
    bool finished, lulled, starved;
    struct tts_item *item;      /* with its synthesiser, while it has one */
    struct tts_fifo made, copy; /* the second is for the cache, while it is short enough */
    bool cacheable;
    enum tts_status end; /* TTS_OK until there is no more to make */
    struct tts_error error;

    bool hinted, listening, heard, busy, abandoned;
    enum { RUNNING, PAUSING, PAUSED } pause;
    struct tts_node *lent;
    unsigned rate_hz;
};

struct tts_scheduler {
    pthread_mutex_t lock; /* guards all here, and all of every utterance */
    pthread_cond_t work;
    struct tts_utterance *first; /* by priority, and then as they came */
    struct tts_stock synths, cache;
    uint64_t turn;
    size_t nthreads, nbusy;
    bool stopping, frugal;
    double power_read_s;
    pthread_t threads[];
};

/* Functions down to the interface are called with the lock. Those that say so drop it for a while.
 */

static bool wants_work(const struct tts_utterance *u)
{
    return u->end == TTS_OK && !u->busy && !u->starved && u->made.nbytes < QUEUE_BYTES;
}

/* Of those that are listened to, the one of highest priority that has waited longest; or else one
 * of the next few. */
static struct tts_utterance *choose(const struct tts_scheduler *s)
{
    struct tts_utterance *best = NULL, *ahead = NULL;
    size_t nwaiting = 0;
    for (struct tts_utterance *u = s->first; u; u = u->next) {
        bool near = !u->listening && u->end != TTS_CANCELLED && nwaiting++ < AHEAD;
        if (!wants_work(u))
            continue;
        if (u->listening && (!best || (u->priority == best->priority && u->turn < best->turn)))
            best = u;
        if (near && !ahead && !s->frugal)
            ahead = u;
    }
    return s->frugal && s->nbusy ? NULL : best ? best : ahead;
}

/* Drops the lock. */
static void shelve_synth(struct tts_scheduler *s, struct tts_utterance *u)
{
    struct tts_item *item = u->item;
    u->item = NULL;
    if (!item)
        return;
    pthread_mutex_unlock(&s->lock);
    if (item->synth)
        tts_synth_reset(item->synth);
    pthread_mutex_lock(&s->lock);
    item = item->synth ? tts_stock_put(&s->synths, item, IDLE_SYNTHS, SIZE_MAX) : item;
    pthread_mutex_unlock(&s->lock);
    tts_items_free(item);
    pthread_mutex_lock(&s->lock);
}

static void unlist(struct tts_scheduler *s, const struct tts_utterance *u)
{
    struct tts_utterance **link = &s->first;
    while (*link && *link != u)
        link = &(*link)->next;
    if (*link)
        *link = u->next;
}

static void enlist(struct tts_scheduler *s, struct tts_utterance *u)
{
    struct tts_utterance **link = &s->first;
    while (*link && (u->hinted || (!(*link)->hinted && (*link)->priority >= u->priority)))
        link = &(*link)->next;
    u->next = *link;
    *link = u;
    pthread_cond_signal(&s->work);
}

static void cancel(struct tts_utterance *u)
{
    u->end = TTS_CANCELLED;
    tts_fifo_clear(&u->made);
    if (u->item && u->item->synth)
        tts_synth_cancel(u->item->synth);
    pthread_cond_broadcast(&u->changed);
    pthread_cond_signal(&u->scheduler->work);
}

/* If a thread is at work on it, that thread frees it later. Drops the lock. */
static void abandon(struct tts_scheduler *s, struct tts_utterance *u)
{
    cancel(u);
    unlist(s, u);
    u->abandoned = true;
    if (u->busy)
        return;
    shelve_synth(s, u);
    tts_fifo_clear(&u->copy);
    tts_buffer_free(&u->key);
    tts_buffer_free(&u->text);
    pthread_cond_destroy(&u->changed);
    free(u->lent);
    free(u);
}

static void remember(struct tts_scheduler *s, struct tts_utterance *u)
{
    struct tts_item *item = calloc(1, sizeof *item);
    if (!item)
        return;
    tts_buffer_add(&item->key, u->key.data, u->key.size);
    tts_fifo_move(&item->packets, &u->copy);
    tts_items_free(tts_stock_take(&s->cache, u->key.data, u->key.size));
    tts_items_free(tts_stock_put(&s->cache, item, CACHE_ITEMS, CACHE_BYTES));
}

static void recall(struct tts_scheduler *s, struct tts_utterance *u)
{
    struct tts_item *item = tts_stock_take(&s->cache, u->key.data, u->key.size);
    if (!item)
        return;
    u->end = TTS_END;
    for (const struct tts_node *node = item->packets.first; node && u->end == TTS_END;
         node = node->next)
        u->end = tts_fifo_add(&u->made, &node->packet) ? TTS_END : TTS_NO_MEMORY(&u->error);
    tts_items_free(tts_stock_put(&s->cache, item, CACHE_ITEMS, CACHE_BYTES));
}

/* Drops the lock. */
static enum tts_status find_synth(struct tts_scheduler *s, struct tts_utterance *u,
                                  struct tts_error *err)
{
    if ((u->item = tts_stock_take(&s->synths, u->key.data, u->options_size)))
        return TTS_OK;
    pthread_mutex_unlock(&s->lock);
    struct tts_item *item = calloc(1, sizeof *item);
    if (item)
        tts_buffer_add(&item->key, u->key.data, u->options_size);
    enum tts_status status =
        item && !item->key.failed ? tts_item_open(item, err) : TTS_NO_MEMORY(err);
    pthread_mutex_lock(&s->lock);
    u->item = item;
    return status;
}

/* Makes one packet. Drops the lock. */
static enum tts_status make(struct tts_scheduler *s, struct tts_utterance *u, struct tts_error *err)
{
    if (!u->item)
        TTS_TRY(find_synth(s, u, err));
    if (u->text.failed)
        return TTS_NO_MEMORY(err);
    struct tts_synth *synth = u->item->synth;
    tts_synth_push(synth, u->text.data, u->text.size);
    tts_buffer_cut(&u->text, 0);
    if (u->lulled)
        tts_synth_lull(synth);
    if (u->finished)
        tts_synth_finish(synth);
    bool finished = u->finished;
    u->lulled = false;
    pthread_mutex_unlock(&s->lock);
    const struct tts_packet *packet;
    enum tts_status status = tts_synth_next(synth, &packet, err);
    struct tts_node *node = status == TTS_OK ? tts_node_new(packet) : NULL;
    pthread_mutex_lock(&s->lock);
    u->starved = status == TTS_AGAIN && !u->text.size && !u->lulled && u->finished == finished;
    if (status != TTS_OK || !node)
        return status == TTS_OK ? TTS_NO_MEMORY(err) : status == TTS_AGAIN ? TTS_OK : status;
    u->cacheable =
        u->cacheable && u->copy.nbytes < TTS_CACHED_BYTES_MAX && tts_fifo_add(&u->copy, packet);
    tts_fifo_put(&u->made, node);
    return TTS_OK;
}

/* Drops the lock. */
static void step(struct tts_scheduler *s, struct tts_utterance *u)
{
    struct tts_error error;
    u->busy = true;
    u->turn = ++s->turn;
    s->nbusy++;
    enum tts_status status = make(s, u, &error);
    if (status == TTS_END && u->cacheable)
        remember(s, u);
    if (u->end == TTS_OK && (u->end = status) == TTS_FAILED)
        u->error = error;
    pthread_cond_broadcast(&u->changed);
    if (u->end != TTS_OK)
        shelve_synth(s, u);
    s->nbusy--;
    u->busy = false;
    /* A hint that is in the cache need not keep its place. */
    if (u->abandoned || (u->hinted && u->end != TTS_OK && (u->cacheable || u->end != TTS_END)))
        abandon(s, u);
}

static void *run(void *self)
{
    struct tts_scheduler *s = self;
    pthread_mutex_lock(&s->lock);
    while (!s->stopping) {
        struct tts_utterance *u = choose(s);
        double now_s = tts_now_s();
        /* A listener is seldom kept waiting for this, and never for first audio. */
        bool listened = u && u->listening;
        if (now_s - s->power_read_s > (listened ? POWER_STALE_S : POWER_FRESH_S) &&
            !(listened && !u->heard)) {
            s->power_read_s = now_s;
            pthread_mutex_unlock(&s->lock);
            bool frugal = tts_power_is_scarce();
            pthread_mutex_lock(&s->lock);
            s->frugal = frugal;
        } else if (u) {
            if (!u->turn) /* there may be more for another thread */
                pthread_cond_signal(&s->work);
            step(s, u);
        } else {
            pthread_cond_wait(&s->work, &s->lock);
        }
    }
    pthread_mutex_unlock(&s->lock);
    return NULL;
}

/* The interface. */

enum tts_status tts_scheduler_new(struct tts_scheduler **out, unsigned threads,
                                  struct tts_error *err)
{
    threads = threads ? threads : tts_usable_cpus();
    threads = TTS_MIN(threads, TTS_MAX_THREADS);
    struct tts_scheduler *s = *out = calloc(1, sizeof *s + threads * sizeof *s->threads);
    if (!s)
        return TTS_NO_MEMORY(err);
    pthread_mutex_init(&s->lock, NULL);
    pthread_cond_init(&s->work, NULL);
    s->frugal = tts_power_is_scarce();
    s->power_read_s = tts_now_s();
    int fault = 0;
    while (s->nthreads < threads &&
           !(fault = pthread_create(&s->threads[s->nthreads], NULL, run, s)))
        s->nthreads++;
    if (s->nthreads)
        return TTS_OK;
    tts_scheduler_free(s);
    *out = NULL;
    return TTS_FAIL(err, "cannot start a thread: %s", strerror(fault));
}

void tts_scheduler_free(struct tts_scheduler *s)
{
    if (!s)
        return;
    pthread_mutex_lock(&s->lock);
    while (s->first)
        abandon(s, s->first);
    s->stopping = true;
    pthread_cond_broadcast(&s->work);
    pthread_mutex_unlock(&s->lock);
    while (s->nthreads)
        pthread_join(s->threads[--s->nthreads], NULL);
    tts_items_free(s->synths.first);
    tts_items_free(s->cache.first);
    pthread_cond_destroy(&s->work);
    pthread_mutex_destroy(&s->lock);
    free(s);
}

static struct tts_utterance *new_utterance(struct tts_scheduler *s,
                                           const struct tts_options *options, const char *text,
                                           size_t nbytes, struct tts_error *err)
{
    if (tts_options_check(options, err) != TTS_OK)
        return NULL;
    struct tts_utterance *u = calloc(1, sizeof *u);
    if (u) {
        *u = (struct tts_utterance){s, .finished = text,
                                    .cacheable = text && nbytes <= TTS_CACHED_TEXT_MAX};
        tts_key_of(&u->key, options);
        u->options_size = u->key.size;
        tts_buffer_add(&u->key, text, text ? nbytes : 0);
        tts_buffer_add(&u->text, text, text ? nbytes : 0);
    }
    if (u && !u->key.failed) {
        pthread_cond_init(&u->changed, NULL);
        return u;
    }
    if (u) {
        tts_buffer_free(&u->key);
        tts_buffer_free(&u->text);
    }
    free(u);
    (void)TTS_NO_MEMORY(err);
    return NULL;
}

/* The hint with the same key; or with NULL, the first of all. Counts those that it passes. */
static struct tts_utterance *find_hint(const struct tts_scheduler *s,
                                       const struct tts_utterance *like, size_t *count)
{
    struct tts_utterance *u = s->first;
    for (*count = 0; u; *count += u->hinted, u = u->next)
        if (u->hinted && (!like || (u->key.size == like->key.size &&
                                    memcmp(u->key.data, like->key.data, u->key.size) == 0)))
            break;
    return u;
}

/* Drops the lock. */
static void drop_hints(struct tts_scheduler *s, size_t count)
{
    size_t unused;
    for (struct tts_utterance *u; count-- && (u = find_hint(s, NULL, &unused));)
        abandon(s, u);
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
    struct tts_utterance *hint = text ? find_hint(s, fresh, &nbefore) : NULL;
    if (hint) {
        unlist(s, *out = hint);
        hint->hinted = false;
    } else if (fresh->cacheable) {
        recall(s, fresh);
    }
    (*out)->priority = priority;
    enlist(s, *out);
    if (hint) {
        abandon(s, fresh);
        drop_hints(s, nbefore); /* the reader has gone past them */
    }
    pthread_mutex_unlock(&s->lock);
    return TTS_OK;
}

void tts_scheduler_hint(struct tts_scheduler *s, const struct tts_options *options,
                        const char *text, size_t nbytes)
{
    struct tts_utterance *u =
        text ? new_utterance(s, options, text, nbytes, &(struct tts_error){0}) : NULL;
    size_t count;
    pthread_mutex_lock(&s->lock);
    if (u && u->cacheable)
        recall(s, u);
    if (!text) {
        drop_hints(s, HINTS_MAX);
    } else if (u && (u->end != TTS_OK || find_hint(s, u, &count))) {
        abandon(s, u);
    } else if (u) {
        u->hinted = true;
        enlist(s, u);
        drop_hints(s, count >= HINTS_MAX);
    }
    pthread_mutex_unlock(&s->lock);
}

static void feed(struct tts_utterance *u, const char *text, size_t nbytes, bool lull, bool finish)
{
    pthread_mutex_lock(&u->scheduler->lock);
    if (!u->finished) {
        tts_buffer_add(&u->text, text, nbytes);
        u->lulled = lull;
        u->finished = finish;
        u->starved = false;
        pthread_cond_signal(&u->scheduler->work);
    }
    pthread_mutex_unlock(&u->scheduler->lock);
}

void tts_utterance_push(struct tts_utterance *u, const char *text, size_t nbytes)
{
    feed(u, text, nbytes, !nbytes, false);
}

void tts_utterance_finish(struct tts_utterance *u)
{
    feed(u, NULL, 0, false, true);
}

static enum tts_status take(struct tts_utterance *u, struct tts_error *err)
{
    for (;;) {
        free(u->lent);
        u->lent = NULL;
        if (u->end == TTS_CANCELLED || u->pause == PAUSED)
            return u->end == TTS_CANCELLED ? TTS_CANCELLED : TTS_AGAIN;
        bool held_back = !u->listening || u->made.nbytes >= QUEUE_BYTES;
        u->listening = true;
        u->lent = tts_fifo_take(&u->made);
        if (held_back)
            pthread_cond_signal(&u->scheduler->work);
        if (u->lent && u->lent->packet.kind != TTS_PACKET_FORMAT)
            return TTS_OK;
        if (u->lent) {
            u->rate_hz = ((const struct tts_audio_format *)u->lent->packet.data)->rate_hz;
        } else if (u->end != TTS_OK) {
            if (u->end == TTS_FAILED)
                *err = u->error;
            return u->end;
        } else {
            pthread_cond_wait(&u->changed, &u->scheduler->lock);
        }
    }
}

enum tts_status tts_utterance_pull(struct tts_utterance *u, struct tts_event *event,
                                   struct tts_error *err)
{
    pthread_mutex_lock(&u->scheduler->lock);
    enum tts_status status = take(u, err);
    *event = status == TTS_OK ? tts_event_of(&u->lent->packet, u->rate_hz)
                              : (struct tts_event){.rate_hz = u->rate_hz};
    u->heard |= event->nsamples > 0;
    if (status == TTS_OK && u->pause == PAUSING &&
        (event->kind == TTS_EVENT_MARK || event->kind == TTS_EVENT_SENTENCE_END))
        u->pause = PAUSED;
    pthread_mutex_unlock(&u->scheduler->lock);
    return status;
}

void tts_utterance_pause(struct tts_utterance *u, bool paused)
{
    pthread_mutex_lock(&u->scheduler->lock);
    u->pause = !paused ? RUNNING : u->pause == RUNNING ? PAUSING : u->pause;
    pthread_mutex_unlock(&u->scheduler->lock);
}

void tts_utterance_cancel(struct tts_utterance *u)
{
    pthread_mutex_lock(&u->scheduler->lock);
    cancel(u);
    pthread_mutex_unlock(&u->scheduler->lock);
}

void tts_utterance_free(struct tts_utterance *u)
{
    if (!u)
        return;
    struct tts_scheduler *s = u->scheduler;
    pthread_mutex_lock(&s->lock);
    abandon(s, u);
    pthread_mutex_unlock(&s->lock);
}
