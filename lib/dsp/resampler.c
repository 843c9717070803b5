#include "dsp/resampler.h"

#include <pthread.h>
#include <soxr.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/system.h"

#define FUNCTIONS(X) X(soxr_create) X(soxr_process) X(soxr_delete) X(soxr_delay)

struct tts_resampler {
    struct {
        FUNCTIONS(TTS_LIBRARY_POINTER)
    } lib;
    soxr_t soxr;
    double from_hz, to_hz;
    struct tts_buffer made;
};

enum tts_status tts_resampler_new(struct tts_resampler **out, double from_hz, double to_hz,
                                  struct tts_error *err)
{
    if (!(*out = calloc(1, sizeof **out)))
        return TTS_NO_MEMORY(err);
    (*out)->from_hz = from_hz;
    (*out)->to_hz = to_hz;
    return TTS_LIBRARY_BIND(&(*out)->lib, TTS_SOXR_LIBRARY, FUNCTIONS, err);
}

/* Designing a filter, libsoxr grows global tables, which it guards only when built with OpenMP. */
static soxr_error_t restart(struct tts_resampler *r)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    soxr_error_t fault = nullptr;
    pthread_mutex_lock(&lock);
    r->lib.soxr_delete(r->soxr);
    r->soxr = r->lib.soxr_create(r->from_hz, r->to_hz, 1, &fault, nullptr, nullptr, nullptr);
    pthread_mutex_unlock(&lock);
    return fault;
}

/* Null samples drain the filter. */
static soxr_error_t convert(struct tts_resampler *r, const float *samples, size_t count)
{
    size_t room = (size_t)((double)count * r->to_hz / r->from_hz + r->lib.soxr_delay(r->soxr)) + 16;
    size_t before = r->made.size, made = 0;
    float *out = tts_buffer_grow(&r->made, room * sizeof *out);
    if (!out)
        return "out of memory";
    soxr_error_t fault = r->lib.soxr_process(r->soxr, samples, count, nullptr, out, room, &made);
    tts_buffer_cut(&r->made, before + made * sizeof *out);
    return fault;
}

enum tts_status tts_resampler_run(struct tts_resampler *r, const float **samples, size_t *count,
                                  bool first, bool last, struct tts_error *err)
{
    tts_buffer_cut(&r->made, 0);
    soxr_error_t fault = first ? restart(r) : nullptr;
    if (!fault && *count)
        fault = convert(r, *samples, *count);
    if (!fault && last)
        fault = convert(r, nullptr, 0);
    *samples = (const float *)r->made.data;
    *count = r->made.size / sizeof **samples;
    return fault ? TTS_FAIL(err, "cannot resample: %s", fault) : TTS_OK;
}

void tts_resampler_free(struct tts_resampler *r)
{
    if (!r)
        return;
    if (r->soxr)
        r->lib.soxr_delete(r->soxr);
    tts_buffer_free(&r->made);
    free(r);
}
