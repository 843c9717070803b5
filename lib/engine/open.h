/* Loads what the stages of a run share: the voice and the lexicon. */
#ifndef TTS_ENGINE_OPEN_H
#define TTS_ENGINE_OPEN_H

#include "base/setup.h"

enum tts_needs {
    TTS_NEEDS_LEXICON = 1 << 0,
    TTS_NEEDS_VOICE = 1 << 1,   /* if none is named, one is chosen now, and not by the input */
    TTS_NEEDS_SPEECH = 1 << 2,  /* a language that has no voice is a fault */
    TTS_NEEDS_THREADS = 1 << 3, /* an executor of its own, on which the caller works too */
    TTS_NEEDS_ALL = (1 << 4) - 1
};

/* Leaves in options.voice the name that later stages must be told, if any. Close it even after a
 * failure. */
enum tts_status tts_setup_open(struct tts_setup *setup, unsigned needs, struct tts_error *err);
/* Gives back all that was opened. `needs` is as it was then. */
void tts_setup_close(struct tts_setup *setup, unsigned needs);

#endif
