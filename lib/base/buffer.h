/* A growing array of bytes, always followed by a NUL. All zero is an empty one. */
#ifndef TTS_BASE_BUFFER_H
#define TTS_BASE_BUFFER_H

#include "base/base.h"

struct tts_buffer {
    char *data;
    size_t size, capacity;
    bool failed; /* memory ran out, and an addition was lost: check once, after a run of them */
};

/* Adds size bytes, not initialised, and returns them; or null. */
void *tts_buffer_grow(struct tts_buffer *buffer, size_t size);
void tts_buffer_add(struct tts_buffer *buffer, const void *data, size_t size);
void tts_buffer_string(struct tts_buffer *buffer, const char *string);
void tts_buffer_insert(struct tts_buffer *buffer, size_t offset, const char *string);
void tts_buffer_char(struct tts_buffer *buffer, int32_t code_point);
[[gnu::format(printf, 2, 3)]]
void tts_buffer_format(struct tts_buffer *buffer, const char *format, ...);
void tts_buffer_number(struct tts_buffer *buffer, uint64_t number);

bool tts_buffer_ends_with(const struct tts_buffer *buffer, const char *end);

/* Keeps the first size bytes. */
void tts_buffer_cut(struct tts_buffer *buffer, size_t size);
/* Removes the first size bytes. */
void tts_buffer_drop(struct tts_buffer *buffer, size_t size);
void tts_buffer_free(struct tts_buffer *buffer);

static inline const char *tts_buffer_text(const struct tts_buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

#endif
