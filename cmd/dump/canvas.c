#include "dump/canvas.h"

#include "base/utf8.h"

/* A glyph is five rows of three dots, an octal digit each. The last is for unknown characters. */
static const char alphabet[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ.,-':$% ";
static const uint16_t glyphs[sizeof alphabet] = {
    075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122, 075757, 075717, 025755, 065656,
    034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447, 057755, 065555,
    025552, 065644, 025563, 065655, 034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247,
    000002, 000024, 000700, 022000, 002020, 036236, 051245, 000000, 007770};

void tts_canvas_fill(struct tts_canvas *canvas, size_t x, size_t y, size_t width, size_t height,
                     struct tts_colour colour)
{
    for (size_t row = y; row < TTS_MIN(y + height, canvas->height); row++)
        for (size_t column = x; column < TTS_MIN(x + width, canvas->width); column++)
            canvas->pixels[row * canvas->width + column] = colour;
}

size_t tts_canvas_text(struct tts_canvas *canvas, size_t x, size_t y, const char *text,
                       struct tts_colour colour)
{
    for (; *text; x += TTS_LETTER_WIDTH) {
        int32_t c = utf8proc_toupper(tts_utf8_next(&text));
        unsigned glyph = glyphs[tts_is_any(c, alphabet) ? (size_t)(strchr(alphabet, c) - alphabet)
                                                        : sizeof alphabet - 1];
        for (size_t dot = 0; dot < 15; dot++)
            if (glyph >> (14 - dot) & 1)
                tts_canvas_fill(canvas, x + 2 * (dot % 3), y + 2 * (dot / 3), 2, 2, colour);
    }
    return x;
}
