/* WAV in a pipe, which libsndfile will not write, and reads only as far as 4 GiB. */
#ifndef TTS_STREAM_WAV_H
#define TTS_STREAM_WAV_H

#include "stream/stage.h"

/* BYTES to FORMAT and SAMPLES. No bytes give no packets. */
extern const struct tts_stage_ops tts_wav_reader;

/* FORMAT and SAMPLES to path, as WAV or as bare samples. */
enum tts_status tts_wav_writer_new(struct tts_stage **out, const struct tts_setup *setup,
                                   const char *path, bool raw, struct tts_error *err);

#endif
