#include "nn/delay_line.h"

#include <string.h>

static size_t size_of(const struct tts_delay_line *line, size_t nrows)
{
    return nrows * line->width * sizeof(float);
}

struct tts_delay_line tts_delay_line_new(struct tts_nn *nn, size_t width, size_t keep)
{
    return (struct tts_delay_line){tts_nn_rows(nn, keep, width, 0), .width = width, .keep = keep};
}

void tts_delay_line_rewind(struct tts_delay_line *line, ptrdiff_t start)
{
    memset(line->past, 0, size_of(line, line->keep));
    line->end = start;
}

float *tts_delay_line_open(struct tts_delay_line *line, float *buffer)
{
    memcpy(buffer, line->past, size_of(line, line->keep));
    line->origin = line->end;
    return line->rows = buffer + line->keep * line->width;
}

void tts_delay_line_close(struct tts_delay_line *line, ptrdiff_t end, bool last)
{
    if (line->origin < 0)
        memset(line->rows, 0, size_of(line, (size_t)(TTS_MIN(end, 0) - line->origin)));
    line->end = end;
    if (last)
        memset(tts_delay_line_at(line, end), 0, size_of(line, line->keep));
    else
        memcpy(line->past, tts_delay_line_at(line, end - (ptrdiff_t)line->keep),
               size_of(line, line->keep));
}
