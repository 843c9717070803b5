/* Opus in Ogg, as RFC 7845 has it, through libopus and libogg. */
#include <ogg/ogg.h>
#include <opus/opus.h>
#include <string.h>

#include "audio/codec.h"

#define OPUS_FUNCTIONS(X) \
    X(opus_encoder_create) X(opus_encoder_ctl) X(opus_encode) X(opus_encoder_destroy)
#define OGG_FUNCTIONS(X) \
    X(ogg_stream_init) X(ogg_stream_packetin) X(ogg_stream_flush) X(ogg_stream_clear)

/* Left to choose, it takes its coder for music. The one for speech, at its least effort, is about
 * as fast, and has a predicted MOS that is 0.1 higher. */
enum { BITS_PER_S = 32000, COMPLEXITY = 0 };
enum { FRAMES_PER_S = 50, PACKET_MAX = 1276 };
enum { GRANULES_PER_S = 48000 }; /* whatever the sample rate */

struct opus {
    struct {
        OPUS_FUNCTIONS(TTS_LIBRARY_POINTER)
    } lib;
    struct {
        OGG_FUNCTIONS(TTS_LIBRARY_POINTER)
    } ogg;
    ogg_stream_state stream;
    bool has_stream;
    uint64_t npackets; /* of audio */
};

static enum tts_status load(struct tts_coded_file *file, struct tts_error *err)
{
    struct opus *opus = file->state;
    TTS_TRY(TTS_LIBRARY_BIND(&opus->lib, TTS_OPUS_LIBRARY, OPUS_FUNCTIONS, err));
    TTS_TRY(TTS_LIBRARY_BIND(&opus->ogg, TTS_OGG_LIBRARY, OGG_FUNCTIONS, err));
    /* The serial number is fixed, so that the output repeats. */
    opus->has_stream = opus->ogg.ogg_stream_init(&opus->stream, 1) == 0;
    return opus->has_stream ? TTS_OK : TTS_NO_MEMORY(err);
}

static void *encoder_new(const struct tts_coded_file *file)
{
    const struct opus *opus = file->state;
    OpusEncoder *encoder = opus->lib.opus_encoder_create((opus_int32)file->rate_hz, 1,
                                                         OPUS_APPLICATION_AUDIO, nullptr);
    if (encoder) {
        opus->lib.opus_encoder_ctl(encoder, OPUS_SET_BITRATE(BITS_PER_S));
        opus->lib.opus_encoder_ctl(encoder, OPUS_SET_COMPLEXITY(COMPLEXITY));
        opus->lib.opus_encoder_ctl(encoder, OPUS_SET_SIGNAL(OPUS_SIGNAL_VOICE));
    }
    return encoder;
}

static bool encode(const struct tts_coded_file *file, void *encoder, const int16_t *frame,
                   bool follows_join, struct tts_buffer *packets)
{
    const struct opus *opus = file->state;
    unsigned char packet[PACKET_MAX];
    opus->lib.opus_encoder_ctl(encoder, OPUS_SET_PREDICTION_DISABLED_REQUEST,
                               (opus_int32)follows_join);
    opus_int32 size =
        opus->lib.opus_encode(encoder, frame, (int)file->frame_size, packet, sizeof packet);
    if (size > 0)
        tts_codec_add_packet(packets, packet, (size_t)size);
    return size > 0;
}

static void encoder_free(const struct tts_coded_file *file, void *encoder)
{
    ((const struct opus *)file->state)->lib.opus_encoder_destroy(encoder);
}

static uint64_t granules(const struct tts_coded_file *file, uint64_t nsamples)
{
    return nsamples * (GRANULES_PER_S / file->rate_hz);
}

static enum tts_status add_packet(struct tts_coded_file *file, ogg_packet packet, bool ends_page,
                                  struct tts_error *err)
{
    struct opus *opus = file->state;
    if (opus->ogg.ogg_stream_packetin(&opus->stream, &packet) != 0)
        return TTS_NO_MEMORY(err);
    for (ogg_page page; ends_page && opus->ogg.ogg_stream_flush(&opus->stream, &page);) {
        tts_buffer_add(&file->writer->pending, page.header, (size_t)page.header_len);
        tts_buffer_add(&file->writer->pending, page.body, (size_t)page.body_len);
    }
    return TTS_OK;
}

static void add_little_endian(struct tts_buffer *out, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        tts_buffer_add(out, &(uint8_t){(uint8_t)(value >> 8 * i)}, 1);
}

static void make_head(struct tts_buffer *out, const struct tts_coded_file *file)
{
    tts_buffer_string(out, "OpusHead\1\1"); /* the version, and one channel */
    add_little_endian(out, granules(file, file->delay), 2);
    add_little_endian(out, file->rate_hz, 4);
    add_little_endian(out, 0, 3); /* the gain, and the family of channel mappings */
}

static void make_tags(struct tts_buffer *out, const struct tts_coded_file *file)
{
    static const char vendor[] = "libopus";
    static const char *const names[TTS_TAGS] = {
        "TITLE=", "ARTIST=", "ALBUM=", "TRACKNUMBER=", "GENRE="};
    tts_buffer_string(out, "OpusTags");
    add_little_endian(out, strlen(vendor), 4);
    tts_buffer_string(out, vendor);
    size_t count = 0;
    for (size_t i = 0; file->tags && i < TTS_TAGS; i++)
        if (*file->tags->values[i])
            count++;
    add_little_endian(out, count, 4);
    for (size_t i = 0; file->tags && i < TTS_TAGS; i++) {
        if (!*file->tags->values[i])
            continue;
        add_little_endian(out, strlen(names[i]) + strlen(file->tags->values[i]), 4);
        tts_buffer_format(out, "%s%s", names[i], file->tags->values[i]);
    }
}

static enum tts_status add_header(struct tts_coded_file *file,
                                  void (*make)(struct tts_buffer *, const struct tts_coded_file *),
                                  struct tts_error *err)
{
    struct tts_buffer header = {};
    make(&header, file);
    ogg_packet packet = {(unsigned char *)header.data, .bytes = (long)header.size};
    enum tts_status status =
        header.failed ? TTS_NO_MEMORY(err) : add_packet(file, packet, true, err);
    tts_buffer_free(&header);
    return status;
}

static enum tts_status open_file(struct tts_coded_file *file, struct tts_error *err)
{
    const struct opus *opus = file->state;
    opus_int32 delay = 0;
    OpusEncoder *encoder = encoder_new(file);
    if (!encoder)
        return TTS_NO_MEMORY(err);
    opus->lib.opus_encoder_ctl(encoder, OPUS_GET_LOOKAHEAD(&delay));
    encoder_free(file, encoder);
    file->delay = (size_t)delay;
    file->frame_size = file->rate_hz / FRAMES_PER_S;
    TTS_TRY(add_header(file, make_head, err));
    return add_header(file, make_tags, err);
}

/* The last position tells a decoder how much of the last packet to drop. A page holds a second. */
static enum tts_status write_packet(struct tts_coded_file *file, const void *data, size_t size,
                                    bool is_last, struct tts_error *err)
{
    struct opus *opus = file->state;
    opus->npackets++;
    uint64_t position = is_last ? file->delay + file->nsamples : opus->npackets * file->frame_size;
    ogg_packet packet = {(unsigned char *)data, (long)size, .e_o_s = is_last,
                         .granulepos = (ogg_int64_t)granules(file, position)};
    return add_packet(file, packet, is_last || opus->npackets % FRAMES_PER_S == 0, err);
}

static void release(struct tts_coded_file *file)
{
    struct opus *opus = file->state;
    if (opus->has_stream)
        opus->ogg.ogg_stream_clear(&opus->stream);
}

const struct tts_codec tts_opus_codec = {
    sizeof(struct opus), load, open_file, encoder_new, encode, encoder_free, write_packet, release};
