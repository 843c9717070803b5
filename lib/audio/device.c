#include "audio/device.h"

#include <cubeb/cubeb.h>
#include <stdlib.h>
#include <string.h>

#include "audio/audio.h"
#include "base/system.h"

#define FUNCTIONS(X)                   \
    X(cubeb_init)                      \
    X(cubeb_destroy)                   \
    X(cubeb_get_backend_id)            \
    X(cubeb_enumerate_devices)         \
    X(cubeb_device_collection_destroy) \
    X(cubeb_stream_init) X(cubeb_stream_start) X(cubeb_stream_stop) X(cubeb_stream_destroy)

struct tts_device {
    struct {
        FUNCTIONS(TTS_LIBRARY_POINTER)
    } lib;
    cubeb *context;
    cubeb_device_collection all;
    cubeb_devid chosen; /* or null */
    cubeb_stream *stream;
};

static void enumerate(struct tts_device *d)
{
    if (d->lib.cubeb_enumerate_devices(d->context, CUBEB_DEVICE_TYPE_OUTPUT, &d->all) != CUBEB_OK)
        d->all = (cubeb_device_collection){};
}

/* Leaves the context null if there is no sound system. */
static enum tts_status load_cubeb(struct tts_device **out, struct tts_error *err)
{
    struct tts_device *d = *out = calloc(1, sizeof *d);
    if (!d)
        return TTS_NO_MEMORY(err);
    TTS_TRY(TTS_LIBRARY_BIND(&d->lib, TTS_CUBEB_LIBRARY, FUNCTIONS, err));
    if (d->lib.cubeb_init(&d->context, "tts", nullptr) != CUBEB_OK)
        d->context = nullptr;
    return TTS_OK;
}

enum tts_status tts_device_open(struct tts_device **out, const char *name, struct tts_error *err)
{
    TTS_TRY(load_cubeb(out, err));
    struct tts_device *d = *out;
    if (!d->context)
        return TTS_FAIL(err, "there is no audio device: no sound server or sound card answers");
    if (!name)
        return TTS_OK;
    enumerate(d);
    for (size_t i = 0; i < d->all.count; i++) {
        if (d->all.device[i].device_id && strcmp(d->all.device[i].device_id, name) == 0) {
            d->chosen = d->all.device[i].devid;
            return TTS_OK;
        }
    }
    return TTS_FAIL(err, "there is no audio device '%s'; --list-devices shows those there are",
                    name);
}

static long on_data(cubeb_stream *stream, void *user, const void *input, void *output, long count)
{
    (void)stream, (void)input;
    const struct tts_device_client *client = user;
    return (long)client->fill(client->self, output, (size_t)count);
}

static void on_state([[maybe_unused]] cubeb_stream *stream, void *user, cubeb_state state)
{
    const struct tts_device_client *client = user;
    if (state == CUBEB_STATE_DRAINED || state == CUBEB_STATE_ERROR)
        client->ended(client->self, state == CUBEB_STATE_ERROR);
}

enum tts_status tts_device_start(struct tts_device *d, struct tts_audio_format format,
                                 const struct tts_device_client *client, struct tts_error *err)
{
    cubeb_stream_params params = {CUBEB_SAMPLE_S16NE, format.rate_hz, format.nchannels,
                                  CUBEB_LAYOUT_UNDEFINED, CUBEB_STREAM_PREF_NONE};
    if (d->lib.cubeb_stream_init(d->context, &d->stream, "speech", nullptr, nullptr, d->chosen,
                                 &params, format.rate_hz * TTS_LATENCY_MS / 1000, on_data, on_state,
                                 (void *)client) != CUBEB_OK)
        d->stream = nullptr;
    if (d->stream && d->lib.cubeb_stream_start(d->stream) == CUBEB_OK)
        return TTS_OK;
    return TTS_FAIL(err, "cannot open the audio device: %s has none free that plays at %u Hz",
                    d->lib.cubeb_get_backend_id(d->context), format.rate_hz);
}

void tts_device_stop(struct tts_device *d)
{
    if (!d->stream)
        return;
    d->lib.cubeb_stream_stop(d->stream);
    d->lib.cubeb_stream_destroy(d->stream);
    d->stream = nullptr;
}

void tts_device_close(struct tts_device *d)
{
    if (!d)
        return;
    tts_device_stop(d);
    if (d->all.device)
        d->lib.cubeb_device_collection_destroy(d->context, &d->all);
    if (d->context)
        d->lib.cubeb_destroy(d->context);
    free(d);
}

enum tts_status tts_devices_list(FILE *out, struct tts_error *err)
{
    struct tts_device *d;
    enum tts_status status = load_cubeb(&d, err);
    if (status == TTS_OK && d->context)
        enumerate(d);
    for (size_t i = 0; d && i < d->all.count; i++) {
        const cubeb_device_info *info = &d->all.device[i];
        if (info->device_id)
            fprintf(out, "%s\t%s%s\n", info->device_id,
                    info->friendly_name ? info->friendly_name : "",
                    info->preferred ? " (default)" : "");
    }
    if (status == TTS_OK)
        fputs("null\tdiscards the audio\n", out);
    tts_device_close(d);
    return status;
}
