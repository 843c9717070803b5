/* An RGB image to draw rectangles and text on, with a tiny bitmap font. */
#ifndef TTS_DUMP_CANVAS_H
#define TTS_DUMP_CANVAS_H

#include "base/base.h"

enum { TTS_LETTER_WIDTH = 8, TTS_LETTER_HEIGHT = 10 };

struct tts_colour {
    uint8_t red, green, blue;
};

struct tts_canvas {
    struct tts_colour *pixels; /* [height][width] */
    size_t width, height;
};

/* What falls outside the canvas is left out. */
void tts_canvas_fill(struct tts_canvas *canvas, size_t x, size_t y, size_t width, size_t height,
                     struct tts_colour colour);
/* In capitals, from the top left corner. Returns the x at which it ends. */
size_t tts_canvas_text(struct tts_canvas *canvas, size_t x, size_t y, const char *text,
                       struct tts_colour colour);

#endif
