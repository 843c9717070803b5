/* A frame stream as text. Whatever is not a frame is a comment, which plotting tools skip. */
#include <math.h>

#include "dump/view.h"
#include "stream/writer.h"

struct printer {
    struct tts_writer base;
    size_t width;
};

/* To four places; printf would take most of the program's time. */
static void add_value(struct tts_buffer *out, float value, char after)
{
    unsigned long units = (unsigned long)lrint(fabs((double)value) * 10000);
    if (value < 0 && units)
        tts_buffer_add(out, "-", 1);
    tts_buffer_number(out, units / 10000);
    char places[] = {'.', 0, 0, 0, 0, after};
    for (size_t i = 4; i; i--, units /= 10)
        places[i] = (char)('0' + units % 10);
    tts_buffer_add(out, places, sizeof places);
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct printer *printer = (struct printer *)stage;
    struct tts_buffer *out = &printer->base.pending;
    if (packet->kind == TTS_PACKET_HEADER) {
        const struct tts_frames_header *h = packet->data;
        printer->width = h->width;
        tts_buffer_format(out, "# voice %s\n# space %s\n# width %u\n# rate %u\n# hop %u\n",
                          h->voice, h->space, h->width, h->rate_hz, h->hop);
    } else if (packet->kind == TTS_PACKET_GAIN) {
        const struct tts_gain_change *g = packet->data;
        tts_buffer_format(out, "# tone frame %u volume %g rate %g\n", g->frame, g->volume, g->rate);
    } else if (tts_is_word_or_mark(packet->kind)) {
        const struct tts_word *w = packet->data;
        tts_buffer_format(out, "# %s frames %llu-%llu bytes %llu-%llu %s\n",
                          packet->kind == TTS_PACKET_WORD ? "word" : "mark",
                          (unsigned long long)w->begin, (unsigned long long)w->end,
                          (unsigned long long)w->begin_byte, (unsigned long long)w->end_byte,
                          tts_word_spelling(packet));
    } else if (packet->kind == TTS_PACKET_PAUSE) {
        const struct tts_pause *p = packet->data;
        tts_buffer_format(out, "# pause seconds %g sentences %g\n", p->seconds, p->sentences);
    } else {
        const float *values = packet->data;
        for (size_t i = 0; i < packet->size / sizeof *values; i++)
            add_value(out, values[i], (i + 1) % printer->width ? ' ' : '\n');
        if (packet->kind == TTS_PACKET_SENTENCE)
            tts_buffer_string(out, "# sentence end\n");
    }
    return tts_writer_flush(&printer->base);
}

const struct tts_stage_ops tts_frames_printer = {
    sizeof(struct printer), push, .finish = tts_writer_finish, .release = tts_writer_release,
    .open = tts_writer_open_text};
