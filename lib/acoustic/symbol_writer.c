/* Prints each sentence's symbols as its model would be given them, less the start and end marks. */
#include "acoustic/acoustic.h"
#include "acoustic/model.h"
#include "stream/writer.h"

struct symbol_writer {
    struct tts_writer base;
    const struct tts_alphabet *alphabet; /* of the sentence in progress */
};

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct symbol_writer *w = (struct symbol_writer *)stage;
    if (packet->kind == TTS_PACKET_MODEL)
        w->alphabet = ((const struct tts_model_choice *)packet->data)->network->layers;
    if (packet->kind != TTS_PACKET_SYMBOLS || !packet->size)
        return TTS_OK;
    const uint16_t *ids = packet->data;
    for (size_t i = 1; i + 1 < packet->size / sizeof *ids; i++)
        tts_buffer_char(&w->base.pending, (int32_t)w->alphabet->points[ids[i]]);
    tts_buffer_char(&w->base.pending, '\n');
    return tts_writer_flush(&w->base);
}

const struct tts_stage_ops tts_symbol_writer = {
    sizeof(struct symbol_writer), push, .finish = tts_writer_finish, .release = tts_writer_release,
    .open = tts_writer_open_text};
