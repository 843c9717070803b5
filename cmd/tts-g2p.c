#include "common/command.h"
#include "g2p/g2p.h"
#include "stream/line.h"

int main(int argc, char **argv)
{
    struct command command = {"tts-g2p", "[FILE]", "Turn lines of words into lines of IPA.",
                              .user = FOR_G2P};
    command_parse(&command, argc, argv);
    return command_filter(
        &command, (tts_stage_maker *[]){tts_line_reader_new, tts_respeller_new, tts_g2p_new, NULL},
        tts_line_writer_new);
}
