/* Sentences side by side. Each is a job in a ring: the caller fills the newest, any idle thread
 * claims the oldest that is unclaimed, and the caller drains the oldest of all as it is made.
 *
 * The first sentence, and every sentence when there is one CPU, runs on the caller's thread:
 * a short text starts no threads, and first audio waits for none. */
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "stream/stage.h"

/* A thread may run this far ahead of a slow sentence, or of a slow reader. */
enum { JOBS_PER_THREAD = 8, BYTES_PER_THREAD = 3 << 18 };

struct job {
    struct tts_fifo in, out;
    bool closed;  /* all of its input has come */
    bool starved; /* its worker has used up the input so far */
    bool done;
    enum tts_status fault;
    struct tts_error error;
};

struct pool {
    struct tts_stage stage;
    const struct tts_stage *source;
    tts_worker_maker *make;
    enum tts_kind closing;
    struct tts_stage *own; /* the worker on the caller's thread */
    bool spread;           /* sentences now go to the threads */

    pthread_t *threads;
    size_t nthreads, max_threads;

    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t for_caller, for_idle, for_busy;
    struct tts_stage *spare; /* that worker, once sentences go to the threads, for one of them */
    struct job *jobs;
    size_t njobs, oldest, unclaimed, next; /* counts that only rise; a job is at count % njobs */
    size_t nidle, bytes_in, bytes_out;
    bool stopping;
};

static struct job *job_at(const struct pool *pool, size_t count)
{
    return &pool->jobs[count % pool->njobs];
}

static void tell_caller(struct pool *pool, const struct job *job)
{
    if (job == job_at(pool, pool->oldest))
        pthread_cond_signal(&pool->for_caller);
}

/* The oldest job answers only for its own output, so it can always go on. */
static bool too_far_ahead(const struct pool *pool, const struct job *job)
{
    if (job == job_at(pool, pool->oldest))
        return job->out.nbytes > BYTES_PER_THREAD;
    return pool->bytes_out > pool->max_threads * BYTES_PER_THREAD;
}

/* Called with the lock, which it drops while the worker runs. */
static enum tts_status run_packet(struct pool *pool, struct job *job, struct tts_stage *worker)
{
    struct tts_node *node = tts_fifo_take(&job->in);
    pool->bytes_in -= node->packet.size;
    pthread_mutex_unlock(&pool->lock);
    tts_stage_push(worker, &node->packet);
    free(node);
    for (;;) {
        const struct tts_packet *packet;
        enum tts_status status = tts_stage_pull(worker, &packet, TTS_PATIENT);
        pthread_mutex_lock(&pool->lock);
        if (status != TTS_OK) {
            if (status == TTS_FAILED)
                job->error = worker->error;
            return status == TTS_AGAIN ? TTS_OK : status;
        }
        bool urgent = !tts_is_word_or_mark(packet->kind) && !worker->made.first;
        pool->bytes_out -= job->out.nbytes;
        tts_stage_adopt(&job->out, worker);
        pool->bytes_out += job->out.nbytes;
        if (urgent || too_far_ahead(pool, job))
            tell_caller(pool, job);
        while (!pool->stopping && too_far_ahead(pool, job))
            pthread_cond_wait(&pool->for_busy, &pool->lock);
        if (pool->stopping)
            return TTS_CANCELLED;
        pthread_mutex_unlock(&pool->lock);
    }
}

static enum tts_status run_job(struct pool *pool, struct job *job, struct tts_stage **worker)
{
    if (!*worker) {
        pthread_mutex_unlock(&pool->lock);
        enum tts_status status = pool->make(worker, pool->source, &job->error);
        pthread_mutex_lock(&pool->lock);
        TTS_TRY(status);
    }
    while (!pool->stopping && (job->in.first || !job->closed)) {
        if (job->in.first) {
            TTS_TRY(run_packet(pool, job, *worker));
        } else {
            job->starved = true;
            tell_caller(pool, job);
            pthread_cond_wait(&pool->for_busy, &pool->lock);
        }
    }
    return TTS_OK;
}

static void *run_thread(void *arg)
{
    struct pool *pool = arg;
    enum tts_status status = TTS_OK;
    pthread_mutex_lock(&pool->lock);
    struct tts_stage *worker = pool->spare;
    pool->spare = NULL;
    while (!pool->stopping && status == TTS_OK) {
        if (pool->unclaimed == pool->next) {
            pool->nidle++;
            pthread_cond_wait(&pool->for_idle, &pool->lock);
            pool->nidle--;
            continue;
        }
        struct job *job = job_at(pool, pool->unclaimed++);
        status = job->fault = run_job(pool, job, &worker);
        job->done = true;
        tell_caller(pool, job);
    }
    pthread_mutex_unlock(&pool->lock);
    tts_stage_free(worker);
    return NULL;
}

/* The caller always pulls before it pushes, and work() returns only when there is room. */
static enum tts_status enqueue(struct pool *pool, struct tts_node *node)
{
    enum tts_status status = TTS_OK;
    pthread_mutex_lock(&pool->lock);
    if (pool->own)
        pool->spare = pool->own;
    pool->own = NULL;
    if (pool->next == pool->oldest || job_at(pool, pool->next - 1)->closed) {
        memset(job_at(pool, pool->next++), 0, offsetof(struct job, error));
        pthread_cond_signal(&pool->for_idle);
        if (pool->next - pool->unclaimed > pool->nidle && pool->nthreads < pool->max_threads) {
            int fault = pthread_create(&pool->threads[pool->nthreads], NULL, run_thread, pool);
            pool->nthreads += !fault;
            if (!pool->nthreads)
                status = TTS_FAIL(&pool->stage.error, "cannot start a thread: %s", strerror(fault));
        }
    }
    struct job *job = job_at(pool, pool->next - 1);
    tts_fifo_put(&job->in, node);
    pool->bytes_in += node->packet.size;
    job->closed = node->packet.kind == pool->closing;
    if (job->starved)
        pthread_cond_broadcast(&pool->for_busy);
    job->starved = false;
    pthread_mutex_unlock(&pool->lock);
    return status;
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct pool *pool = (struct pool *)stage;
    if (pool->spread) {
        struct tts_node *node = tts_node_new(packet);
        return node ? enqueue(pool, node) : TTS_NO_MEMORY(&stage->error);
    }
    if (!pool->own && pool->make(&pool->own, pool->source, &stage->error) != TTS_OK) {
        tts_stage_free(pool->own);
        pool->own = NULL;
        return TTS_FAILED;
    }
    tts_stage_push(pool->own, packet);
    pool->spread = packet->kind == pool->closing && pool->max_threads > 1;
    return TTS_OK;
}

static enum tts_status collect(struct pool *pool, enum tts_patience patience)
{
    while (pool->oldest != pool->next) {
        struct job *job = job_at(pool, pool->oldest);
        if (job->out.first) {
            pool->bytes_out -= job->out.nbytes;
            tts_fifo_move(&pool->stage.made, &job->out);
            pthread_cond_broadcast(&pool->for_busy);
            return TTS_OK;
        }
        if (job->done) {
            if (job->fault == TTS_FAILED)
                pool->stage.error = job->error;
            TTS_TRY(job->fault);
            pool->oldest++;
            pthread_cond_broadcast(&pool->for_busy);
            continue;
        }
        bool room = pool->next - pool->oldest < pool->njobs &&
                    pool->bytes_in < pool->max_threads * BYTES_PER_THREAD;
        if (job->starved || (room && patience == TTS_IMPATIENT))
            break;
        pthread_cond_wait(&pool->for_caller, &pool->lock);
    }
    return TTS_AGAIN;
}

static enum tts_status work(struct tts_stage *stage, enum tts_patience patience)
{
    struct pool *pool = (struct pool *)stage;
    enum tts_status status = pool->own ? tts_stage_relay(stage, pool->own, patience) : TTS_AGAIN;
    if (status != TTS_AGAIN || !pool->spread)
        return status;
    pthread_mutex_lock(&pool->lock);
    status = collect(pool, patience);
    pthread_mutex_unlock(&pool->lock);
    return status;
}

static void reset(struct tts_stage *stage)
{
    struct pool *pool = (struct pool *)stage;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->for_idle);
    pthread_cond_broadcast(&pool->for_busy);
    pthread_mutex_unlock(&pool->lock);
    while (pool->nthreads)
        pthread_join(pool->threads[--pool->nthreads], NULL);
    for (; pool->oldest != pool->next; pool->oldest++) {
        tts_fifo_clear(&job_at(pool, pool->oldest)->in);
        tts_fifo_clear(&job_at(pool, pool->oldest)->out);
    }
    tts_stage_free(pool->spare);
    pool->spare = NULL;
    pool->unclaimed = pool->next;
    pool->bytes_in = pool->bytes_out = 0;
    pool->stopping = pool->spread = false;
    if (pool->own)
        tts_stage_reset(pool->own);
}

static void release(struct tts_stage *stage)
{
    struct pool *pool = (struct pool *)stage;
    reset(stage);
    tts_stage_free(pool->own);
    free(pool->threads);
    free(pool->jobs);
    pthread_cond_destroy(&pool->for_busy);
    pthread_cond_destroy(&pool->for_idle);
    pthread_cond_destroy(&pool->for_caller);
    pthread_mutex_destroy(&pool->lock);
}

enum tts_status tts_pool_new(struct tts_stage **out, const struct tts_stage *source,
                             tts_worker_maker *make, enum tts_kind closing, struct tts_error *err)
{
    static const struct tts_stage_ops ops = {sizeof(struct pool), push, work, NULL, reset, release};
    TTS_TRY(tts_stage_new(out, &ops, source->setup, err));
    struct pool *pool = (struct pool *)*out;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->for_caller, NULL);
    pthread_cond_init(&pool->for_idle, NULL);
    pthread_cond_init(&pool->for_busy, NULL);
    pool->source = source;
    pool->make = make;
    pool->closing = closing;
    unsigned asked = source->setup->options.threads;
    pool->max_threads = asked ? asked : tts_usable_cpus();
    pool->njobs = pool->max_threads * JOBS_PER_THREAD;
    pool->threads = calloc(pool->max_threads, sizeof *pool->threads);
    pool->jobs = calloc(pool->njobs, sizeof *pool->jobs);
    return pool->threads && pool->jobs ? TTS_OK : TTS_NO_MEMORY(err);
}
