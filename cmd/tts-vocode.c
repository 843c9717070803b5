#include "common/command.h"
#include "stream/frames.h"
#include "vocoder/vocoder.h"

int main(int argc, char **argv)
{
    struct command command = {"tts-vocode", "[FILE]",
                              "Turn mel frames into audio: WAV on standard output, or a file.",
                              .user = FOR_VOCODE};
    command_parse(&command, argc, argv);
    enum tts_status status = command_open_files(&command, command.output ? command.output : "-");
    if (status == TTS_OK)
        status = tts_chain_new(&command.stage, &command.setup,
                               (tts_stage_maker *[]){tts_frames_reader_new, tts_vocoder_new, NULL},
                               &command.error);
    return command_run(&command, status);
}
