#include "audio/audio.h"
#include "common/command.h"
#include "stream/wav.h"

int main(int argc, char **argv)
{
    struct command command = {"tts-play", "[FILE]", "Play WAV as it arrives.", .user = FOR_PLAY,
                              .plays = true};
    command_parse(&command, argc, argv);
    if (command.list_devices)
        return command_end(&command, tts_devices_list(stdout, &command.error));
    enum tts_status status =
        tts_player_new(&command.sinks[0], &command.setup, command.device, &command.error);
    if (status == TTS_OK)
        status = tts_stage_new(&command.stage, &tts_wav_reader, &command.setup, &command.error);
    return command_run(&command, status);
}
