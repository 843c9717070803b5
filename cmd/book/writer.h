/* Hands 16-bit samples to an audio file or a player, with a gain and a limit on their peaks. */
#ifndef TTS_BOOK_WRITER_H
#define TTS_BOOK_WRITER_H

#include "base/file.h"
#include "dsp/limiter.h"
#include "stream/stage.h"

struct tts_gain_step {
    uint64_t sample; /* from which it holds */
    float gain;
};

/* Zero it, and have a constructor of audio/audio.h make its sink. */
struct tts_book_writer {
    struct tts_stage *sink;
    /* The steps that are still to come. With none at the start, the samples pass unchanged. */
    const struct tts_gain_step *steps, *steps_end;

    bool levels;
    float gain;
    uint64_t nsamples;
    struct tts_limiter limiter;
    struct tts_buffer floats, samples;
};

enum tts_status tts_book_writer_start(struct tts_book_writer *writer, struct tts_error *err);
/* Writes to the writer `self`. */
tts_taker tts_book_writer_take;
/* Finishes the sink if `status` is TTS_OK, and frees it. Returns the first fault. */
enum tts_status tts_book_writer_end(struct tts_book_writer *writer, enum tts_status status,
                                    struct tts_error *err);

#endif
