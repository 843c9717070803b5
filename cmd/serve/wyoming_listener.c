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

struct seat {
    struct tts_wyoming *server;
    pthread_t thread;
    bool used;
    int fd; /* -1 once its client has left */
};

struct tts_wyoming {
    const struct tts_service *service;
    int fd, stop[2]; /* the pipe's end is closed to stop it */
    pthread_t thread;
    pthread_mutex_t lock; /* guards the seats' sockets */
    struct seat seats[];
};

static void *serve(void *self)
{
    struct seat *seat = self;
    tts_wyoming_serve(seat->server->service, seat->fd);
    pthread_mutex_lock(&seat->server->lock);
    close(seat->fd);
    seat->fd = -1;
    pthread_mutex_unlock(&seat->server->lock);
    return NULL;
}

static void admit(struct tts_wyoming *w, int fd)
{
    static const char full[] =
        "{\"type\":\"error\",\"data\":{\"text\":\"the server has too many clients\"}}\n";
    struct seat *seat = w->seats, *end = seat + w->service->max_clients;
    pthread_mutex_lock(&w->lock);
    while (seat < end && seat->used && seat->fd >= 0)
        seat++;
    pthread_mutex_unlock(&w->lock);
    if (seat < end) {
        if (seat->used)
            pthread_join(seat->thread, NULL);
        *seat = (struct seat){w, .fd = fd};
        fcntl(fd, F_SETFL, 0);
        if ((seat->used = pthread_create(&seat->thread, NULL, serve, seat) == 0))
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
        int fd = accept(w->fd, NULL, NULL);
        if (fd >= 0)
            admit(w, fd);
        else if (errno == EMFILE || errno == ENFILE) /* until a client leaves */
            poll(watched, 1, 100);
    }
    return NULL;
}

enum tts_status tts_wyoming_start(struct tts_wyoming **out, const struct tts_service *service,
                                  int fd, struct tts_error *err)
{
    json_object_seed(0);
    struct tts_wyoming *w = calloc(1, sizeof *w + service->max_clients * sizeof *w->seats);
    int fault = !w ? ENOMEM : fcntl(fd, F_SETFL, O_NONBLOCK) != 0 || pipe(w->stop) != 0 ? errno : 0;
    if (w && !fault) {
        w->service = service;
        w->fd = fd;
        pthread_mutex_init(&w->lock, NULL);
        if (!(fault = pthread_create(&w->thread, NULL, listen_on, w))) {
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
    for (struct seat *seat = w->seats; seat < w->seats + w->service->max_clients; seat++) {
        if (seat->used && seat->fd >= 0) {
            shutdown(seat->fd, how);
            count++;
        }
    }
    pthread_mutex_unlock(&w->lock);
    return count;
}

void tts_wyoming_stop(struct tts_wyoming *w)
{
    enum { GRACE_MS = 200, STEP_MS = 5 }; /* in which a stream's client can be told that it ends */
    if (!w)
        return;
    close(w->stop[1]);
    pthread_join(w->thread, NULL);
    for (int ms = 0; shut_down_clients(w, SHUT_RD) && ms < GRACE_MS; ms += STEP_MS)
        poll(NULL, 0, STEP_MS);
    shut_down_clients(w, SHUT_RDWR);
    for (struct seat *seat = w->seats; seat < w->seats + w->service->max_clients; seat++)
        if (seat->used)
            pthread_join(seat->thread, NULL);
    close(w->stop[0]);
    close(w->fd);
    pthread_mutex_destroy(&w->lock);
    free(w);
}
