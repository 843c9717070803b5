#include "serve/watchdog.h"

#include <string.h>
#include <sys/socket.h>
#include <time.h>

#include "base/system.h"

static void wait_seconds(struct tts_watchdog *w, double seconds)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long long ns = until.tv_nsec + (long long)(seconds * 1e9);
    until.tv_sec += (time_t)(ns / 1000000000);
    until.tv_nsec = (long)(ns % 1000000000);
    pthread_cond_timedwait(&w->changed, &w->lock, &until);
}

static void *run(void *self)
{
    struct tts_watchdog *w = self;
    pthread_mutex_lock(&w->lock);
    while (!w->stopping) {
        double left_s = w->first ? w->first->due_s - tts_now_s() : 0;
        w->asleep = !w->first;
        if (w->asleep) {
            pthread_cond_wait(&w->changed, &w->lock);
        } else if (left_s > 0) {
            wait_seconds(w, left_s);
        } else {
            shutdown(w->first->fd, SHUT_RDWR);
            w->first = w->first->next;
        }
    }
    pthread_mutex_unlock(&w->lock);
    return nullptr;
}

enum tts_status tts_watchdog_start(struct tts_watchdog *w, double limit_s, struct tts_error *err)
{
    *w = (struct tts_watchdog){
        .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER, .limit_s = limit_s};
    int fault = pthread_create(&w->thread, nullptr, run, w);
    return fault ? TTS_FAIL(err, "cannot start a thread: %s", strerror(fault)) : TTS_OK;
}

void tts_watchdog_stop(struct tts_watchdog *w)
{
    pthread_mutex_lock(&w->lock);
    w->stopping = true;
    pthread_cond_signal(&w->changed);
    pthread_mutex_unlock(&w->lock);
    pthread_join(w->thread, nullptr);
}

/* Called with the lock. Returns the link at the end of the list. */
static struct tts_deadline **remove_deadline(struct tts_watchdog *w,
                                             const struct tts_deadline *deadline)
{
    struct tts_deadline **link = &w->first;
    while (*link) {
        if (*link == deadline)
            *link = deadline->next;
        else
            link = &(*link)->next;
    }
    return link;
}

/* All deadlines have the same limit, so appending keeps the list sorted, and the thread needs
 * waking only if the list was empty. */
void tts_deadline_set(struct tts_watchdog *w, struct tts_deadline *deadline)
{
    pthread_mutex_lock(&w->lock);
    *remove_deadline(w, deadline) = deadline;
    deadline->next = nullptr;
    deadline->due_s = tts_now_s() + w->limit_s;
    if (w->asleep)
        pthread_cond_signal(&w->changed);
    pthread_mutex_unlock(&w->lock);
}

void tts_deadline_clear(struct tts_watchdog *w, const struct tts_deadline *deadline)
{
    pthread_mutex_lock(&w->lock);
    remove_deadline(w, deadline);
    pthread_mutex_unlock(&w->lock);
}
