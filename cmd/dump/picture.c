/* A frame stream as a spectrogram, with its words above, its time below and its scales beside. */
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dsp/mel.h"
#include "dump/canvas.h"
#include "dump/view.h"
#include "stream/frames.h"
#include "stream/writer.h"

/* When the columns are full, each two become one, so memory is bounded for any length. */
enum { COLUMNS_MAX = 4096, WORDS_MAX = 2048, MIN_WIDTH = 800, MIN_HEIGHT = 320 };
enum { LEFT = 52, RIGHT = 76, TOP = 40, BOTTOM = 40, TICK = 4, LINE = TTS_LETTER_HEIGHT + 4 };
constexpr double DARKEST = -11.5;
constexpr double BRIGHTEST = 2.0;

static const struct tts_colour ink = {32, 32, 32};

struct picture {
    struct tts_writer base;
    struct tts_frames_header header;
    float *sums; /* [COLUMNS_MAX][width] */
    size_t per_column, nframes, sentence_begin, nwords;
    struct label {
        size_t frame;
        char text[24];
    } words[WORDS_MAX];

    struct tts_canvas canvas;
    size_t width, height; /* of the spectrogram itself, in pixels */
};

static void add_frame(struct picture *p, const float *frame)
{
    size_t width = p->header.width;
    if (p->nframes == COLUMNS_MAX * p->per_column) {
        for (size_t i = 0; i < COLUMNS_MAX * width; i++) {
            size_t pair = i + i / width * width;
            p->sums[i] = pair < COLUMNS_MAX * width ? p->sums[pair] + p->sums[pair + width] : 0;
        }
        p->per_column *= 2;
    }
    float *sums = p->sums + p->nframes++ / p->per_column * width;
    for (size_t i = 0; i < width; i++)
        sums[i] += frame[i];
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct picture *p = (struct picture *)stage;
    if (packet->kind == TTS_PACKET_HEADER) {
        const struct tts_frames_header *header = packet->data;
        bool same = header->width == p->header.width && header->hop == p->header.hop &&
                    header->rate_hz == p->header.rate_hz;
        if (p->sentence_begin && !same)
            return TTS_FAIL(&stage->error, "one picture cannot hold the frames of %s and %s",
                            p->header.voice, header->voice);
        if (p->sentence_begin)
            return TTS_OK;
        p->header = *header;
        free(p->sums);
        p->sums = calloc((size_t)COLUMNS_MAX * p->header.width, sizeof *p->sums);
        if (!p->sums)
            return TTS_NO_MEMORY(&stage->error);
    } else if (packet->kind == TTS_PACKET_WORD && p->nwords < WORDS_MAX) {
        struct label *label = &p->words[p->nwords++];
        label->frame = p->sentence_begin + (size_t)((const struct tts_word *)packet->data)->begin;
        snprintf(label->text, sizeof label->text, "%s", tts_word_spelling(packet));
    } else if (packet->kind == TTS_PACKET_FRAMES || packet->kind == TTS_PACKET_SENTENCE) {
        for (size_t at = 0; at < packet->size / sizeof(float); at += p->header.width)
            add_frame(p, (const float *)packet->data + at);
        if (packet->kind == TTS_PACKET_SENTENCE)
            p->sentence_begin = p->nframes;
    }
    return TTS_OK;
}

/* From black through purple and orange to cream, always growing lighter. */
static struct tts_colour shade(double value)
{
    static const double stops[][3] = {
        {0, 0, 8}, {72, 16, 112}, {184, 56, 104}, {248, 140, 64}, {252, 252, 208}};
    double place = fmin(fmax((value - DARKEST) / (BRIGHTEST - DARKEST), 0), 0.9999) * 4, mixed[3];
    const double *from = stops[(size_t)place], *to = stops[(size_t)place + 1];
    for (size_t i = 0; i < 3; i++)
        mixed[i] = from[i] + (to[i] - from[i]) * (place - floor(place));
    return (struct tts_colour){(uint8_t)mixed[0], (uint8_t)mixed[1], (uint8_t)mixed[2]};
}

static size_t x_of(const struct picture *p, double frame)
{
    return LEFT + (size_t)(frame * (double)p->width / (double)p->nframes);
}

static void draw_frames(struct picture *p)
{
    size_t nbands = p->header.width, band_height = p->height / nbands;
    for (size_t x = 0; x < p->width; x++) {
        size_t column = x * p->nframes / p->width / p->per_column;
        size_t count = TTS_MIN(p->per_column, p->nframes - column * p->per_column);
        for (size_t band = 0; band < nbands; band++)
            tts_canvas_fill(&p->canvas, LEFT + x, TOP + p->height - (band + 1) * band_height, 1,
                            band_height, shade(p->sums[column * nbands + band] / (double)count));
    }
}

/* In two rows. A word with no room in either is left out, and all are once columns are merged. */
static void draw_words(struct picture *p)
{
    size_t ends[2] = {};
    for (size_t i = 0; p->per_column == 1 && i < p->nwords && p->words[i].frame < p->nframes; i++) {
        size_t x = x_of(p, (double)p->words[i].frame);
        size_t row = x < ends[0] ? 1 : 0, y = TOP - (row + 1) * LINE;
        if (x < ends[row])
            continue;
        tts_canvas_fill(&p->canvas, x, y, 1, TOP - y, ink);
        ends[row] = tts_canvas_text(&p->canvas, x + 3, y, p->words[i].text, ink) + 2;
    }
}

static void draw_time(struct picture *p)
{
    double frames_per_s = (double)p->header.rate_hz / p->header.hop, step_s = 0.01;
    for (size_t i = 0; x_of(p, step_s * frames_per_s) < LEFT + 80; i++)
        step_s *= i % 3 == 1 ? 2.5 : 2; /* 1, 2, 5, 10 */
    for (size_t i = 0; (double)i * step_s * frames_per_s < (double)p->nframes; i++) {
        char text[32];
        size_t x = x_of(p, (double)i * step_s * frames_per_s);
        snprintf(text, sizeof text, "%g", (double)i * step_s);
        tts_canvas_fill(&p->canvas, x, TOP + p->height, 1, TICK, ink);
        tts_canvas_text(&p->canvas, x - 3, TOP + p->height + 2 * TICK, text, ink);
    }
    tts_canvas_text(&p->canvas, LEFT + p->width / 2 - 28, TOP + p->height + 2 * TICK + LINE,
                    "seconds", ink);
}

static void draw_scales(struct picture *p)
{
    bool mel = strcmp(p->header.space, tts_mel_header.space) == 0;
    size_t nbands = p->header.width, band_height = p->height / nbands, bar = LEFT + p->width + 12;
    char text[32];
    tts_canvas_text(&p->canvas, TICK, TOP - LINE, mel ? "Hz" : "row", ink);
    for (size_t band = 0; band < nbands; band += (nbands + 7) / 8) {
        size_t y = TOP + p->height - band * band_height - band_height / 2;
        snprintf(text, sizeof text, "%5.0f", mel ? tts_mel_centre_hz((double)band) : (double)band);
        tts_canvas_fill(&p->canvas, LEFT - TICK, y, TICK, 1, ink);
        tts_canvas_text(&p->canvas, TICK, y - TTS_LETTER_HEIGHT / 2, text, ink);
    }
    double per_pixel = (BRIGHTEST - DARKEST) / (double)p->height;
    for (size_t y = 0; y < p->height; y++)
        tts_canvas_fill(&p->canvas, bar, TOP + y, 12, 1, shade(BRIGHTEST - (double)y * per_pixel));
    for (int value = 0; value > DARKEST; value -= 2) {
        snprintf(text, sizeof text, "%d", value);
        tts_canvas_text(&p->canvas, bar + 16,
                        TOP + (size_t)((BRIGHTEST - value) / per_pixel) - TTS_LETTER_HEIGHT / 2,
                        text, ink);
    }
}

static enum tts_status finish(struct tts_stage *stage)
{
    struct picture *p = (struct picture *)stage;
    size_t ncolumns = (p->nframes + p->per_column - 1) / p->per_column;
    p->width = ncolumns ? TTS_ROUND_UP(MIN_WIDTH, ncolumns) : MIN_WIDTH;
    p->height = TTS_ROUND_UP(MIN_HEIGHT, p->header.width);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .format = PNG_FORMAT_RGB,
                       .width = (png_uint_32)(LEFT + p->width + RIGHT),
                       .height = (png_uint_32)(TOP + p->height + BOTTOM)};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    p->canvas = (struct tts_canvas){malloc(PNG_IMAGE_SIZE(image)), image.width, image.height};
    if (!p->canvas.pixels || !tts_buffer_grow(&p->base.pending, size))
        return TTS_NO_MEMORY(&stage->error);
    memset(p->canvas.pixels, 0xFF, PNG_IMAGE_SIZE(image));
    if (p->nframes) {
        draw_frames(p);
        draw_words(p);
        draw_time(p);
    }
    draw_scales(p);
    if (!png_image_write_to_memory(&image, p->base.pending.data, &size, 0, p->canvas.pixels, 0,
                                   nullptr))
        return TTS_FAIL(&stage->error, "cannot encode the picture: %s", image.message);
    tts_buffer_cut(&p->base.pending, size);
    return tts_writer_finish(stage);
}

static void release(struct tts_stage *stage)
{
    struct picture *p = (struct picture *)stage;
    free(p->sums);
    free(p->canvas.pixels);
    tts_writer_release(stage);
}

enum tts_status tts_picture_new(struct tts_stage **out, const struct tts_setup *setup,
                                const char *path, struct tts_error *err)
{
    static const struct tts_stage_ops ops = {sizeof(struct picture), push, .finish = finish,
                                             .release = release};
    TTS_TRY(tts_writer_new(out, &ops, setup, path, true, err));
    struct picture *p = (struct picture *)*out;
    p->header = tts_mel_header;
    p->per_column = 1;
    return TTS_OK;
}
