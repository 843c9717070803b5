#include "voice/import/assemble.h"

#include "base/utf8.h"

void tts_card_add_text(struct tts_buffer *card, const char *text, char space)
{
    for (const char *end = text + TTS_MIN(tts_utf8_span(text), TTS_CARD_TEXT_MAX); text < end;) {
        int32_t c = tts_utf8_next(&text);
        tts_buffer_char(card, c <= ' ' || (c >= 0x7F && c < 0xA0) ? space : c);
    }
}

void tts_card_add_field(struct tts_buffer *card, const char *key, const char *text)
{
    tts_buffer_format(card, "%s: ", key);
    tts_card_add_text(card, text, ' ');
    tts_buffer_char(card, '\n');
}

enum tts_status tts_assemble(struct tts_mapping *out, const struct tts_buffer *card,
                             const struct tts_built_net *nets, size_t nnets, struct tts_error *err)
{
    size_t at = TTS_ROUND_UP(card->size + 1, TTS_NET_ALIGNMENT), size = at;
    for (size_t i = 0; i < nnets; i++) {
        if (tts_builder_failed(nets[i].builder))
            return TTS_NO_MEMORY(err);
        size += tts_builder_size(nets[i].builder);
    }
    uint8_t *data = card->failed ? nullptr : tts_pages_new(size);
    if (!data)
        return TTS_NO_MEMORY(err);
    memcpy(data, card->data, card->size);
    for (size_t i = 0; i < nnets; i++) {
        tts_builder_write(nets[i].builder, (struct tts_net *)(data + at), nets[i].name);
        at += tts_builder_size(nets[i].builder);
    }
    *out = (struct tts_mapping){data, .size = size};
    return TTS_OK;
}
