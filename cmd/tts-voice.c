#include <stdio.h>
#include <string.h>

#include "common/command.h"
#include "voice/about.h"

int main(int argc, char **argv)
{
    struct command command = {"tts-voice", "list | info [VOICE]",
                              "List the voices, or describe one and check that it is whole.",
                              .user = FOR_VOICE};
    command_parse(&command, argc, argv);
    const char *verb = command.narguments ? command.arguments[0] : "";
    if (strcmp(verb, "list") == 0 && command.narguments == 1)
        return command_end(&command, tts_voices_print(stdout, &command.error));
    if (strcmp(verb, "info") == 0 && command.narguments <= 2)
        return command_end(&command, tts_voice_print(stdout, command.arguments[1], &command.error));
    command_misused(&command, "give either list, or info and at most one voice");
}
