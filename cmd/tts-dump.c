#include "common/command.h"
#include "stream/frames.h"

int main(int argc, char **argv)
{
    struct command command = {"tts-dump", "[FILE]",
                              "Print a frame stream as text, a frame on each line.",
                              .user = FOR_DUMP};
    command_parse(&command, argc, argv);
    return command_filter(&command, (tts_stage_maker *[]){tts_frames_reader_new, NULL},
                          tts_frames_printer_new);
}
