#include "stream/writer.h"

enum tts_status tts_writer_new(struct tts_stage **out, const struct tts_stage_ops *ops,
                               const struct tts_setup *setup, const char *path, bool binary,
                               struct tts_error *err)
{
    TTS_TRY(tts_stage_new(out, ops, setup, err));
    struct tts_outfile *file = &((struct tts_writer *)*out)->file;
    if (path)
        return tts_outfile_open(file, path, binary, err);
    *file = (struct tts_outfile){"memory", -1, .memory = setup->memory};
    return TTS_OK;
}

enum tts_status tts_writer_open_text(struct tts_stage *stage, struct tts_error *err)
{
    return tts_outfile_open(&((struct tts_writer *)stage)->file, "-", false, err);
}

enum tts_status tts_writer_open_binary(struct tts_stage *stage, struct tts_error *err)
{
    return tts_outfile_open(&((struct tts_writer *)stage)->file, "-", true, err);
}

enum tts_status tts_writer_flush(struct tts_writer *writer)
{
    struct tts_buffer *pending = &writer->pending;
    if (pending->failed)
        return TTS_NO_MEMORY(&writer->stage.error);
    TTS_TRY(tts_outfile_write(&writer->file, pending->data, pending->size, &writer->stage.error));
    tts_buffer_cut(pending, 0);
    return TTS_OK;
}

enum tts_status tts_writer_finish(struct tts_stage *stage)
{
    struct tts_writer *writer = (struct tts_writer *)stage;
    TTS_TRY(tts_writer_flush(writer));
    return tts_outfile_commit(&writer->file, &stage->error);
}

void tts_writer_release(struct tts_stage *stage)
{
    struct tts_writer *writer = (struct tts_writer *)stage;
    tts_outfile_close(&writer->file);
    tts_buffer_free(&writer->pending);
}
