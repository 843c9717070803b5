/* Keeps a command from writing over one of its inputs, or writing two outputs to one place. Files
 * are told by identity, so links and other spellings of a path are seen through. Inputs are checked
 * as they are opened, since some, such as the voice that a stream names, are not known before. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "command.h"

struct output {
    const char *name;
    struct stat file;     /* the file's; or its folder's, if it is new */
    const char *new_name; /* in that folder; or "" */
};

static const char *program;
static struct output outputs[4];
static size_t noutputs;

/* False if there is no such place, which opening it will report. */
static bool identify(struct output *output, const char *path)
{
    if (strcmp(path, "-") == 0) {
        *output = (struct output){"standard output", .new_name = ""};
        return fstat(STDOUT_FILENO, &output->file) == 0;
    }
    *output = (struct output){path, .new_name = ""};
    if (stat(path, &output->file) == 0)
        return true;
    char folder[TTS_PATH_MAX];
    output->new_name = tts_base_name(path);
    snprintf(folder, sizeof folder, "%.*s.", (int)(output->new_name - path), path);
    return stat(folder, &output->file) == 0;
}

/* Any thread may come here. An output has no name until it is whole, so none is left half made. */
static void check_input(int fd, const char *name)
{
    struct stat input;
    if (fstat(fd, &input) != 0 || !S_ISREG(input.st_mode))
        return;
    for (const struct output *output = outputs; output < outputs + noutputs; output++) {
        if (tts_file_same(&input, &output->file)) {
            struct tts_error cause;
            tts_error_set(&cause, "will not write %s, as that is the same file as the input %s",
                          output->name, name);
            flockfile(stderr);
            fprintf(stderr, "%s: %s\n", program, cause.message);
            _exit(EXIT_USAGE);
        }
    }
}

static void add_output(const struct command *command, const char *path)
{
    struct output *new = &outputs[noutputs];
    struct stat null;
    if (!path || !identify(new, path) ||
        (stat("/dev/null", &null) == 0 && tts_file_same(&new->file, &null)))
        return;
    for (const struct output *old = outputs; old < new; old++)
        if (tts_file_same(&old->file, &new->file) && strcmp(old->new_name, new->new_name) == 0)
            command_misused(command, "two outputs cannot both go to %s", new->name);
    noutputs++;
}

static bool writes_standard_output(const struct command *command)
{
    if (command->user & (FOR_PLAY | FOR_SERVE | FOR_MODULE))
        return false;
    if (command->user & FOR_BOOK)
        return command->book.list || command->book.words;
    if (command->user & FOR_SAY)
        return !command->output && (command->raw || command->format);
    return !command->output && !command->png && !command->npy;
}

void command_guard_inputs(const struct command *command)
{
    program = command->name;
    add_output(command, writes_standard_output(command) ? "-" : command->output);
    add_output(command, command->timings ? command->timings : command->book.export);
    add_output(command, command->png);
    add_output(command, command->npy);
    if (noutputs)
        tts_input_watch(check_input);
}
