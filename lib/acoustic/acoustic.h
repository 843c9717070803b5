/* The third stage: LINE of IPA in; HEADER, PAUSE, GAIN, WORD, FRAMES and SENTENCE out. It is in two
 * parts, so that the second can take sentences side by side. */
#ifndef TTS_ACOUSTIC_ACOUSTIC_H
#define TTS_ACOUSTIC_ACOUSTIC_H

#include "stream/stage.h"

/* Gives a HEADER wherever the voice changes. Each sentence is a MODEL; any PAUSE, PROSODY, WORD and
 * MARK, counted in symbols; and SYMBOLS. */
extern const struct tts_stage_ops tts_acoustic_loader;
/* Turns one such sentence into frames. */
extern const struct tts_stage_ops tts_acoustic_runner;
/* Writes one such sentence to standard output, as a line of text. */
extern const struct tts_stage_ops tts_symbol_writer;

#endif
