/* Makes the files of the store from Kokoro's own. One file has the model, and each voice includes
 * it. The model's card has all that depends on the model, so another can take its place. */
#ifndef TTS_VOICE_IMPORT_KOKORO_H
#define TTS_VOICE_IMPORT_KOKORO_H

#include "voice/kokoro_catalogue.h"
#include "voice/voice.h"

/* What the user calls the model, and its file in the store. */
#define TTS_KOKORO_MODEL "kokoro"
#define TTS_KOKORO_MODEL_FILE TTS_KOKORO_MODEL ".model"
/* Ends a message that the model is missing. */
#define TTS_KOKORO_ADVICE "; run tts-voice get " TTS_KOKORO_MODEL ", or import its model.onnx"
#define TTS_KOKORO_LICENCE "Apache-2.0"

/* Each makes a file in memory. A message says what is wrong with "it", the file that was given. */
enum tts_status tts_kokoro_convert_model(struct tts_mapping *out, const struct tts_mapping *onnx,
                                         const struct tts_mapping *tokenizer,
                                         struct tts_error *err);
enum tts_status tts_kokoro_convert_voice(struct tts_mapping *out, const struct tts_mapping *styles,
                                         const struct tts_kokoro_speaker *speaker,
                                         const char *origin, struct tts_error *err);

#endif
