/* Fetches files of Piper's repository of voices into memory. */
#ifndef TTS_VOICE_DOWNLOAD_H
#define TTS_VOICE_DOWNLOAD_H

#include <stdio.h>

#include "base/buffer.h"

struct tts_download {
    const char *path; /* in the repository */
    size_t size;      /* that it must have, or 0 if that is not known */
    const char *md5;  /* in hexadecimal, or NULL */
    FILE *progress;   /* or NULL */
};

/* Tries again after a fault that may pass, and goes on from where it had got to. */
enum tts_status tts_download(struct tts_buffer *out, const struct tts_download *what,
                             struct tts_error *err);

#endif
