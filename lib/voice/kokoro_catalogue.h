/* What is known of Kokoro's voices before they are installed: by their names, and from a table. */
#ifndef TTS_VOICE_KOKORO_CATALOGUE_H
#define TTS_VOICE_KOKORO_CATALOGUE_H

#include "base/buffer.h"

/* A line of kokoro.tsv, which lies beside the built-in voices. */
struct tts_kokoro_file {
    char path[128]; /* in the repository, such as voices/af_heart.bin */
    size_t size;
    char sha256[65];
    char grade[4]; /* that the makers give a voice; or "-" */
};

struct tts_kokoro_speaker {
    struct tts_voice_info info; /* without a rate */
    const char *accent;
};

/* Whether it begins as Kokoro's names do, with letters for the language and gender, and a '_'. */
bool tts_kokoro_is_name(const char *name);
/* Fails unless it is such a name, and we have the phonemes of its language. */
enum tts_status tts_kokoro_describe(struct tts_kokoro_speaker *speaker, const char *name,
                                    const char *grade, struct tts_error *err);
/* If the table has no such file, the size is 0 and the grade is "-". */
enum tts_status tts_kokoro_catalogue_find(struct tts_kokoro_file *file, const char *path,
                                          struct tts_error *err);
/* The same, by a voice's name. */
enum tts_status tts_kokoro_catalogue_find_voice(struct tts_kokoro_file *file, const char *name,
                                                struct tts_error *err);
/* Adds a struct tts_voice_info for each voice. */
enum tts_status tts_kokoro_catalogue_read(struct tts_buffer *voices, struct tts_error *err);

#endif
