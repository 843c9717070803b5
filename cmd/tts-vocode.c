#include "common/command.h"
#include "stream/frames.h"
#include "vocoder/vocoder.h"

int main(int argc, char **argv)
{
    static const struct tts_route route = {
        {&tts_frames_reader, &tts_vocoder_loader}, {&tts_vocoder_runner}, {&tts_joiner}};
    struct command command = {"tts-vocode", "[FILE]",
                              "Turn mel frames into audio: WAV on standard output, or a file.",
                              .user = FOR_VOCODE, TTS_NEEDS_SPEECH | TTS_NEEDS_THREADS};
    command_parse(&command, argc, argv);
    enum tts_status status = command_open_files(&command, command.output ? command.output : "-");
    if (status == TTS_OK)
        status = command_open(&command, &route);
    return command_run(&command, status);
}
