/* Levels and encodes the chapters that have been spoken, on the engine's threads, while the next is
 * being spoken. */
#ifndef TTS_BOOK_ENCODER_H
#define TTS_BOOK_ENCODER_H

#include "book/layout.h"
#include "stream/stage.h"

struct tts_spoken_chapter {
    struct tts_layout *layout;
    size_t chapter;
    struct tts_track track;
    char raw[TTS_PATH_MAX]; /* the file of its samples, which is deleted once they are encoded */
    size_t nsteps;          /* of gain */
};

/* All zero is a new one. */
struct tts_encoder {
    struct tts_stage *stage;
    enum tts_status status; /* of the first chapter that failed */
    struct tts_error error;
};

/* Returns once there is room for another chapter. The fault may be that of an earlier one. */
enum tts_status tts_encoder_add(struct tts_encoder *encoder,
                                const struct tts_spoken_chapter *spoken,
                                const struct tts_gain_step *steps, const struct tts_buffer *times,
                                struct tts_error *err);
/* Waits for all, and frees its memory. */
enum tts_status tts_encoder_end(struct tts_encoder *encoder, struct tts_error *err);

#endif
