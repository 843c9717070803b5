/* Finds the weights of Kokoro in the ONNX file that onnx-community exported. */
#ifndef TTS_VOICE_IMPORT_KOKORO_GRAPH_H
#define TTS_VOICE_IMPORT_KOKORO_GRAPH_H

#include "voice/import/builder.h"

/* Adds to the two networks, and sets a checksum of the weights as the file has them, which
 * therefore outlasts any change to our tensors. A message says what is wrong with "it", the file.
 */
enum tts_status tts_kokoro_read_graph(struct tts_builder *model, struct tts_builder *generator,
                                      uint64_t *checksum, const void *data, size_t size,
                                      struct tts_error *err);

#endif
