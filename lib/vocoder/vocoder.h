/* The fourth stage: HEADER, PAUSE, GAIN, WORD, FRAMES and SENTENCE in; FORMAT, WORD, SAMPLES and
 * SENTENCE out. It is in three parts, so that the second can take sentences side by side. */
#ifndef TTS_VOCODER_VOCODER_H
#define TTS_VOCODER_VOCODER_H

#include "stream/stage.h"

/* Loads the vocoder for each HEADER, and puts a VOCODER before each sentence. The first HEADER
 * settles the FORMAT. */
extern const struct tts_stage_ops tts_vocoder_loader;
/* Turns one sentence's frames into samples, at the rate and the level asked for. */
extern const struct tts_stage_ops tts_vocoder_runner;
/* Puts the pauses between sentences, and counts the words' times from the start of the audio. */
extern const struct tts_stage_ops tts_joiner;

#endif
