/* What a lossy codec has to supply, for segments.c to write its files. */
#ifndef TTS_AUDIO_CODEC_H
#define TTS_AUDIO_CODEC_H

#include "audio/audio.h"
#include "stream/writer.h"

enum { TTS_CODEC_FRAME_MAX = 1152 }; /* samples */

/* One file of mono audio that is being written. */
struct tts_coded_file {
    struct tts_writer *writer;   /* the codec adds its bytes to writer->pending */
    const struct tts_tags *tags; /* or null */
    unsigned rate_hz;
    size_t frame_size, delay; /* in samples, and set by the codec's `open` */
    uint64_t nsamples;        /* that have come so far */
    void *state;              /* the codec's own, which is all zero at first */
};

/* An encoder makes a packet for each frame, in order, though some frames later. Several encoders of
 * one file may be at work at once, on any threads. */
struct tts_codec {
    size_t state_size;
    /* Loads the libraries, before the rate is known. */
    enum tts_status (*load)(struct tts_coded_file *file, struct tts_error *err);
    /* Writes the headers. */
    enum tts_status (*open)(struct tts_coded_file *file, struct tts_error *err);

    void *(*encoder_new)(const struct tts_coded_file *file); /* null if there is no memory */
    /* Adds any packets that are ready, with tts_codec_add_packet. If `follows_join`, a decoder will
     * come to this frame from another encoder's. False if it fails. */
    bool (*encode)(const struct tts_coded_file *file, void *encoder, const int16_t *frame,
                   bool follows_join, struct tts_buffer *packets);
    void (*encoder_free)(const struct tts_coded_file *file, void *encoder);

    /* Is given the file's packets in order. There is at least one. */
    enum tts_status (*write)(struct tts_coded_file *file, const void *packet, size_t size,
                             bool is_last, struct tts_error *err);
    void (*release)(struct tts_coded_file *file); /* may be null */
};

extern const struct tts_codec tts_opus_codec, tts_mp3_codec;

/* As tts_audio_file_new. */
enum tts_status tts_coded_file_new(struct tts_stage **out, const struct tts_setup *setup,
                                   const char *path, const struct tts_codec *codec,
                                   const struct tts_tags *tags, struct tts_error *err);

void tts_codec_add_packet(struct tts_buffer *packets, const void *packet, size_t size);

#endif
