/* The Wyoming protocol, for one client. An event is a line of JSON, then data_length more bytes of
 * JSON, then a binary payload. While text streams in, a second thread sends the audio. */
#include <jansson.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>

#include "base/system.h"
#include "base/utf8.h"
#include "serve/server.h"

enum { FLUSH_AFTER_MS = 300 };
/* The text of a stream may stop while a language model calls a tool, so between a stream's events a
 * client is given this many times the usual idle time. */
enum { STREAM_IDLE_FACTOR = 30 };

struct client {
    const struct tts_service *service;
    int fd;
    pthread_mutex_t writing;
    struct tts_buffer in;

    struct tts_utterance *stream; /* or null */
    pthread_t sender;
    size_t nstreamed;
    bool flush_due, ends_sentence; /* text has come since the last flush; and it ends a sentence */
};

/* Takes over data. False if the client has gone. */
static bool send_event(struct client *c, const char *type, json_t *data, const void *payload,
                       size_t size)
{
    json_t *header = json_pack("{s:s,s:o}", "type", type, "data", data ? data : json_object());
    if (size)
        json_object_set_new(header, "payload_length", json_integer((json_int_t)size));
    char *text = json_dumps(header, JSON_COMPACT);
    struct tts_buffer out = {.failed = !text};
    tts_buffer_format(&out, "%s\n", text ? text : "");
    tts_buffer_add(&out, payload, size);
    size_t done = 0;
    pthread_mutex_lock(&c->writing);
    while (!out.failed && done < out.size) {
        ssize_t count = send(c->fd, out.data + done, out.size - done, MSG_NOSIGNAL);
        if (count <= 0)
            break;
        done += (size_t)count;
    }
    pthread_mutex_unlock(&c->writing);
    bool sent = !out.failed && done == out.size;
    if (!sent) /* so that the reading ends too */
        shutdown(c->fd, SHUT_RDWR);
    free(text);
    json_decref(header);
    tts_buffer_free(&out);
    return sent;
}

static void send_error(struct client *c, const char *message)
{
    send_event(c, "error", json_pack("{s:s%}", "text", message, tts_utf8_span(message)), nullptr,
               0);
}

static json_t *audio_format(unsigned rate_hz)
{
    return json_pack("{s:i,s:i,s:i}", "rate", (int)rate_hz, "width", 2, "channels", 1);
}

static bool send_audio(struct client *c, struct tts_utterance *utterance)
{
    struct tts_error err;
    for (bool begun = false;; begun = true) {
        struct tts_event event;
        enum tts_status status = tts_utterance_pull(utterance, &event, &err);
        if (status == TTS_FAILED)
            send_error(c, err.message);
        if ((status != TTS_OK && status != TTS_END) ||
            (!begun && !send_event(c, "audio-start", audio_format(event.rate_hz), nullptr, 0)))
            return false;
        if (status == TTS_END)
            return send_event(c, "audio-stop", nullptr, nullptr, 0);
        if (event.nsamples && !send_event(c, "audio-chunk", audio_format(event.rate_hz),
                                          event.samples, 2 * event.nsamples))
            return false;
    }
}

static void *send_stream(void *self)
{
    struct client *c = self;
    if (send_audio(c, c->stream))
        send_event(c, "synthesize-stopped", nullptr, nullptr, 0);
    return nullptr;
}

static void end_stream(struct client *c, bool finish)
{
    if (!c->stream)
        return;
    if (finish)
        tts_utterance_finish(c->stream);
    else
        tts_utterance_cancel(c->stream);
    pthread_join(c->sender, nullptr);
    tts_utterance_free(c->stream);
    c->stream = nullptr;
    c->flush_due = false;
}

static json_t *describe(const struct tts_service *service)
{
    struct tts_voice_list installed = {};
    json_t *voices = json_array(), *credit = json_pack("{s:s,s:s}", "name", "tts", "url", "");
    tts_voice_list_read(&installed, service->options.voice, &(struct tts_error){});
    for (const struct tts_voice_info *m = installed.voices;
         m && m < installed.voices + installed.count; m++)
        json_array_append_new(voices,
                              json_pack("{s:s,s:s,s:O,s:b,s:n,s:[s]}", "name", m->name,
                                        "description", m->name, "attribution", credit, "installed",
                                        1, "version", "languages", m->language));
    tts_voice_list_clear(&installed);
    return json_pack("{s:[{s:s,s:s,s:o,s:b,s:s,s:b,s:o}]}", "tts", "name", "tts", "description",
                     "Offline speech synthesis", "attribution", credit, "installed", 1, "version",
                     tts_version(), "supports_synthesize_streaming", 1, "voices", voices);
}

/* Null for a string that is missing or empty. */
static const char *string_of(const json_t *object, const char *key)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value && *value ? value : nullptr;
}

/* Starts an utterance. On failure, sends the client an error and returns null. */
static struct tts_utterance *begin(struct client *c, const json_t *data, const char *text)
{
    struct tts_options options = c->service->options;
    struct tts_voice_list installed = {};
    struct tts_utterance *utterance = nullptr;
    struct tts_error err;
    const json_t *voice = json_object_get(data, "voice");
    const char *format = string_of(data, "text_format");
    options.speaker = string_of(voice, "speaker");
    options.ssml = format && strcmp(format, "ssml") == 0;
    if (tts_service_choose(&installed, &options, string_of(voice, "name"),
                           string_of(voice, "language"), &err) != TTS_OK ||
        tts_scheduler_say(c->service->scheduler, &utterance, &options, 0, text,
                          text ? strlen(text) : 0, &err) != TTS_OK)
        send_error(c, err.message);
    tts_voice_list_clear(&installed);
    return utterance;
}

/* False if the client is to be dropped. */
static bool handle_event(struct client *c, const char *type, const json_t *data)
{
    const char *text = string_of(data, "text");
    size_t size = text ? strlen(text) : 0;
    if (strcmp(type, "describe") == 0)
        return send_event(c, "info", describe(c->service), nullptr, 0);
    if (strcmp(type, "ping") == 0)
        return send_event(c, "pong", json_pack("{s:s?}", "text", text), nullptr, 0);
    /* Within a stream, "synthesize" only repeats the text of the chunks. */
    if (strcmp(type, "synthesize") == 0 && !c->stream) {
        struct tts_utterance *utterance = begin(c, data, text ? text : "");
        if (utterance)
            send_audio(c, utterance);
        tts_utterance_free(utterance);
    } else if (strcmp(type, "synthesize-start") == 0) {
        end_stream(c, true);
        c->nstreamed = 0;
        c->stream = begin(c, data, nullptr);
        if (c->stream && pthread_create(&c->sender, nullptr, send_stream, c) != 0) {
            tts_utterance_free(c->stream);
            c->stream = nullptr;
        }
        return c->stream;
    } else if (strcmp(type, "synthesize-chunk") == 0 && c->stream && text) {
        c->nstreamed += size;
        if (c->nstreamed > TTS_REQUEST_MAX) {
            send_error(c, "the text is over 1 MiB");
            return false;
        }
        tts_utterance_push(c->stream, text, size);
        c->flush_due = true;
        c->ends_sentence =
            size > 1 && tts_is_any(text[size - 1], ".!?") && tts_is_lower(text[size - 2]);
    } else if (strcmp(type, "synthesize-stop") == 0) {
        end_stream(c, true);
    }
    return true;
}

/* Reads more bytes into c->in before the deadline. If a stream pauses, flushes its text first. */
static bool receive(struct client *c, double deadline_s)
{
    enum { PIECE = 1 << 16 };
    struct pollfd watched = {c->fd, .events = POLLIN};
    if (c->flush_due && poll(&watched, 1, FLUSH_AFTER_MS) == 0) {
        if (c->ends_sentence)
            tts_utterance_push(c->stream, " ", 1);
        tts_utterance_push(c->stream, "", 0);
        c->flush_due = false;
    }
    double left_s = deadline_s - tts_now_s();
    size_t size = c->in.size;
    void *room = left_s > 0 && poll(&watched, 1, (int)TTS_MIN(1000 * left_s + 1, INT_MAX)) > 0
                     ? tts_buffer_grow(&c->in, PIECE)
                     : nullptr;
    ssize_t count = room ? recv(c->fd, room, PIECE, 0) : 0;
    tts_buffer_cut(&c->in, size + (size_t)TTS_MAX(count, 0));
    return count > 0;
}

static size_t length_of(const json_t *header, const char *key)
{
    json_int_t length = json_integer_value(json_object_get(header, key));
    return length < 0 || length > TTS_REQUEST_MAX ? TTS_REQUEST_MAX + 1 : (size_t)length;
}

/* Waits for the first byte of an event. If none comes, a stream's client is told why it ends. */
static bool await_event(struct client *c)
{
    unsigned limit_s = c->service->idle_s * (c->stream ? STREAM_IDLE_FACTOR : 1);
    double deadline_s = tts_now_s() + limit_s;
    if (c->in.size || receive(c, deadline_s))
        return true;
    if (tts_now_s() >= deadline_s) {
        char message[64];
        snprintf(message, sizeof message, "nothing came for %u seconds", limit_s);
        end_stream(c, true);
        send_error(c, message);
    } else if (c->stream) {
        end_stream(c, false);
        send_error(c, "the connection or the server ended before synthesize-stop");
    }
    return false;
}

static bool serve_event(struct client *c)
{
    if (!await_event(c))
        return false;
    double deadline_s = tts_now_s() + c->service->idle_s;
    const char *end = memchr(c->in.data, '\n', c->in.size);
    for (size_t seen = c->in.size; !end && seen <= TTS_REQUEST_MAX; seen = c->in.size) {
        if (!receive(c, deadline_s))
            break;
        end = memchr(c->in.data + seen, '\n', c->in.size - seen);
    }
    size_t line = end ? (size_t)(end + 1 - c->in.data) : c->in.size;
    json_t *header = end ? json_loadb(c->in.data, line, 0, nullptr) : nullptr,
           *data = json_object();
    size_t ndata = length_of(header, "data_length"),
           size = line + ndata + length_of(header, "payload_length");
    const char *type = string_of(header, "type");
    bool ok = type && size <= TTS_REQUEST_MAX;
    while (ok && c->in.size < size)
        ok = receive(c, deadline_s);
    json_t *more = ok && ndata ? json_loadb(c->in.data + line, ndata, 0, nullptr) : nullptr;
    json_object_update(data, json_object_get(header, "data"));
    if (!ok || (ndata && json_object_update(data, more) != 0)) {
        send_error(c, size > TTS_REQUEST_MAX ? "the event is over 1 MiB"
                                             : "the event is malformed, or cut short");
        ok = false;
    } else {
        tts_buffer_drop(&c->in, size);
        ok = handle_event(c, type, data);
    }
    json_decref(header);
    json_decref(data);
    json_decref(more);
    return ok;
}

void tts_wyoming_serve(const struct tts_service *service, int fd)
{
    struct client c = {service, fd, .writing = PTHREAD_MUTEX_INITIALIZER};
    struct timeval idle = {.tv_sec = service->idle_s};
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &idle, sizeof idle);
    while (serve_event(&c))
        ;
    end_stream(&c, false);
    tts_buffer_free(&c.in);
}
