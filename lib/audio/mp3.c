/* MP3 at a constant bit rate, through LAME. No frame keeps any of its bits in the one before, so
 * frames of two encoders can follow each other. */
#include <lame/lame.h>
#include <stdlib.h>
#include <string.h>

#include "audio/codec.h"

// clang-format off
#define FUNCTIONS(X) \
    X(lame_init) X(lame_init_params) X(lame_encode_buffer) X(lame_close) \
    X(lame_set_in_samplerate) X(lame_set_out_samplerate) X(lame_set_num_channels) \
    X(lame_set_brate) X(lame_set_quality) X(lame_set_disable_reservoir) X(lame_set_bWriteVbrTag)
// clang-format on

enum { BOOK_KBPS = 48, KBPS = 64, MPEG_1_KBPS = 96, QUALITY = 5 };
enum { MPEG_1_LEAST_HZ = 32000 };
enum { ENCODER_DELAY = 576, DECODER_DELAY = 529 }; /* samples */
enum { HEADER_SIZE = 4, FRAME_BYTES_MAX = 1024 };

struct mp3 {
    struct {
        FUNCTIONS(TTS_LIBRARY_POINTER)
    } lib;
    unsigned kbps;
    uint64_t nframes, info_offset;
    uint8_t header[HEADER_SIZE]; /* of the first frame */
};

struct encoder {
    lame_t lame;
    size_t size;                /* LAME's output does not end where a frame does */
    unsigned char bytes[16384]; /* it asks for room for 7200 bytes and more */
};

static enum tts_status load(struct tts_coded_file *file, struct tts_error *err)
{
    struct mp3 *mp3 = file->state;
    return TTS_LIBRARY_BIND(&mp3->lib, TTS_LAME_LIBRARY, FUNCTIONS, err);
}

static void encoder_free(const struct tts_coded_file *file, void *self)
{
    struct encoder *encoder = self;
    if (encoder->lame)
        ((const struct mp3 *)file->state)->lib.lame_close(encoder->lame);
    free(encoder);
}

static bool start_lame(const struct tts_coded_file *file, struct encoder *encoder)
{
    const struct mp3 *mp3 = file->state;
    lame_t lame = encoder->lame = mp3->lib.lame_init();
    if (!lame)
        return false;
    mp3->lib.lame_set_in_samplerate(lame, (int)file->rate_hz);
    mp3->lib.lame_set_out_samplerate(lame, (int)file->rate_hz);
    mp3->lib.lame_set_num_channels(lame, 1);
    mp3->lib.lame_set_brate(lame, (int)mp3->kbps);
    mp3->lib.lame_set_quality(lame, QUALITY);
    mp3->lib.lame_set_disable_reservoir(lame, 1);
    mp3->lib.lame_set_bWriteVbrTag(lame, 0);
    return mp3->lib.lame_init_params(lame) >= 0;
}

static void *encoder_new(const struct tts_coded_file *file)
{
    /* LAME fills in some global tables each time that it starts, always with the same values. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct encoder *encoder = calloc(1, sizeof *encoder);
    if (!encoder)
        return nullptr;
    pthread_mutex_lock(&lock);
    bool started = start_lame(file, encoder);
    pthread_mutex_unlock(&lock);
    if (started)
        return encoder;
    encoder_free(file, encoder);
    return nullptr;
}

static size_t frame_bytes(const struct tts_coded_file *file, const uint8_t header[HEADER_SIZE])
{
    const struct mp3 *mp3 = file->state;
    size_t padding = header[2] >> 1 & 1;
    return file->frame_size * mp3->kbps * 1000 / 8 / file->rate_hz + padding;
}

static bool encode(const struct tts_coded_file *file, void *self, const int16_t *frame,
                   [[maybe_unused]] bool follows_join, struct tts_buffer *packets)
{
    const struct mp3 *mp3 = file->state;
    struct encoder *e = self;
    int nmade = mp3->lib.lame_encode_buffer(e->lame, frame, frame, (int)file->frame_size,
                                            e->bytes + e->size, (int)(sizeof e->bytes - e->size));
    if (nmade < 0)
        return false;
    e->size += (size_t)nmade;
    while (e->size >= HEADER_SIZE && e->size >= frame_bytes(file, e->bytes)) {
        size_t size = frame_bytes(file, e->bytes);
        tts_codec_add_packet(packets, e->bytes, size);
        e->size -= size;
        memmove(e->bytes, e->bytes + size, e->size);
    }
    return true;
}

static void add_id3_size(struct tts_buffer *out, size_t size)
{
    for (int shift = 21; shift >= 0; shift -= 7)
        tts_buffer_add(out, &(char){(char)(size >> shift & 0x7F)}, 1);
}

/* Version 2.4, which is the first to have UTF-8. */
static void add_id3(struct tts_buffer *out, const struct tts_tags *tags)
{
    static const char *const frames[TTS_TAGS] = {"TIT2", "TPE1", "TALB", "TRCK", "TCON"};
    enum { FRAME_HEADER = 10, UTF8 = 3 };
    size_t size = 0;
    for (size_t i = 0; i < TTS_TAGS; i++)
        size += *tags->values[i] ? FRAME_HEADER + 1 + strlen(tags->values[i]) : 0;
    tts_buffer_add(out, "ID3\4\0\0", 6);
    add_id3_size(out, size);
    for (size_t i = 0; i < TTS_TAGS; i++) {
        if (!*tags->values[i])
            continue;
        tts_buffer_string(out, frames[i]);
        add_id3_size(out, 1 + strlen(tags->values[i]));
        tts_buffer_add(out, (char[]){0, 0, UTF8}, 3);
        tts_buffer_string(out, tags->values[i]);
    }
}

static enum tts_status open_file(struct tts_coded_file *file, struct tts_error *)
{
    struct mp3 *mp3 = file->state;
    bool is_mpeg_1 = file->rate_hz >= MPEG_1_LEAST_HZ;
    file->frame_size = is_mpeg_1 ? 1152 : 576;
    file->delay = ENCODER_DELAY + DECODER_DELAY;
    mp3->kbps = is_mpeg_1 ? MPEG_1_KBPS : KBPS;
    if (file->tags) {
        mp3->kbps = BOOK_KBPS;
        add_id3(&file->writer->pending, file->tags);
    }
    mp3->info_offset = file->writer->pending.size;
    return TTS_OK;
}

static uint8_t *put_big_endian(uint8_t *at, uint64_t value, size_t size)
{
    while (size--)
        *at++ = (uint8_t)(value >> 8 * size);
    return at;
}

static uint16_t crc_16(const uint8_t *at, const uint8_t *end)
{
    uint16_t crc = 0;
    for (; at < end; at++) {
        crc ^= *at;
        for (int bit = 0; bit < 8; bit++)
            crc = crc & 1 ? crc >> 1 ^ 0xA001 : crc >> 1;
    }
    return crc;
}

/* The file opens with a frame that has no sound. It holds Xing's header and LAME's extension of it,
 * from which a decoder learns how many samples to drop at each end. */
static void make_info_frame(uint8_t frame[FRAME_BYTES_MAX], const struct tts_coded_file *file,
                            uint64_t nbytes)
{
    enum { HAS_FRAMES = 1, HAS_BYTES = 2, CONSTANT_RATE = 1 };
    /* Byte offsets of the fields in LAME's extension, which begins with the version. */
    enum { METHOD_AT = 9, BITRATE_AT = 20, GAPS_AT = 21, LENGTH_AT = 28, CRC_AT = 34 };
    static const uint8_t signature[] = {'I', 'n', 'f', 'o'},
                         version[] = {'L', 'A', 'M', 'E', '3', '.', '1', '0', '0'};
    const struct mp3 *mp3 = file->state;
    uint64_t padding = mp3->nframes * file->frame_size - file->nsamples - ENCODER_DELAY;
    size_t side_information = file->rate_hz >= MPEG_1_LEAST_HZ ? 17 : 9;
    memcpy(frame, mp3->header, HEADER_SIZE);
    uint8_t *at = frame + HEADER_SIZE + side_information;
    memcpy(at, signature, sizeof signature);
    at = put_big_endian(at + sizeof signature, HAS_FRAMES | HAS_BYTES, 4);
    at = put_big_endian(at, mp3->nframes, 4);
    at = put_big_endian(at, nbytes, 4);
    memcpy(at, version, sizeof version);
    at[METHOD_AT] = CONSTANT_RATE;
    at[BITRATE_AT] = (uint8_t)mp3->kbps;
    put_big_endian(at + GAPS_AT, ENCODER_DELAY << 12 | padding, 3);
    put_big_endian(at + LENGTH_AT, nbytes, 4);
    put_big_endian(at + CRC_AT, crc_16(frame, at + CRC_AT), 2);
}

static enum tts_status write_packet(struct tts_coded_file *file, const void *data, size_t size,
                                    bool is_last, struct tts_error *err)
{
    struct mp3 *mp3 = file->state;
    struct tts_writer *writer = file->writer;
    /* Until it is filled in, which in a stream is never, that first frame is silence. */
    if (!mp3->nframes++) {
        uint8_t silence[FRAME_BYTES_MAX] = {};
        memcpy(mp3->header, data, HEADER_SIZE);
        memcpy(silence, data, HEADER_SIZE);
        tts_buffer_add(&writer->pending, silence, size);
    }
    tts_buffer_add(&writer->pending, data, size);
    if (!is_last)
        return TTS_OK;
    TTS_TRY(tts_writer_flush(writer));
    uint8_t info[FRAME_BYTES_MAX] = {};
    make_info_frame(info, file, writer->file.size - mp3->info_offset);
    return tts_outfile_patch(&writer->file, mp3->info_offset, info, frame_bytes(file, info), err);
}

const struct tts_codec tts_mp3_codec = {
    sizeof(struct mp3), load, open_file, encoder_new, encode, encoder_free, .write = write_packet};
