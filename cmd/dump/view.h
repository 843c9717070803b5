/* Frames in the forms that people and other programs use. See tts-dump(1). */
#ifndef TTS_DUMP_VIEW_H
#define TTS_DUMP_VIEW_H

#include "stream/stage.h"

/* The first three take a frame stream's packets. They borrow path; "-" is standard output. */
extern const struct tts_stage_ops tts_frames_printer;
enum tts_status tts_picture_new(struct tts_stage **out, const struct tts_setup *setup,
                                const char *path, struct tts_error *err);
enum tts_status tts_npy_writer_new(struct tts_stage **out, const struct tts_setup *setup,
                                   const char *path, struct tts_error *err);

/* BYTES of a NumPy array to one sentence of log-mel frames. */
extern const struct tts_stage_ops tts_npy_reader;

#endif
