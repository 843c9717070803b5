/* Rows that are addressed by their time in the sentence, with zeros before and after it.
 *
 * A tape owns only its last few rows. For each piece it is opened in a room that it borrows, so
 * many tapes can take turns in a few rooms that stay in the processor's cache. */
#ifndef TTS_NN_DELAY_LINE_H
#define TTS_NN_DELAY_LINE_H

#include "nn/nn.h"

struct tts_delay_line {
    float *past, *rows; /* [keep][width]; and in the room, the row at `origin` */
    size_t width, keep;
    ptrdiff_t origin, end;
};

struct tts_delay_line tts_delay_line_new(struct tts_nn *nn, size_t width, size_t keep);
/* Begins a sentence. Rows that are written before time 0 become zeros. */
void tts_delay_line_rewind(struct tts_delay_line *tape, ptrdiff_t start);
/* Returns where to write the rows from `end` on. The room has space for 2 * keep more than those.
 */
float *tts_delay_line_open(struct tts_delay_line *tape, float *room);
/* Says how far it has been written. It can be read until the room is used again: from `keep` rows
 * before the new ones, and with `last` to as many after them. */
void tts_delay_line_close(struct tts_delay_line *tape, ptrdiff_t end, bool last);

static inline float *tts_delay_line_at(const struct tts_delay_line *tape, ptrdiff_t time)
{
    return tape->rows + (time - tape->origin) * (ptrdiff_t)tape->width;
}

#endif
