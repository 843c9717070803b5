/* The files that tts-vocode and tts-say write. */
#include <string.h>

#include "audio/audio.h"
#include "command.h"

/* As it is named, or else by the path's extension. With neither it is WAV. */
static const struct tts_file_format *choose_format(const struct command *command, const char *path)
{
    const char *name = command->raw ? "raw" : command->format, *dot = strrchr(path, '.');
    if (!name)
        name = dot && !strchr(dot, '/') ? dot + 1 : "wav";
    const struct tts_file_format *format = tts_file_format_find(name, command->user);
    if (!format)
        command_misused(command, "there is no format '%s': give --format %s", name,
                        tts_file_format_names((char[TTS_FORMAT_NAMES_SIZE]){}, command->user));
    return format;
}

enum tts_status command_open_files(struct command *command, const char *path)
{
    struct tts_setup *setup = &command->setup;
    if (command->raw && command->format)
        command_misused(command, "give --raw or --format, not both");
    if (path) {
        const struct tts_file_format *format = choose_format(command, path);
        if (tts_file_format_fit(format, &setup->options.rate_hz, &command->error) != TTS_OK)
            command_misused(command, "%s", command->error.message);
        TTS_TRY(
            tts_audio_file_new(&command->sinks[0], setup, path, format, nullptr, &command->error));
    }
    return command->timings
               ? tts_timings_new(&command->sinks[1], setup, command->timings, &command->error)
               : TTS_OK;
}
