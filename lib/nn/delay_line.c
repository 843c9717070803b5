#include "nn/delay_line.h"

#include <string.h>

static size_t size_of(const struct tts_delay_line *tape, size_t nrows)
{
    return nrows * tape->width * sizeof(float);
}

struct tts_delay_line tts_delay_line_new(struct tts_nn *nn, size_t width, size_t keep)
{
    return (struct tts_delay_line){tts_nn_rows(nn, keep, width, 0), .width = width, .keep = keep};
}

void tts_delay_line_rewind(struct tts_delay_line *tape, ptrdiff_t start)
{
    memset(tape->past, 0, size_of(tape, tape->keep));
    tape->end = start;
}

float *tts_delay_line_open(struct tts_delay_line *tape, float *room)
{
    memcpy(room, tape->past, size_of(tape, tape->keep));
    tape->origin = tape->end;
    return tape->rows = room + tape->keep * tape->width;
}

void tts_delay_line_close(struct tts_delay_line *tape, ptrdiff_t end, bool last)
{
    if (tape->origin < 0)
        memset(tape->rows, 0, size_of(tape, (size_t)(TTS_MIN(end, 0) - tape->origin)));
    tape->end = end;
    if (last)
        memset(tts_delay_line_at(tape, end), 0, size_of(tape, tape->keep));
    else
        memcpy(tape->past, tts_delay_line_at(tape, end - (ptrdiff_t)tape->keep),
               size_of(tape, tape->keep));
}
