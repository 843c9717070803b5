/* Fetches files of Piper's repository of voices into memory. */
#ifndef TTS_VOICE_DOWNLOAD_H
#define TTS_VOICE_DOWNLOAD_H

#include "base/buffer.h"

struct tts_download {
    const char *path; /* in the repository */
    size_t size;      /* that it must have, or 0 if that is not known */
    const char *md5;  /* in hexadecimal, or NULL */
};

/* Shows progress on standard error. After a fault that may pass, it resumes where it stopped. */
enum tts_status tts_download(struct tts_buffer *out, const struct tts_download *what,
                             struct tts_error *err);

#endif
