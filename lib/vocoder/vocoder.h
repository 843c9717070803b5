/* The fourth stage: HEADER, PAUSE, WORD, FRAMES and SENTENCE in; FORMAT, WORD, SAMPLES and
 * SENTENCE out. */
#ifndef TTS_VOCODER_VOCODER_H
#define TTS_VOCODER_VOCODER_H

#include "stream/stage.h"

tts_stage_maker tts_vocoder_new;

#endif
