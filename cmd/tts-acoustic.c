#include "acoustic/acoustic.h"
#include "common/command.h"
#include "stream/frames.h"
#include "stream/line.h"

int main(int argc, char **argv)
{
    struct command command = {"tts-acoustic", "[FILE]", "Turn lines of IPA into mel frames.",
                              .user = FOR_ACOUSTIC};
    command_parse(&command, argc, argv);
    return command_filter(&command,
                          (tts_stage_maker *[]){tts_line_reader_new, tts_acoustic_new, NULL},
                          tts_frames_writer_new);
}
