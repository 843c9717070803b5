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
    char language[TTS_LANGUAGE_MAX], own_voice[TTS_NAME_MAX]; /* of the sentence being gathered */
    struct tts_pause pause;     /* before the sentence being gathered */
    bool pause_given;           /* by markup, so that the layout does not change it */
    struct tts_prosody prosody; /* where the line has got to */
    struct tts_fifo marks;      /* not yet in a line */
    struct tts_buffer sources;
    struct tts_buffer deliveries; /* struct tts_delivery, from the first byte on; or none */
    size_t delivery;              /* the number of the last word's */
    size_t undecided; /* how many tokens come before a place that may end the sentence; or 0 */
    struct tts_passage passage;
};

/* It is all zero at first. */
void tts_gatherer_init(struct tts_gatherer *gatherer, struct tts_stage *stage,
                       const char *language);
void tts_gatherer_release(struct tts_gatherer *gatherer);
/* Goes on in that language and voice, which is "" for the stream's. A line has one of each, so a
 * change ends the line, with only such a pause as its punctuation asks for. */
enum tts_status tts_gatherer_switch(struct tts_gatherer *gatherer, const char *language,
                                    const char *own_voice);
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
