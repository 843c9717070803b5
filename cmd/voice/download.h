/* Fetches files of a repository on huggingface.co into memory. */
#ifndef TTS_VOICE_DOWNLOAD_H
#define TTS_VOICE_DOWNLOAD_H

#include "base/file.h"

struct tts_download {
    const char *repository, *path;
    size_t size;              /* that it must have, or 0 if that is not known */
    const char *md5, *sha256; /* in hexadecimal, or null */
};

/* Shows progress on standard error. After a fault that may pass, it resumes where it stopped. */
enum tts_status tts_download(struct tts_buffer *out, const struct tts_download *what,
                             struct tts_error *err);

/* Lets what was fetched be read as a file is. The view is not to be closed. */
static inline struct tts_mapping tts_download_view(const struct tts_buffer *buffer)
{
    return (struct tts_mapping){(const uint8_t *)buffer->data, .size = buffer->size};
}

#endif
