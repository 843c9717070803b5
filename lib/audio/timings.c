/* The times of words and marks, as lines of JSON. */
#include "audio/audio.h"
#include "stream/writer.h"

struct timings {
    struct tts_writer base;
    uint64_t rate_hz;
};

static void add_string(struct tts_buffer *out, const char *text)
{
    tts_buffer_char(out, '"');
    for (; *text; text++) {
        if ((unsigned char)*text < ' ')
            tts_buffer_format(out, "\\u%04x", *text);
        else
            tts_buffer_format(out, *text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
    }
    tts_buffer_char(out, '"');
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct timings *timings = (struct timings *)stage;
    struct tts_buffer *out = &timings->base.pending;
    if (packet->kind == TTS_PACKET_FORMAT)
        timings->rate_hz = ((const struct tts_audio_format *)packet->data)->rate_hz;
    if (!tts_is_word_or_mark(packet->kind))
        return tts_writer_flush(&timings->base);
    const struct tts_word *word = packet->data;
    /* In whole milliseconds, so that no locale can change the decimal point. */
    unsigned long long start_ms = word->begin * 1000 / timings->rate_hz,
                       end_ms = word->end * 1000 / timings->rate_hz;
    tts_buffer_string(out, packet->kind == TTS_PACKET_WORD ? "{\"word\":" : "{\"mark\":");
    add_string(out, tts_word_spelling(packet));
    tts_buffer_format(out, ",\"byte_start\":%llu,\"byte_end\":%llu",
                      (unsigned long long)word->begin_byte, (unsigned long long)word->end_byte);
    tts_buffer_format(out, ",\"start\":%llu.%03llu,\"end\":%llu.%03llu}\n", start_ms / 1000,
                      start_ms % 1000, end_ms / 1000, end_ms % 1000);
    return TTS_OK;
}

enum tts_status tts_timings_new(struct tts_stage **out, const struct tts_setup *setup,
                                const char *path, struct tts_error *err)
{
    static const struct tts_stage_ops ops = {
        sizeof(struct timings), push, .finish = tts_writer_finish, .release = tts_writer_release};
    return tts_writer_new(out, &ops, setup, path, false, err);
}
