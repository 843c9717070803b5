/* Makes a network, as tts-voice(5) describes it, of float tensors. */
#ifndef TTS_VOICE_IMPORT_BUILDER_H
#define TTS_VOICE_IMPORT_BUILDER_H

#include "base/buffer.h"
#include "nn/net.h"

/* All zero is an empty one. */
struct tts_builder {
    struct tts_buffer tensors, values; /* the offsets count from the start of the values */
};

/* Adds a tensor, whose name must fit, and returns its copy of the values. If `values` is null,
 * those are zeros to fill in before the next call. Returns null if memory runs out. */
float *tts_builder_add(struct tts_builder *builder, const char *name, const void *values,
                       size_t nrows, size_t ncolumns, size_t depth);
/* Null if there is none. */
const struct tts_tensor *tts_builder_find(const struct tts_builder *builder, const char *name);
bool tts_builder_failed(const struct tts_builder *builder);
size_t tts_builder_size(const struct tts_builder *builder);
/* `net` points to tts_builder_size zeroed bytes. */
void tts_builder_write(const struct tts_builder *builder, struct tts_net *net, const char *name);
void tts_builder_free(struct tts_builder *builder);

#endif
