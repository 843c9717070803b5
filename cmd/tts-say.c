#include "audio/audio.h"
#include "common/command.h"
#include "engine/speech.h"

static enum tts_status open_stages(struct command *command, struct tts_buffer *text)
{
    for (int i = 0; i < command->narguments; i++) {
        tts_buffer_string(text, i ? " " : "");
        tts_buffer_string(text, command->arguments[i]);
    }
    if (text->failed)
        return TTS_NO_MEMORY(&command->error);
    command->text = text->data;
    command->setup.no_words = !command->timings;

    TTS_TRY(command_open_files(command, command->output));
    if (command->plays)
        TTS_TRY(
            tts_player_new(&command->sinks[0], &command->setup, command->device, &command->error));
    return command_open(command, &tts_speech_route);
}

int main(int argc, char **argv)
{
    struct command command = {"tts-say", "[TEXT]...",
                              "Speak TEXT, or a file, or standard input: aloud, or into a file.",
                              .user = FOR_SAY, TTS_NEEDS_ALL};
    command_parse(&command, argc, argv);
    if (command.list_devices)
        return command_end(&command, tts_devices_list(stdout, &command.error));
    if (command.input && command.narguments)
        command_misused(&command, "give TEXT or --file, not both");
    if (command.output && command.device)
        command_misused(&command, "give --output or --device, not both");
    if (!command.output && (command.raw || command.format))
        command.output = "-";
    command.plays = !command.output;

    struct tts_buffer text = {};
    int status = command_run(&command, open_stages(&command, &text));
    tts_buffer_free(&text);
    return status;
}
