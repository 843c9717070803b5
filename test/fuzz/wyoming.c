/* Any bytes from a Wyoming client. */
#include "client.h"

static void serve(const struct tts_service *service, int fd)
{
    tts_wyoming_serve(service, fd);
    close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tts_service service = {nullptr, fuzz_setup()->options, 1, .idle_s = 10};
    require(tts_scheduler_new(&service.scheduler, 1, &(struct tts_error){}) == TTS_OK);
    fuzz_client(serve, &service, "", data, size);
    tts_scheduler_free(service.scheduler);
    return 0;
}
