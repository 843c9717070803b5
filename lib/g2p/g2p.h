/* The second stage: a LINE of words in, and a LINE of IPA out for each. */
#ifndef TTS_G2P_G2P_H
#define TTS_G2P_G2P_H

#include "stream/stage.h"

extern const struct tts_stage_ops tts_g2p;

#endif
