/* The voices that tts-voice can get. */
#ifndef TTS_VOICE_CATALOGUE_H
#define TTS_VOICE_CATALOGUE_H

#include "voice/list.h"

/* Lines of name, language and description, parted by tabs. The file is in the cache once it has
 * been renewed, and until then beside the built-in voices. */
#define TTS_CATALOGUE "piper.tsv"

/* Adds a struct tts_voice_info for each. Without `renewed` it leaves the cache alone. */
enum tts_status tts_catalogue_read(struct tts_buffer *voices, bool renewed, struct tts_error *err);
/* Sets the name of the voice to recommend for a language. False if there is none. */
bool tts_catalogue_suggest(char name[TTS_NAME_MAX], const char *language);

#endif
