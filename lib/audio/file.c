/* Audio files, through libsndfile. It writes through our callbacks, because its encoders do not all
 * notice a failed write, and would append to a pipe what they meant for the header. */
#include <errno.h>
#include <sndfile.h>
#include <string.h>

#include "audio/codec.h"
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

static void suit_speech(struct encoder *e)
{
    double level = (e->format->code & SF_FORMAT_SUBMASK) == SF_FORMAT_VORBIS ? 0.7 : 0.375;
    e->lib.sf_command(e->file, SFC_SET_COMPRESSION_LEVEL, &level, sizeof level);
}

static enum tts_status open_encoder(struct encoder *e, const struct tts_audio_format *format)
{
    static const int codes[TTS_TAGS] = {SF_STR_TITLE, SF_STR_ARTIST, SF_STR_ALBUM,
                                        SF_STR_TRACKNUMBER, SF_STR_GENRE};
    SF_VIRTUAL_IO io = {get_size, seek, read_nothing, write_bytes, tell};
    SF_INFO info = {.samplerate = (int)format->rate_hz,
                    .channels = (int)format->nchannels,
                    .format = e->format->code};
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
        suit_speech(e);
    for (size_t i = 0; e->tags && i < TTS_TAGS; i++)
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
    /* Left alone, a FLAC file with no samples has no header either. */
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
    if (format->codec)
        return tts_coded_file_new(out, setup, path, format->codec, tags, err);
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
