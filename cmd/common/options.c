/* Reads a program's command line, by the table of base/options.h and the one here. */
#include <assert.h>
#include <getopt.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "audio/format.h"
#include "base/system.h"
#include "base/utf8.h"
#include "command.h"
#include "text/markup/syntax.h"

#define STREAM (FOR_VOCODE | FOR_SAY)
#define DEVICE (FOR_PLAY | FOR_SAY)
#define AT(field) .offset = offsetof(struct command, field), TTS_NO_EFFECT

/* Those that are not fields of struct tts_options. */
static const struct tts_option own_options[] = {
    // clang-format off
    {"file", 'f', TTS_STRING, AT(input), FOR_SAY, "FILE", "read the text from FILE"},
    {"plain", 0, TTS_FLAG, AT(setup.plain), FOR_NORMALIZE | FOR_G2P, nullptr, "write no notes after the text"},
    {"no-markdown", 0, TTS_FLAG, AT(no_markdown), FOR_NORMALIZE | FOR_SAY | FOR_SERVE, nullptr,
     "read Markdown's blocks as plain text"},
    {"symbols", 0, TTS_FLAG, AT(symbols), FOR_ACOUSTIC, nullptr, "print each sentence's symbols, and make no frames"},
    {"time-symbols", 0, TTS_FLAG, AT(setup.time_symbols), FOR_ACOUSTIC, nullptr, "time each symbol, in place of the words"},
    {"output", 'o', TTS_STRING, AT(output), STREAM, "FILE", "write FILE; - is standard output"},
    {"output", 'o', TTS_STRING, AT(output), FOR_BOOK, "PATH", "a folder for the chapters, or one file; - is standard output"},
    {"play", 0, TTS_FLAG, AT(book.play), FOR_BOOK, nullptr, "speak it aloud, and write nothing"},
    {"dialogue-voice", 0, TTS_STRING, AT(book.dialogue_voice), FOR_BOOK, "VOICE", "a second voice, for quoted speech"},
    {"format", 0, TTS_FORMAT, AT(format), STREAM | FOR_BOOK, "NAME", "(by extension)"},
    {"raw", 0, TTS_FLAG, AT(raw), STREAM, nullptr, "write bare mono s16le samples"},
    {"timings", 0, TTS_STRING, AT(timings), STREAM, "FILE", "write each word's times, as JSON lines"},
    {"jobs", 'j', TTS_WHOLE, AT(setup.options.threads), FOR_BOOK, "N", "the same as --threads",
     "number of threads", 1, TTS_MAX_THREADS},
    {"list", 0, TTS_FLAG, AT(book.list), FOR_BOOK, nullptr, "show the chapters, and what is left out"},
    {"words", 0, TTS_FLAG, AT(book.words), FOR_BOOK, nullptr, "list the words that the dictionary lacks, as a lexicon"},
    {"chapters", 0, TTS_STRING, AT(book.chapters), FOR_BOOK, "LIST", "only these, such as 1,4-6,9-"},
    {"shard", 0, TTS_STRING, AT(book.shard), FOR_BOOK, "I/N", "only one of N equal shares"},
    {"export", 0, TTS_STRING, AT(book.export), FOR_BOOK, "FILE", "write the text, to edit and render"},
    {"keep-all", 0, TTS_FLAG, AT(book.keep_all), FOR_BOOK, nullptr, "leave nothing out"},
    {"skip-notes", 0, TTS_FLAG, AT(book.skip_notes), FOR_BOOK, nullptr, "leave footnotes out too"},
    {"srt", 0, TTS_FLAG, AT(book.srt), FOR_BOOK, nullptr, "write subtitles in SRT"},
    {"vtt", 0, TTS_FLAG, AT(book.vtt), FOR_BOOK, nullptr, "write subtitles in WebVTT"},
    {"loudness", 0, TTS_REAL, AT(book.loudness_lufs), FOR_BOOK, "LUFS", "-40 to -10 (-19)",
     "loudness", -40, -10},
    {"title", 0, TTS_STRING, AT(book.title), FOR_BOOK, "TEXT", "in place of the book's"},
    {"author", 0, TTS_STRING, AT(book.author), FOR_BOOK, "TEXT", "in place of the book's"},
    {"cover", 0, TTS_STRING, AT(book.cover), FOR_BOOK, "FILE", "a JPEG or PNG, in place of the book's"},
    {"quiet", 'q', TTS_FLAG, AT(book.quiet), FOR_BOOK, nullptr, "show no progress"},
    {"port", 0, TTS_WHOLE, AT(serve.port), FOR_SERVE, "N", "for HTTP (8880); 0 takes any, and prints it",
     "port", 0, 65535},
    {"wyoming-port", 0, TTS_WHOLE, AT(serve.wyoming_port), FOR_SERVE, "N", "likewise (10200)",
     "port", 0, 65535},
    {"bind", 0, TTS_STRING, AT(serve.bind), FOR_SERVE, "ADDRESS", "to listen on (127.0.0.1)"},
    {"allow-origin", 0, TTS_LIST, AT(serve.origins), FOR_SERVE, "ORIGIN",
     "answer web pages from there, such as http://localhost:3000"},
    {"max-clients", 0, TTS_WHOLE, AT(serve.max_clients), FOR_SERVE, "N", "of each protocol (64)",
     "number of clients", 1, 1024},
    {"idle-timeout", 0, TTS_WHOLE, AT(serve.idle_s), FOR_SERVE, "SECONDS", "before a client is dropped (60)",
     "idle time", 1, 86400},
    {"device", 0, TTS_STRING, AT(device), DEVICE | FOR_BOOK, "NAME", "where to play; null discards"},
    {"list-devices", 0, TTS_FLAG, AT(list_devices), DEVICE, nullptr, "list the devices, and exit"},
    {"png", 0, TTS_STRING, AT(png), FOR_DUMP, "FILE", "draw a spectrogram"},
    {"npy", 0, TTS_STRING, AT(npy), FOR_DUMP, "FILE", "write a NumPy array"},
    {"from-npy", 0, TTS_FLAG, AT(from_npy), FOR_DUMP, nullptr, "read a NumPy array, and write frames"},
    {"installed", 0, TTS_FLAG, AT(installed), FOR_VOICE, nullptr, "list only the voices that are here"},
    {"stats", 0, TTS_FLAG, AT(stats), ~(unsigned)(FOR_VOICE | FOR_SERVE | FOR_MODULE), nullptr,
     "print times and memory as JSON, on standard error"},
    {"help", 'h', TTS_FLAG, AT(help), ~0u, nullptr, "print this, and exit"},
    {"version", 0, TTS_FLAG, AT(version), ~0u, nullptr, "print the version, and exit"},
    {}
    // clang-format on
};

enum { OPTIONS_MAX = 64 };
/* getopt_long's value for an option is its letter, or this plus its place among the program's. */
enum { FIRST_LONG = 256 };

/* One program's options, with their offsets in struct command. */
struct options {
    struct tts_option rows[OPTIONS_MAX];
    size_t count;
};

static void take_rows(struct options *out, const struct tts_option *table, size_t offset,
                      enum tts_program program)
{
    for (; table->name; table++) {
        if (table->programs & program) {
            assert(out->count < OPTIONS_MAX);
            out->rows[out->count] = *table;
            out->rows[out->count++].offset += offset;
        }
    }
}

static int key_of(const struct options *options, size_t i)
{
    return options->rows[i].letter ? options->rows[i].letter : FIRST_LONG + (int)i;
}

void command_misused(const struct command *command, const char *format, ...)
{
    struct tts_error cause;
    va_list args;
    va_start(args, format);
    vsnprintf(cause.message, sizeof cause.message, format, args);
    va_end(args);
    tts_error_set(&cause, "%s", cause.message);
    fprintf(stderr, "%s: %s (see --help)\n", command->name, cause.message);
    exit(EXIT_USAGE);
}

static void print_help(const struct command *command, const struct options *options)
{
    printf("Usage: %s [OPTION]... %s\n%s\n\n", command->name, command->operands, command->summary);
    for (const struct tts_option *o = options->rows; o < options->rows + options->count; o++) {
        char letter[] = {'-', o->letter, ',', '\0'}, formats[TTS_FORMAT_NAMES_SIZE];
        int width =
            printf("  %3s --%s %s", o->letter ? letter : "", o->name, o->value ? o->value : "");
        printf("%*s", 32 - width, "");
        if (o->type == TTS_FORMAT)
            printf("%s ", tts_file_format_names(formats, command->user));
        fputs(o->help, stdout);
        if (o->type == TTS_CHOICE)
            printf(" (%.*s)", (int)strcspn(o->help, ", "), o->help);
        putchar('\n');
    }
    printf("\nSee %s(1).\n", command->name);
}

static double number(const struct command *command, const struct tts_option *option,
                     const char *text)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value))
        command_misused(command, "--%s takes a number, not '%s'", option->name, text);
    if (option->type == TTS_WHOLE && (value != floor(value) || value < 0 || value > UINT32_MAX))
        command_misused(command, "--%s takes a whole number from %g, not '%s'", option->name,
                        option->least, text);
    struct tts_error err;
    if (tts_option_check(option, value, &err) != TTS_OK)
        command_misused(command, "%s", err.message);
    return value;
}

/* The help lists the names, in the order of the enum. The first is the default. */
static unsigned choice(const struct command *command, const struct tts_option *option,
                       const char *text)
{
    const char *name = option->help;
    for (unsigned number = 0; *name; number++) {
        size_t size = strcspn(name, ", ");
        if (size == strlen(text) && strncmp(name, text, size) == 0)
            return number;
        name += size;
        (void)(tts_skip(&name, ", ") || tts_skip(&name, " or "));
    }
    command_misused(command, "--%s is %s, not '%s'", option->name, option->help, text);
}

static void apply(struct command *command, const struct tts_option *option, const char *text)
{
    void *field = (char *)command + option->offset;
    switch (option->type) {
    case TTS_FLAG:
        *(bool *)field = true;
        break;
    case TTS_STRING:
    case TTS_FORMAT:
        if (!*text)
            command_misused(command, "--%s is empty", option->name);
        *(const char **)field = text;
        break;
    case TTS_LIST:
        tts_buffer_format(field, "%s,", text);
        break;
    case TTS_REAL:
        *(double *)field = number(command, option, text);
        break;
    case TTS_WHOLE:
        *(uint32_t *)field = (uint32_t)number(command, option, text);
        break;
    case TTS_CHOICE:
        *(unsigned *)field = choice(command, option, text);
        break;
    }
}

static void read_options(struct command *command, int argc, char **argv)
{
    struct options options = {.count = 0};
    take_rows(&options, tts_option_table, offsetof(struct command, setup.options), command->user);
    take_rows(&options, own_options, 0, command->user);
    struct option longs[OPTIONS_MAX + 1] = {};
    char shorts[2 * OPTIONS_MAX + 2] = ":", *next_short = shorts + 1;
    for (size_t i = 0; i < options.count; i++) {
        const struct tts_option *o = &options.rows[i];
        longs[i] = (struct option){o->name, o->value ? required_argument : no_argument, nullptr,
                                   key_of(&options, i)};
        if (o->letter)
            *next_short++ = o->letter;
        if (o->letter && o->value)
            *next_short++ = ':';
    }
    for (int key; (key = getopt_long(argc, argv, shorts, longs, nullptr)) != -1;) {
        if (key == ':')
            command_misused(command, "%s needs a value", argv[optind - 1]);
        if (key == '?' && optopt && optopt < FIRST_LONG)
            command_misused(command, "there is no option -%c", optopt);
        if (key == '?')
            command_misused(command, "there is no option %s", argv[optind - 1]);
        size_t i = 0;
        while (key_of(&options, i) != key)
            i++;
        apply(command, &options.rows[i], optarg);
        if (command->help)
            print_help(command, &options);
        if (command->version)
            printf("%s %s\n", command->name, tts_version());
        if (command->help || command->version)
            exit(command_end(command, TTS_OK));
    }
}

/* Language models write most of what a server is sent. */
static bool implies_markdown(const struct command *command)
{
    const char *dot = command->input ? strrchr(command->input, '.') : nullptr;
    return command->user == FOR_SERVE || (dot && tts_word_in(dot + 1, TTS_MARKDOWN_EXTENSIONS));
}

void command_parse(struct command *command, int argc, char **argv)
{
    struct tts_options *options = &command->setup.options;
    command->began_s = tts_now_s();
    *options = tts_options_default();
    /* A closed reader ends us quietly even if our parent ignores it; a limit on size is an error.
     */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    command_guard_memory(command->name);

    read_options(command, argc, argv);
    command->arguments = argv + optind;
    command->narguments = argc - optind;
    if (!(command->user & (FOR_SAY | FOR_VOICE))) {
        if (command->narguments > 1)
            command_misused(command, "it reads one file, and was given %d", command->narguments);
        command->input = command->arguments[0];
    }
    if (options->words_per_minute != 0 && options->speed != 1)
        command_misused(command, "give --speed or --rate, not both");
    if (options->markdown && (command->no_markdown || options->ssml))
        command_misused(command, "give --markdown or --%s, not both",
                        options->ssml ? "ssml" : "no-markdown");
    options->markdown |= !command->no_markdown && implies_markdown(command);
    command_guard_inputs(command);
    if (command->stats) {
        pthread_mutex_init(&command->profile.lock, nullptr);
        command->setup.profile = &command->profile;
    }
}
