#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

void *tts_buffer_grow(struct tts_buffer *buffer, size_t size)
{
    if (size >= buffer->capacity - buffer->size) {
        size_t capacity = buffer->size + size + buffer->capacity + 64;
        char *data = size < SIZE_MAX / 4 ? realloc(buffer->data, capacity) : nullptr;
        if (!data) {
            buffer->failed = true;
            return nullptr;
        }
        buffer->data = data;
        buffer->capacity = capacity;
    }
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return buffer->data + buffer->size - size;
}

void tts_buffer_add(struct tts_buffer *buffer, const void *data, size_t size)
{
    void *room = tts_buffer_grow(buffer, size);
    if (room && size)
        memcpy(room, data, size);
}

void tts_buffer_string(struct tts_buffer *buffer, const char *string)
{
    tts_buffer_add(buffer, string, strlen(string));
}

void tts_buffer_insert(struct tts_buffer *buffer, size_t offset, const char *string)
{
    size_t nmoved = buffer->size - offset, size = strlen(string);
    if (!tts_buffer_grow(buffer, size))
        return;
    memmove(buffer->data + offset + size, buffer->data + offset, nmoved);
    memcpy(buffer->data + offset, string, size);
}

void tts_buffer_char(struct tts_buffer *buffer, int32_t code_point)
{
    uint8_t bytes[4] = {(uint8_t)code_point};
    if (code_point >= 0 && code_point < 0x80) /* a size that is known makes the copy one store */
        tts_buffer_add(buffer, bytes, 1);
    else
        tts_buffer_add(buffer, bytes, (size_t)utf8proc_encode_char(code_point, bytes));
}

void tts_buffer_format(struct tts_buffer *buffer, const char *format, ...)
{
    va_list args, again;
    va_start(args, format);
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(nullptr, 0, format, args);
    char *room = tts_buffer_grow(buffer, size);
    if (room)
        vsnprintf(room, size + 1, format, again);
    va_end(again);
    va_end(args);
}

void tts_buffer_number(struct tts_buffer *buffer, uint64_t number)
{
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + number % 10);
    while (number /= 10);
    tts_buffer_add(buffer, digits + first, sizeof digits - first);
}

bool tts_buffer_ends_with(const struct tts_buffer *buffer, const char *end)
{
    size_t size = strlen(end);
    return buffer->size >= size &&
           memcmp(tts_buffer_text(buffer) + buffer->size - size, end, size) == 0;
}

void tts_buffer_cut(struct tts_buffer *buffer, size_t size)
{
    if (size < buffer->size) {
        buffer->size = size;
        buffer->data[size] = '\0';
    }
}

void tts_buffer_drop(struct tts_buffer *buffer, size_t size)
{
    if (size) {
        buffer->size -= size;
        memmove(buffer->data, buffer->data + size, buffer->size + 1);
    }
}

void tts_buffer_free(struct tts_buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct tts_buffer){};
}
