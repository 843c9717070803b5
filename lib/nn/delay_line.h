/* A convolution's input history, indexed by time in the sentence, with zeros beyond both ends.
 *
 * A delay line stores only its last `keep` rows. For each chunk it is opened in a borrowed work
 * buffer, so that many delay lines can share a few buffers that stay in the CPU cache. */
#ifndef TTS_NN_DELAY_LINE_H
#define TTS_NN_DELAY_LINE_H

#include "nn/nn.h"

struct tts_delay_line {
    float *past; /* [keep][width]: the rows saved from the previous chunk */
    float *rows; /* the current chunk, in the work buffer */
    size_t width, keep;
    ptrdiff_t origin, end; /* the times of the chunk's first row, and of the row after its last */
};

struct tts_delay_line tts_delay_line_new(struct tts_nn *nn, size_t width, size_t keep);
/* Begins a sentence. Rows that are written before time 0 become zeros. */
void tts_delay_line_rewind(struct tts_delay_line *line, ptrdiff_t start);
/* Returns where to write the rows from time `end` on. `buffer` must hold 2 * keep extra rows. */
float *tts_delay_line_open(struct tts_delay_line *line, float *buffer);
/* Marks the rows up to `end` as written. Until the buffer is reused, they can be read along with
 * the `keep` rows before them and, if `last`, with `keep` rows of zeros after them. */
void tts_delay_line_close(struct tts_delay_line *line, ptrdiff_t end, bool last);

static inline float *tts_delay_line_at(const struct tts_delay_line *line, ptrdiff_t time)
{
    return line->rows + (time - line->origin) * (ptrdiff_t)line->width;
}

#endif
