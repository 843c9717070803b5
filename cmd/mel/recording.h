#ifndef TTS_MEL_RECORDING_H
#define TTS_MEL_RECORDING_H

#include "stream/stage.h"

/* A stage that takes nothing, and gives the HEADER and frames of a recording, as one sentence.
 * Borrows path; null or "-" is standard input. */
enum tts_status tts_recording_new(struct tts_stage **out, const struct tts_setup *setup,
                                  const char *path, struct tts_error *err);

#endif
