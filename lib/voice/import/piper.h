/* Makes a voice of the two files of a Piper voice. */
#ifndef TTS_VOICE_IMPORT_PIPER_H
#define TTS_VOICE_IMPORT_PIPER_H

#include "voice/voice.h"

#define TTS_ONNX ".onnx"

struct tts_piper {
    const char *name;                    /* of the ONNX file, for messages */
    const char *origin;                  /* for the card */
    struct tts_mapping onnx, json, card; /* the last is Piper's MODEL_CARD, or is empty */
};

/* Maps FILE.onnx and the files beside it. Borrows path. Close it even after a failure. */
enum tts_status tts_piper_map(struct tts_piper *piper, const char *path, struct tts_error *err);
void tts_piper_close(struct tts_piper *piper);
/* Leaves the voice open, in memory. Its `asked` is left as it was. */
enum tts_status tts_piper_convert(struct tts_voice *voice, const struct tts_piper *piper,
                                  struct tts_error *err);
/* The same, by way of the user's cache. */
enum tts_status tts_piper_open(struct tts_voice *voice, const char *path, struct tts_error *err);
/* Deletes what the cache has of that ONNX file. False if it has nothing. */
bool tts_piper_forget(const char *path);
/* Whether we can run a voice that has this .json, as far as that alone can show. */
enum tts_status tts_piper_check_json(const struct tts_piper *piper, struct tts_error *err);
/* Tells whether a cached voice was made from these very files. */
uint64_t tts_piper_stamp(const struct tts_piper *piper);

#endif
