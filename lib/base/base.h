/* Errors, and the few macros that everything uses. */
#ifndef TTS_BASE_BASE_H
#define TTS_BASE_BASE_H

#include "tts.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "voices, frames and WAV are little-endian, and are used in place");

#define TTS_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TTS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TTS_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TTS_ROUND_UP(n, step) (((size_t)(n) + (step) - 1) / (step) * (step))
constexpr double TTS_PI = 3.14159265358979323846;

/* Returns from the caller unless the call gives TTS_OK. */
#define TTS_TRY(call)                    \
    do {                                 \
        enum tts_status tried_ = (call); \
        if (tried_ != TTS_OK)            \
            return tried_;               \
    } while (0)

/* Control characters in the result become '?', so a file's name cannot break the line. */
[[gnu::format(printf, 2, 3)]]
void tts_error_set(struct tts_error *err, const char *format, ...);

/* Fills err, and has the value TTS_FAILED. */
#define TTS_FAIL(err, ...) (tts_error_set(err, __VA_ARGS__), TTS_FAILED)
#define TTS_NO_MEMORY(err) TTS_FAIL(err, "out of memory")

#endif
