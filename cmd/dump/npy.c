/* NumPy's .npy: a magic string, a version, and a Python dict that describes the bytes after it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dsp/mel.h"
#include "dump/view.h"
#include "stream/frames.h"
#include "stream/parser.h"
#include "stream/writer.h"

#define MAGIC "\x93NUMPY"

enum { HEADER_SIZE = 128, FILE_MAX = 1 << 30, PIECE_FRAMES = 256 };

struct writer {
    struct tts_writer base;
    size_t width, nframes;
};

static enum tts_status write_frames(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct writer *writer = (struct writer *)stage;
    if (packet->kind == TTS_PACKET_HEADER) {
        size_t width = ((const struct tts_frames_header *)packet->data)->width;
        if (writer->nframes && width != writer->width)
            return TTS_FAIL(&stage->error, "one array cannot hold frames %zu wide and %zu wide",
                            writer->width, width);
        writer->width = width;
    }
    if (packet->kind != TTS_PACKET_FRAMES && packet->kind != TTS_PACKET_SENTENCE)
        return TTS_OK;
    tts_buffer_add(&writer->base.pending, packet->data, packet->size);
    writer->nframes += packet->size / sizeof(float) / writer->width;
    /* The header holds the count, so a pipe must wait for the end. */
    return writer->base.file.seekable ? tts_writer_flush(&writer->base) : TTS_OK;
}

static enum tts_status finish_writer(struct tts_stage *stage)
{
    struct writer *writer = (struct writer *)stage;
    char header[HEADER_SIZE] = MAGIC "\1\0\x76";
    int size = 10 + snprintf(header + 10, HEADER_SIZE - 10,
                             "{'descr': '<f4', 'fortran_order': False, 'shape': (%zu, %zu), }",
                             writer->nframes, writer->width);
    memset(header + size, ' ', (size_t)(HEADER_SIZE - size));
    header[HEADER_SIZE - 1] = '\n';
    if (writer->base.file.size)
        TTS_TRY(tts_outfile_patch(&writer->base.file, 0, header, sizeof header, &stage->error));
    else if (!writer->base.pending.failed)
        memcpy(writer->base.pending.data, header, sizeof header);
    return tts_writer_finish(stage);
}

enum tts_status tts_npy_writer_new(struct tts_stage **out, const struct tts_setup *setup,
                                   const char *path, struct tts_error *err)
{
    static const struct tts_stage_ops ops = {sizeof(struct writer), write_frames,
                                             .finish = finish_writer,
                                             .release = tts_writer_release};
    TTS_TRY(tts_writer_new(out, &ops, setup, path, true, err));
    struct writer *writer = (struct writer *)*out;
    writer->width = TTS_MEL_BANDS;
    tts_buffer_add(&writer->base.pending, (const char[HEADER_SIZE]){}, HEADER_SIZE);
    return TTS_OK;
}

/* The array may be stored band by band, so the whole file is read before any frame is emitted. */
struct reader {
    struct tts_parser base;
    const char *values; /* null until the header has been read, and after the last frame */
    size_t value_size, nframes, nsent;
    bool by_band;
};

static enum tts_status read_bytes(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct tts_buffer *bytes = &((struct tts_parser *)stage)->bytes;
    tts_buffer_add(bytes, packet->data, packet->size);
    if (bytes->failed)
        return TTS_NO_MEMORY(&stage->error);
    if (memcmp(bytes->data, MAGIC, TTS_MIN(bytes->size, strlen(MAGIC))) != 0)
        return TTS_FAIL(&stage->error, "the input is not a .npy file");
    return bytes->size <= FILE_MAX ? TTS_OK
                                   : TTS_FAIL(&stage->error, "the .npy file is over 1 GiB");
}

/* What follows the key and its colon, or "". */
static const char *value_of(const char *dict, const char *key)
{
    const char *at = strstr(dict, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "': ") : "";
}

static enum tts_status read_dict(struct reader *reader, const char *dict)
{
    struct tts_error *err = &reader->base.stage.error;
    const char *type = value_of(dict, "descr"), *shape = value_of(dict, "shape");
    if (strncmp(type, "<f4'", 4) != 0 && strncmp(type, "<f8'", 4) != 0)
        return TTS_FAIL(err, "the array is of type '%.*s', and must be float32 or float64",
                        (int)TTS_MIN(strcspn(type, "'"), 16), type);
    reader->value_size = (size_t)(type[2] - '0');
    /* The last two dimensions, after any that are 1. */
    size_t sizes[2] = {1, 1};
    bool flat = *shape == '(';
    char *at = (char *)shape + strspn(shape, "(, ");
    for (; flat && *at >= '0' && *at <= '9'; at += strspn(at, "(, ")) {
        flat = sizes[0] == 1;
        sizes[0] = sizes[1];
        sizes[1] = strtoul(at, &at, 10);
    }
    if (!flat || (sizes[0] != TTS_MEL_BANDS && sizes[1] != TTS_MEL_BANDS))
        return TTS_FAIL(err, "the array's shape is %.*s, and must be (frames, 80) or (80, frames)",
                        (int)TTS_MIN(strcspn(shape, ")") + 1, 64), shape);
    bool bands_first = sizes[1] != TTS_MEL_BANDS;
    reader->nframes = sizes[bands_first ? 1 : 0];
    reader->by_band = bands_first != (*value_of(dict, "fortran_order") == 'T');
    return TTS_OK;
}

static enum tts_status finish_reader(struct tts_stage *stage)
{
    struct reader *reader = (struct reader *)stage;
    struct tts_buffer *bytes = &reader->base.bytes;
    if (!bytes->size)
        return tts_stage_emit(stage, TTS_PACKET_HEADER, &tts_mel_header, sizeof tts_mel_header);
    uint32_t dict_size = 0;
    size_t dict_at = bytes->size > 12 && bytes->data[6] == 1 ? 10 : 12;
    if (bytes->size > 12)
        memcpy(&dict_size, bytes->data + 8, dict_at - 8);
    if (!dict_size || dict_size > bytes->size - dict_at)
        return TTS_FAIL(&stage->error, "the .npy file is cut short in its header");
    bytes->data[dict_at + dict_size - 1] = '\0';
    TTS_TRY(read_dict(reader, bytes->data + dict_at));
    size_t size = bytes->size - dict_at - dict_size,
           frame_size = TTS_MEL_BANDS * reader->value_size;
    if (size % frame_size || size / frame_size != reader->nframes)
        return TTS_FAIL(
            &stage->error,
            "the .npy file is cut short or overlong: its shape has %zu frames, and its bytes %zu",
            reader->nframes, size / frame_size);
    reader->values = bytes->data + dict_at + dict_size;
    return tts_stage_emit(stage, TTS_PACKET_HEADER, &tts_mel_header, sizeof tts_mel_header);
}

static double value_at(const struct reader *reader, size_t frame, size_t band)
{
    union {
        float narrow;
        double wide;
    } value;
    size_t index = reader->by_band ? band * reader->nframes + frame : frame * TTS_MEL_BANDS + band;
    memcpy(&value, reader->values + index * reader->value_size, reader->value_size);
    return reader->value_size == sizeof(float) ? value.narrow : value.wide;
}

static enum tts_status give_frames(struct tts_stage *stage, enum tts_wait)
{
    struct reader *reader = (struct reader *)stage;
    if (!reader->values)
        return TTS_AGAIN;
    float frames[PIECE_FRAMES][TTS_MEL_BANDS];
    size_t count = TTS_MIN(reader->nframes - reader->nsent, PIECE_FRAMES);
    for (size_t i = 0; i < count; i++, reader->nsent++) {
        for (size_t band = 0; band < TTS_MEL_BANDS; band++) {
            double value = value_at(reader, reader->nsent, band);
            if (!(fabs(value) <= TTS_VALUE_MAX))
                return TTS_FAIL(&stage->error,
                                "frame %zu of the array holds %g, which is not log-mel",
                                reader->nsent, value);
            frames[i][band] = (float)value;
        }
    }
    if (reader->nsent == reader->nframes)
        reader->values = nullptr;
    return tts_stage_emit(stage, reader->values ? TTS_PACKET_FRAMES : TTS_PACKET_SENTENCE, frames,
                          count * sizeof *frames);
}

const struct tts_stage_ops tts_npy_reader = {sizeof(struct reader), read_bytes, give_frames,
                                             finish_reader, .release = tts_parser_release};
