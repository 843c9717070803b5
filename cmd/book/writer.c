#include "book/writer.h"

/* -2.6 dB, so that a finer meter than ours still finds under -2 dBTP. */
constexpr float CEILING = 0.74f;

static enum tts_status push(struct tts_book_writer *w, enum tts_kind kind, const void *data,
                            size_t size, struct tts_error *err)
{
    if (!size || tts_stage_push(w->sink, &(struct tts_packet){kind, data, .size = size}) == TTS_OK)
        return TTS_OK;
    *err = w->sink->error;
    return TTS_FAILED;
}

enum tts_status tts_book_writer_start(struct tts_book_writer *w, struct tts_error *err)
{
    struct tts_audio_format format = {w->sink->setup->options.rate_hz, 1};
    w->levels = w->steps;
    w->limiter = (struct tts_limiter){.gain = 1, .true_peak_ceiling = CEILING};
    TTS_TRY(tts_kernels_choose(&w->limiter.kernels, err));
    return push(w, TTS_PACKET_FORMAT, &format, sizeof format, err);
}

static void amplify(struct tts_book_writer *w, float *out, const int16_t *in, size_t count)
{
    for (size_t done = 0, part; done < count; done += part) {
        for (; w->steps < w->steps_end && w->steps->sample <= w->nsamples; w->steps++)
            w->gain = w->steps->gain;
        part = count - done;
        if (w->steps < w->steps_end)
            part = (size_t)TTS_MIN(part, w->steps->sample - w->nsamples);
        float scale = w->gain / INT16_MAX;
        for (size_t i = done; i < done + part; i++)
            out[i] = (float)in[i] * scale;
        w->nsamples += part;
    }
}

/* A size of 0 flushes the limiter. */
enum tts_status tts_book_writer_take(void *self, const void *data, size_t size,
                                     struct tts_error *err)
{
    struct tts_book_writer *w = self;
    if (atomic_load(&w->sink->setup->cancel))
        return TTS_CANCELLED;
    if (!w->levels)
        return push(w, TTS_PACKET_SAMPLES, data, size, err);
    size_t count = size / sizeof(int16_t);
    tts_buffer_cut(&w->floats, 0);
    tts_buffer_cut(&w->samples, 0);
    float *floats = tts_buffer_grow(&w->floats, count * sizeof *floats);
    if (!floats)
        return TTS_NO_MEMORY(err);
    amplify(w, floats, data, count);
    count = tts_limiter_add(&w->limiter, floats, count, !size);
    if (w->limiter.held.failed || !tts_buffer_grow(&w->samples, count * sizeof(int16_t)))
        return TTS_NO_MEMORY(err);
    tts_limiter_take(&w->limiter, (int16_t *)w->samples.data, count, !size);
    return push(w, TTS_PACKET_SAMPLES, w->samples.data, w->samples.size, err);
}

enum tts_status tts_book_writer_end(struct tts_book_writer *w, enum tts_status status,
                                    struct tts_error *err)
{
    if (status == TTS_OK)
        status = tts_book_writer_take(w, "", 0, err);
    if (status == TTS_OK && (status = tts_stage_finish(w->sink)) != TTS_OK)
        *err = w->sink->error;
    tts_stage_free(w->sink);
    tts_buffer_free(&w->floats);
    tts_buffer_free(&w->samples);
    tts_buffer_free(&w->limiter.held);
    return status;
}
