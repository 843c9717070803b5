/* The start of any stage that reads a binary format from BYTES that are cut anywhere. */
#ifndef TTS_STREAM_PARSER_H
#define TTS_STREAM_PARSER_H

#include "base/buffer.h"
#include "stream/stage.h"

struct tts_parser {
    struct tts_stage stage;
    struct tts_buffer bytes; /* not yet used */
    uint64_t offset;         /* of the first that the next step will see */
};

/* Reads one thing from the size bytes at `at`. Leaves *used at 0 if it needs more. */
typedef enum tts_status tts_parser_step(struct tts_parser *parser, const char *at, size_t size,
                                        size_t *used);

/* Adds the packet, and takes steps until one needs more. */
enum tts_status tts_parser_push(struct tts_stage *stage, const struct tts_packet *packet,
                                tts_parser_step *step);
void tts_parser_release(struct tts_stage *stage);

#endif
