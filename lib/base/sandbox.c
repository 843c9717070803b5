#include "base/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system.h"

enum { CHILD_FD = 3, FIRST_PIECE = 4096 };
enum { RUN_GAP_US = 300, RUN_LEAST = 32 }; /* so many calls, that close together, are a run */
enum { EXIT_CRASHED = 70, EXIT_NO_MEMORY = 71 };

/* Goes before each request and each reply. */
struct header {
    tts_sandbox_function *function;
    size_t size;
    bool in_run;
};

static bool send_all(int fd, const char *data, size_t size)
{
    while (size) {
        ssize_t count = send(fd, data, size, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        data += TTS_MAX(count, 0);
        size -= (size_t)TTS_MAX(count, 0);
    }
    return true;
}

/* A short message goes in one piece, so that the other process wakes once. */
static bool send_message(int fd, struct header header, const char *data)
{
    char first[FIRST_PIECE];
    size_t nfirst = TTS_MIN(header.size, sizeof first - sizeof header);
    memcpy(first, &header, sizeof header);
    memcpy(first + sizeof header, data, nfirst);
    return send_all(fd, first, sizeof header + nfirst) &&
           send_all(fd, data + nfirst, header.size - nfirst);
}

static bool receive_all(int fd, char *data, size_t size)
{
    while (size) {
        ssize_t count = recv(fd, data, size, MSG_WAITALL);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        data += TTS_MAX(count, 0);
        size -= (size_t)TTS_MAX(count, 0);
    }
    return true;
}

/* Waking a process on an idle core takes several times as long as a short call does. So in a run of
 * calls, each side keeps looking for a moment before it sleeps. */
static ssize_t receive_soon(int fd, char *data, size_t size, bool eager)
{
    const double look_s = 200e-6;
    double until_s = eager ? tts_now_s() + look_s : 0;
    for (;;) {
        eager = eager && tts_now_s() < until_s;
        if (eager)
            sched_yield();
        ssize_t count = recv(fd, data, size, eager ? MSG_DONTWAIT : 0);
        if (count >= 0 || (errno != EAGAIN && errno != EINTR))
            return count;
    }
}

static bool receive_message(int fd, struct header *header, struct tts_buffer *data, bool eager)
{
    char first[FIRST_PIECE];
    ssize_t count = receive_soon(fd, first, sizeof first, eager);
    size_t nread = TTS_MAX((size_t)count, sizeof *header);
    if (count <= 0 || !receive_all(fd, first + count, nread - (size_t)count))
        return false;
    memcpy(header, first, sizeof *header);
    nread -= sizeof *header;
    tts_buffer_cut(data, 0);
    if (nread > header->size || !tts_buffer_grow(data, header->size))
        return false;
    memcpy(data->data, first + sizeof *header, nread);
    return receive_all(fd, data->data + nread, header->size - nread);
}

static void exit_crashed([[maybe_unused]] int signal_number)
{
    _exit(EXIT_CRASHED);
}

/* None of the program's handlers may run here, nor its clients' sockets stay open. A crash leaves
 * no message and no core file, which would hold the user's text. */
static void isolate(int fd)
{
    static const int endings[] = {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < TTS_COUNT(endings); i++) {
        sigaction(endings[i], &(struct sigaction){.sa_handler = exit_crashed}, nullptr);
        sigdelset(&blocked, endings[i]);
    }
    sigprocmask(SIG_SETMASK, &blocked, nullptr);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(fd, CHILD_FD);
    tts_close_from(CHILD_FD + 1);
    for (int standard = 0; standard < CHILD_FD; standard++) {
        close(standard);
        open("/dev/null", O_RDWR);
    }
}

[[noreturn]] static void serve(int fd, unsigned limit_s)
{
    isolate(fd);
    struct tts_buffer request = {}, reply = {};
    /* Even malloc could wait for ever here, on a lock that another thread held at the fork. */
    alarm(limit_s);
    for (struct header header = {}; receive_message(CHILD_FD, &header, &request, header.in_run);) {
        alarm(limit_s);
        tts_buffer_cut(&reply, 0);
        header.function(request.data, request.size, &reply);
        alarm(0);
        header.size = reply.size;
        if (reply.failed || !send_message(CHILD_FD, header, tts_buffer_text(&reply)))
            break;
    }
    _exit(request.failed || reply.failed ? EXIT_NO_MEMORY : 0);
}

static enum tts_status start(struct tts_sandbox *sandbox, struct tts_error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return TTS_FAIL(err, "cannot start a process: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t child = fork();
    if (child == 0)
        serve(ends[1], TTS_SANDBOX_SECONDS + sandbox->extra_seconds);
    int fault = errno;
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return TTS_FAIL(err, "cannot start a process: %s", strerror(fault));
    }
    *sandbox = (struct tts_sandbox){sandbox->extra_seconds, child, getpid(), .fd = ends[0]};
    return TTS_OK;
}

/* Returns the copy's status, as waitpid gives it. */
static int stop(struct tts_sandbox *sandbox)
{
    int status = 0;
    /* If the program has forked since, the copy belongs to the other process. */
    if (sandbox->child && sandbox->parent == getpid()) {
        shutdown(sandbox->fd, SHUT_RDWR);
        close(sandbox->fd);
        while (waitpid(sandbox->child, &status, 0) < 0 && errno == EINTR)
            ;
    }
    sandbox->child = sandbox->parent = 0;
    return status;
}

void tts_sandbox_stop(struct tts_sandbox *sandbox)
{
    stop(sandbox);
}

enum tts_status tts_sandbox_call(struct tts_sandbox *sandbox, tts_sandbox_function *function,
                                 const void *request, size_t size, struct tts_buffer *reply,
                                 bool *crashed, struct tts_error *err)
{
    /* The first crash may be due to damage that an earlier call did. */
    enum { ATTEMPTS = 2 };
    *crashed = false;
    bool follows = tts_now_s() - sandbox->last_reply_s < RUN_GAP_US * 1e-6;
    sandbox->run_length = follows ? TTS_MIN(sandbox->run_length + 1, RUN_LEAST) : 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        struct header header = {function, size, sandbox->run_length == RUN_LEAST};
        if (sandbox->parent != getpid())
            TTS_TRY(start(sandbox, err));
        if (send_message(sandbox->fd, header, request) &&
            receive_message(sandbox->fd, &header, reply, header.in_run)) {
            sandbox->last_reply_s = tts_now_s();
            return TTS_OK;
        }
        int status = stop(sandbox);
        tts_buffer_cut(reply, 0);
        if (reply->failed || (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_NO_MEMORY))
            return TTS_NO_MEMORY(err);
    }
    *crashed = true;
    return TTS_OK;
}
