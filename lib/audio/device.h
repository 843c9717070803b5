/* A sound device, through cubeb. Only one thread at a time may call these. */
#ifndef TTS_AUDIO_DEVICE_H
#define TTS_AUDIO_DEVICE_H

#include "stream/packet.h"

struct tts_device;

/* Both are called on the device's own thread. */
struct tts_device_client {
    void *self;
    /* Fills count frames, without waiting. Filling fewer ends the stream, once they are heard. */
    size_t (*fill)(void *self, int16_t *samples, size_t count);
    void (*ended)(void *self, bool failed);
};

/* name is null for the default. *out is the caller's to close even on failure. */
enum tts_status tts_device_open(struct tts_device **out, const char *name, struct tts_error *err);
/* Borrows client until tts_device_stop. */
enum tts_status tts_device_start(struct tts_device *device, struct tts_audio_format format,
                                 const struct tts_device_client *client, struct tts_error *err);
/* At once, whatever is still to be heard. */
void tts_device_stop(struct tts_device *device);
/* Accepts null. */
void tts_device_close(struct tts_device *device);

/* How far ahead of the listener the device is asked to run. */
enum { TTS_LATENCY_MS = 50 };

#endif
