#include "common/command.h"
#include "speechd/speechd.h"

int main(int argc, char **argv)
{
    struct command command = {"sd_tts", "[CONFIGURATION]",
                              "Speak for Speech Dispatcher, which starts this program.",
                              .user = FOR_MODULE};
    command_parse(&command, argc, argv);
    /* So that a block of audio goes out in one piece. */
    static char buffer[1 << 15];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    return command_end(&command, tts_speechd_run(stdin, stdout, &command.error));
}
