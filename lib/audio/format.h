/* The formats of audio that can be written, each described once. */
#ifndef TTS_AUDIO_FORMAT_H
#define TTS_AUDIO_FORMAT_H

#include "base/options.h"

struct tts_file_format {
    const char *name;
    unsigned programs;     /* that write it */
    int code;              /* libsndfile's, if it is that which writes it */
    unsigned rates_hz[10]; /* the only ones it takes, its default first; or none, if it takes any */
    const char *openai_name, *media_type; /* for tts-serve */
    double bytes_per_sample, bytes_per_s; /* a book takes about the sum of these */
    const struct tts_codec *codec;        /* if it is encoded in segments; or null */
};

/* It ends with a row that has no name. */
extern const struct tts_file_format tts_file_formats[];

/* Null unless that program writes a format of that name. */
const struct tts_file_format *tts_file_format_find(const char *name, enum tts_program program);
/* All that it writes, as in "wav, flac or mp3". Returns `names`. */
enum { TTS_FORMAT_NAMES_SIZE = 128 };
const char *tts_file_format_names(char names[TTS_FORMAT_NAMES_SIZE], enum tts_program program);
/* *rate_hz is the rate asked for, or 0, and is set if the format cannot take just any. */
enum tts_status tts_file_format_fit(const struct tts_file_format *format, unsigned *rate_hz,
                                    struct tts_error *err);

#endif
