/* Gives each Wyoming client a thread. */
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "serve/server.h"

struct slot {
    struct tts_wyoming *server;
    pthread_t thread;
    bool used;
    int fd; /* -1 once its client has left */
};

struct tts_wyoming {
    const struct tts_service *service;
    int fd, stop[2]; /* closing stop[1] wakes the listener and ends it */
    pthread_t thread;
    pthread_mutex_t lock; /* guards each slot's fd */
    struct slot slots[];
};

static void *serve(void *self)
{
    struct slot *slot = self;
    tts_wyoming_serve(slot->server->service, slot->fd);
    pthread_mutex_lock(&slot->server->lock);
    close(slot->fd);
    slot->fd = -1;
    pthread_mutex_unlock(&slot->server->lock);
    return nullptr;
}

static void start_client(struct tts_wyoming *w, int fd)
{
    static const char full[] =
        "{\"type\":\"error\",\"data\":{\"text\":\"the server has too many clients\"}}\n";
    struct slot *slot = w->slots, *end = slot + w->service->max_clients;
    pthread_mutex_lock(&w->lock);
    while (slot < end && slot->used && slot->fd >= 0)
        slot++;
    pthread_mutex_unlock(&w->lock);
    if (slot < end) {
        if (slot->used)
            pthread_join(slot->thread, nullptr);
        *slot = (struct slot){w, .fd = fd};
        fcntl(fd, F_SETFL, 0);
        slot->used = pthread_create(&slot->thread, nullptr, serve, slot) == 0;
        if (slot->used)
            return;
    }
    send(fd, full, strlen(full), MSG_NOSIGNAL);
    close(fd);
}

static void *listen_on(void *self)
{
    struct tts_wyoming *w = self;
    struct pollfd watched[] = {{w->stop[0], .events = POLLIN}, {w->fd, .events = POLLIN}};
    while (poll(watched, 2, -1) < 0 || !watched[0].revents) {
        int fd = accept(w->fd, nullptr, nullptr);
        if (fd >= 0)
            start_client(w, fd);
        else if (errno == EMFILE || errno == ENFILE) /* until a client leaves */
            poll(watched, 1, 100);
    }
    return nullptr;
}

enum tts_status tts_wyoming_start(struct tts_wyoming **out, const struct tts_service *service,
                                  int fd, struct tts_error *err)
{
    json_object_seed(0);
    struct tts_wyoming *w = calloc(1, sizeof *w + service->max_clients * sizeof *w->slots);
    int fault = w ? 0 : ENOMEM;
    if (w && (fcntl(fd, F_SETFL, O_NONBLOCK) != 0 || pipe(w->stop) != 0))
        fault = errno;
    if (w && !fault) {
        w->service = service;
        w->fd = fd;
        pthread_mutex_init(&w->lock, nullptr);
        fault = pthread_create(&w->thread, nullptr, listen_on, w);
        if (!fault) {
            *out = w;
            return TTS_OK;
        }
        close(w->stop[0]);
        close(w->stop[1]);
    }
    free(w);
    close(fd);
    return TTS_FAIL(err, "cannot start the Wyoming server: %s", strerror(fault));
}

/* Returns how many clients are still there. */
static size_t shut_down_clients(struct tts_wyoming *w, int how)
{
    size_t count = 0;
    pthread_mutex_lock(&w->lock);
    for (struct slot *slot = w->slots; slot < w->slots + w->service->max_clients; slot++) {
        if (slot->used && slot->fd >= 0) {
            shutdown(slot->fd, how);
            count++;
        }
    }
    pthread_mutex_unlock(&w->lock);
    return count;
}

void tts_wyoming_stop(struct tts_wyoming *w)
{
    enum { GRACE_MS = 200, STEP_MS = 5 }; /* time to tell streaming clients of the shutdown */
    if (!w)
        return;
    close(w->stop[1]);
    pthread_join(w->thread, nullptr);
    for (int ms = 0; shut_down_clients(w, SHUT_RD) && ms < GRACE_MS; ms += STEP_MS)
        poll(nullptr, 0, STEP_MS);
    shut_down_clients(w, SHUT_RDWR);
    for (struct slot *slot = w->slots; slot < w->slots + w->service->max_clients; slot++)
        if (slot->used)
            pthread_join(slot->thread, nullptr);
    close(w->stop[0]);
    close(w->fd);
    pthread_mutex_destroy(&w->lock);
    free(w);
}
