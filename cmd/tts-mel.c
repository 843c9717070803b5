#include "common/command.h"
#include "mel/recording.h"
#include "stream/frames.h"

int main(int argc, char **argv)
{
    struct command command = {"tts-mel", "[FILE]", "Turn a recording into mel frames.",
                              .user = FOR_MEL};
    command_parse(&command, argc, argv);
    enum tts_status status =
        tts_stage_new(&command.sinks[0], &tts_frames_writer, &command.setup, &command.error);
    if (status == TTS_OK)
        status = tts_recording_new(&command.stage, &command.setup, command.input, &command.error);
    /* The stage does its own reading. */
    command.input = nullptr;
    command.text = "";
    return command_run(&command, status);
}
