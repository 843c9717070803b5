/* Getting, installing, listing and removing voices. Only tts-voice links these, and libcurl. */
#ifndef TTS_VOICE_INSTALLER_H
#define TTS_VOICE_INSTALLER_H

#include <stdio.h>

#include "voice/catalogue.h"
#include "voice/import/kokoro.h"
#include "voice/import/piper.h"

/* The commands. Each prints on standard output what a user should know. */

/* With no name, it only renews the catalogue. */
enum tts_status tts_installer_get_piper(const char *name, struct tts_error *err);
/* name is a voice's, or TTS_KOKORO_MODEL. */
enum tts_status tts_installer_get_kokoro(const char *name, struct tts_error *err);
/* With no name, the voice takes the file's. */
enum tts_status tts_installer_import(const char *path, const char *name, struct tts_error *err);
enum tts_status tts_installer_remove(const char *name, struct tts_error *err);
/* language may be null, for all. */
enum tts_status tts_installer_list(const char *language, bool only_installed,
                                   struct tts_error *err);
/* Reads the whole voice, and fails if any of it is damaged. name may be null. */
enum tts_status tts_voice_print(const char *name, struct tts_error *err);

/* Their steps. */

/* Fails unless an imported voice may be stored under that name. */
enum tts_status tts_installer_check_name(const char *name, struct tts_error *err);
/* Fails unless each of its models and vocoders has the tensors to run. */
enum tts_status tts_installer_check_runs(const struct tts_voice *voice, struct tts_error *err);
/* Stores the file that the voice was parsed from, under the name that it was asked by. */
enum tts_status tts_installer_save(const struct tts_voice *voice, const struct tts_mapping *file,
                                   struct tts_error *err);
enum tts_status tts_installer_add_piper(const struct tts_piper *piper, const char *name,
                                        struct tts_error *err);

/* Whether it is installed and whole, which takes reading all of it. */
bool tts_installer_has_kokoro_model();
/* name is the ONNX file's, for messages. */
enum tts_status tts_installer_add_kokoro_model(const char *name, const struct tts_mapping *onnx,
                                               const struct tts_mapping *tokenizer,
                                               struct tts_error *err);
/* file is what tts_kokoro_convert_voice made. */
enum tts_status tts_installer_add_kokoro_voice(const char *name, const struct tts_mapping *file,
                                               struct tts_error *err);
/* Looks beside the ONNX file, and then a folder up, where Kokoro's repository has it. */
bool tts_installer_find_tokenizer(char out[TTS_PATH_MAX], const char *onnx);
enum tts_status tts_installer_import_kokoro_model(const char *path, const char *tokenizer_path,
                                                  struct tts_error *err);
/* The language and gender come from the name if it is of Kokoro's form, or else from the file's. */
enum tts_status tts_installer_import_kokoro_voice(const char *path, const char *name,
                                                  struct tts_error *err);
/* Fails while a voice needs it. */
enum tts_status tts_installer_remove_kokoro_model(struct tts_error *err);

#endif
