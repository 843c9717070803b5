/* IPA to a voice's symbols, and those to sentences of a length that a model can take. */
#ifndef TTS_ACOUSTIC_SYMBOLS_H
#define TTS_ACOUSTIC_SYMBOLS_H

#include "acoustic/alphabet.h"
#include "stream/line.h"
#include "voice/spelling.h"

/* How good a place a symbol is to cut a sentence. The symbol itself, a space, is then left out. */
enum tts_boundary {
    TTS_NO_BOUNDARY,
    TTS_AT_SPACE,
    TTS_AT_SOURCE_WORD,
    TTS_AT_COMMA,
    TTS_AT_COLON,
    TTS_AT_STOP
};

struct tts_line_symbol {
    uint16_t id;
    uint8_t boundary;
    bool rises; /* it is the last sound of a question that does */
};

struct tts_line_word {
    struct tts_source source;
    size_t begin, end; /* in symbols */
};

/* One line, as symbols. A new one is all zero, but for the usual pause. */
struct tts_symbols {
    struct tts_buffer all;     /* struct tts_line_symbol */
    struct tts_buffer words;   /* struct tts_line_word */
    struct tts_buffer changes; /* struct tts_prosody_change, each at a later symbol than the last */
    struct tts_buffer written; /* struct tts_written_word, of the sentence in hand */
    struct tts_buffer spelt, scratch; /* the word in hand */
    size_t nsymbols_sent, nwords_sent, nchanges_sent;
    bool silence_due;           /* the line has no sounds, but has marks or a pause in seconds */
    struct tts_prosody prosody; /* at the first symbol not sent */
    struct tts_pause pause;
    bool varies_prosody; /* as in struct tts_model; the caller sets it before each line */
};

static inline size_t tts_symbols_count(const struct tts_symbols *symbols)
{
    return symbols->all.size / sizeof(struct tts_line_symbol);
}

/* Borrows the line's spellings. A symbol that the voice lacks becomes the nearest that it has. */
enum tts_status tts_symbols_read(struct tts_symbols *symbols, const struct tts_alphabet *alphabet,
                                 const struct tts_spelling *spelling, struct tts_line *line,
                                 struct tts_error *err);
void tts_symbols_free(struct tts_symbols *symbols);

/* sentences.c */

bool tts_symbols_have_sentence(const struct tts_symbols *symbols);
/* Emits the next sentence: any PAUSE, each PROSODY, WORD and MARK, any RISE, and SYMBOLS. Without
 * `varies_prosody`, a change of prosody begins a sentence. */
enum tts_status tts_symbols_send(struct tts_symbols *symbols, const struct tts_alphabet *alphabet,
                                 struct tts_stage *stage);

#endif
