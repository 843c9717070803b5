#include "stream/frames.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "dsp/mel.h"
#include "stream/parser.h"
#include "stream/writer.h"

/* A stream is of the first version until it needs the second, so that every reader takes a stream
 * of one voice. */
enum { ONE_VOICE = 1, MANY_VOICES = 2 };
enum { RECORD_MAX = 1 << 20, WIDTH_MAX = 1024, HOP_MAX = 8192 };

const struct tts_frames_header tts_mel_header = {TTS_MEL_BANDS, TTS_MEL_RATE_HZ, TTS_MEL_HOP,
                                                 TTS_MEL_SPACE, ""};

struct preamble {
    [[gnu::nonstring]] char magic[12];
    uint32_t version;
};
#define MAGIC "\x89tts-frames\n"

struct record {
    uint32_t kind, size;
};

struct reader {
    struct tts_parser base;
    uint32_t version; /* 0 until the preamble has come */
    uint32_t width;   /* 0 until the header has come */
    size_t ngain_changes;
    bool in_sentence, in_frames; /* a record of this sentence has come; and one of its frames */
    bool ended;
};

static bool is_text(const char *text, size_t capacity)
{
    return memchr(text, '\0', capacity) && !text[tts_utf8_span(text)];
}

/* Each of the checks returns what is wrong, or null. */

static const char *check_header(struct reader *reader, const struct tts_packet *packet)
{
    const struct tts_frames_header *header = packet->data;
    if (packet->size != sizeof *header || !is_text(header->space, sizeof header->space) ||
        !memchr(header->voice, '\0', sizeof header->voice))
        return "a malformed header";
    if (!header->width || header->width > WIDTH_MAX || !header->hop || header->hop > HOP_MAX ||
        !header->rate_hz)
        return "a header with an impossible width, rate or hop";
    if (reader->width && reader->version == ONE_VOICE)
        return "a second header";
    if (reader->in_sentence)
        return "a header inside a sentence";
    reader->width = header->width;
    return nullptr;
}

static const char *check_frames(struct reader *reader, const struct tts_packet *packet)
{
    if (packet->size % (reader->width * sizeof(float)))
        return "a record with part of a frame";
    const float *values = packet->data;
    int wild = 0;
    for (size_t i = 0; i < packet->size / sizeof(float); i++)
        wild |= !(fabsf(values[i]) <= TTS_VALUE_MAX);
    reader->in_frames = packet->kind == TTS_PACKET_FRAMES;
    reader->ngain_changes = 0;
    return wild ? "a value that is NaN, infinite or beyond 1000" : nullptr;
}

static const char *check_word(const struct tts_packet *packet)
{
    const struct tts_word *word = packet->data;
    size_t size = packet->size - sizeof *word;
    bool good = packet->size >= sizeof *word && size <= TTS_SPELLING_MAX &&
                word->begin_byte <= word->end_byte && word->begin <= word->end &&
                word->end <= UINT32_MAX && tts_utf8_span(tts_word_spelling(packet)) == size;
    return good ? nullptr : "a malformed word";
}

static const char *check_pause(const struct tts_packet *packet)
{
    const struct tts_pause *pause = packet->data;
    bool good = packet->size == sizeof *pause && pause->seconds >= 0 &&
                pause->seconds <= TTS_MAX_PAUSE_S && pause->sentences >= 0 &&
                pause->sentences <= 10;
    return good ? nullptr : "a malformed pause";
}

static const char *check_gain_change(struct reader *reader, const struct tts_packet *packet)
{
    const struct tts_gain_change *change = packet->data;
    bool good = packet->size == sizeof *change && change->volume >= 0 &&
                change->volume <= TTS_MAX_VOLUME && change->rate >= 0.25f && change->rate <= 4;
    if (!good)
        return "a malformed tone";
    return ++reader->ngain_changes > TTS_GAIN_CHANGES_MAX ? "too many tones" : nullptr;
}

static const char *check(struct reader *reader, const struct tts_packet *packet)
{
    if (packet->kind == TTS_PACKET_HEADER)
        return check_header(reader, packet);
    if (!reader->width)
        return "a record before the header";
    reader->in_sentence = packet->kind != TTS_PACKET_SENTENCE;
    switch (packet->kind) {
    case TTS_PACKET_GAIN:
        return reader->in_frames ? "a tone after frames" : check_gain_change(reader, packet);
    case TTS_PACKET_WORD:
    case TTS_PACKET_MARK:
        return check_word(packet);
    case TTS_PACKET_PAUSE:
        return reader->in_frames ? "a pause inside a sentence" : check_pause(packet);
    default:
        return check_frames(reader, packet);
    }
}

static enum tts_status damaged(struct reader *reader, const char *fault)
{
    return TTS_FAIL(&reader->base.stage.error,
                    "the frame stream is damaged: at byte %llu it has %s",
                    (unsigned long long)reader->base.offset, fault);
}

static enum tts_status read_preamble(struct reader *reader, const char *at, size_t size,
                                     size_t *used)
{
    struct tts_error *err = &reader->base.stage.error;
    struct preamble found;
    if (memcmp(at, MAGIC, TTS_MIN(size, sizeof found.magic)) != 0)
        return TTS_FAIL(err, "the input is not a frame stream, such as tts-acoustic writes");
    if (size < sizeof found)
        return TTS_OK;
    memcpy(&found, at, sizeof found);
    if (found.version != ONE_VOICE && found.version != MANY_VOICES)
        return TTS_FAIL(err, "the frame stream is of version %u, and this program reads up to %d",
                        found.version, MANY_VOICES);
    reader->version = found.version;
    *used = sizeof found;
    return TTS_OK;
}

static enum tts_status read_record(struct tts_parser *parser, const char *at, size_t size,
                                   size_t *used)
{
    struct reader *reader = (struct reader *)parser;
    if (!reader->version)
        return read_preamble(reader, at, size, used);
    struct record record;
    if (reader->ended)
        return damaged(reader, "data after its end");
    if (size < sizeof record)
        return TTS_OK;
    memcpy(&record, at, sizeof record);
    if (memcmp(at, MAGIC, sizeof record) == 0)
        return read_preamble(reader, at, size, used);
    if (record.kind < TTS_PACKET_HEADER || record.kind > TTS_PACKET_GAIN)
        return damaged(reader, "a record of an unknown type");
    if (record.size > RECORD_MAX)
        return damaged(reader, "a record of over 1 MiB");
    if (size - sizeof record < record.size)
        return TTS_OK;
    *used = sizeof record + record.size;
    if (record.kind == TTS_PACKET_END) {
        reader->ended = true;
        bool early = !reader->width || reader->in_frames || record.size;
        return early ? damaged(reader, "a misplaced end") : TTS_OK;
    }
    struct tts_node *node = tts_node_new(
        &(struct tts_packet){.kind = record.kind, .data = at + sizeof record, .size = record.size});
    if (!node)
        return TTS_NO_MEMORY(&parser->stage.error);
    const char *fault = check(reader, &node->packet);
    if (fault) {
        free(node);
        return damaged(reader, fault);
    }
    tts_fifo_put(&parser->stage.made, node);
    return TTS_OK;
}

static enum tts_status read_bytes(struct tts_stage *stage, const struct tts_packet *packet)
{
    return tts_parser_push(stage, packet, read_record);
}

static enum tts_status finish_reader(struct tts_stage *stage)
{
    struct reader *reader = (struct reader *)stage;
    unsigned long long size = reader->base.offset + reader->base.bytes.size;
    if (size && !reader->ended)
        return TTS_FAIL(&stage->error, "the frame stream is cut short after %llu bytes", size);
    return TTS_OK;
}

const struct tts_stage_ops tts_frames_reader = {sizeof(struct reader), read_bytes, nullptr,
                                                finish_reader, .release = tts_parser_release};

struct writer {
    struct tts_writer base;
    uint32_t version; /* 0 until the first header */
};

/* The second header raises the version: in a file at its start too, so that a reader of the first
 * version can say why it must refuse. */
static enum tts_status raise_version(struct writer *writer)
{
    struct preamble preamble = {MAGIC, ++writer->version};
    tts_buffer_add(&writer->base.pending, &preamble, sizeof preamble);
    if (writer->version == ONE_VOICE)
        return TTS_OK;
    return tts_outfile_patch(&writer->base.file, 0, &preamble, sizeof preamble,
                             &writer->base.stage.error);
}

static enum tts_status write_record(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct tts_writer *writer = (struct tts_writer *)stage;
    struct record record = {packet->kind, (uint32_t)packet->size};
    if (packet->kind == TTS_PACKET_HEADER && ((struct writer *)stage)->version < MANY_VOICES)
        TTS_TRY(raise_version((struct writer *)stage));
    tts_buffer_add(&writer->pending, &record, sizeof record);
    tts_buffer_add(&writer->pending, packet->data, packet->size);
    return tts_is_annotation(packet->kind) ? TTS_OK : tts_writer_flush(writer);
}

static enum tts_status finish_writer(struct tts_stage *stage)
{
    TTS_TRY(write_record(stage, &(struct tts_packet){.kind = TTS_PACKET_END}));
    return tts_writer_finish(stage);
}

const struct tts_stage_ops tts_frames_writer = {
    sizeof(struct writer), write_record, .finish = finish_writer, .release = tts_writer_release,
    .open = tts_writer_open_binary};
