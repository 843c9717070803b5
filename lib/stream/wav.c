#include "stream/wav.h"

#include <math.h>
#include <string.h>

#include "stream/parser.h"
#include "stream/writer.h"

enum { PCM = 1, FLOAT = 3, EXTENSIBLE = 0xFFFE, CHANNELS_MAX = 8, FORMAT_MAX = 1024 };

/* A writer that cannot seek puts a huge size in the header. Each program has its own. */
#define UNKNOWN_SIZE UINT32_MAX
constexpr uint32_t LEAST_UNKNOWN_SIZE = 0x7FFF0000;

struct chunk {
    [[gnu::nonstring]] char id[4];
    uint32_t size;
};

struct format {
    uint16_t encoding, nchannels;
    uint32_t rate_hz, bytes_per_second;
    uint16_t bytes_per_frame, bits;
};

struct reader {
    struct tts_parser base;
    enum { AT_START, AT_CHUNK, IN_OTHER_CHUNK, IN_DATA, AFTER_DATA } place;
    struct format format;
    uint64_t left; /* bytes of the current chunk */
    bool endless;
};

static enum tts_status read_format(struct reader *reader, const char *at, size_t size)
{
    struct format *f = &reader->format;
    memcpy(f, at, sizeof *f);
    if (f->encoding == EXTENSIBLE && size >= 26)
        memcpy(&f->encoding, at + 24, sizeof f->encoding);
    bool whole_bytes = f->bits == 8 || f->bits == 16 || f->bits == 24 || f->bits == 32;
    if (!(f->encoding == PCM && whole_bytes) && !(f->encoding == FLOAT && f->bits == 32))
        return TTS_FAIL(&reader->base.stage.error,
                        "the WAV has encoding %u with %u bits; only PCM and 32-bit float are read",
                        f->encoding, f->bits);
    if (!f->nchannels || f->nchannels > CHANNELS_MAX || f->rate_hz < 1000 || f->rate_hz > 384000 ||
        f->bytes_per_frame != f->nchannels * f->bits / 8)
        return TTS_FAIL(&reader->base.stage.error,
                        "the WAV header is damaged: %u channels at %u Hz, in frames of %u bytes",
                        f->nchannels, f->rate_hz, f->bytes_per_frame);
    return TTS_OK;
}

static enum tts_status read_chunk(struct reader *reader, const char *at, size_t size, size_t *used)
{
    struct chunk chunk;
    if (size < sizeof chunk)
        return TTS_OK;
    memcpy(&chunk, at, sizeof chunk);
    if (memcmp(chunk.id, "fmt ", 4) == 0) {
        if (chunk.size < sizeof(struct format) || chunk.size > FORMAT_MAX)
            return TTS_FAIL(&reader->base.stage.error,
                            "the WAV header is damaged: bad format chunk");
        if (size - sizeof chunk < chunk.size)
            return TTS_OK;
        TTS_TRY(read_format(reader, at + sizeof chunk, chunk.size));
    }
    *used = sizeof chunk;
    if (memcmp(chunk.id, "data", 4) != 0) {
        reader->place = IN_OTHER_CHUNK;
        reader->left = TTS_ROUND_UP(chunk.size, 2);
        return TTS_OK;
    }
    if (!reader->format.nchannels)
        return TTS_FAIL(&reader->base.stage.error, "the WAV header is damaged: no format chunk");
    reader->place = IN_DATA;
    reader->endless = chunk.size == 0 || chunk.size >= LEAST_UNKNOWN_SIZE;
    reader->left = reader->endless ? UINT64_MAX : chunk.size;
    struct tts_audio_format format = {reader->format.rate_hz, reader->format.nchannels};
    return tts_stage_emit(&reader->base.stage, TTS_PACKET_FORMAT, &format, sizeof format);
}

static int16_t decode(const struct format *format, const char *at)
{
    if (format->encoding == FLOAT) {
        float value;
        memcpy(&value, at, sizeof value);
        return isnan(value) ? 0 : (int16_t)lrintf(fmaxf(-32768, fminf(32767, value * 32768)));
    }
    if (format->bits == 8)
        return (int16_t)(((uint8_t)*at - 128) * 256);
    int16_t top;
    memcpy(&top, at + format->bits / 8 - sizeof top, sizeof top);
    return top;
}

static enum tts_status read_data(struct reader *reader, const char *at, size_t size, size_t *used)
{
    const struct format *format = &reader->format;
    size = (size_t)TTS_MIN(size, reader->left);
    *used = size - size % format->bytes_per_frame;
    reader->left -= *used;
    if (reader->left < format->bytes_per_frame)
        reader->place = AFTER_DATA;
    size_t width = format->bits / 8, count = *used / width;
    if (!count)
        return TTS_OK;
    if (width == sizeof(int16_t))
        return tts_stage_emit(&reader->base.stage, TTS_PACKET_SAMPLES, at, *used);
    int16_t *samples =
        tts_stage_reserve(&reader->base.stage, TTS_PACKET_SAMPLES, count * sizeof *samples);
    if (!samples)
        return TTS_FAILED;
    for (size_t i = 0; i < count; i++)
        samples[i] = decode(format, at + i * width);
    return TTS_OK;
}

static enum tts_status read_some(struct tts_parser *parser, const char *at, size_t size,
                                 size_t *used)
{
    struct reader *reader = (struct reader *)parser;
    switch (reader->place) {
    case AT_START:
        if ((memcmp(at, "RIFF", TTS_MIN(size, 4)) != 0 &&
             memcmp(at, "RF64", TTS_MIN(size, 4)) != 0) ||
            (size >= 12 && memcmp(at + 8, "WAVE", 4) != 0))
            return TTS_FAIL(&reader->base.stage.error,
                            "the input is not WAV, such as tts-vocode writes");
        *used = size >= 12 ? 12 : 0;
        reader->place = *used ? AT_CHUNK : AT_START;
        return TTS_OK;
    case IN_OTHER_CHUNK:
        *used = (size_t)TTS_MIN(size, reader->left);
        reader->left -= *used;
        if (*used)
            return TTS_OK;
        reader->place = AT_CHUNK;
        [[fallthrough]];
    case AT_CHUNK:
        return read_chunk(reader, at, size, used);
    case IN_DATA:
        return read_data(reader, at, size, used);
    default:
        *used = size;
        return TTS_OK;
    }
}

static enum tts_status read_bytes(struct tts_stage *stage, const struct tts_packet *packet)
{
    return tts_parser_push(stage, packet, read_some);
}

static enum tts_status finish_reader(struct tts_stage *stage)
{
    struct reader *reader = (struct reader *)stage;
    bool may_end = reader->place == AT_START || (reader->place == IN_DATA && reader->endless);
    if (reader->place == AFTER_DATA || (may_end && !reader->base.bytes.size))
        return TTS_OK;
    return TTS_FAIL(&stage->error, "the WAV is cut short in its %s",
                    reader->place == IN_DATA ? "samples" : "header");
}

const struct tts_stage_ops tts_wav_reader = {sizeof(struct reader), read_bytes, nullptr,
                                             finish_reader, .release = tts_parser_release};

struct writer {
    struct tts_writer base;
    bool raw;
    struct header {
        struct chunk riff;
        [[gnu::nonstring]] char wave[4];
        struct chunk format_chunk;
        struct format format;
        struct chunk data;
    } header;
};

static enum tts_status write_packet(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct writer *writer = (struct writer *)stage;
    if (packet->kind == TTS_PACKET_SAMPLES)
        return tts_outfile_write(&writer->base.file, packet->data, packet->size, &stage->error);
    if (packet->kind != TTS_PACKET_FORMAT || writer->raw)
        return TTS_OK;
    const struct tts_audio_format *format = packet->data;
    uint16_t nchannels = (uint16_t)format->nchannels, frame = nchannels * sizeof(int16_t);
    writer->header =
        (struct header){{"RIFF", UNKNOWN_SIZE},
                        "WAVE",
                        {"fmt ", sizeof(struct format)},
                        {PCM, nchannels, format->rate_hz, format->rate_hz * frame, frame, 16},
                        {"data", UNKNOWN_SIZE}};
    return tts_outfile_write(&writer->base.file, &writer->header, sizeof writer->header,
                             &stage->error);
}

static enum tts_status finish_writer(struct tts_stage *stage)
{
    struct writer *writer = (struct writer *)stage;
    struct tts_outfile *file = &writer->base.file;
    if (!writer->raw && file->size < UNKNOWN_SIZE) {
        writer->header.riff.size = (uint32_t)(file->size - sizeof(struct chunk));
        writer->header.data.size = (uint32_t)(file->size - sizeof writer->header);
        TTS_TRY(tts_outfile_patch(file, 0, &writer->header, sizeof writer->header, &stage->error));
    }
    return tts_writer_finish(stage);
}

enum tts_status tts_wav_writer_new(struct tts_stage **out, const struct tts_setup *setup,
                                   const char *path, bool raw, struct tts_error *err)
{
    static const struct tts_stage_ops ops = {sizeof(struct writer), write_packet,
                                             .finish = finish_writer,
                                             .release = tts_writer_release};
    TTS_TRY(tts_writer_new(out, &ops, setup, path, true, err));
    ((struct writer *)*out)->raw = raw;
    return TTS_OK;
}
