#include "common/command.h"
#include "stream/line.h"
#include "text/normalize.h"

int main(int argc, char **argv)
{
    struct command command = {"tts-normalize", "[FILE]",
                              "Turn text into spoken words, a sentence on each line.",
                              .user = FOR_NORMALIZE};
    command_parse(&command, argc, argv);
    return command_filter(&command, (tts_stage_maker *[]){tts_normalize_new, NULL},
                          tts_line_writer_new);
}
