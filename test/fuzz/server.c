/* Any bytes from a Wyoming client. */
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include "fuzz.h"
#include "serve/server.h"

enum { SIZE_MOST = 4096 }; /* which a socket holds with nobody reading */

static void *drain(void *fd)
{
    for (char room[1 << 14]; read(*(int *)fd, room, sizeof room) > 0;)
        ;
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tts_service service = {NULL, fuzz_setup()->options, 1, 10};
    int ends[2];
    pthread_t reader;
    require(tts_scheduler_new(&service.scheduler, 1, &(struct tts_error){0}) == TTS_OK);
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    require(write(ends[0], data, TTS_MIN(size, SIZE_MOST)) >= 0 && shutdown(ends[0], SHUT_WR) == 0);
    require(pthread_create(&reader, NULL, drain, &ends[0]) == 0);
    tts_wyoming_serve(&service, ends[1]);
    close(ends[1]);
    pthread_join(reader, NULL);
    close(ends[0]);
    tts_scheduler_free(service.scheduler);
    return 0;
}
