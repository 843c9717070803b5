/* A client of either server, at the other end of a socket pair. */
#ifndef TTS_TEST_CLIENT_H
#define TTS_TEST_CLIENT_H

#include <pthread.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "fuzz.h"
#include "serve/server.h"

enum { SIZE_MOST = 4096 }; /* which a socket holds with nobody reading */

static inline void *drain(void *fd)
{
    for (char room[1 << 14]; read(*(int *)fd, room, sizeof room) > 0;)
        ;
    return nullptr;
}

/* Sends the head and the data, and reads until the server has closed its end. */
static inline void fuzz_client(void (*serve)(const struct tts_service *, int fd),
                               const struct tts_service *service, const char *head,
                               const uint8_t *data, size_t size)
{
    int ends[2];
    pthread_t reader;
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    require(write(ends[0], head, strlen(head)) >= 0);
    require(write(ends[0], data, TTS_MIN(size, SIZE_MOST)) >= 0 && shutdown(ends[0], SHUT_WR) == 0);
    require(pthread_create(&reader, nullptr, drain, &ends[0]) == 0);
    serve(service, ends[1]);
    pthread_join(reader, nullptr);
    close(ends[0]);
}

#endif
