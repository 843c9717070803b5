#include "nn/lstm.h"

#include <string.h>

void tts_lstm_bind(struct tts_lstm *layer, struct tts_weights *w, const char *name, size_t nin,
                   size_t style_width)
{
    size_t width = layer->width = tts_weights_size(w, name, ".forward.weight", 1);
    tts_weights_require(w, width && width % TTS_PANEL == 0, name);
    TTS_BIND_LINEAR(&layer->input, w, name, ".input", .nin = nin, .nout = 8 * width);
    layer->styled = style_width > 0;
    if (layer->styled)
        TTS_BIND_LINEAR(&layer->of_style, w, name, ".style", .nin = style_width, .nout = 8 * width,
                        .exact = true);
    TTS_BIND_LINEAR(&layer->recurrent[0], w, name, ".forward", .nin = width, .nout = 4 * width);
    TTS_BIND_LINEAR(&layer->recurrent[1], w, name, ".backward", .nin = width, .nout = 4 * width);
}

struct recurrence {
    const struct tts_lstm *layer;
    const struct tts_sequence *gates, *y;
    const uint16_t *row_of_step;
};

static void run_direction(struct tts_nn *nn, const void *self, size_t direction, size_t)
{
    const struct recurrence *r = self;
    size_t width = r->layer->width, nsteps = r->y->count;
    float *gates = nn->mixed, *cell = memset(nn->hidden, 0, width * sizeof *cell);
    const float *previous = cell; /* which is as good a row of zeros as any */
    for (size_t done = 0; done < nsteps; done++) {
        size_t step = direction ? nsteps - 1 - done : done;
        size_t row = r->row_of_step ? r->row_of_step[step] : step;
        float *hidden = tts_sequence_row(r->y, step) + direction * width;
        memcpy(gates, tts_sequence_row(r->gates, row) + direction * 4 * width,
               4 * width * sizeof *gates);
        tts_linear_run(nn, &r->layer->recurrent[direction], gates, previous, 0, 1, TTS_STORE_ADD);
        nn->kernels->lstm_update(hidden, cell, gates, width);
        previous = hidden;
    }
}

void tts_lstm_run(struct tts_nn *nn, const struct tts_lstm *layer, struct tts_sequence *y,
                  struct tts_lstm_input input, struct tts_sequence *gates)
{
    tts_sequence_linear(nn, &layer->input, gates, (struct tts_input){.x = input.x}, TTS_STORE);
    if (!tts_sequence_shape(nn, y, input.nsteps, 2 * layer->width))
        return;
    if (layer->styled) {
        tts_linear_run(nn, &layer->of_style, nn->mixed, input.style, 0, 1, TTS_STORE);
        tts_add_rows(gates->rows, gates->width, nn->mixed, 0, gates->count, gates->width);
    }
    tts_share_rows(nn, 2, 1, run_direction,
                   &(struct recurrence){layer, gates, y, input.row_of_step});
}
