#include "audio/format.h"

#include <sndfile.h>
#include <stdio.h>
#include <strings.h>

#include "audio/codec.h"

#define STREAMS (FOR_VOCODE | FOR_SAY | FOR_SERVE)
#define MPEG_RATES_HZ 22050, 8000, 11025, 12000, 16000, 24000, 32000, 44100, 48000

const struct tts_file_format tts_file_formats[] = {
    // clang-format off
    {"wav",  STREAMS | FOR_BOOK, SF_FORMAT_WAV | SF_FORMAT_PCM_16, {}, "wav", "audio/wav", .bytes_per_sample = 2},
    {"rf64", FOR_VOCODE | FOR_SAY | FOR_BOOK, SF_FORMAT_RF64 | SF_FORMAT_PCM_16, .bytes_per_sample = 2},
    {"raw",  STREAMS, SF_FORMAT_RAW, {}, "pcm", "audio/pcm", .bytes_per_sample = 2},
    {"flac", STREAMS | FOR_BOOK, SF_FORMAT_FLAC | SF_FORMAT_PCM_16, {}, "flac", "audio/flac", .bytes_per_sample = 1.3},
    {"ogg",  FOR_VOCODE | FOR_SAY | FOR_BOOK, SF_FORMAT_OGG | SF_FORMAT_VORBIS, .bytes_per_s = 7000},
    {"opus", STREAMS | FOR_BOOK, 0, {24000, 8000, 12000, 16000, 48000}, "opus", "audio/ogg",
     .bytes_per_s = 4200, &tts_opus_codec},
    {"mp3",  STREAMS | FOR_BOOK, 0, {MPEG_RATES_HZ}, "mp3", "audio/mpeg", .bytes_per_s = 6100, &tts_mp3_codec},
    /* tts-book writes these two itself. */
    {"m4b",  FOR_BOOK, 0, {MPEG_RATES_HZ}, .bytes_per_s = 6400},
    {"epub", FOR_BOOK, 0, {MPEG_RATES_HZ}, .bytes_per_s = 6400},
    {}
    // clang-format on
};

static const char *name_for(const struct tts_file_format *format, enum tts_program program)
{
    if (!(format->programs & program))
        return nullptr;
    return program == FOR_SERVE ? format->openai_name : format->name;
}

const struct tts_file_format *tts_file_format_find(const char *name, enum tts_program program)
{
    for (const struct tts_file_format *format = tts_file_formats; format->name; format++) {
        const char *own = name_for(format, program);
        if (own && strcasecmp(name, own) == 0)
            return format;
    }
    return nullptr;
}

const char *tts_file_format_names(char names[TTS_FORMAT_NAMES_SIZE], enum tts_program program)
{
    const char *held = ""; /* each name waits to learn if it is the last */
    int size = 0;
    for (const struct tts_file_format *format = tts_file_formats; format->name; format++) {
        if (!name_for(format, program))
            continue;
        size += snprintf(names + size, (size_t)(TTS_FORMAT_NAMES_SIZE - size), size ? ", %s" : "%s",
                         held);
        held = name_for(format, program);
    }
    snprintf(names + size, (size_t)(TTS_FORMAT_NAMES_SIZE - size), " or %s", held);
    return names;
}

enum tts_status tts_file_format_fit(const struct tts_file_format *format, unsigned *rate_hz,
                                    struct tts_error *err)
{
    const unsigned *rates_hz = format->rates_hz;
    if (!*rate_hz)
        *rate_hz = rates_hz[0];
    for (size_t i = 0; rates_hz[0] && rates_hz[i] != *rate_hz; i++)
        if (!rates_hz[i])
            return TTS_FAIL(err, "%s cannot be at %u Hz; it can be at %u or 48000, among others",
                            format->name, *rate_hz, rates_hz[0]);
    return TTS_OK;
}
