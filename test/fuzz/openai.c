/* Any bytes from an HTTP client. Those that begin as JSON does are the body of a sound request. */
#include <microhttpd.h>
#include <netinet/in.h>
#include <signal.h>

#include "client.h"

static struct tts_openai *server;

static void serve([[maybe_unused]] const struct tts_service *service, int fd)
{
    struct sockaddr_in peer = {.sin_family = AF_INET};
    require(MHD_add_connection(server->daemon, fd, (struct sockaddr *)&peer, sizeof peer) ==
            MHD_YES);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct tts_service service;
    if (!server) {
        struct tts_error err;
        int fd;
        signal(SIGPIPE, SIG_IGN);
        service = (struct tts_service){
            nullptr, fuzz_setup()->options, 64, 1, {"http://a,", "127.0.0.1", true}};
        require(tts_scheduler_new(&service.scheduler, 1, &err) == TTS_OK &&
                tts_listen(&fd, "127.0.0.1", &(unsigned){}, &err) == TTS_OK &&
                tts_openai_start(&server, &service, fd, &err) == TTS_OK);
    }
    char head[128] = "";
    if (size && *data == '{')
        snprintf(head, sizeof head,
                 "POST /v1/audio/speech HTTP/1.1\r\nHost: a\r\nContent-Length: %zu\r\n\r\n",
                 TTS_MIN(size, SIZE_MOST));
    fuzz_client(serve, &service, head, data, size);
    return 0;
}
