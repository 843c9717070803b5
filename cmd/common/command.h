/* What the programs share: one table of options, and one loop that reads, works and writes. */
#ifndef TTS_CMD_COMMAND_H
#define TTS_CMD_COMMAND_H

#include "base/buffer.h"
#include "engine/open.h"
#include "engine/pipeline.h"

enum { EXIT_USAGE = 2 };

struct book_options {
    const char *chapters, *shard, *export, *title, *author, *cover, *dialogue_voice;
    bool list, words, play, keep_all, skip_notes, srt, vtt, quiet;
    double loudness_lufs;
};

struct serve_options {
    const char *bind;
    struct tts_buffer origins; /* each followed by a comma */
    uint32_t port, wyoming_port, max_clients, idle_s;
};

struct command {
    const char *name, *operands, *summary;
    enum tts_program user;
    unsigned needs; /* enum tts_needs, for command_open */

    /* Set by command_parse. */
    struct tts_setup setup;
    const char *input, *output, *format, *timings, *device, *png, *npy;
    bool help, version, stats, list_devices, raw, from_npy, installed, symbols, no_markdown;
    struct book_options book;
    struct serve_options serve;
    char **arguments;
    int narguments;
    struct tts_profile profile;
    double began_s;

    /* Set by the program, for command_run. Each sink is pushed all that the stage gives. */
    struct tts_stage *stage, *sinks[2];
    bool plays;       /* sinks[0] is a player */
    const char *text; /* read in place of the input, unless it is null */
    struct tts_error error;
};

/* Exits on a fault of usage, and after --help or --version. Unless the program takes operands of
 * its own, one is allowed, and is its input. */
void command_parse(struct command *command, int argc, char **argv);
[[gnu::format(printf, 2, 3)]] [[noreturn]] void command_misused(const struct command *command,
                                                                const char *format, ...);

/* Exits if two outputs are one file; and later, if an input that is opened is one of them. */
void command_guard_inputs(const struct command *command);

/* These end the program if memory runs out. The first gives them to ICU and jansson. */
void command_guard_memory(const char *name);
void *command_malloc(size_t size);
void *command_realloc(void *old, size_t size);

/* Opens the setup, and makes the stage from a route. With no threads among the needs, the route has
 * only stages `on_caller`. */
enum tts_status command_open(struct command *command, const struct tts_route *route);
/* Makes a sink, and then does as command_open and command_run. */
int command_filter(struct command *command, const struct tts_route *route,
                   const struct tts_stage_ops *sink);
/* `opened` says how making the stage and sinks went. Frees them, and returns the exit status. */
int command_run(struct command *command, enum tts_status opened);
void command_print_stats(const struct command *command, double first_output_s, double blocked_s,
                         double audio_s);
/* Closes the setup. Reports a failure, or one in writing standard output, and returns the exit
 * status. */
int command_end(struct command *command, enum tts_status status);

/* Makes the sinks that -o, --format, --raw and --timings ask for. May settle the sample rate, so
 * it comes before the stage is made. Without a path, leaves sinks[0] to the program. */
enum tts_status command_open_files(struct command *command, const char *path);

#endif
