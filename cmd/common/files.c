/* The files that tts-vocode and tts-say write. */
#include "audio/audio.h"
#include "command.h"

enum tts_status command_open_files(struct command *command, const char *path)
{
    struct tts_setup *setup = &command->setup;
    const struct tts_file_format *format;
    if (command->raw && command->format)
        command_misused(command, "give --raw or --format, not both");
    if (path) {
        if (tts_file_format_choose(&format, command->raw ? "raw" : command->format, path,
                                   &setup->options.rate_hz, &command->error) != TTS_OK)
            command_misused(command, "%s", command->error.message);
        TTS_TRY(tts_audio_file_new(&command->sinks[0], setup, path, format, NULL, &command->error));
    }
    return command->timings
               ? tts_timings_new(&command->sinks[1], setup, command->timings, &command->error)
               : TTS_OK;
}
