/* Opus, through libopusenc. libsndfile fixes the encoder's effort at its highest, which for speech
 * takes three times as long. */
#include <opusenc.h>

#include "audio/audio.h"
#include "base/system.h"
#include "stream/writer.h"

#define FUNCTIONS(X)                \
    X(ope_comments_create)          \
    X(ope_comments_add)             \
    X(ope_comments_destroy)         \
    X(ope_encoder_create_callbacks) \
    X(ope_encoder_ctl)              \
    X(ope_encoder_write) X(ope_encoder_drain) X(ope_encoder_destroy) X(ope_strerror)

/* Left to choose, it takes its coder for music. The one for speech, at its least effort, is about
 * as fast, and has a predicted MOS that is 0.1 higher. */
enum { BITS_PER_S = 32000, COMPLEXITY = 0 };

struct encoder {
    struct tts_writer base;
    struct {
        FUNCTIONS(TTS_LIBRARY_POINTER)
    } lib;
    const struct tts_tags *tags;
    OggOpusEnc *opus;
    bool has_samples;
};

static int take_page(void *self, const unsigned char *page, opus_int32 size)
{
    tts_buffer_add(&((struct encoder *)self)->base.pending, page, (size_t)size);
    return 0;
}

static int close_nothing([[maybe_unused]] void *self)
{
    return 0;
}

static int open_encoder(struct encoder *e, const struct tts_audio_format *format)
{
    OggOpusComments *comments = e->lib.ope_comments_create();
    int fault = comments ? OPE_OK : OPE_ALLOC_FAIL;
    const char *names[TTS_TAGS] = {"TITLE", "ARTIST", "ALBUM", "TRACKNUMBER", "GENRE"};
    for (size_t i = 0; e->tags && i < TTS_TAGS && !fault; i++)
        if (*e->tags->values[i])
            fault = e->lib.ope_comments_add(comments, names[i], e->tags->values[i]);
    if (!fault)
        e->opus = e->lib.ope_encoder_create_callbacks(&(OpusEncCallbacks){take_page, close_nothing},
                                                      e, comments, (opus_int32)format->rate_hz,
                                                      (int)format->nchannels, 0, &fault);
    if (comments)
        e->lib.ope_comments_destroy(comments);
    /* With no delay a stream's pages come as its sentences do; with one serial number it repeats.
     */
    static const opus_int32 settings[][2] = {{OPUS_SET_BITRATE_REQUEST, BITS_PER_S},
                                             {OPUS_SET_COMPLEXITY_REQUEST, COMPLEXITY},
                                             {OPUS_SET_SIGNAL_REQUEST, OPUS_SIGNAL_VOICE},
                                             {OPE_SET_DECISION_DELAY_REQUEST, 0},
                                             {OPE_SET_SERIALNO_REQUEST, 1}};
    for (size_t i = 0; i < TTS_COUNT(settings) && !fault; i++)
        fault = e->lib.ope_encoder_ctl(e->opus, settings[i][0], settings[i][1]);
    return fault;
}

static enum tts_status flush_or_fail(struct encoder *e, int fault)
{
    return fault ? TTS_FAIL(&e->base.stage.error, "cannot encode opus: %s",
                            e->lib.ope_strerror(fault))
                 : tts_writer_flush(&e->base);
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct encoder *e = (struct encoder *)stage;
    if (packet->kind == TTS_PACKET_FORMAT)
        return flush_or_fail(e, open_encoder(e, packet->data));
    if (packet->kind != TTS_PACKET_SAMPLES || !packet->size)
        return TTS_OK;
    e->has_samples = true;
    int count = (int)(packet->size / sizeof(int16_t));
    return flush_or_fail(e, e->lib.ope_encoder_write(e->opus, packet->data, count));
}

static enum tts_status finish(struct tts_stage *stage)
{
    struct encoder *e = (struct encoder *)stage;
    /* libopusenc aborts if it drains a stream that has no samples, so it gets one of silence. */
    if (e->opus && !e->has_samples)
        TTS_TRY(flush_or_fail(e, e->lib.ope_encoder_write(e->opus, &(int16_t){}, 1)));
    TTS_TRY(flush_or_fail(e, e->opus ? e->lib.ope_encoder_drain(e->opus) : OPE_OK));
    return tts_writer_finish(stage);
}

static void release(struct tts_stage *stage)
{
    struct encoder *e = (struct encoder *)stage;
    if (e->opus)
        e->lib.ope_encoder_destroy(e->opus);
    tts_writer_release(stage);
}

enum tts_status tts_opus_file_new(struct tts_stage **out, const struct tts_setup *setup,
                                  const char *path, const struct tts_tags *tags,
                                  struct tts_error *err)
{
    static const struct tts_stage_ops ops = {sizeof(struct encoder), push, .finish = finish,
                                             .release = release};
    TTS_TRY(tts_writer_new(out, &ops, setup, path, true, err));
    struct encoder *e = (struct encoder *)*out;
    e->tags = tags;
    return TTS_LIBRARY_BIND(&e->lib, TTS_OPUSENC_LIBRARY, FUNCTIONS, err);
}
