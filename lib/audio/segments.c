/* Encodes a file in segments, side by side. Each has an encoder of its own, which starts a little
 * early so that its state has settled by the join, and each join is put at a quiet place. The joins
 * depend on the samples alone, so the bytes are the same for any number of threads.
 *
 * What is read as it is written cannot wait for a segment to fill, and so is all one segment. */
#include <stdlib.h>
#include <string.h>

#include "audio/codec.h"

enum { SHORTEST_S = 8, LONGEST_S = 16 };
/* In frames: how far an encoder reads on each side of its segment, and how far it is to be quiet on
 * each side of a join. */
enum { OVERLAP = 8, QUIET = 3 };
/* Threads wait for one another at the end of each batch of segments. */
enum { SEGMENTS_PER_THREAD = 12, BATCH_MAX = 128 };

/* Frames and packets are counted from the start of the file. */
struct segment {
    uint64_t begin, end; /* of the packets that are kept */
    uint64_t next_frame, next_packet;
    void *encoder;
    struct tts_buffer packets;
    bool failed;
};

struct segmenter {
    struct tts_writer base;
    const struct tts_codec *codec;
    struct tts_coded_file file;
    struct tts_buffer samples; /* int16_t, from the frame `first_held` on */
    uint64_t first_held;
    size_t batch_size, nclosed;             /* segments that have an end, and are to be encoded */
    struct segment segments[BATCH_MAX + 1]; /* the one after those is still open */
};

void tts_codec_add_packet(struct tts_buffer *packets, const void *packet, size_t size)
{
    tts_buffer_add(packets, &size, sizeof size);
    tts_buffer_add(packets, packet, size);
}

static const char *next_packet(const char **at, size_t *size)
{
    memcpy(size, *at, sizeof *size);
    *at += sizeof *size + *size;
    return *at - *size;
}

static struct segment segment_from(uint64_t begin)
{
    uint64_t first = begin - TTS_MIN(begin, OVERLAP);
    return (struct segment){begin, UINT64_MAX, first, .next_packet = first};
}

/* There is silence after the last sample. */
static void read_frame(const struct segmenter *s, uint64_t frame, int16_t *out)
{
    size_t size = s->file.frame_size * sizeof *out, offset = (frame - s->first_held) * size;
    memset(out, 0, size);
    if (offset < s->samples.size)
        memcpy(out, s->samples.data + offset, TTS_MIN(size, s->samples.size - offset));
}

/* Goes on until the segment has all its packets, or has come to that frame. */
static void encode_until(const struct segmenter *s, struct segment *segment, uint64_t end_frame)
{
    if (!segment->encoder && !(segment->encoder = s->codec->encoder_new(&s->file)))
        segment->failed = true;
    int16_t frame[TTS_CODEC_FRAME_MAX];
    struct tts_buffer made = {};
    while (!segment->failed && segment->next_packet < segment->end &&
           segment->next_frame < end_frame) {
        bool follows_join = segment->begin && segment->next_frame == segment->begin;
        read_frame(s, segment->next_frame++, frame);
        tts_buffer_cut(&made, 0);
        segment->failed =
            !s->codec->encode(&s->file, segment->encoder, frame, follows_join, &made) ||
            made.failed;
        for (const char *at = tts_buffer_text(&made), *end = at + made.size;
             !segment->failed && at < end; segment->next_packet++) {
            size_t size;
            const char *packet = next_packet(&at, &size);
            if (segment->next_packet >= segment->begin && segment->next_packet < segment->end)
                tts_codec_add_packet(&segment->packets, packet, size);
        }
    }
    tts_buffer_free(&made);
}

static void free_encoder(const struct segmenter *s, struct segment *segment)
{
    if (segment->encoder)
        s->codec->encoder_free(&s->file, segment->encoder);
    segment->encoder = nullptr;
}

static void encode_segment(void *self, size_t number)
{
    struct segmenter *s = self;
    encode_until(s, &s->segments[number], UINT64_MAX);
    free_encoder(s, &s->segments[number]);
}

static enum tts_status write_packets(struct segmenter *s, struct segment *segment, bool ends_file)
{
    struct tts_error *err = &s->base.stage.error;
    if (segment->failed || segment->packets.failed)
        return TTS_NO_MEMORY(err);
    for (const char *at = tts_buffer_text(&segment->packets), *end = at + segment->packets.size;
         at < end;) {
        size_t size;
        const char *packet = next_packet(&at, &size);
        TTS_TRY(s->codec->write(&s->file, packet, size, ends_file && at == end, err));
    }
    tts_buffer_free(&segment->packets);
    return tts_writer_flush(&s->base);
}

static void drop_before(struct segmenter *s, uint64_t frame)
{
    tts_buffer_drop(&s->samples, (frame - s->first_held) * s->file.frame_size * sizeof(int16_t));
    s->first_held = frame;
}

static enum tts_status encode_batch(struct segmenter *s, bool ends_file)
{
    const struct tts_setup *setup = s->base.stage.setup;
    if (setup->share_work && s->nclosed > 1)
        setup->share_work(setup, s->nclosed, encode_segment, s);
    else
        for (size_t i = 0; i < s->nclosed; i++)
            encode_segment(s, i);
    for (size_t i = 0; i < s->nclosed; i++)
        TTS_TRY(write_packets(s, &s->segments[i], ends_file && i + 1 == s->nclosed));
    s->segments[0] = s->segments[s->nclosed];
    s->nclosed = 0;
    return TTS_OK;
}

/* The first of the quietest places from one frame to another. */
static uint64_t find_join(const struct segmenter *s, uint64_t first, uint64_t last)
{
    size_t frame_size = s->file.frame_size;
    uint64_t best = first, least = UINT64_MAX;
    for (uint64_t frame = first; frame <= last && least; frame++) {
        /* A packet holds the sound of somewhat earlier samples than its frame's. */
        const int16_t *samples = (const int16_t *)s->samples.data +
                                 (frame - QUIET - s->first_held) * frame_size - s->file.delay;
        uint64_t sum = 0;
        for (size_t i = 0; i < 2 * frame_size * QUIET; i++)
            sum += (uint64_t)abs(samples[i]);
        if (sum < least) {
            least = sum;
            best = frame;
        }
    }
    return best;
}

static enum tts_status close_segments(struct segmenter *s, uint64_t nframes)
{
    uint64_t frames_per_s = s->file.rate_hz / s->file.frame_size;
    for (;;) {
        struct segment *open = &s->segments[s->nclosed];
        uint64_t latest = open->begin + LONGEST_S * frames_per_s;
        if (nframes < latest + OVERLAP)
            return TTS_OK;
        open->end = find_join(s, open->begin + SHORTEST_S * frames_per_s, latest);
        s->segments[++s->nclosed] = segment_from(open->end);
        if (s->nclosed == s->batch_size) {
            TTS_TRY(encode_batch(s, false));
            drop_before(s, s->segments[0].next_frame);
        }
    }
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct segmenter *s = (struct segmenter *)stage;
    if (packet->kind == TTS_PACKET_FORMAT) {
        s->file.rate_hz = ((const struct tts_audio_format *)packet->data)->rate_hz;
        TTS_TRY(s->codec->open(&s->file, &stage->error));
        return tts_writer_flush(&s->base);
    }
    if (packet->kind != TTS_PACKET_SAMPLES)
        return TTS_OK;
    tts_buffer_add(&s->samples, packet->data, packet->size);
    if (s->samples.failed)
        return TTS_NO_MEMORY(&stage->error);
    s->file.nsamples += packet->size / sizeof(int16_t);
    uint64_t nframes = s->file.nsamples / s->file.frame_size;
    if (s->base.file.seekable)
        return close_segments(s, nframes);
    encode_until(s, s->segments, nframes);
    TTS_TRY(write_packets(s, s->segments, false));
    drop_before(s, nframes);
    return TTS_OK;
}

static enum tts_status finish(struct tts_stage *stage)
{
    struct segmenter *s = (struct segmenter *)stage;
    const struct tts_coded_file *file = &s->file;
    if (file->frame_size) {
        s->segments[s->nclosed].end =
            (file->nsamples + file->delay + file->frame_size - 1) / file->frame_size;
        s->segments[++s->nclosed] = (struct segment){};
        TTS_TRY(encode_batch(s, true));
    }
    return tts_writer_finish(stage);
}

static void release(struct tts_stage *stage)
{
    struct segmenter *s = (struct segmenter *)stage;
    for (size_t i = 0; i <= s->nclosed; i++) {
        free_encoder(s, &s->segments[i]);
        tts_buffer_free(&s->segments[i].packets);
    }
    if (s->file.state && s->codec->release)
        s->codec->release(&s->file);
    free(s->file.state);
    tts_buffer_free(&s->samples);
    tts_writer_release(stage);
}

enum tts_status tts_coded_file_new(struct tts_stage **out, const struct tts_setup *setup,
                                   const char *path, const struct tts_codec *codec,
                                   const struct tts_tags *tags, struct tts_error *err)
{
    static const struct tts_stage_ops ops = {sizeof(struct segmenter), push, .finish = finish,
                                             .release = release};
    TTS_TRY(tts_writer_new(out, &ops, setup, path, true, err));
    struct segmenter *s = (struct segmenter *)*out;
    size_t nthreads = setup->options.threads ? setup->options.threads : tts_usable_cpus();
    s->batch_size = nthreads > 1 ? TTS_MIN(nthreads * SEGMENTS_PER_THREAD, BATCH_MAX) : 1;
    s->segments[0] = segment_from(0);
    s->codec = codec;
    s->file = (struct tts_coded_file){&s->base, tags, .state = calloc(1, codec->state_size)};
    return s->file.state ? codec->load(&s->file, err) : TTS_NO_MEMORY(err);
}
