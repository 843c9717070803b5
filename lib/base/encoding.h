/* Text in other encodings than UTF-8. */
#ifndef TTS_BASE_ENCODING_H
#define TTS_BASE_ENCODING_H

#include <iconv.h>

#include "base/buffer.h"

/* Whether text that begins so may yet prove to have the byte-order mark of UTF-16 or UTF-32. */
bool tts_byte_order_mark_is_cut(const char *bytes, size_t size);
/* iconv's name for UTF-16 or UTF-32, if the bytes begin with its byte-order mark; or null. */
const char *tts_marked_encoding(const char *bytes, size_t size);

/* *decoder is set only on success. */
enum tts_status tts_decoder_open(iconv_t *decoder, const char *to, const char *from,
                                 struct tts_error *err);
/* Makes all of `text` UTF-8, with no byte-order mark. With a null encoding it is as its mark says,
 * or else UTF-8. The message for a bad byte or a NUL begins "not", and gives the place. */
enum tts_status tts_decode(struct tts_buffer *text, const char *encoding, struct tts_error *err);

#endif
