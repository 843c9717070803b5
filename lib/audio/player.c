/* Plays audio with three threads. The caller's fills a ring buffer. The device's callback empties
 * it, and never blocks. A controller opens the device, starts a stream when there is sound, and
 * stops it once it has drained, at the end or after a silence. Samples that arrive meanwhile stay
 * in the ring for the next stream, so stopping loses nothing. */
#include <time.h>

#include "audio/audio.h"
#include "audio/device.h"
#include "audio/ring.h"

enum {
    PREBUFFER_BLOCKS = 4, /* a stream starts when it has this much... */
    PREBUFFER_MS = 40,    /* ...or has waited this long for it */
    IDLE_MS = 1000,       /* of silence, after which it stops */
    /* Silence before the first sample. A sound server backdates a new stream by up to half the
       latency, and whatever has already taken that stretch from it loses the beginning. */
    LEAD_MS = TTS_LATENCY_MS * 3 / 5,
    /* Silence after the last sample, for devices that stop as soon as they have taken it. */
    TAIL_MS = 2 * TTS_LATENCY_MS
};

struct player {
    struct tts_stage stage;
    const char *name;
    bool has_controller;
    pthread_t controller;

    pthread_mutex_t lock; /* guards what follows, but is never taken to fill the device */
    pthread_cond_t changed;
    struct tts_audio_format format;
    bool streaming, closing, failed, controller_done;
    struct tts_error error;

    atomic_bool finished;
    size_t nlead, nsilent; /* the callback's: frames of lead-in left, and since the last sound */
    struct tts_ring ring;
};

static size_t fill(void *self, int16_t *samples, size_t count)
{
    struct player *p = self;
    size_t nchannels = p->format.nchannels;
    bool finished = atomic_load(&p->finished);
    size_t nlead = TTS_MIN(p->nlead, count);
    p->nlead -= nlead;
    memset(samples, 0, count * nchannels * sizeof *samples);
    size_t nsound =
        nlead + tts_ring_read(&p->ring, samples + nlead * nchannels, (count - nlead) * nchannels) /
                    nchannels;
    if (!nsound && p->nsilent >= p->format.rate_hz * (finished ? TAIL_MS : IDLE_MS) / 1000)
        return 0;
    p->nsilent = (nsound ? 0 : p->nsilent) + count - nsound;
    return count;
}

static void ended(void *self, bool failed)
{
    struct player *p = self;
    pthread_mutex_lock(&p->lock);
    if (failed && !p->failed) {
        tts_error_set(&p->error, "the audio device failed while playing");
        p->failed = true;
    }
    p->streaming = false;
    pthread_cond_broadcast(&p->changed);
    pthread_mutex_unlock(&p->lock);
}

static struct timespec after_ms(size_t ms)
{
    struct timespec when;
    clock_gettime(CLOCK_REALTIME, &when);
    long ns = when.tv_nsec + (long)ms * 1000000;
    return (struct timespec){when.tv_sec + ns / 1000000000, ns % 1000000000};
}

/* With the lock held. False if there will be no more sound. */
static bool await_sound(struct player *p)
{
    while (!tts_ring_count(&p->ring) && !p->finished && !p->closing)
        pthread_cond_wait(&p->changed, &p->lock);
    struct timespec limit = after_ms(PREBUFFER_MS);
    while (tts_ring_count(&p->ring) < (size_t)PREBUFFER_BLOCKS * TTS_BLOCK * p->format.nchannels &&
           !p->finished && !p->closing &&
           pthread_cond_timedwait(&p->changed, &p->lock, &limit) == 0)
        ;
    return tts_ring_count(&p->ring) && !p->closing;
}

/* Calls the device only without the lock, which `ended` takes under the device's own. */
static void *run_controller(void *self)
{
    struct player *p = self;
    const struct tts_device_client client = {p, fill, ended};
    struct tts_error err;
    struct tts_device *device;
    enum tts_status status = tts_device_open(&device, p->name, &err);
    pthread_mutex_lock(&p->lock);
    while (status == TTS_OK && !p->failed && await_sound(p)) {
        p->streaming = true;
        p->nlead = p->format.rate_hz * LEAD_MS / 1000;
        p->nsilent = 0;
        pthread_mutex_unlock(&p->lock);
        status = tts_device_start(device, p->format, &client, &err);
        pthread_mutex_lock(&p->lock);
        while (status == TTS_OK && p->streaming && !p->closing)
            pthread_cond_wait(&p->changed, &p->lock);
        pthread_mutex_unlock(&p->lock);
        tts_device_stop(device);
        pthread_mutex_lock(&p->lock);
    }
    if (status != TTS_OK) {
        p->failed = true;
        p->error = err;
    }
    p->controller_done = true;
    pthread_cond_broadcast(&p->changed);
    pthread_mutex_unlock(&p->lock);
    tts_device_close(device);
    return nullptr;
}

/* Releases the lock, and reports the controller's failure if there has been anything to play. */
static enum tts_status unlock(struct player *p)
{
    bool failed = p->failed && atomic_load(&p->ring.nwritten);
    if (failed)
        p->stage.error = p->error;
    pthread_mutex_unlock(&p->lock);
    return failed ? TTS_FAILED : TTS_OK;
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct player *p = (struct player *)stage;
    if (!p->has_controller ||
        (packet->kind != TTS_PACKET_FORMAT && packet->kind != TTS_PACKET_SAMPLES))
        return TTS_OK;
    pthread_mutex_lock(&p->lock);
    if (packet->kind == TTS_PACKET_FORMAT)
        p->format = *(const struct tts_audio_format *)packet->data;
    const int16_t *samples = packet->data;
    size_t left = packet->kind == TTS_PACKET_SAMPLES ? packet->size / sizeof *samples : 0;
    while (left) {
        size_t count = TTS_MIN(left, (size_t)TTS_BLOCK * p->format.nchannels);
        if (tts_ring_count(&p->ring) + count <= TTS_RING_SIZE) {
            tts_ring_write(&p->ring, samples, count);
            samples += count;
            left -= count;
            continue;
        }
        if (p->failed)
            break;
        /* The device's thread wakes nobody, so sleep while an eighth of the ring plays. */
        struct timespec limit =
            after_ms(TTS_RING_SIZE / 8 * 1000 / (p->format.rate_hz * p->format.nchannels));
        pthread_cond_broadcast(&p->changed);
        pthread_cond_timedwait(&p->changed, &p->lock, &limit);
    }
    if (!p->streaming)
        pthread_cond_broadcast(&p->changed);
    return unlock(p);
}

static enum tts_status finish(struct tts_stage *stage)
{
    struct player *p = (struct player *)stage;
    pthread_mutex_lock(&p->lock);
    atomic_store(&p->finished, true);
    pthread_cond_broadcast(&p->changed);
    while (p->has_controller && !p->controller_done)
        pthread_cond_wait(&p->changed, &p->lock);
    return unlock(p);
}

static void release(struct tts_stage *stage)
{
    struct player *p = (struct player *)stage;
    pthread_mutex_lock(&p->lock);
    p->closing = true;
    pthread_cond_broadcast(&p->changed);
    pthread_mutex_unlock(&p->lock);
    if (p->has_controller)
        pthread_join(p->controller, nullptr);
    pthread_cond_destroy(&p->changed);
    pthread_mutex_destroy(&p->lock);
}

enum tts_status tts_player_new(struct tts_stage **out, const struct tts_setup *setup,
                               const char *device, struct tts_error *err)
{
    static const struct tts_stage_ops ops = {sizeof(struct player), push, .finish = finish,
                                             .release = release};
    TTS_TRY(tts_stage_new(out, &ops, setup, err));
    struct player *p = (struct player *)*out;
    p->name = device;
    pthread_mutex_init(&p->lock, nullptr);
    pthread_cond_init(&p->changed, nullptr);
    if (device && strcmp(device, "null") == 0)
        return TTS_OK;
    int fault = pthread_create(&p->controller, nullptr, run_controller, p);
    p->has_controller = !fault;
    return fault ? TTS_FAIL(err, "cannot start a thread: %s", strerror(fault)) : TTS_OK;
}
