#include "common/command.h"
#include "stream/line.h"
#include "text/normalize.h"

int main(int argc, char **argv)
{
    static const struct tts_route route = {.on_caller = {&tts_normalizer}};
    struct command command = {"tts-normalize", "[FILE]",
                              "Turn text into spoken words, a sentence on each line.",
                              .user = FOR_NORMALIZE, TTS_NEEDS_LEXICON | TTS_NEEDS_VOICE};
    command_parse(&command, argc, argv);
    return command_filter(&command, &route, &tts_line_writer);
}
