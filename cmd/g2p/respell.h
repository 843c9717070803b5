#ifndef TTS_G2P_RESPELL_H
#define TTS_G2P_RESPELL_H

#include "stream/stage.h"

/* LINE to LINE: applies the setup's lexicon, where tts-normalize may not have. */
tts_stage_maker tts_respeller_new;

#endif
