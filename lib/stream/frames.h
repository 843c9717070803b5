/* The binary stream of tts-frames(5). */
#ifndef TTS_STREAM_FRAMES_H
#define TTS_STREAM_FRAMES_H

#include "stream/stage.h"

/* BYTES to HEADER, PAUSE, WORD, FRAMES and SENTENCE, all checked. No bytes give no packets. */
tts_stage_maker tts_frames_reader_new;
/* Those packets to standard output. */
tts_stage_maker tts_frames_writer_new;
/* The same, as the text of tts-dump(1). */
tts_stage_maker tts_frames_printer_new;

#endif
