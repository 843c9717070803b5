/* IPA to a voice's symbols, and those to sentences of a length that a model can take. */
#ifndef TTS_ACOUSTIC_SYMBOLS_H
#define TTS_ACOUSTIC_SYMBOLS_H

#include "acoustic/alphabet.h"
#include "stream/line.h"
#include "voice/spelling.h"

/* One line, as symbols. A new one is all zero, but for the usual pause. */
struct tts_symbols {
    struct tts_buffer all;     /* struct symbol */
    struct tts_buffer words;   /* struct word */
    struct tts_buffer changes; /* struct tts_prosody_change, each at a later symbol than the last */
    struct tts_buffer written; /* struct tts_written_word, of the sentence in hand */
    struct tts_buffer spelt, scratch; /* the word in hand */
    size_t nsymbols_sent, nwords_sent, nchanges_sent;
    bool silence_due;           /* the line has no sounds, but has marks or a pause in seconds */
    struct tts_prosody prosody; /* at the first symbol not sent */
    struct tts_pause pause;
    bool varies_prosody; /* the model does, which the caller sets before each line */
};

/* Borrows the line's spellings. A symbol that the voice lacks becomes the nearest that it has. */
enum tts_status tts_symbols_read(struct tts_symbols *symbols, const struct tts_alphabet *alphabet,
                                 const struct tts_spelling *spelling, struct tts_line *line,
                                 struct tts_error *err);
bool tts_symbols_have_sentence(const struct tts_symbols *symbols);
/* Emits the next sentence: any PAUSE, each PROSODY, WORD and MARK, any RISE, and SYMBOLS. Without
 * `varies_prosody`, a change of prosody begins a sentence. */
enum tts_status tts_symbols_send(struct tts_symbols *symbols, const struct tts_alphabet *alphabet,
                                 struct tts_stage *stage);
void tts_symbols_free(struct tts_symbols *symbols);

#endif
