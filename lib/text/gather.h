/* Gathers tokens into sentences, has them read, and writes each as a line. */
#ifndef TTS_TEXT_GATHER_H
#define TTS_TEXT_GATHER_H

#include "stream/line.h"
#include "text/boundary.h"

/* It points into itself, so it cannot be copied. */
struct tts_gatherer {
    struct tts_stage *stage;        /* whose lines it makes */
    struct tts_tokenizer tokenizer; /* the way in */
    uint64_t nlines_read, nlines_made;
    struct tts_wrapping wrapping;
    struct tts_reading reading;
    struct tts_pause pause;     /* before the sentence being gathered */
    bool pause_given;           /* by markup, so that the layout does not change it */
    struct tts_prosody prosody; /* where the line has got to */
    struct tts_fifo marks;      /* not yet in a line */
    struct tts_buffer sources;
    struct tts_passage passage;
};

/* Drops all text, and frees all memory. It borrows what the reading borrows. */
void tts_gatherer_reset(struct tts_gatherer *gatherer);
/* Ends the sentence, and puts at least that pause before the next; or exactly that, if `given`. */
enum tts_status tts_gatherer_break(struct tts_gatherer *gatherer, struct tts_pause pause,
                                   bool given);
/* Puts a mark before the first word that begins after it. */
enum tts_status tts_gatherer_mark(struct tts_gatherer *gatherer, const char *name,
                                  uint64_t begin_byte, uint64_t end_byte);
/* When input pauses, a line or a sentence that is complete need not wait to see what follows. */
enum tts_status tts_gatherer_lull(struct tts_gatherer *gatherer);
/* Writes all that it holds: with --lines --plain, as a line even if it is empty and `always`. */
enum tts_status tts_gatherer_finish(struct tts_gatherer *gatherer, bool always);

#endif
