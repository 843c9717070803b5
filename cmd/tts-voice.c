#include <string.h>

#include "common/command.h"
#include "config.h"
#include "voice/installer.h"

static bool is_subcommand(const struct command *command, const char *verb, int least, int most)
{
    return command->narguments > least && command->narguments <= most + 1 &&
           strcmp(command->arguments[0], verb) == 0;
}

static enum tts_status get([[maybe_unused]] const char *name, struct tts_error *err)
{
#if TTS_DOWNLOADS
    /* Piper's names for Afrikaans begin as Kokoro's do, but all of Piper's have a hyphen. */
    if (name &&
        (strcmp(name, TTS_KOKORO_MODEL) == 0 || (tts_kokoro_is_name(name) && !strchr(name, '-'))))
        return tts_installer_get_kokoro(name, err);
    return tts_installer_get_piper(name, err);
#else
    return TTS_FAIL(
        err,
        "this build cannot download: fetch a voice's files yourself, and use tts-voice import");
#endif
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
        return get(operands[0], err);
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
        "list [LANGUAGE] | info [VOICE] | get [NAME] | import FILE [NAME] | remove NAME",
        "List or describe voices, install Kokoro's or Piper's, or remove one.", .user = FOR_VOICE};
    command_parse(&command, argc, argv);
    return command_end(&command, act(&command));
}
