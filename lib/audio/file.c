/* Audio files, through libsndfile. It writes through our callbacks, because its encoders do not all
 * notice a failed write, and would append to a pipe what they meant for the header. */
#include <errno.h>
#include <sndfile.h>
#include <string.h>

#include "audio/audio.h"
#include "base/system.h"
#include "stream/wav.h"
#include "stream/writer.h"

#define FUNCTIONS(X) \
    X(sf_open_virtual) X(sf_write_short) X(sf_command) X(sf_strerror) X(sf_close) X(sf_set_string)

enum { WAV = SF_FORMAT_WAV | SF_FORMAT_PCM_16, RF64 = SF_FORMAT_RF64 | SF_FORMAT_PCM_16 };

struct encoder {
    struct tts_writer base;
    struct {
        FUNCTIONS(TTS_LIBRARY_POINTER)
    } lib;
    const struct tts_file_format *format;
    const struct tts_tags *tags;
    SNDFILE *file;
    sf_count_t position;
    bool failed, abandoned;
};

static sf_count_t get_size(void *self)
{
    return (sf_count_t)((struct encoder *)self)->base.file.size;
}

static sf_count_t tell(void *self)
{
    return ((struct encoder *)self)->position;
}

static sf_count_t seek(sf_count_t offset, int whence, void *self)
{
    if (whence == SEEK_CUR)
        offset += tell(self);
    else if (whence == SEEK_END)
        offset += get_size(self);
    return ((struct encoder *)self)->position = offset;
}

static sf_count_t read_nothing(void *data, sf_count_t size, void *self)
{
    (void)data, (void)size, (void)self;
    return 0;
}

static sf_count_t write_bytes(const void *data, sf_count_t size, void *self)
{
    struct encoder *e = self;
    struct tts_outfile *file = &e->base.file;
    struct tts_error *err = &e->base.stage.error;
    size_t over = (size_t)TTS_MAX(0, TTS_MIN(size, get_size(e) - e->position));
    if (!e->failed && !e->abandoned)
        e->failed =
            (over && tts_outfile_patch(file, (uint64_t)e->position, data, over, err) != TTS_OK) ||
            tts_outfile_write(file, (const char *)data + over, (size_t)size - over, err) != TTS_OK;
    e->position += size;
    return size;
}

static void add_id3_size(struct tts_buffer *out, size_t size)
{
    for (int shift = 21; shift >= 0; shift -= 7)
        tts_buffer_add(out, &(char){(char)(size >> shift & 0x7F)}, 1);
}

/* libsndfile would label UTF-8 as Latin-1. The encoder's file then begins after the tag. */
static enum tts_status write_id3(struct encoder *e)
{
    static const char *const frames[TTS_TAGS] = {"TIT2", "TPE1", "TALB", "TRCK", "TCON"};
    enum { HEADER = 10, UTF8 = 3 };
    struct tts_buffer *out = &e->base.pending;
    size_t size = 0;
    for (size_t i = 0; i < TTS_TAGS; i++)
        size += *e->tags->values[i] ? HEADER + 1 + strlen(e->tags->values[i]) : 0;
    tts_buffer_add(out, "ID3\4\0\0", 6);
    add_id3_size(out, size);
    for (size_t i = 0; i < TTS_TAGS; i++) {
        if (!*e->tags->values[i])
            continue;
        tts_buffer_string(out, frames[i]);
        add_id3_size(out, 1 + strlen(e->tags->values[i]));
        tts_buffer_add(out, (char[]){0, 0, UTF8}, 3);
        tts_buffer_string(out, e->tags->values[i]);
    }
    TTS_TRY(tts_writer_flush(&e->base));
    e->base.file.origin += e->base.file.size;
    e->base.file.size = 0;
    return TTS_OK;
}

/* libsndfile sets a bit rate by a level from 0, for the highest that the format has, to 1. MP3's
 * range of bit rates depends on the sample rate. */
static double mp3_level(unsigned rate_hz)
{
    enum { WANTED_KBPS = 48 };
    double most_kbps = rate_hz >= 16000 ? 160 : 64, least_kbps = 8;
    if (rate_hz >= 32000) {
        most_kbps = 320;
        least_kbps = 32;
    }
    return (most_kbps - WANTED_KBPS - 0.01) / (most_kbps - least_kbps);
}

static void suit_speech(struct encoder *e, unsigned rate_hz)
{
    int codec = e->format->code & SF_FORMAT_SUBMASK, mode = SF_BITRATE_MODE_CONSTANT;
    double level = codec == SF_FORMAT_VORBIS ? 0.7 : 0.375;
    if (codec == SF_FORMAT_MPEG_LAYER_III)
        level = mp3_level(rate_hz);
    e->lib.sf_command(e->file, SFC_SET_COMPRESSION_LEVEL, &level, sizeof level);
    if (codec == SF_FORMAT_MPEG_LAYER_III)
        e->lib.sf_command(e->file, SFC_SET_BITRATE_MODE, &mode, sizeof mode);
}

static enum tts_status open_encoder(struct encoder *e, const struct tts_audio_format *format)
{
    static const int codes[TTS_TAGS] = {SF_STR_TITLE, SF_STR_ARTIST, SF_STR_ALBUM,
                                        SF_STR_TRACKNUMBER, SF_STR_GENRE};
    SF_VIRTUAL_IO io = {get_size, seek, read_nothing, write_bytes, tell};
    SF_INFO info = {.samplerate = (int)format->rate_hz,
                    .channels = (int)format->nchannels,
                    .format = e->format->code};
    bool mp3 = (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG;
    if (mp3 && e->tags)
        TTS_TRY(write_id3(e));
    /* libsndfile keeps the fault of the last opening, and some of its codecs' tables, in globals.
     */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    e->file = e->lib.sf_open_virtual(&io, SFM_WRITE, &info, e);
    pthread_mutex_unlock(&lock);
    if (!e->file)
        return TTS_FAIL(&e->base.stage.error, "cannot encode %s: %s", e->format->name,
                        e->lib.sf_strerror(nullptr));
    if (e->tags)
        suit_speech(e, format->rate_hz);
    for (size_t i = 0; e->tags && i < TTS_TAGS && !mp3; i++)
        if (*e->tags->values[i])
            e->lib.sf_set_string(e->file, codes[i], e->tags->values[i]);
    return e->failed ? TTS_FAILED : TTS_OK;
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct encoder *e = (struct encoder *)stage;
    if (packet->kind == TTS_PACKET_FORMAT)
        return open_encoder(e, packet->data);
    if (packet->kind != TTS_PACKET_SAMPLES)
        return TTS_OK;
    if (e->format->code == WAV && e->base.file.size + packet->size > UINT32_MAX)
        return TTS_FAIL(&stage->error,
                        "%s would pass the 4 GiB that WAV can hold: use rf64 or flac",
                        e->base.file.name);
    sf_count_t count = (sf_count_t)(packet->size / sizeof(int16_t));
    if (e->lib.sf_write_short(e->file, packet->data, count) != count && !e->failed)
        return TTS_FAIL(&stage->error, "cannot encode %s: %s", e->format->name,
                        e->lib.sf_strerror(e->file));
    return e->failed ? TTS_FAILED : TTS_OK;
}

static enum tts_status finish(struct tts_stage *stage)
{
    struct encoder *e = (struct encoder *)stage;
    /* Left alone, a FLAC or MP3 file with no samples has no header either. */
    if (e->file && !e->base.file.size && (e->format->code & SF_FORMAT_TYPEMASK) != SF_FORMAT_OGG)
        e->lib.sf_command(e->file, SFC_UPDATE_HEADER_NOW, nullptr, 0);
    /* sf_close drops its codec's faults. Our callback has seen those in writing. */
    errno = 0;
    int fault = e->file ? e->lib.sf_close(e->file) : 0;
    e->file = nullptr;
    if (errno == ENOMEM && !e->failed)
        return TTS_NO_MEMORY(&stage->error);
    if (fault && !e->failed)
        return TTS_FAIL(&stage->error, "cannot finish encoding %s", e->base.file.name);
    return e->failed ? TTS_FAILED : tts_writer_finish(stage);
}

static void release(struct tts_stage *stage)
{
    struct encoder *e = (struct encoder *)stage;
    e->abandoned = true;
    if (e->file)
        e->lib.sf_close(e->file);
    tts_writer_release(stage);
}

enum tts_status tts_audio_file_new(struct tts_stage **out, const struct tts_setup *setup,
                                   const char *path, const struct tts_file_format *format,
                                   const struct tts_tags *tags, struct tts_error *err)
{
    static const struct tts_stage_ops ops = {sizeof(struct encoder), push, .finish = finish,
                                             .release = release};
    if ((format->code & SF_FORMAT_SUBMASK) == SF_FORMAT_OPUS)
        return tts_opus_file_new(out, setup, path, tags, err);
    /* What may be read as it is written gets a header that suits a stream. */
    if (format->code == SF_FORMAT_RAW || (format->code == WAV && !tts_outfile_is_regular(path)))
        return tts_wav_writer_new(out, setup, path, format->code == SF_FORMAT_RAW, err);
    TTS_TRY(tts_writer_new(out, &ops, setup, path, true, err));
    struct encoder *e = (struct encoder *)*out;
    e->format = format;
    e->tags = tags;
    if (format->code == RF64 && !e->base.file.seekable)
        return TTS_FAIL(err,
                        "rf64 cannot be streamed: use wav, which as a stream has no limit of size");
    return TTS_LIBRARY_BIND(&e->lib, TTS_SNDFILE_LIBRARY, FUNCTIONS, err);
}
