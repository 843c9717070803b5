#include "acoustic/acoustic.h"
#include "common/command.h"
#include "stream/frames.h"
#include "stream/line.h"

int main(int argc, char **argv)
{
    static const struct tts_route route = {{&tts_line_reader, &tts_acoustic_loader},
                                           .side_by_side = {&tts_acoustic_runner}};
    static const struct tts_route symbols_route = {
        .on_caller = {&tts_line_reader, &tts_acoustic_loader}};
    struct command command = {"tts-acoustic", "[FILE]", "Turn lines of IPA into mel frames.",
                              .user = FOR_ACOUSTIC, TTS_NEEDS_SPEECH | TTS_NEEDS_THREADS};
    command_parse(&command, argc, argv);
    if (!command.symbols)
        return command_filter(&command, &route, &tts_frames_writer);
    command.needs = TTS_NEEDS_SPEECH;
    return command_filter(&command, &symbols_route, &tts_symbol_writer);
}
