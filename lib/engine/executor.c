#include "engine/executor.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/cache.h"
#include "base/options.h"
#include "base/system.h"
#include "engine/power.h"

enum { TASKS_AHEAD = 3 };
/* How old a reading of the battery may be: before work ahead, and before work that is awaited. */
constexpr double POWER_FRESH_S = 1.0;
constexpr double POWER_STALE_S = 30.0;

/* While an executor lives, the shared cache keeps a few voices for it, and the working memory of a
 * sentence for each thread. `sign` is 1 at the start of its life, and -1 at the end. */
static void resize_cache(const struct tts_executor *e, ptrdiff_t sign)
{
    ptrdiff_t threads = (ptrdiff_t)e->concurrency;
    tts_cache_resize(&tts_shared_cache, sign * (24 + 4 * threads),
                     sign * ((112 + 8 * threads) << 20));
}

/* Of the tasks that are awaited, the one of highest priority that has waited longest; or else one
 * of the next few. */
static struct tts_task *choose(const struct tts_executor *e, bool save_power)
{
    struct tts_task *best = nullptr, *ahead = nullptr;
    size_t nwaiting = 0;
    for (struct tts_task *task = e->first; task; task = task->next) {
        bool saves = save_power && task->heeds_power;
        if (task->demand == TTS_AWAITED) {
            bool better = !best || (task->priority == best->priority && task->turn < best->turn);
            if (better && !(saves && e->nbusy) && task->has_work(task))
                best = task;
        } else if (!task->dormant && nwaiting++ < TASKS_AHEAD) {
            if (!ahead && !saves && task->has_work(task))
                ahead = task;
        }
    }
    return best ? best : ahead;
}

static bool power_reading_is_due(const struct tts_executor *e, const struct tts_task *task)
{
    if (!task->heeds_power)
        return false;
    double age_s = tts_now_s() - e->power_read_s;
    return task->demand == TTS_AWAITED ? age_s > POWER_STALE_S && !task->starting
                                       : age_s > POWER_FRESH_S;
}

static void read_power(struct tts_executor *e)
{
    e->power_read_s = tts_now_s();
    e->power_is_scarce = true; /* so that no other thread works ahead meanwhile */
    pthread_mutex_unlock(&e->lock);
    bool scarce = tts_power_is_scarce();
    pthread_mutex_lock(&e->lock);
    e->power_is_scarce = scarce;
}

static void *run_thread(void *self)
{
    struct tts_executor *e = self;
    pthread_mutex_lock(&e->lock);
    while (!e->stopping) {
        struct tts_task *task = choose(e, false);
        if (task && power_reading_is_due(e, task)) {
            read_power(e);
            continue;
        }
        if (e->power_is_scarce)
            task = choose(e, true);
        if (task) {
            tts_executor_step(e, task);
        } else {
            e->nidle++;
            pthread_cond_wait(&e->work, &e->lock);
            e->nidle--;
        }
    }
    pthread_mutex_unlock(&e->lock);
    return nullptr;
}

/* Returns errno's value. */
static int start_thread(struct tts_executor *e)
{
    int fault = pthread_create(&e->threads[e->nthreads], nullptr, run_thread, e);
    if (!fault)
        e->nthreads++;
    return fault;
}

/* Whether a thread is idle, or may yet be started. */
static bool has_spare_thread(const struct tts_executor *e)
{
    return e->nidle || (e->callers_work && e->nthreads + 1 < e->concurrency);
}

void tts_executor_wake(struct tts_executor *e)
{
    const struct tts_task *task = has_spare_thread(e) ? choose(e, false) : nullptr;
    if (task && e->nidle)
        pthread_cond_signal(&e->work);
    else if (task && !task->starting)
        start_thread(e); /* without which the caller does the work */
}

void tts_executor_step(struct tts_executor *e, struct tts_task *task)
{
    task->turn = ++e->turn;
    task->nbusy++;
    e->nbusy++;
    task->step(task);
    task->nbusy--;
    e->nbusy--;
}

void tts_executor_unlock_to_work(struct tts_executor *e)
{
    tts_executor_wake(e);
    pthread_mutex_unlock(&e->lock);
}

static bool goes_before(const struct tts_task *task, const struct tts_task *other)
{
    return task->demand != TTS_HINTED &&
           (other->demand == TTS_HINTED || task->priority > other->priority);
}

void tts_executor_add(struct tts_executor *e, struct tts_task *task)
{
    struct tts_task **link = &e->first;
    while (*link && !goes_before(task, *link))
        link = &(*link)->next;
    task->next = *link;
    *link = task;
}

void tts_executor_remove(struct tts_executor *e, struct tts_task *task)
{
    struct tts_task **link = &e->first;
    while (*link && *link != task)
        link = &(*link)->next;
    if (*link)
        *link = task->next;
}

/* A job within one step of another task, whose pieces any thread may take. */
struct shared_job {
    struct tts_task task;
    struct tts_executor *executor;
    tts_piece_function *function;
    void *job;
    size_t count, ntaken;
    pthread_cond_t piece_done;
};

static bool has_pieces(const struct tts_task *task)
{
    const struct shared_job *shared = (const struct shared_job *)task;
    return shared->ntaken < shared->count;
}

static void do_piece(struct tts_task *task)
{
    struct shared_job *shared = (struct shared_job *)task;
    size_t piece = shared->ntaken++;
    tts_executor_unlock_to_work(shared->executor);
    shared->function(shared->job, piece);
    pthread_mutex_lock(&shared->executor->lock);
    pthread_cond_signal(&shared->piece_done);
}

void tts_executor_share(const struct tts_setup *setup, size_t count, tts_piece_function *function,
                        void *job)
{
    struct tts_executor *e = setup->executor;
    struct shared_job shared = {
        {has_pieces, do_piece, .demand = TTS_AWAITED}, e, function, job, .count = count};
    shared.task.heeds_power = tts_executor_heeds_power(setup);
    pthread_cond_init(&shared.piece_done, nullptr);
    pthread_mutex_lock(&e->lock);
    /* Where every thread has a sentence of its own, it is better left to that while it lasts. */
    shared.task.priority = has_spare_thread(e) ? INT_MAX : INT_MIN;
    tts_executor_add(e, &shared.task);
    while (has_pieces(&shared.task))
        do_piece(&shared.task);
    tts_executor_remove(e, &shared.task);
    while (shared.task.nbusy)
        pthread_cond_wait(&shared.piece_done, &e->lock);
    pthread_mutex_unlock(&e->lock);
    pthread_cond_destroy(&shared.piece_done);
}

bool tts_executor_heeds_power(const struct tts_setup *setup)
{
    return !setup->executor->callers_work && !setup->options.no_power_policy;
}

enum tts_status tts_executor_new(struct tts_executor **out, unsigned threads, bool callers_work,
                                 struct tts_error *err)
{
    threads = threads ? threads : tts_usable_cpus();
    threads = TTS_MIN(threads, TTS_MAX_THREADS);
    struct tts_executor *e = *out = calloc(1, sizeof *e + threads * sizeof *e->threads);
    if (!e)
        return TTS_NO_MEMORY(err);
    pthread_mutex_init(&e->lock, nullptr);
    pthread_cond_init(&e->work, nullptr);
    e->concurrency = threads;
    resize_cache(e, 1);
    e->callers_work = callers_work;
    e->power_read_s = -POWER_STALE_S;
    int fault = 0;
    while (!callers_work && !fault && e->nthreads < threads)
        fault = start_thread(e);
    if (callers_work || e->nthreads)
        return TTS_OK;
    tts_executor_free(e);
    *out = nullptr;
    return TTS_FAIL(err, "cannot start a thread: %s", strerror(fault));
}

void tts_executor_free(struct tts_executor *e)
{
    if (!e)
        return;
    pthread_mutex_lock(&e->lock);
    e->stopping = true;
    pthread_cond_broadcast(&e->work);
    pthread_mutex_unlock(&e->lock);
    for (size_t i = 0; i < e->nthreads; i++)
        pthread_join(e->threads[i], nullptr);
    pthread_cond_destroy(&e->work);
    pthread_mutex_destroy(&e->lock);
    resize_cache(e, -1);
    free(e);
}
