/* From a book to an audiobook. See tts-book(1). */
#ifndef TTS_BOOK_RENDER_H
#define TTS_BOOK_RENDER_H

#include "base/setup.h"
#include "book/book.h"
#include "book/meter.h"

struct tts_render_options {
    const char *input;           /* the path of the book */
    const char *output, *format; /* the second may be null */
    const char *shard;           /* a name for it, if only a shard is chosen; or null */
    const char *dialogue_voice;  /* or null */
    double loudness_lufs;
    bool srt, vtt;
    bool plays;
    const char *device;  /* or null */
    bool voice_named;    /* by the options or the environment */
    struct meter *meter; /* shows the progress */
};

/* Renders the chosen chapters that are not yet done. The setup is open, with all its needs. May
 * change the setup's rate and volume, and its voice if none was named. */
enum tts_status tts_book_render(const struct tts_book *book, struct tts_setup *setup,
                                const struct tts_render_options *options, struct tts_error *err);

/* preview.c: the same, but aloud or to standard output, and as soon as each sentence is made. */
enum tts_status tts_book_preview(const struct tts_book *book, struct tts_setup *setup,
                                 const struct tts_render_options *options, struct tts_error *err);

/* About how long a chapter takes to say. */
double tts_chapter_seconds(const struct tts_chapter *chapter, const struct tts_options *options,
                           double words_per_minute);

#endif
