/* The second stage: a LINE of words in, and a LINE of IPA out for each. */
#ifndef TTS_G2P_G2P_H
#define TTS_G2P_G2P_H

#include "voice/voice.h"

tts_stage_maker tts_g2p_new;
/* Goes before it, where tts-normalize may not have: applies the lexicon. */
tts_stage_maker tts_respeller_new;

/* The language that a line is read in. */
const char *tts_g2p_language(const struct tts_options *options, const struct tts_line *line,
                             const struct tts_voice *voice);

#endif
