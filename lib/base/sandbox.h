/* Runs a function in a forked copy of the process, so that a crash or a hang in it ends only the
 * copy. The copy serves one call after another until it is stopped. It sees the memory of the
 * program as it was at the fork, and none of its files. */
#ifndef TTS_BASE_SANDBOX_H
#define TTS_BASE_SANDBOX_H

#include <sys/types.h>

#include "base/buffer.h"

/* A call that takes longer than this is taken to have hung. */
enum { TTS_SANDBOX_SECONDS = 10 };

/* A NUL follows the request. The reply is empty at first. */
typedef void tts_sandbox_function(const void *request, size_t size, struct tts_buffer *reply);

/* All zero is one with no copy running. It has no lock of its own. */
struct tts_sandbox {
    unsigned extra_seconds; /* for a call that is known to be long */
    pid_t child, parent;
    int fd;
    unsigned run_length; /* of calls in quick succession */
    double last_reply_s;
};

/* Replaces what `reply` holds. If the function crashes or hangs, and does so again in a new copy,
 * this sets *crashed and leaves the reply empty. It fails only if no copy can be run. */
enum tts_status tts_sandbox_call(struct tts_sandbox *sandbox, tts_sandbox_function *function,
                                 const void *request, size_t size, struct tts_buffer *reply,
                                 bool *crashed, struct tts_error *err);
/* Ends the copy, if there is one. The next call makes another. */
void tts_sandbox_stop(struct tts_sandbox *sandbox);

#endif
