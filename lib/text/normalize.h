/* The first stage: BYTES of text and LULL in; one LINE of spoken words for each sentence out. */
#ifndef TTS_TEXT_NORMALIZE_H
#define TTS_TEXT_NORMALIZE_H

#include "stream/stage.h"

/* The setup has a lexicon, and a voice or a language. */
tts_stage_maker tts_normalize_new;

#endif
