#include <string.h>

#include "common/command.h"
#include "config.h"
#include "voice/installer.h"

static bool is_subcommand(const struct command *command, const char *verb, int least, int most)
{
    return command->narguments > least && command->narguments <= most + 1 &&
           strcmp(command->arguments[0], verb) == 0;
}

static enum tts_status act(struct command *command)
{
    char **operands = command->arguments + 1;
    struct tts_error *err = &command->error;
    if (is_subcommand(command, "list", 0, 1))
        return tts_installer_list(operands[0], command->installed, err);
    if (is_subcommand(command, "info", 0, 1))
        return tts_voice_print(operands[0], err);
    if (is_subcommand(command, "get", 0, 1))
#if TTS_DOWNLOADS
        return tts_installer_get(operands[0], err);
#else
        return TTS_FAIL(err, "this build cannot download: fetch a voice's .onnx and .onnx.json "
                             "files yourself, and use tts-voice import");
#endif
    if (is_subcommand(command, "import", 1, 2))
        return tts_installer_import(operands[0], operands[1], err);
    if (is_subcommand(command, "remove", 1, 1))
        return tts_installer_remove(operands[0], err);
    command_misused(command, "give one of: %s", command->operands);
}

int main(int argc, char **argv)
{
    struct command command = {
        "tts-voice",
        "list [LANGUAGE] | info [VOICE] | get [NAME] | import FILE.onnx [NAME] | remove NAME",
        "List or describe voices, install Piper's, or remove one.", .user = FOR_VOICE};
    command_parse(&command, argc, argv);
    return command_end(&command, act(&command));
}
