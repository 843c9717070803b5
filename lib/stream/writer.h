/* The start of any stage that writes a file. Its ops use the two functions below, or call them. */
#ifndef TTS_STREAM_WRITER_H
#define TTS_STREAM_WRITER_H

#include "base/buffer.h"
#include "base/file.h"
#include "stream/stage.h"

struct tts_writer {
    struct tts_stage stage;
    struct tts_outfile file;
    struct tts_buffer pending; /* small pieces, gathered to save system calls */
};

enum tts_status tts_writer_new(struct tts_stage **out, const struct tts_stage_ops *ops,
                               const struct tts_setup *setup, const char *path, bool binary,
                               struct tts_error *err);
/* Either serves as the `open` of a stage that writes standard output. */
enum tts_status tts_writer_open_text(struct tts_stage *stage, struct tts_error *err);
enum tts_status tts_writer_open_binary(struct tts_stage *stage, struct tts_error *err);
enum tts_status tts_writer_flush(struct tts_writer *writer);

/* Flushes and commits. */
enum tts_status tts_writer_finish(struct tts_stage *stage);
void tts_writer_release(struct tts_stage *stage);

#endif
