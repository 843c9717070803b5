/* Voices, described for people. */
#ifndef TTS_VOICE_ABOUT_H
#define TTS_VOICE_ABOUT_H

#include <stdio.h>

#include "base/base.h"

/* A line for each voice in the store. One that will not open fails the call, after the rest. */
enum tts_status tts_voices_print(FILE *out, struct tts_error *err);
/* Reads the whole voice, and fails if any of it is damaged. name may be NULL. */
enum tts_status tts_voice_print(FILE *out, const char *name, struct tts_error *err);

#endif
