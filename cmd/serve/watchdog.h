/* Shuts down sockets whose time is up. libmicrohttpd's own timeout begins again with each byte that
 * comes, so by itself it lets a client take for ever over one request. */
#ifndef TTS_SERVE_WATCHDOG_H
#define TTS_SERVE_WATCHDOG_H

#include <pthread.h>

#include "base/base.h"

/* One socket's. It must be cleared before it is freed, or its socket is closed. */
struct tts_deadline {
    struct tts_deadline *next;
    int fd;
    double due_s;
};

struct tts_watchdog {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct tts_deadline *first; /* the earliest */
    double limit_s;
    bool asleep, stopping;
};

enum tts_status tts_watchdog_start(struct tts_watchdog *watchdog, double limit_s,
                                   struct tts_error *err);
void tts_watchdog_stop(struct tts_watchdog *watchdog);
/* Gives the socket limit_s from now. */
void tts_deadline_set(struct tts_watchdog *watchdog, struct tts_deadline *deadline);
void tts_deadline_clear(struct tts_watchdog *watchdog, const struct tts_deadline *deadline);

#endif
