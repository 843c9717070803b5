/* Writes a card, and joins it to networks to make a file as tts-voice(5) describes. */
#ifndef TTS_VOICE_IMPORT_ASSEMBLE_H
#define TTS_VOICE_IMPORT_ASSEMBLE_H

#include "base/file.h"
#include "voice/import/builder.h"

enum { TTS_CARD_TEXT_MAX = 400 };

/* Adds untrusted text, cut at TTS_CARD_TEXT_MAX bytes, with `space` for each space or control. */
void tts_card_add_text(struct tts_buffer *card, const char *text, char space);
/* Adds a whole line, whose value is such a text. */
void tts_card_add_field(struct tts_buffer *card, const char *key, const char *text);

struct tts_built_net {
    const char *name;
    const struct tts_builder *builder;
};

/* Makes the file in memory. It fails if the card or a builder has run out of memory. */
enum tts_status tts_assemble(struct tts_mapping *out, const struct tts_buffer *card,
                             const struct tts_built_net *nets, size_t nnets, struct tts_error *err);

#endif
