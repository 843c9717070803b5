/* The last stage, in its several forms. Each takes FORMAT, SAMPLES, WORD and SENTENCE, uses what it
 * needs of them, and gives nothing. Its finish returns once the audio is stored, or heard. */
#ifndef TTS_AUDIO_AUDIO_H
#define TTS_AUDIO_AUDIO_H

#include <stdio.h>

#include "audio/format.h"
#include "stream/stage.h"

/* Any may be empty. */
enum { TTS_TAG_TITLE, TTS_TAG_ARTIST, TTS_TAG_ALBUM, TTS_TAG_TRACK, TTS_TAG_GENRE, TTS_TAGS };
struct tts_tags {
    const char *values[TTS_TAGS];
};

/* Borrows path and tags. "-" is standard output. `tags` may be null. With them it is a book's file,
 * and is encoded for speech, at a fraction of the size that music needs. */
enum tts_status tts_audio_file_new(struct tts_stage **out, const struct tts_setup *setup,
                                   const char *path, const struct tts_file_format *format,
                                   const struct tts_tags *tags, struct tts_error *err);

/* Writes each word's times as a line of JSON. */
enum tts_status tts_timings_new(struct tts_stage **out, const struct tts_setup *setup,
                                const char *path, struct tts_error *err);

/* Returns at once, and opens the device meanwhile. Borrows `device`: null is the default, and
 * "null" discards. A fault in opening is reported when there is something to play. */
enum tts_status tts_player_new(struct tts_stage **out, const struct tts_setup *setup,
                               const char *device, struct tts_error *err);
/* Prints a line for each device: its name, a tab, and its description. */
enum tts_status tts_devices_list(FILE *out, struct tts_error *err);

#endif
