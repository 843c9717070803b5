/* Reads the graph of an ONNX file: its nodes, and the constants that they use. A message from here
 * says what is wrong with "it", the file. */
#ifndef TTS_VOICE_IMPORT_ONNX_H
#define TTS_VOICE_IMPORT_ONNX_H

#include "onnx.pb-c.h"
#include "voice/import/builder.h"

/* The numbers of ONNX's data types. */
enum { TTS_ONNX_FLOAT = 1, TTS_ONNX_UINT8 = 2, TTS_ONNX_INT8 = 3, TTS_ONNX_HALF = 10 };

typedef Tts__Onnx__Node tts_onnx_node;

struct tts_onnx {
    Tts__Onnx__Model *model;
    const Tts__Onnx__Graph *graph;
    size_t narrays, nvalues; /* found so far, which are limited because nodes can share one */
    struct tts_error *err;
};

struct tts_onnx_array {
    const char *bytes; /* of floats, not aligned */
    size_t shape[3], count;
};

/* Copies what it needs of the data, and borrows err. Close it even after a failure. */
enum tts_status tts_onnx_open(struct tts_onnx *onnx, const void *data, size_t size,
                              struct tts_error *err);
void tts_onnx_close(struct tts_onnx *onnx);

/* Whether the node is of that type, with at least so many inputs, and one output. */
bool tts_onnx_is(const tts_onnx_node *node, const char *type, size_t ninputs);
/* The first of an attribute's list of integers. */
int64_t tts_onnx_int(const tts_onnx_node *node, const char *attribute, int64_t otherwise);
/* The node of that name, and the node that makes that value. Null if there is none. */
const tts_onnx_node *tts_onnx_named(const struct tts_onnx *onnx, const char *name);
const tts_onnx_node *tts_onnx_producer(const struct tts_onnx *onnx, const char *value);
/* An initializer or a Constant, perhaps behind Identity nodes. Null if the value is computed. */
const Tts__Onnx__Tensor *tts_onnx_constant(const struct tts_onnx *onnx, const char *value);

/* Finds a constant of floats, of up to three dimensions. It lasts until the graph is closed. */
enum tts_status tts_onnx_find(struct tts_onnx *onnx, const char *value, struct tts_onnx_array *out);
/* One of its values, counted through all the dimensions. */
float tts_onnx_value(const struct tts_onnx_array *array, size_t index);
/* Adds the weights of a ConvTranspose, [in][out][taps * stride], as those of a plain convolution,
 * [stride * out][in][taps], whose every step makes `stride` rows. */
enum tts_status tts_onnx_add_transposed(struct tts_onnx *onnx, const tts_onnx_node *node,
                                        struct tts_builder *builder, const char *name);

#endif
