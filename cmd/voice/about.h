/* Voices, described for people. */
#ifndef TTS_VOICE_ABOUT_H
#define TTS_VOICE_ABOUT_H

#include <stdio.h>

#include "base/base.h"

/* Reads the whole voice, and fails if any of it is damaged. name may be NULL. */
enum tts_status tts_voice_print(FILE *out, const char *name, struct tts_error *err);

#endif
