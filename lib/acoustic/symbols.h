/* IPA to a voice's symbols, and those to sentences of a length that a model can take. */
#ifndef TTS_ACOUSTIC_SYMBOLS_H
#define TTS_ACOUSTIC_SYMBOLS_H

#include "stream/line.h"

/* The symbols that a voice was trained on. Three are in every voice. */
struct tts_alphabet {
    const float *points; /* each id's code point, or 0 */
    size_t count;
    uint16_t start, end, space;
};

/* False if it lacks any of the three. */
bool tts_alphabet_init(struct tts_alphabet *alphabet, const float *points, size_t count);

/* One line, as symbols. tts_script_free makes an empty one, from all zero too. */
struct tts_script {
    struct tts_buffer symbols; /* struct symbol */
    struct tts_buffer words;   /* struct word */
    struct tts_buffer bends;   /* struct tts_bend, each at a later symbol than the last */
    size_t nsymbols_sent, nwords_sent, nbends_sent;
    bool silence_due;           /* the line has no sounds, but has marks or a pause in seconds */
    struct tts_prosody prosody; /* at the first symbol not sent */
    struct tts_pause pause;
};

/* Borrows the line's spellings. A symbol that the voice lacks becomes the nearest that it has. */
enum tts_status tts_script_read(struct tts_script *script, const struct tts_alphabet *alphabet,
                                struct tts_line *line, struct tts_error *err);
/* Emits the next sentence: any PAUSE, each BEND, WORD and MARK, and SYMBOLS. TTS_AGAIN if there is
 * none. Unless the model `bends`, a change of prosody begins a sentence. */
enum tts_status tts_script_send(struct tts_script *script, const struct tts_alphabet *alphabet,
                                bool bends, struct tts_stage *stage);
void tts_script_free(struct tts_script *script);

#endif
