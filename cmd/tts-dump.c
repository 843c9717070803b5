#include "common/command.h"
#include "dump/view.h"
#include "stream/frames.h"

static enum tts_status open_stages(struct command *c)
{
    struct tts_stage **sink = c->sinks;
    if (c->png)
        TTS_TRY(tts_picture_new(sink++, &c->setup, c->png, &c->error));
    if (c->npy)
        TTS_TRY(tts_npy_writer_new(sink++, &c->setup, c->npy, &c->error));
    if (sink == c->sinks)
        TTS_TRY(tts_stage_new(sink, c->from_npy ? &tts_frames_writer : &tts_frames_printer,
                              &c->setup, &c->error));
    return tts_stage_new(&c->stage, c->from_npy ? &tts_npy_reader : &tts_frames_reader, &c->setup,
                         &c->error);
}

int main(int argc, char **argv)
{
    struct command command = {
        "tts-dump", "[FILE]",
        "Show a frame stream as text or a picture, or exchange it with NumPy.", .user = FOR_DUMP};
    command_parse(&command, argc, argv);
    return command_run(&command, open_stages(&command));
}
