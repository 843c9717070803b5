/* Getting, installing, listing and removing voices. Only tts-voice links these, and libcurl. */
#ifndef TTS_VOICE_INSTALLER_H
#define TTS_VOICE_INSTALLER_H

#include <stdio.h>

#include "voice/catalogue.h"
#include "voice/import/piper.h"

/* Each writes to `out` what a user should know. */

/* With no name, it only renews the catalogue. Progress goes to `progress`, unless that is NULL. */
enum tts_status tts_installer_get(FILE *out, const char *name, FILE *progress,
                                  struct tts_error *err);
/* With no name, the voice takes the file's. */
enum tts_status tts_installer_import(FILE *out, const char *path, const char *name,
                                     struct tts_error *err);
enum tts_status tts_installer_install(FILE *out, const struct tts_piper *piper, const char *name,
                                      struct tts_error *err);
enum tts_status tts_installer_remove(const char *name, struct tts_error *err);
/* language may be NULL, for all. */
enum tts_status tts_installer_list(FILE *out, const char *language, bool only_installed,
                                   struct tts_error *err);

#endif
