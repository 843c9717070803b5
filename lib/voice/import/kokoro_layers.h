/* Copies one layer of Kokoro's export, of each kind that it has, to a network.
 *
 * Most of its weights have lost their names, but a node is named by the path of its PyTorch module
 * and its type. So each function takes that `path`, and the `name` that our tensors begin with. A
 * weight is stored as [out][in][taps], and has a bias, of zeros if the export has none. */
#ifndef TTS_VOICE_IMPORT_KOKORO_LAYERS_H
#define TTS_VOICE_IMPORT_KOKORO_LAYERS_H

#include "voice/import/onnx.h"

#define TTS_OTHER_EXPORT "it is not onnx-community's export of Kokoro v1.0: "

struct tts_kokoro_reader {
    struct tts_onnx onnx;
    struct tts_builder *to;
    size_t nlayers; /* the convolutions, LSTMs and maps of the style that have been copied */
};

/* Formats a path or a name, which lasts to the end of the block. */
#define TTS_KOKORO_PATH(...) tts_kokoro_format((char[TTS_KOKORO_PATH_SIZE]){}, __VA_ARGS__)
enum { TTS_KOKORO_PATH_SIZE = 160 };
[[gnu::format(printf, 2, 3)]]
const char *tts_kokoro_format(char *path, const char *format, ...);

/* Whether the module has a node of that type. */
bool tts_kokoro_has(const struct tts_kokoro_reader *r, const char *path, const char *type);

typedef enum tts_status tts_kokoro_copier(struct tts_kokoro_reader *r, const char *name,
                                          const char *path);

/* An embedding, [rows][width], under the bare name. */
tts_kokoro_copier tts_kokoro_copy_table;
/* ALBERT's positions, each with the embedding of the only type of token added. */
tts_kokoro_copier tts_kokoro_copy_positions;
/* NAME.gamma and NAME.beta. */
tts_kokoro_copier tts_kokoro_copy_norm;
tts_kokoro_copier tts_kokoro_copy_linear;
/* The query, key and value of an attention, as one layer. */
tts_kokoro_copier tts_kokoro_copy_qkv;
/* The layer that makes a norm's scale and shift of the style. */
tts_kokoro_copier tts_kokoro_copy_style_map;
/* NAME.input, for both directions, with all the biases; and the recurrent NAME.forward and
 * NAME.backward. The gates keep ONNX's order, which is i, o, f, c. */
tts_kokoro_copier tts_kokoro_copy_lstm;
/* The same, where the input ends with the style. Those columns become NAME.style. */
tts_kokoro_copier tts_kokoro_copy_styled_lstm;
/* A convolution that keeps the length, and is not dilated. */
tts_kokoro_copier tts_kokoro_copy_convolution;
/* One that may be dilated, with NAME.dilation. */
tts_kokoro_copier tts_kokoro_copy_dilated;
/* A transposed convolution that doubles the length of each channel by itself, [channels][1][3]. */
tts_kokoro_copier tts_kokoro_copy_doubling;
/* A convolution that divides the length by its stride, and a transposed one that multiplies it. */
enum tts_status tts_kokoro_copy_strided(struct tts_kokoro_reader *r, const char *name,
                                        const char *path, int64_t stride);
enum tts_status tts_kokoro_copy_upsampling(struct tts_kokoro_reader *r, const char *name,
                                           const char *path, int64_t stride);

#endif
