/* The third stage: LINE of IPA in; HEADER, PAUSE, WORD, FRAMES and SENTENCE out. */
#ifndef TTS_ACOUSTIC_ACOUSTIC_H
#define TTS_ACOUSTIC_ACOUSTIC_H

#include "stream/stage.h"

tts_stage_maker tts_acoustic_new;

#endif
