/* OpenAI's speech endpoint, on libmicrohttpd. Each client's thread encodes as it sends. */
#include <jansson.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "audio/audio.h"
#include "base/buffer.h"
#include "base/utf8.h"
#include "serve/server.h"

#define OPENAI_VOICES \
    " alloy ash ballad cedar coral default echo fable marin nova onyx sage shimmer verse "
enum { PCM_RATE_HZ = 24000, BLOCK_BYTES = 1 << 15 };

struct request {
    struct tts_buffer body;
    struct tts_utterance *utterance;
    struct tts_setup setup;
    struct tts_stage *encoder;
    struct tts_buffer encoded;
    bool format_sent, ended;
};

static const char *header_of(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* Takes over the response, which is null if memory ran out. `type` is null if it has no body. */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned code,
                               struct MHD_Response *response, const char *type)
{
    if (!response)
        return MHD_NO;
    if (type)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    /* A page that is not allowed gets no other reply than a refusal. */
    const char *origin = header_of(connection, "Origin");
    if (origin && code != MHD_HTTP_FORBIDDEN) {
        MHD_add_response_header(response, "Access-Control-Allow-Origin", origin);
        MHD_add_response_header(response, "Vary", "Origin");
    }
    enum MHD_Result result = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result send_json(struct MHD_Connection *connection, unsigned code, json_t *json)
{
    char *text = json_dumps(json, 0);
    json_decref(json);
    struct MHD_Response *response =
        text ? MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_COPY) : nullptr;
    free(text);
    return respond(connection, code, response, "application/json");
}

/* A browser asks this before it sends a page's request. */
static enum MHD_Result answer_preflight(struct MHD_Connection *connection)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(0, nullptr, MHD_RESPMEM_PERSISTENT);
    const char *headers = header_of(connection, "Access-Control-Request-Headers");
    if (response) {
        MHD_add_response_header(response, "Access-Control-Allow-Methods", "GET, POST");
        MHD_add_response_header(response, "Access-Control-Allow-Headers",
                                headers ? headers : "authorization, content-type");
        MHD_add_response_header(response, "Access-Control-Allow-Private-Network", "true");
    }
    return respond(connection, MHD_HTTP_NO_CONTENT, response, nullptr);
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned code, const char *message)
{
    return send_json(connection, code,
                     json_pack("{s:{s:s%,s:s}}", "error", "message", message,
                               tts_utf8_span(message), "type",
                               code < 500 ? "invalid_request_error" : "server_error"));
}

/* Synthesises and encodes until there are bytes to send, or the speech has ended. */
static enum tts_status encode_some(struct request *r, struct tts_error *err)
{
    for (bool has_samples = false; !r->ended && (!has_samples || !r->encoded.size);) {
        struct tts_event event;
        enum tts_status status = tts_utterance_pull(r->utterance, &event, err);
        if (status != TTS_OK && status != TTS_END)
            return TTS_FAILED;
        struct tts_audio_format format = {event.rate_hz, 1};
        if (!r->format_sent)
            tts_stage_push(r->encoder,
                           &(struct tts_packet){TTS_PACKET_FORMAT, &format, .size = sizeof format});
        r->format_sent = true;
        r->ended = status == TTS_END;
        has_samples = has_samples || event.nsamples > 0;
        if (r->ended)
            tts_stage_finish(r->encoder);
        else if (event.nsamples)
            tts_stage_push(r->encoder, &(struct tts_packet){TTS_PACKET_SAMPLES, event.samples,
                                                            .size = 2 * event.nsamples});
        if (r->encoder->fault != TTS_OK || r->encoded.failed)
            return TTS_FAIL(err, "%s",
                            r->encoded.failed ? "out of memory" : r->encoder->error.message);
    }
    return TTS_OK;
}

static ssize_t read_audio(void *self, [[maybe_unused]] uint64_t position, char *out, size_t room)
{
    struct request *r = self;
    if (!r->encoded.size && encode_some(r, &(struct tts_error){}) != TTS_OK)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    size_t size = TTS_MIN(room, r->encoded.size);
    memcpy(out, tts_buffer_text(&r->encoded), size);
    tts_buffer_drop(&r->encoded, size);
    return size ? (ssize_t)size : MHD_CONTENT_READER_END_OF_STREAM;
}

/* Null for a field that is missing or null; and for one of another type, which sets *bad. */
static const char *string_of(const json_t *json, const char *key, const char **bad)
{
    const json_t *value = json_object_get(json, key);
    if (value && !json_is_null(value) && !json_is_string(value))
        *bad = key;
    return json_string_value(value);
}

static enum tts_status begin(const struct tts_service *service, struct request *r,
                             const json_t *json, const struct tts_file_format **format,
                             struct tts_error *err)
{
    const json_t *speed = json_object_get(json, "speed"),
                 *voice_field = json_object_get(json, "voice");
    const char *bad = speed && !json_is_number(speed) && !json_is_null(speed) ? "speed" : nullptr;
    const char *input = string_of(json, "input", &bad),
               *name = string_of(json, "response_format", &bad),
               *stream = string_of(json, "stream_format", &bad);
    const char *voice = json_is_object(voice_field) ? string_of(voice_field, "id", &bad)
                                                    : string_of(json, "voice", &bad);
    if (bad || !input || !*input)
        return TTS_FAIL(err, bad ? "'%s' is of the wrong type" : "'%s' must be the text to speak",
                        bad ? bad : "input");
    if (stream && strcmp(stream, "audio") != 0)
        return TTS_FAIL(err, "the only stream_format is audio");
    *format = tts_file_format_find(name ? name : "mp3", FOR_SERVE);
    if (!*format)
        return TTS_FAIL(err, "the response_format must be %s",
                        tts_file_format_names((char[TTS_FORMAT_NAMES_SIZE]){}, FOR_SERVE));

    struct tts_options options = service->options;
    struct tts_voice_list installed = {};
    if (json_is_number(speed))
        options.speed *= json_number_value(speed);
    options.rate_hz = strcmp((*format)->openai_name, "pcm") == 0 ? PCM_RATE_HZ : 0;
    TTS_TRY(tts_file_format_fit(*format, &options.rate_hz, err));
    r->setup.memory = &r->encoded;
    TTS_TRY(tts_audio_file_new(&r->encoder, &r->setup, nullptr, *format, nullptr, err));
    enum tts_status status = tts_service_choose(&installed, &options, voice, nullptr, err);
    if (status == TTS_OK ||
        (tts_word_in(voice, OPENAI_VOICES) && !voice[strspn(voice, "abcdefghijklmnopqrstuvwxyz")]))
        status = tts_scheduler_say(service->scheduler, &r->utterance, &options, 0, input,
                                   strlen(input), err);
    tts_voice_list_clear(&installed);
    return status;
}

static enum MHD_Result speak(const struct tts_service *service, struct MHD_Connection *connection,
                             struct request *r)
{
    struct tts_error err;
    json_error_t fault;
    const struct tts_file_format *format = nullptr;
    json_t *json = json_loadb(tts_buffer_text(&r->body), r->body.size, 0, &fault);
    enum tts_status status = json ? begin(service, r, json, &format, &err)
                                  : TTS_FAIL(&err, "the body is not JSON: %s", fault.text);
    json_decref(json);
    if (status != TTS_OK)
        return refuse(connection, MHD_HTTP_BAD_REQUEST, err.message);
    /* So that a voice that cannot speak is an error, and not an empty success. */
    if (encode_some(r, &err) != TTS_OK)
        return refuse(connection, MHD_HTTP_INTERNAL_SERVER_ERROR, err.message);
    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, read_audio, r, nullptr);
    return respond(connection, MHD_HTTP_OK, response, format->media_type);
}

static json_t *list_voices(const struct tts_service *service)
{
    struct tts_voice_list installed = {};
    json_t *list = json_array();
    tts_voice_list_read(&installed, service->options.voice, &(struct tts_error){});
    for (size_t i = 0; i < installed.count; i++) {
        const struct tts_voice_info *v = &installed.voices[i];
        json_array_append_new(list, json_pack("{s:s,s:s,s:s}", "id", v->name, "name", v->name,
                                              "language", v->language));
    }
    tts_voice_list_clear(&installed);
    return json_pack("{s:o}", "voices", list);
}

static json_t *list_models()
{
    json_t *list = json_pack("[{s:s,s:s,s:i,s:s}]", "id", "tts-1", "object", "model", "created", 0,
                             "owned_by", "tts");
    return json_pack("{s:s,s:O,s:o}", "object", "list", "data", list, "models", list);
}

/* Null if memory ran out when the client came, and it is being dropped. */
static struct tts_deadline *deadline_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static enum MHD_Result take_headers(const struct tts_service *service,
                                    struct MHD_Connection *connection, void **state)
{
    struct tts_error err;
    struct tts_request_headers headers = {header_of(connection, "Host"),
                                          header_of(connection, "Origin"),
                                          header_of(connection, "Sec-Fetch-Site")};
    if (tts_access_check(&service->access, &headers, &err) != TTS_OK)
        return refuse(connection, MHD_HTTP_FORBIDDEN, err.message);
    const char *length = header_of(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (length && strtoull(length, nullptr, 10) > TTS_REQUEST_MAX)
        return refuse(connection, 413, "the request is over 1 MiB");
    *state = calloc(1, sizeof(struct request));
    return *state ? MHD_YES : MHD_NO;
}

static enum MHD_Result answer(void *self, struct MHD_Connection *connection, const char *url,
                              const char *method, [[maybe_unused]] const char *version,
                              const char *data, size_t *size, void **state)
{
    struct tts_openai *server = self;
    const struct tts_service *service = server->service;
    struct request *r = *state;
    if (!r)
        return take_headers(service, connection, state);
    if (*size) { /* libmicrohttpd cannot reply until the whole body has come */
        tts_buffer_add(&r->body, data, *size);
        *size = 0;
        return r->body.size <= TTS_REQUEST_MAX && !r->body.failed ? MHD_YES : MHD_NO;
    }
    tts_deadline_clear(&server->watchdog, deadline_of(connection));
    if (strcmp(method, "OPTIONS") == 0 && header_of(connection, "Origin"))
        return answer_preflight(connection);
    tts_skip(&url, "/v1");
    bool speech = strcmp(url, "/audio/speech") == 0, voices = strcmp(url, "/audio/voices") == 0;
    if (!speech && !voices && strcmp(url, "/models") != 0 && strcmp(url, "/audio/models") != 0)
        return refuse(connection, MHD_HTTP_NOT_FOUND,
                      "there is no such path; speech is at /v1/audio/speech");
    if (strcmp(method, speech ? "POST" : "GET") != 0)
        return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, speech ? "use POST" : "use GET");
    return speech
               ? speak(service, connection, r)
               : send_json(connection, MHD_HTTP_OK, voices ? list_voices(service) : list_models());
}

static void end_request(void *self, struct MHD_Connection *connection, void **state,
                        enum MHD_RequestTerminationCode why)
{
    struct tts_openai *server = self;
    if (why == MHD_REQUEST_TERMINATED_COMPLETED_OK && deadline_of(connection))
        tts_deadline_set(&server->watchdog, deadline_of(connection)); /* for the next request */
    struct request *r = *state;
    if (!r)
        return;
    tts_utterance_free(r->utterance);
    tts_stage_free(r->encoder);
    tts_buffer_free(&r->body);
    tts_buffer_free(&r->encoded);
    free(r);
    *state = nullptr;
}

static void watch_client(void *self, struct MHD_Connection *connection, void **context,
                         enum MHD_ConnectionNotificationCode what)
{
    struct tts_openai *server = self;
    struct tts_deadline *deadline = *context;
    if (what == MHD_CONNECTION_NOTIFY_CLOSED) {
        tts_deadline_clear(&server->watchdog, deadline);
        free(deadline);
        return;
    }
    int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    *context = deadline = calloc(1, sizeof *deadline);
    if (!deadline) {
        shutdown(fd, SHUT_RDWR);
        return;
    }
    deadline->fd = fd;
    tts_deadline_set(&server->watchdog, deadline);
}

enum tts_status tts_openai_start(struct tts_openai **out, const struct tts_service *service, int fd,
                                 struct tts_error *err)
{
    json_object_seed(0); /* before there are threads to race for it */
    struct tts_openai *server = calloc(1, sizeof *server);
    if (!server)
        return TTS_NO_MEMORY(err);
    if (tts_watchdog_start(&server->watchdog, service->idle_s, err) != TTS_OK) {
        free(server);
        return TTS_FAILED;
    }
    *out = server;
    server->service = service;
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, nullptr,
        nullptr, answer, server, MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_CONNECTION_LIMIT,
        service->max_clients, MHD_OPTION_CONNECTION_TIMEOUT, service->idle_s,
        MHD_OPTION_NOTIFY_COMPLETED, end_request, server, MHD_OPTION_NOTIFY_CONNECTION,
        watch_client, server, MHD_OPTION_END);
    return server->daemon ? TTS_OK : TTS_FAIL(err, "cannot start the HTTP server");
}

void tts_openai_stop(struct tts_openai *server)
{
    if (!server)
        return;
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    tts_watchdog_stop(&server->watchdog);
    free(server);
}
