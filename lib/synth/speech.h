/* The first four stages in one: BYTES of text in; FORMAT, WORD, SAMPLES and SENTENCE out. */
#ifndef TTS_SYNTH_SPEECH_H
#define TTS_SYNTH_SPEECH_H

#include "stream/stage.h"

/* If setup names a voice, its networks open on other threads while the text stages start and take
 * their first sentence. A fault in opening them comes from the first patient pull. */
tts_stage_maker tts_speech_new;
/* Parts of it, for the scheduler: each is described in its file. */
tts_stage_maker tts_formant_new, tts_timeline_new;

#endif
