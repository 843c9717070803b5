/* A lock-free ring buffer of samples, for a single producer and a single consumer. */
#ifndef TTS_AUDIO_RING_H
#define TTS_AUDIO_RING_H

#include <stdatomic.h>
#include <string.h>

#include "base/base.h"

enum { TTS_BLOCK = 512, TTS_RING_SIZE = 256 * TTS_BLOCK };

/* All zero is an empty one. */
struct tts_ring {
    atomic_size_t nwritten;
    int16_t samples[TTS_RING_SIZE];
    atomic_size_t nread;
};

static inline size_t tts_ring_count(const struct tts_ring *ring)
{
    size_t nread = atomic_load(&ring->nread);
    return atomic_load(&ring->nwritten) - nread;
}

/* There must be room. */
static inline void tts_ring_write(struct tts_ring *ring, const int16_t *from, size_t count)
{
    size_t at = atomic_load(&ring->nwritten) % TTS_RING_SIZE,
           first = TTS_MIN(count, TTS_RING_SIZE - at);
    memcpy(ring->samples + at, from, first * sizeof *from);
    memcpy(ring->samples, from + first, (count - first) * sizeof *from);
    atomic_fetch_add(&ring->nwritten, count);
}

/* Returns how many there were, up to count. */
static inline size_t tts_ring_read(struct tts_ring *ring, int16_t *to, size_t count)
{
    size_t waiting = tts_ring_count(ring);
    count = TTS_MIN(count, waiting);
    size_t at = atomic_load(&ring->nread) % TTS_RING_SIZE,
           first = TTS_MIN(count, TTS_RING_SIZE - at);
    memcpy(to, ring->samples + at, first * sizeof *to);
    memcpy(to + first, ring->samples, (count - first) * sizeof *to);
    atomic_fetch_add(&ring->nread, count);
    return count;
}

#endif
