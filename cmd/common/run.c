/* The loop of every program: read, push, pull, and hand to the sinks. */
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cache.h"
#include "base/file.h"
#include "command.h"
#include "kernel/kernel.h"

enum { LULL_MS = 200, BINARY_READ = 1 << 17 };
enum { CACHED_ENTRIES = 16, CACHED_BYTES = 32 << 20 };

struct run {
    struct command *command;
    int fd;
    const char *name; /* of the input */
    size_t read_size;
    double blocked_s, first_output_s, audio_s, seconds_per_byte;
};

/* Time on the clock that this thread did not spend working. Only its changes mean anything. */
static double idle_s(const struct run *run)
{
    return run->command->stats ? tts_now_s() - tts_thread_cpu_s() : 0;
}

static void measure(struct run *run, const struct tts_packet *packet)
{
    if (packet->kind == TTS_PACKET_HEADER) {
        const struct tts_frames_header *header = packet->data;
        run->seconds_per_byte =
            (double)header->hop / header->rate_hz / header->width / sizeof(float);
    } else if (packet->kind == TTS_PACKET_FORMAT) {
        const struct tts_audio_format *format = packet->data;
        run->seconds_per_byte = 1.0 / format->rate_hz / format->nchannels / sizeof(int16_t);
    } else if (!tts_is_annotation(packet->kind)) {
        run->audio_s += (double)packet->size * run->seconds_per_byte;
        if (run->first_output_s == 0)
            run->first_output_s = tts_now_s() - run->command->began_s;
    }
}

/* Pushes the packet to each sink, or with null finishes them. */
static enum tts_status deliver(struct run *run, const struct tts_packet *packet)
{
    struct command *command = run->command;
    if (packet)
        measure(run, packet);
    double before_s = idle_s(run);
    for (size_t i = 0; i < TTS_COUNT(command->sinks); i++) {
        struct tts_stage *sink = command->sinks[i];
        if (sink && (packet ? tts_stage_push(sink, packet) : tts_stage_finish(sink)) != TTS_OK) {
            command->error = sink->error;
            return TTS_FAILED;
        }
    }
    run->blocked_s += idle_s(run) - before_s;
    return TTS_OK;
}

static bool readable(struct run *run, int timeout_ms)
{
    double before_s = idle_s(run);
    int count = poll(&(struct pollfd){.fd = run->fd, .events = POLLIN}, 1, timeout_ms);
    run->blocked_s += idle_s(run) - before_s;
    return count != 0;
}

/* Delivers what the stage has. It waits for the stage's threads only while no input is waiting. */
static enum tts_status drain(struct run *run)
{
    struct command *command = run->command;
    for (enum tts_wait wait = TTS_UNTIL_ROOM;;) {
        const struct tts_packet *packet;
        enum tts_status status = tts_stage_pull(command->stage, &packet, wait);
        if (status == TTS_OK) {
            TTS_TRY(deliver(run, packet));
            wait = TTS_UNTIL_ROOM;
        } else if (status == TTS_FAILED) {
            command->error = command->stage->error;
            return status;
        } else if (status != TTS_AGAIN || wait == TTS_UNTIL_IDLE || command->text ||
                   readable(run, 0)) {
            return status == TTS_AGAIN ? TTS_OK : status;
        } else {
            wait = TTS_UNTIL_IDLE;
        }
    }
}

static enum tts_status read_input(struct run *run, char *bytes, size_t *size)
{
    struct command *command = run->command;
    if (command->text) {
        *size = strnlen(command->text, run->read_size);
        memcpy(bytes, command->text, *size);
        command->text += *size;
        return TTS_OK;
    }
    /* A regular file is always readable, so its reading never depends on the clock. */
    if (command->user & (FOR_NORMALIZE | FOR_SAY) && !readable(run, LULL_MS)) {
        tts_stage_push(command->stage, &(struct tts_packet){.kind = TTS_PACKET_LULL});
        TTS_TRY(drain(run));
    }
    for (;;) {
        readable(run, -1);
        ssize_t count = read(run->fd, bytes, run->read_size);
        *size = (size_t)count;
        if (count >= 0)
            return TTS_OK;
        if (errno != EINTR && errno != EAGAIN)
            return TTS_FAIL(&command->error, "cannot read %s: %s", run->name, strerror(errno));
    }
}

static enum tts_status pump(struct run *run)
{
    static char bytes[BINARY_READ];
    struct command *command = run->command;
    bool binary = command->user & (FOR_VOCODE | FOR_PLAY | FOR_DUMP);
    run->read_size = binary ? BINARY_READ : TTS_TEXT_PIECE;
    const char *path =
        command->input && strcmp(command->input, "-") != 0 ? command->input : nullptr;
    run->name = path ? path : "standard input";
    if (!command->text && (run->fd = tts_input_open(path, 0)) < 0)
        return TTS_FAIL(&command->error, "cannot read %s: %s", run->name, strerror(errno));
    if (binary && isatty(run->fd))
        return TTS_FAIL(&command->error,
                        "will not read binary data from a terminal: pipe it, or name a file");
    enum tts_status status = TTS_OK;
    while (status == TTS_OK && (status = drain(run)) == TTS_OK) {
        size_t size;
        status = read_input(run, bytes, &size);
        if (status == TTS_OK && size)
            tts_stage_push(command->stage,
                           &(struct tts_packet){TTS_PACKET_BYTES, bytes, .size = size});
        else if (status == TTS_OK)
            tts_stage_finish(command->stage);
    }
    return status == TTS_END ? deliver(run, nullptr) : status;
}

void command_print_stats(const struct command *command, double first_output_s, double blocked_s,
                         double audio_s)
{
    const struct tts_kernels *kernels = &tts_kernels_scalar;
    tts_kernels_choose(&kernels, &(struct tts_error){});
    fprintf(stderr,
            "{\"program\":\"%s\",\"load_seconds\":%.6f,\"first_output_seconds\":%.6f,"
            "\"wall_seconds\":%.6f,\"busy_seconds\":%.6f,\"blocked_seconds\":%.6f,"
            "\"audio_seconds\":%.3f,\"peak_memory_bytes\":%zu,\"kernels\":\"%s\",\"layers\":[",
            command->name, command->profile.load_s, first_output_s, tts_now_s() - command->began_s,
            tts_process_cpu_s(), TTS_MAX(blocked_s, 0), audio_s, tts_peak_memory_bytes(),
            kernels->name);
    for (size_t i = 0; i < command->profile.nlayers; i++) {
        const struct tts_profile_layer *layer = &command->profile.layers[i];
        fprintf(stderr, "%s{\"name\":\"%s\",\"seconds\":%.6f,\"gmac_per_second\":%.1f}",
                i ? "," : "", layer->name, layer->time_s,
                layer->macs * 1e-9 / TTS_MAX(layer->time_s, 1e-9));
    }
    fprintf(stderr, "]}\n");
}

int command_end(struct command *command, enum tts_status status)
{
    tts_setup_close(&command->setup, command->needs);
    if (status == TTS_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = TTS_FAIL(&command->error, "cannot write standard output: %s", strerror(errno));
    if (status != TTS_OK)
        fprintf(stderr, "%s: %s\n", command->name, command->error.message);
    return status == TTS_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

int command_run(struct command *command, enum tts_status opened)
{
    /* So that each line goes out in one piece, among those of the other stages. */
    static char line[BUFSIZ];
    setvbuf(stderr, line, _IOLBF, sizeof line);
    struct run run = {.command = command};
    enum tts_status status = opened == TTS_OK ? pump(&run) : opened;
    /* What came before a fault in the input is still heard. */
    if (status == TTS_FAILED && command->plays && command->sinks[0])
        tts_stage_finish(command->sinks[0]);
    if (status == TTS_OK && command->stats)
        command_print_stats(command, run.first_output_s, run.blocked_s, run.audio_s);
    atomic_store(&command->setup.cancel, true);
    tts_stage_free(command->stage);
    for (size_t i = 0; i < TTS_COUNT(command->sinks); i++)
        tts_stage_free(command->sinks[i]);
    return command_end(command, status);
}

enum tts_status command_open(struct command *command, const struct tts_route *route)
{
    struct tts_setup *setup = &command->setup;
    TTS_TRY(tts_setup_open(setup, command->needs, &command->error));
    if (setup->executor)
        return tts_pipeline_new(&command->stage, nullptr, setup, route, &command->error);
    /* An executor sizes the cache for its own needs. Without one, a text that goes back and forth
     * between voices would open each of them again and again. */
    tts_cache_resize(&tts_shared_cache, CACHED_ENTRIES, CACHED_BYTES);
    return tts_chain_new(&command->stage, setup, route->on_caller, &command->error);
}

int command_filter(struct command *command, const struct tts_route *route,
                   const struct tts_stage_ops *sink)
{
    enum tts_status status =
        tts_stage_new(&command->sinks[0], sink, &command->setup, &command->error);
    if (status == TTS_OK)
        status = command_open(command, route);
    return command_run(command, status);
}
