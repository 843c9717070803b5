/* The first stage: DELIVERY, BYTES of text and LULL in; one LINE of spoken words for each sentence
 * out. */
#ifndef TTS_TEXT_NORMALIZE_H
#define TTS_TEXT_NORMALIZE_H

#include "stream/stage.h"

/* The setup has a lexicon, and a voice or a language. */
extern const struct tts_stage_ops tts_normalizer;

#endif
