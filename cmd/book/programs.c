#include "book/programs.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

extern char **environ;

enum { OUTPUT_MAX = 256 << 20, MESSAGES_MAX = 1 << 20 };

/* Its input and its messages are files in memory, so only its output can ever hold it up. */
struct channels {
    int input, output[2], messages;
};

/* Returns errno's value. */
static int start(pid_t *child, const struct tts_program_run *run, struct channels *c)
{
    if ((c->input = tts_memory_file(run->input ? run->input->data : "",
                                    run->input ? run->input->size : 0)) < 0 ||
        (c->messages = tts_memory_file("", 0)) < 0 || pipe(c->output) != 0)
        return errno;
    fcntl(c->output[0], F_SETFD, FD_CLOEXEC);
    fcntl(c->output[1], F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, c->input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, c->output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, c->messages, STDERR_FILENO);
    int fault = posix_spawnp(child, *run->arguments, &actions, nullptr,
                             (char *const *)run->arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(c->output[1]);
    return fault;
}

enum tts_status tts_program_run(struct tts_program_run *run, struct tts_error *err)
{
    struct channels c = {-1, {-1, -1}, -1};
    pid_t child = 0;
    enum tts_status status = TTS_OK;
    int fault = start(&child, run, &c);
    if (fault) {
        status = TTS_FAIL(err, "%s needs the program %s, which cannot be run: %s", run->needed_for,
                          *run->arguments, strerror(fault));
    } else {
        if ((fault = tts_descriptor_read(&run->output, c.output[0], OUTPUT_MAX))) {
            kill(child, SIGKILL);
            status = TTS_FAIL(err, "cannot take what %s makes: %s", *run->arguments,
                              fault == EFBIG ? "it is over 256 MiB" : strerror(fault));
        }
        int how = -1;
        while (waitpid(child, &how, 0) < 0 && errno == EINTR)
            ;
        run->succeeded = how == 0;
        lseek(c.messages, 0, SEEK_SET);
        tts_descriptor_read(&run->messages, c.messages, MESSAGES_MAX);
    }
    int open[] = {c.input, c.output[0], c.messages};
    for (size_t i = 0; i < TTS_COUNT(open); i++)
        if (open[i] >= 0)
            close(open[i]);
    return status == TTS_OK && run->messages.failed ? TTS_NO_MEMORY(err) : status;
}

void tts_program_free(struct tts_program_run *run)
{
    tts_buffer_free(&run->output);
    tts_buffer_free(&run->messages);
}
