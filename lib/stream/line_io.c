/* Lines in a pipe. */
#include <errno.h>
#include <string.h>

#include "base/encoding.h"
#include "stream/line.h"
#include "stream/parser.h"
#include "stream/writer.h"

struct reader {
    struct tts_parser base; /* its bytes are the line so far */
    uint64_t count;         /* of the lines before this one */
    bool after_return;      /* the last line ended with CR, and an LF may follow */
    bool begun;             /* the encoding is known */
    iconv_t decoder;        /* or null, for UTF-8 */
    struct tts_buffer held; /* bytes that are not yet decoded */
};

static enum tts_status end_line(struct reader *reader)
{
    const char *text = tts_buffer_text(&reader->base.bytes);
    size_t size = reader->base.bytes.size, mark = strncmp(text, "\uFEFF", 3) == 0 ? 3 : 0;
    struct tts_packet line = {TTS_PACKET_LINE, text + mark, size - mark, ++reader->count,
                              reader->base.offset + mark};
    TTS_TRY(tts_stage_forward(&reader->base.stage, &line));
    reader->base.offset += size + 1;
    tts_buffer_cut(&reader->base.bytes, 0);
    return TTS_OK;
}

static enum tts_status split(struct reader *reader, const char *at, size_t size)
{
    struct tts_stage *stage = &reader->base.stage;
    for (const char *end = at + size; at < end; at++) {
        bool second_half = reader->after_return && *at == '\n';
        reader->after_return = false;
        if (second_half) {
            reader->base.offset++;
            continue;
        }
        const char *first = at;
        while (at < end && *at != '\n' && *at != '\r')
            at++;
        tts_buffer_add(&reader->base.bytes, first, (size_t)(at - first));
        if (reader->base.bytes.failed)
            return TTS_NO_MEMORY(&stage->error);
        if (reader->base.bytes.size > TTS_LINE_MAX)
            return TTS_FAIL(&stage->error, "line %llu is over %d MiB; tts-normalize splits text",
                            (unsigned long long)reader->count + 1, TTS_LINE_MAX >> 20);
        if (at == end)
            break;
        reader->after_return = *at == '\r';
        TTS_TRY(end_line(reader));
    }
    return TTS_OK;
}

static enum tts_status bad_encoding(struct reader *reader)
{
    return TTS_FAIL(&reader->base.stage.error,
                    "line %llu is not in the encoding that the byte-order mark names",
                    (unsigned long long)reader->count + 1);
}

/* Leaves in `held` only the start of a character. */
static enum tts_status decode_held(struct reader *reader)
{
    char *in = reader->held.data;
    size_t left = reader->held.size;
    for (int fault = E2BIG; left && fault == E2BIG;) {
        char text[1024], *out = text;
        fault = iconv(reader->decoder, &in, &left, &out, &(size_t){sizeof text}) ? errno : 0;
        TTS_TRY(split(reader, text, (size_t)(out - text)));
        if (fault == EILSEQ)
            return bad_encoding(reader);
    }
    tts_buffer_drop(&reader->held, reader->held.size - left);
    return TTS_OK;
}

static enum tts_status begin(struct reader *reader)
{
    const char *text = tts_buffer_text(&reader->held),
               *encoding = tts_marked_encoding(text, reader->held.size);
    reader->begun = true;
    if (!encoding)
        return split(reader, text, reader->held.size);
    TTS_TRY(tts_decoder_open(&reader->decoder, "UTF-8", encoding, &reader->base.stage.error));
    return decode_held(reader);
}

static enum tts_status read_bytes(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct reader *reader = (struct reader *)stage;
    if (reader->begun && !reader->decoder)
        return split(reader, packet->data, packet->size);
    tts_buffer_add(&reader->held, packet->data, packet->size);
    if (reader->held.failed)
        return TTS_NO_MEMORY(&stage->error);
    if (reader->begun)
        return decode_held(reader);
    return tts_byte_order_mark_is_cut(reader->held.data, reader->held.size) ? TTS_OK
                                                                            : begin(reader);
}

static enum tts_status finish_reader(struct tts_stage *stage)
{
    struct reader *reader = (struct reader *)stage;
    if (!reader->begun)
        TTS_TRY(begin(reader));
    if (reader->decoder && reader->held.size)
        return bad_encoding(reader);
    return reader->base.bytes.size ? end_line(reader) : TTS_OK;
}

static void release_reader(struct tts_stage *stage)
{
    struct reader *reader = (struct reader *)stage;
    if (reader->decoder)
        iconv_close(reader->decoder);
    tts_buffer_free(&reader->held);
    tts_parser_release(stage);
}

const struct tts_stage_ops tts_line_reader = {sizeof(struct reader), read_bytes, nullptr,
                                              finish_reader, .release = release_reader};

static enum tts_status write_line(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct tts_writer *writer = (struct tts_writer *)stage;
    tts_buffer_add(&writer->pending, packet->data, packet->size);
    tts_buffer_char(&writer->pending, '\n');
    return tts_writer_flush(writer);
}

const struct tts_stage_ops tts_line_writer = {
    sizeof(struct tts_writer), write_line, .finish = tts_writer_finish,
    .release = tts_writer_release, .open = tts_writer_open_text};
