/* The binary stream of tts-frames(5). */
#ifndef TTS_STREAM_FRAMES_H
#define TTS_STREAM_FRAMES_H

#include "stream/stage.h"

enum { TTS_VALUE_MAX = 1000 }; /* in a frame, of either sign */

/* Of the frames of dsp/mel.h. It names no voice. */
extern const struct tts_frames_header tts_mel_header;

/* BYTES to HEADER, PAUSE, WORD, FRAMES and SENTENCE, all checked. No bytes give no packets. */
extern const struct tts_stage_ops tts_frames_reader;
/* Those packets to standard output. */
extern const struct tts_stage_ops tts_frames_writer;

#endif
