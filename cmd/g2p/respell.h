#ifndef TTS_G2P_RESPELL_H
#define TTS_G2P_RESPELL_H

#include "stream/stage.h"

/* LINE to LINE: applies the setup's lexicon, where tts-normalize may not have. */
extern const struct tts_stage_ops tts_respeller;

#endif
