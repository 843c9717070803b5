#include "common/command.h"
#include "g2p/g2p.h"
#include "g2p/respell.h"
#include "stream/line.h"

int main(int argc, char **argv)
{
    static const struct tts_route route = {
        .on_caller = {&tts_line_reader, &tts_respeller, &tts_g2p}};
    struct command command = {"tts-g2p", "[FILE]", "Turn lines of words into lines of IPA.",
                              .user = FOR_G2P, TTS_NEEDS_LEXICON};
    command_parse(&command, argc, argv);
    return command_filter(&command, &route, &tts_line_writer);
}
