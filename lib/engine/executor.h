/* The one set of threads. A thread takes one short step of one task at a time, so what is urgent
 * waits for no more than a step. Nothing here has a timer: with no work, every thread sleeps. */
#ifndef TTS_ENGINE_EXECUTOR_H
#define TTS_ENGINE_EXECUTOR_H

#include <pthread.h>

#include "base/setup.h"

/* How much a task's output is wanted. Spare time goes to the next few that are not yet awaited. */
enum tts_demand { TTS_HINTED, TTS_QUEUED, TTS_AWAITED };

/* The executor's lock guards a task, and is held when either of its functions is called. */
struct tts_task {
    bool (*has_work)(const struct tts_task *task);
    /* Claims a piece of work, and calls tts_executor_unlock_to_work. Several may run at once. */
    void (*step)(struct tts_task *task);
    enum tts_demand demand;
    int priority;
    bool heeds_power; /* on battery, or when hot, it gets one thread and none of the spare time */
    bool starting;    /* its first output is still to come, which nothing optional may delay */
    bool dormant;     /* it is not to be counted among the next few */

    struct tts_task *next;
    uint64_t turn; /* of its last step */
    size_t nbusy;  /* steps under way */
};

struct tts_executor {
    pthread_mutex_t lock;
    pthread_cond_t work;
    struct tts_task *first; /* by priority, and then as they came; hints come last */
    size_t concurrency;     /* how many steps it runs at once */
    bool callers_work, stopping, power_is_scarce;
    double power_read_s;
    uint64_t turn;
    size_t nbusy, nidle, nthreads;
    pthread_t threads[];
};

/* 0 threads are one for each CPU. If `callers_work`, one of them is the thread that waits for a
 * task, and the others start only when there is work for them. On failure *out is null. */
enum tts_status tts_executor_new(struct tts_executor **out, unsigned threads, bool callers_work,
                                 struct tts_error *err);
/* It must have no tasks. Accepts null. */
void tts_executor_free(struct tts_executor *executor);
/* Whether the tasks of this setup are to follow the power policy. */
bool tts_executor_heeds_power(const struct tts_setup *setup);
/* For a setup's share_work. */
void tts_executor_share(const struct tts_setup *setup, size_t count, tts_piece_function *function,
                        void *job);

/* The rest are called with the lock. */

void tts_executor_add(struct tts_executor *executor, struct tts_task *task);
/* Steps that are under way go on. */
void tts_executor_remove(struct tts_executor *executor, struct tts_task *task);
/* Says that there may be new work. */
void tts_executor_wake(struct tts_executor *executor);
/* Takes a step of a task that has work, on the calling thread. */
void tts_executor_step(struct tts_executor *executor, struct tts_task *task);
/* For a step: hands what it has left to another thread, and drops the lock. */
void tts_executor_unlock_to_work(struct tts_executor *executor);

#endif
