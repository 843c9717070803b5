/* Finds the weights of VITS in the ONNX file that Piper exports. */
#ifndef TTS_VOICE_IMPORT_PIPER_GRAPH_H
#define TTS_VOICE_IMPORT_PIPER_GRAPH_H

#include "voice/import/builder.h"

/* Adds to the two networks. A message says what is wrong with "it", the file. */
enum tts_status tts_piper_read_graph(struct tts_builder *vits, struct tts_builder *decoder,
                                     const void *data, size_t size, struct tts_error *err);

#endif
