/* A recording to log-mel frames: one channel, at the frames' rate, reflected at its two ends. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sndfile.h>
#include <string.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/file.h"
#include "base/system.h"
#include "dsp/mel.h"
#include "dsp/resampler.h"
#include "mel/recording.h"
#include "stream/frames.h"

#define FUNCTIONS(X) X(sf_open_fd) X(sf_readf_float) X(sf_error) X(sf_strerror) X(sf_close)

enum { READ_VALUES = 8192, LEAST_RATE_HZ = 1000, MOST_RATE_HZ = 768000 };

struct recording {
    struct tts_stage stage;
    struct {
        FUNCTIONS(TTS_LIBRARY_POINTER)
    } lib;
    const char *name;
    SNDFILE *file;
    SF_INFO info;
    sf_count_t nread;
    bool begun, ended; /* the two ends have been reflected */
    struct tts_resampler *resampler;
    struct tts_buffer samples; /* floats, from the start of the next frame's window */
    struct tts_mel mel;
};

/* Sets *count to 0 at the end. */
static enum tts_status read_mono(struct recording *r, float *values, size_t *count)
{
    size_t nchannels = (size_t)r->info.channels;
    *count = (size_t)r->lib.sf_readf_float(r->file, values, (sf_count_t)(READ_VALUES / nchannels));
    if (r->lib.sf_error(r->file))
        return TTS_FAIL(&r->stage.error, "cannot decode %s: %s", r->name,
                        r->lib.sf_strerror(r->file));
    for (size_t i = 0; i < *count; i++, r->nread++) {
        float sum = 0;
        for (size_t channel = 0; channel < nchannels; channel++)
            sum += values[i * nchannels + channel];
        values[i] = sum / (float)nchannels;
        if (!(fabsf(values[i]) <= 1e6f))
            return TTS_FAIL(&r->stage.error, "%s has a sample that is NaN or huge, at %.3f s",
                            r->name, (double)r->nread / r->info.samplerate);
    }
    return TTS_OK;
}

/* The sample `away` places past the end of count, of which a very short recording has too few. */
static size_t mirrored(size_t away, size_t count)
{
    return TTS_MIN(away, count - 1);
}

static void reflect_ends(struct recording *r)
{
    size_t count = r->samples.size / sizeof(float);
    if (!r->begun && (count > TTS_MEL_OVERHANG || (r->ended && count >= TTS_MEL_HOP)) &&
        tts_buffer_grow(&r->samples, TTS_MEL_OVERHANG * sizeof(float))) {
        float *first = memmove((float *)r->samples.data + TTS_MEL_OVERHANG, r->samples.data,
                               count * sizeof(float));
        for (size_t away = 1; away <= TTS_MEL_OVERHANG; away++)
            *(first - away) = first[mirrored(away, count)];
        count += TTS_MEL_OVERHANG;
        r->begun = true;
    }
    float *after = r->begun && r->ended
                       ? tts_buffer_grow(&r->samples, TTS_MEL_OVERHANG * sizeof(float))
                       : nullptr;
    for (size_t away = 1; after && away <= TTS_MEL_OVERHANG; away++)
        after[away - 1] = *(after - 1 - mirrored(away, count));
}

static enum tts_status work(struct tts_stage *stage, enum tts_wait)
{
    struct recording *r = (struct recording *)stage;
    if (r->ended)
        return TTS_AGAIN;
    float values[READ_VALUES];
    const float *samples = values;
    size_t count;
    bool first = !r->nread;
    TTS_TRY(read_mono(r, values, &count));
    r->ended = !count;
    if (r->resampler)
        TTS_TRY(tts_resampler_run(r->resampler, &samples, &count, first, r->ended, &stage->error));
    tts_buffer_add(&r->samples, samples, count * sizeof *samples);
    reflect_ends(r);
    if (r->samples.failed)
        return TTS_NO_MEMORY(&stage->error);

    count = r->samples.size / sizeof(float);
    size_t nframes = r->begun && count >= TTS_MEL_FFT ? (count - TTS_MEL_FFT) / TTS_MEL_HOP + 1 : 0;
    if (!nframes && !r->ended)
        return TTS_OK;
    float *frames = tts_stage_reserve(stage, r->ended ? TTS_PACKET_SENTENCE : TTS_PACKET_FRAMES,
                                      nframes * TTS_MEL_BANDS * sizeof *frames);
    if (!frames)
        return TTS_FAILED;
    for (size_t i = 0; i < nframes; i++)
        tts_mel_frame(&r->mel, frames + i * TTS_MEL_BANDS,
                      (const float *)r->samples.data + i * TTS_MEL_HOP);
    tts_buffer_drop(&r->samples, nframes * TTS_MEL_HOP * sizeof(float));
    return TTS_OK;
}

static enum tts_status push(struct tts_stage *stage,
                            [[maybe_unused]] const struct tts_packet *packet)
{
    return TTS_FAIL(&stage->error, "a recording takes no other input");
}

static void release(struct tts_stage *stage)
{
    struct recording *r = (struct recording *)stage;
    if (r->file)
        r->lib.sf_close(r->file);
    tts_resampler_free(r->resampler);
    tts_buffer_free(&r->samples);
}

enum tts_status tts_recording_new(struct tts_stage **out, const struct tts_setup *setup,
                                  const char *path, struct tts_error *err)
{
    static const struct tts_stage_ops ops = {sizeof(struct recording), push, work,
                                             .release = release};
    TTS_TRY(tts_stage_new(out, &ops, setup, err));
    struct recording *r = (struct recording *)*out;
    const struct tts_kernels *kernels;
    TTS_TRY(tts_kernels_choose(&kernels, err));
    TTS_TRY(TTS_LIBRARY_BIND(&r->lib, TTS_SNDFILE_LIBRARY, FUNCTIONS, err));
    bool standard = !path || strcmp(path, "-") == 0;
    r->name = standard ? "standard input" : path;
    int fd = tts_input_open(standard ? nullptr : path, 0);
    if (fd < 0 || isatty(fd))
        return TTS_FAIL(err, "cannot read %s: %s", r->name,
                        fd < 0 ? strerror(errno) : "it is a terminal");
    errno = 0;
    if (!(r->file = r->lib.sf_open_fd(fd, SFM_READ, &r->info, SF_TRUE)))
        return TTS_FAIL(err, "cannot read %s as audio: %s", r->name, r->lib.sf_strerror(nullptr));
    if (errno == EIO) /* libsndfile takes zeros for a part of the header that it cannot read */
        return TTS_FAIL(err, "cannot read %s: %s", r->name, strerror(errno));
    if (r->info.samplerate < LEAST_RATE_HZ || r->info.samplerate > MOST_RATE_HZ)
        return TTS_FAIL(err, "%s is at %d Hz, which is not from %d to %d", r->name,
                        r->info.samplerate, LEAST_RATE_HZ, MOST_RATE_HZ);
    if (r->info.samplerate != TTS_MEL_RATE_HZ)
        TTS_TRY(
            tts_resampler_new(&r->resampler, (unsigned)r->info.samplerate, TTS_MEL_RATE_HZ, err));
    tts_mel_init(&r->mel, kernels);
    if (tts_stage_emit(*out, TTS_PACKET_HEADER, &tts_mel_header, sizeof tts_mel_header) != TTS_OK)
        return TTS_NO_MEMORY(err);
    return TTS_OK;
}
