/* Getting, installing, listing and removing voices. Only tts-voice links these, and libcurl. */
#ifndef TTS_VOICE_INSTALLER_H
#define TTS_VOICE_INSTALLER_H

#include <stdio.h>

#include "voice/catalogue.h"
#include "voice/import/piper.h"

/* Each prints on standard output what a user should know. */

/* With no name, it only renews the catalogue. */
enum tts_status tts_installer_get(const char *name, struct tts_error *err);
/* With no name, the voice takes the file's. */
enum tts_status tts_installer_import(const char *path, const char *name, struct tts_error *err);
enum tts_status tts_installer_install(const struct tts_piper *piper, const char *name,
                                      struct tts_error *err);
enum tts_status tts_installer_remove(const char *name, struct tts_error *err);
/* language may be NULL, for all. */
enum tts_status tts_installer_list(const char *language, bool only_installed,
                                   struct tts_error *err);
/* Reads the whole voice, and fails if any of it is damaged. name may be NULL. */
enum tts_status tts_voice_print(const char *name, struct tts_error *err);

#endif
