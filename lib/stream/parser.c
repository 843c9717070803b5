#include "stream/parser.h"

enum tts_status tts_parser_push(struct tts_stage *stage, const struct tts_packet *packet,
                                tts_parser_step *step)
{
    struct tts_parser *parser = (struct tts_parser *)stage;
    struct tts_buffer *bytes = &parser->bytes;
    tts_buffer_add(bytes, packet->data, packet->size);
    if (bytes->failed)
        return TTS_NO_MEMORY(&stage->error);
    size_t done = 0;
    while (done < bytes->size) {
        size_t used = 0;
        TTS_TRY(step(parser, bytes->data + done, bytes->size - done, &used));
        if (!used)
            break;
        done += used;
        parser->offset += used;
    }
    tts_buffer_drop(bytes, done);
    return TTS_OK;
}

void tts_parser_release(struct tts_stage *stage)
{
    tts_buffer_free(&((struct tts_parser *)stage)->bytes);
}
