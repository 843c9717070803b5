/* The voices that read a book. */
#ifndef TTS_BOOK_CAST_H
#define TTS_BOOK_CAST_H

#include "base/setup.h"
#include "book/book.h"
#include "voice/list.h"

enum { TTS_CAST_MAX = 64 };
enum { TTS_NARRATOR = 0 }; /* the number of the setup's own voice */

/* All zero is a closed one. */
struct tts_cast {
    const struct tts_book *book;
    const struct tts_setup *setup;
    const struct tts_voice *voices[TTS_CAST_MAX];
    size_t count;
    bool has_dialogue;
    size_t dialogue;                 /* the number of the voice for quoted speech */
    struct tts_voice_list installed; /* read when it is first needed */
};

/* Opens every voice that the chosen chapters need. `dialogue_voice` may be null. */
enum tts_status tts_cast_open(struct tts_cast *cast, const struct tts_book *book,
                              const struct tts_setup *setup, const char *dialogue_voice,
                              struct tts_error *err);
void tts_cast_close(struct tts_cast *cast);

/* Finds the number of the voice for text of that style. */
enum tts_status tts_cast_choose(struct tts_cast *cast, struct tts_text_style style, bool is_speech,
                                size_t *number, struct tts_error *err);
const char *tts_cast_language(const struct tts_cast *cast, size_t number);

/* Adds what a voice's sound depends on. That is what it holds and not where it lies, so that
 * another machine's copy is the same voice. Stored records depend on every byte of this. */
void tts_voice_add_key(struct tts_buffer *key, const struct tts_voice *voice);

#endif
