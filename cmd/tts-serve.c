#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/system.h"
#include "common/command.h"
#include "serve/server.h"

enum { HTTP_PORT = 8880, WYOMING_PORT = 10200 };
#define NO_PORT UINT32_MAX

/* Speaks once, so that a fault in the voice shows now, and the first client does not wait for it.
 */
static enum tts_status warm(const struct tts_service *service, struct tts_error *err)
{
    struct tts_utterance *utterance;
    TTS_TRY(tts_scheduler_say(service->scheduler, &utterance, &service->options, 0, "1", 1, err));
    enum tts_status status;
    for (struct tts_event event; (status = tts_utterance_pull(utterance, &event, err)) == TTS_OK;)
        ;
    tts_utterance_free(utterance);
    return status == TTS_END ? TTS_OK : status;
}

static enum tts_status listen_for(struct command *command, const char *name, unsigned port, int *fd)
{
    unsigned asked = port;
    TTS_TRY(tts_listen(fd, command->serve.bind, &port, &command->error));
    if (!asked)
        printf("%s %u\n", name, port);
    return TTS_OK;
}

static enum tts_status start(struct command *command, struct tts_service *service,
                             struct tts_openai **http, struct tts_wyoming **wyoming)
{
    const struct serve_options *o = &command->serve;
    struct tts_error *err = &command->error;
    bool both = o->port == NO_PORT && o->wyoming_port == NO_PORT;
    int fd;
    TTS_TRY(tts_scheduler_new(&service->scheduler, service->options.threads, err));
    TTS_TRY(warm(service, err));
    if (both || o->port != NO_PORT) {
        TTS_TRY(listen_for(command, "http", both ? HTTP_PORT : o->port, &fd));
        service->access.loopback = tts_listens_on_loopback(fd);
        TTS_TRY(tts_openai_start(http, service, fd, err));
    }
    if (both || o->wyoming_port != NO_PORT) {
        TTS_TRY(listen_for(command, "wyoming", both ? WYOMING_PORT : o->wyoming_port, &fd));
        TTS_TRY(tts_wyoming_start(wyoming, service, fd, err));
    }
    fflush(stdout);
    return TTS_OK;
}

int main(int argc, char **argv)
{
    struct command command = {"tts-serve", "", "Serve speech by OpenAI's protocol and by Wyoming.",
                              .user = FOR_SERVE,
                              .serve = {"127.0.0.1", .port = NO_PORT, NO_PORT, 64, 60}};
    command_parse(&command, argc, argv);
    const struct serve_options *o = &command.serve;
    if (command.narguments)
        command_misused(&command, "it takes options only");
    if (o->origins.failed)
        return command_end(&command, TTS_NO_MEMORY(&command.error));
    if (tts_origins_check(tts_buffer_text(&o->origins), &command.error) != TTS_OK)
        command_misused(&command, "%s", command.error.message);
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, nullptr);
    signal(SIGPIPE, SIG_IGN);
    tts_map_large_blocks();

    struct tts_service service = {nullptr, command.setup.options, o->max_clients, o->idle_s,
                                  .access = {o->origins.data, .address = o->bind}};
    struct tts_openai *http = nullptr;
    struct tts_wyoming *wyoming = nullptr;
    enum tts_status status = start(&command, &service, &http, &wyoming);
    if (status == TTS_OK)
        sigwait(&endings, &(int){});
    tts_wyoming_stop(wyoming);
    tts_openai_stop(http);
    tts_scheduler_free(service.scheduler);
    tts_buffer_free(&command.serve.origins);
    return command_end(&command, status);
}
