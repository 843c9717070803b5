/* Every option of every program, described once. */
#include <getopt.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "base/utf8.h"
#include "command.h"

enum type { FLAG, STRING, LIST, REAL, COUNT, WHOLE, CHOICE, NOISE, HELP, VERSION };

#define TEXT (FOR_NORMALIZE | FOR_SAY)
#define PROSE (TEXT | FOR_BOOK)
#define FRAMES (FOR_ACOUSTIC | FOR_SAY | FOR_BOOK)
#define STREAM (FOR_VOCODE | FOR_SAY)
#define SOUND (STREAM | FOR_BOOK)
#define NETWORKS (FOR_ACOUSTIC | SOUND)
#define DEVICE (FOR_PLAY | FOR_SAY)
#define AT(field) offsetof(struct command, field)
#define OPTION(field) AT(setup.options.field)

static const struct spec {
    const char *name;
    char letter;
    enum type type;
    size_t offset;
    unsigned users;
    const char *value, *help;
} specs[] = {
    // clang-format off
    {"file", 'f', STRING, AT(input), FOR_SAY, "FILE", "read the text from FILE"},
    {"voice", 'v', STRING, OPTION(voice), FOR_SERVE | PROSE | FOR_G2P | FOR_ACOUSTIC | FOR_VOCODE, "VOICE",
     "a voice's name, or its file"},
    {"language", 0, STRING, OPTION(language), PROSE | FOR_G2P, "TAG",
     "such as en-GB, in place of the voice's"},
    {"encoding", 0, STRING, OPTION(encoding), PROSE, "NAME", "of the text, if it is not UTF-8"},
    {"lines", 0, FLAG, OPTION(lines), TEXT, NULL, "take each line as one utterance"},
    {"ssml", 0, FLAG, OPTION(ssml), TEXT, NULL, "the text is SSML"},
    {"punctuation", 0, CHOICE, OPTION(punctuation), PROSE, "LEVEL", "none, some, most or all"},
    {"spell", 0, FLAG, OPTION(spell), TEXT, NULL, "say the name of each character"},
    {"capitals", 0, FLAG, OPTION(capitals), TEXT, NULL, "say which words begin with a capital"},
    {"lexicon", 0, STRING, OPTION(lexicon), FOR_SERVE | PROSE | FOR_G2P, "FILE",
     "pronunciations, in place of your own file"},
    {"inline-ipa", 0, FLAG, OPTION(inline_ipa), PROSE | FOR_G2P, NULL, "take [[ IPA ]] as sounds"},
    {"engine", 0, CHOICE, OPTION(engine), FOR_G2P | FOR_SAY | FOR_BOOK, "NAME", "espeak or cnn"},
    {"plain", 0, FLAG, AT(setup.plain), FOR_NORMALIZE | FOR_G2P, NULL,
     "write no notes after the text"},
    {"model", 0, STRING, OPTION(model), FRAMES, "NAME", "fastspeech (the default) or transformer"},
    {"speaker", 0, STRING, OPTION(speaker), FRAMES, "NAME", "one of the voice's speakers, or its number"},
    {"speed", 0, REAL, OPTION(speed), FRAMES | FOR_SERVE, "FACTOR", "0.25 to 6 (1)"},
    {"rate", 'r', COUNT, AT(words_per_minute), FRAMES, "WPM", "the speed, in words a minute"},
    {"pitch", 0, REAL, OPTION(pitch_semitones), FRAMES | FOR_SERVE, "SEMITONES", "-12 to 12 (0)"},
    {"noise", 0, NOISE, OPTION(noise), FRAMES, "SCALE", "variety of sound, in a Piper voice"},
    {"duration-noise", 0, NOISE, OPTION(duration_noise), FRAMES, "SCALE",
     "variety of rhythm, in a Piper voice"},
    {"vocoder", 0, STRING, OPTION(vocoder), SOUND, "NAME", 
     "source-filter (the default), melgan, wavernn, wavernn-small or griffin-lim"},
    {"output", 'o', STRING, AT(output), STREAM, "FILE", "write FILE; - is standard output"},
    {"format", 0, STRING, AT(format), STREAM, "NAME",
     "wav, rf64, raw, flac, ogg, opus or mp3 (by extension)"},
    {"raw", 0, FLAG, AT(raw), STREAM, NULL, "write bare mono s16le samples"},
    {"sample-rate", 0, COUNT, OPTION(rate_hz), SOUND, "HZ", "8000 to 192000 (the voice's)"},
    {"volume", 0, REAL, OPTION(volume), SOUND | FOR_SERVE, "FACTOR", "0 to 10 (1)"},
    {"sentence-pause", 0, REAL, OPTION(sentence_pause_s), SOUND | FOR_SERVE, "SECONDS", "0 to 60 (0.3)"},
    {"timings", 0, STRING, AT(timings), STREAM, "FILE", "write each word's times, as JSON lines"},
    {"seed", 0, WHOLE, OPTION(seed), NETWORKS, "N", "of the noise (0)"},
    {"threads", 0, COUNT, OPTION(threads), NETWORKS | FOR_SERVE, "N", "1 to 256 (one for each CPU)"},
    {"precision", 0, CHOICE, OPTION(precision), NETWORKS, "NAME", "int8 or float"},
    {"jobs", 'j', COUNT, OPTION(threads), FOR_BOOK, "N", "the same as --threads"},
    {"output", 'o', STRING, AT(output), FOR_BOOK, "PATH", "a folder for the chapters, or one file"},
    {"format", 0, STRING, AT(format), FOR_BOOK, "NAME",
     "wav, rf64, flac, ogg, opus, mp3 or m4b (by extension)"},
    {"list", 0, FLAG, AT(book.list), FOR_BOOK, NULL, "show the chapters, and what is left out"},
    {"chapters", 0, STRING, AT(book.chapters), FOR_BOOK, "LIST", "only these, such as 1,4-6,9-"},
    {"shard", 0, STRING, AT(book.shard), FOR_BOOK, "I/N", "only one of N equal shares"},
    {"export", 0, STRING, AT(book.export), FOR_BOOK, "FILE", "write the text, to edit and render"},
    {"keep-all", 0, FLAG, AT(book.keep_all), FOR_BOOK, NULL, "leave nothing out"},
    {"skip-notes", 0, FLAG, AT(book.skip_notes), FOR_BOOK, NULL, "leave footnotes out too"},
    {"srt", 0, FLAG, AT(book.srt), FOR_BOOK, NULL, "write subtitles in SRT"},
    {"vtt", 0, FLAG, AT(book.vtt), FOR_BOOK, NULL, "write subtitles in WebVTT"},
    {"loudness", 0, REAL, AT(book.loudness_lufs), FOR_BOOK, "LUFS", "-40 to -10 (-19)"},
    {"title", 0, STRING, AT(book.title), FOR_BOOK, "TEXT", "in place of the book's"},
    {"author", 0, STRING, AT(book.author), FOR_BOOK, "TEXT", "in place of the book's"},
    {"cover", 0, STRING, AT(book.cover), FOR_BOOK, "FILE", "a JPEG or PNG, in place of the book's"},
    {"quiet", 'q', FLAG, AT(book.quiet), FOR_BOOK, NULL, "show no progress"},
    {"port", 0, WHOLE, AT(serve.port), FOR_SERVE, "N", "for HTTP (8880); 0 takes any, and prints it"},
    {"wyoming-port", 0, WHOLE, AT(serve.wyoming_port), FOR_SERVE, "N", "likewise (10200)"},
    {"bind", 0, STRING, AT(serve.bind), FOR_SERVE, "ADDRESS", "to listen on (127.0.0.1)"},
    {"allow-origin", 0, LIST, AT(serve.origins), FOR_SERVE, "ORIGIN",
     "answer web pages from there, such as http://localhost:3000"},
    {"max-clients", 0, COUNT, AT(serve.max_clients), FOR_SERVE, "N", "of each protocol (64)"},
    {"idle-timeout", 0, COUNT, AT(serve.idle_s), FOR_SERVE, "SECONDS", "before a client is dropped (60)"},
    {"device", 0, STRING, AT(device), DEVICE, "NAME", "where to play; null discards"},
    {"list-devices", 0, FLAG, AT(list_devices), DEVICE, NULL, "list the devices, and exit"},
    {"png", 0, STRING, AT(png), FOR_DUMP, "FILE", "draw a spectrogram"},
    {"npy", 0, STRING, AT(npy), FOR_DUMP, "FILE", "write a NumPy array"},
    {"from-npy", 0, FLAG, AT(from_npy), FOR_DUMP, NULL, "read a NumPy array, and write frames"},
    {"installed", 0, FLAG, AT(installed), FOR_VOICE, NULL, "list only the voices that are here"},
    {"stats", 0, FLAG, AT(stats), ~(unsigned)(FOR_VOICE | FOR_SERVE | FOR_MODULE), NULL,
     "print times and memory as JSON, on standard error"},
    {"help", 'h', HELP, 0, ~0u, NULL, "print this, and exit"},
    {"version", 0, VERSION, 0, ~0u, NULL, "print the version, and exit"},
    // clang-format on
};

/* getopt_long's value for an option is its letter, or this plus its place in specs. */
enum { FIRST_LONG = 256 };

static int key_of(const struct spec *spec)
{
    return spec->letter ? spec->letter : FIRST_LONG + (int)(spec - specs);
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

static void print_help(const struct command *command)
{
    printf("Usage: %s [OPTION]... %s\n%s\n\n", command->name, command->operands, command->summary);
    for (const struct spec *spec = specs; spec < specs + TTS_COUNT(specs); spec++) {
        if (!(spec->users & command->user))
            continue;
        char letter[] = {'-', spec->letter, ',', '\0'};
        int width = printf("  %3s --%s %s", spec->letter ? letter : "", spec->name,
                           spec->value ? spec->value : "");
        printf("%*s%s", 32 - width, "", spec->help);
        printf(spec->type == CHOICE ? " (%.*s)\n" : "\n", (int)strcspn(spec->help, ", "),
               spec->help);
    }
    printf("\nSee %s(1).\n", command->name);
}

static double number(const struct command *command, const struct spec *spec, const char *text)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value))
        command_misused(command, "--%s takes a number, not '%s'", spec->name, text);
    int least = spec->type == COUNT;
    if (spec->type == NOISE && value < 0)
        command_misused(command, "--%s cannot be below 0", spec->name);
    if ((spec->type == COUNT || spec->type == WHOLE) &&
        (value != floor(value) || value < least || value > UINT32_MAX))
        command_misused(command, "--%s takes a whole number from %d, not '%s'", spec->name, least,
                        text);
    return value;
}

/* The help lists the names, in the order of the enum. The first is the default. */
static unsigned choice(const struct command *command, const struct spec *spec, const char *text)
{
    const char *name = spec->help;
    for (unsigned number = 0; *name; number++) {
        size_t size = strcspn(name, ", ");
        if (size == strlen(text) && strncmp(name, text, size) == 0)
            return number;
        name += size;
        (void)(tts_skip(&name, ", ") || tts_skip(&name, " or "));
    }
    command_misused(command, "--%s is %s, not '%s'", spec->name, spec->help, text);
}

static void apply(struct command *command, const struct spec *spec, const char *text)
{
    void *field = (char *)command + spec->offset;
    switch (spec->type) {
    case FLAG:
        *(bool *)field = true;
        break;
    case STRING:
        if (!*text)
            command_misused(command, "--%s is empty", spec->name);
        *(const char **)field = text;
        break;
    case LIST:
        tts_buffer_format(field, "%s,", text);
        break;
    case REAL:
    case NOISE:
        *(double *)field = number(command, spec, text);
        break;
    case COUNT:
    case WHOLE:
        *(uint32_t *)field = (uint32_t)number(command, spec, text);
        break;
    case CHOICE:
        *(unsigned *)field = choice(command, spec, text);
        break;
    case HELP:
        print_help(command);
        exit(command_end(command, TTS_OK));
    case VERSION:
        printf("%s %s\n", command->name, tts_version());
        exit(command_end(command, TTS_OK));
    }
}

static void read_options(struct command *command, int argc, char **argv)
{
    struct option longs[TTS_COUNT(specs) + 1] = {0}, *next_long = longs;
    char shorts[2 * TTS_COUNT(specs) + 2] = ":", *next_short = shorts + 1;
    for (const struct spec *spec = specs; spec < specs + TTS_COUNT(specs); spec++) {
        if (!(spec->users & command->user))
            continue;
        *next_long++ = (struct option){spec->name, spec->value ? required_argument : no_argument,
                                       NULL, key_of(spec)};
        if (spec->letter)
            *next_short++ = spec->letter;
        if (spec->letter && spec->value)
            *next_short++ = ':';
    }
    for (int key; (key = getopt_long(argc, argv, shorts, longs, NULL)) != -1;) {
        if (key == ':')
            command_misused(command, "%s needs a value", argv[optind - 1]);
        if (key == '?' && optopt && optopt < FIRST_LONG)
            command_misused(command, "there is no option -%c", optopt);
        if (key == '?')
            command_misused(command, "there is no option %s", argv[optind - 1]);
        const struct spec *spec = specs;
        while (key_of(spec) != key)
            spec++;
        apply(command, spec, optarg);
    }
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
    options->words_per_minute = command->words_per_minute;
    if (options->words_per_minute != 0 && options->speed != 1)
        command_misused(command, "give --speed or --rate, not both");
    if (tts_options_check(options, &command->error) != TTS_OK)
        command_misused(command, "%s", command->error.message);
    command_guard_inputs(command);
    if (command->stats) {
        pthread_mutex_init(&command->profile.lock, NULL);
        command->setup.profile = &command->profile;
    }
}
