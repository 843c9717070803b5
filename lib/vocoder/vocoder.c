/* Finds and loads the vocoder for each voice of a stream. */
#include "vocoder/vocoder.h"

#include <string.h>

#include "base/utf8.h"
#include "stream/frames.h"
#include "vocoder/model.h"
#include "voice/choose.h"

struct loader {
    struct tts_stage stage;
    struct tts_network_set networks;
    struct tts_vocoder_choice choice;
    bool begun, in_sentence;
    char first_voice[TTS_NAME_MAX]; /* as the first header names it */
};

static bool takes_space(const struct tts_vocoder *vocoder, const char *space)
{
    return !vocoder->space || (tts_skip(&space, vocoder->space) && (!*space || *space == ' '));
}

const struct tts_vocoder *tts_vocoder_find(const char *name, const char *space)
{
    /* Of two with one name, that for a particular space comes first. */
    static const struct tts_vocoder *const vocoders[] = {
        &tts_kokoro_source_filter, &tts_istftnet, &tts_source_filter, &tts_melgan, &tts_wavernn,
        &tts_wavernn_small,        &tts_hifigan,  &tts_griffin_lim};
    for (size_t i = 0; name && i < TTS_COUNT(vocoders); i++)
        if (strcmp(vocoders[i]->architecture.name, name) == 0 && takes_space(vocoders[i], space))
            return vocoders[i];
    return nullptr;
}

/* Whether the frames are the voice's, and if so whose among its speakers. `slack` is the factor by
 * which their rates may differ. */
static bool fits(const struct tts_voice *voice, const struct tts_frames_header *header,
                 double slack, size_t *speaker)
{
    if (header->width != voice->width || header->hop != voice->hop ||
        header->rate_hz > voice->rate_hz * slack || header->rate_hz < voice->rate_hz / slack)
        return false;
    for (*speaker = 0; *speaker < voice->nspeakers; ++*speaker) {
        char space[TTS_SPACE_MAX];
        tts_voice_space(voice, *speaker, space);
        if (strcmp(space, header->space) == 0)
            return true;
    }
    return false;
}

/* The stream's first voice must have the vocoder that was asked for. Another may use its default.
 */
static enum tts_status load(struct loader *l, const struct tts_voice *voice, bool first_voice,
                            struct tts_error *err)
{
    const struct tts_setup *setup = l->stage.setup;
    const struct tts_vocoder *vocoder = tts_vocoder_find(setup->options.vocoder, voice->space);
    const struct tts_net *net = nullptr;
    bool mel = fits(voice, &tts_mel_header, 1, &(size_t){});
    if (!(mel && vocoder && !vocoder->architecture.bind)) {
        enum tts_status status =
            tts_voice_net(voice, voice->vocoders, setup->options.vocoder, &net, err);
        if (status != TTS_OK && !first_voice)
            status = tts_voice_net(voice, voice->vocoders, nullptr, &net, err);
        if (status != TTS_OK)
            return TTS_FAIL(err, "%s %s", err->message,
                            mel ? tts_griffin_lim.architecture.name : "");
        vocoder = tts_vocoder_find(net->name, voice->space);
        if (!vocoder || !vocoder->architecture.bind)
            return TTS_FAIL(err, "this program cannot run the vocoder %s", net->name);
    }
    l->choice.vocoder = vocoder;
    l->choice.width = voice->width;
    l->choice.hop = voice->hop;
    l->choice.gain = voice->gain * (float)setup->options.volume;
    if (!l->choice.output_hz)
        l->choice.output_hz = voice->rate_hz;
    return tts_voice_load(&l->choice.network, &l->networks, voice, net, &vocoder->architecture,
                          setup, err);
}

static enum tts_status check_fit(struct loader *l, const struct tts_voice *voice,
                                 const struct tts_frames_header *header)
{
    const struct tts_vocoder *vocoder = l->choice.vocoder;
    l->choice.frames_hz = header->rate_hz;
    if (fits(voice, header, vocoder->pitch_by_rate ? 2.001 : 1, &l->choice.speaker))
        return TTS_OK;
    return TTS_FAIL(&l->stage.error,
                    "no vocoder of the voice %s fits these frames (%u wide, hop %u at %u Hz, %s); "
                    "%s takes (%u wide, hop %u at %u Hz, %s)",
                    voice->asked, header->width, header->hop, header->rate_hz, header->space,
                    vocoder->architecture.name, voice->width, voice->hop, voice->rate_hz,
                    voice->space);
}

/* Given the name in a header, which for a recording is empty. Null stands for the default. */
static const char *voice_to_ask_for(const char *name)
{
    if (!*name)
        return tts_voice_of_user() ? nullptr : TTS_FULL_VOICE;
    /* Frames do not tell whether the default voice was asked for by name. */
    return strcmp(name, tts_voice_or_default(nullptr)) == 0 ? nullptr : name;
}

/* A voice given to this stage replaces the first. `header` is null if the input was empty. */
static enum tts_status take_header(struct loader *l, const struct tts_frames_header *header)
{
    const struct tts_setup *setup = l->stage.setup;
    struct tts_error *err = &l->stage.error;
    if (header && !l->begun)
        memcpy(l->first_voice, header->voice, sizeof l->first_voice);
    const char *name = header ? header->voice : "";
    bool first_voice = strcmp(name, l->first_voice) == 0;
    const struct tts_voice *opened = nullptr, *voice = first_voice ? setup->voice : nullptr;
    if (!voice) {
        struct tts_voice_request request = {
            voice_to_ask_for(name), nullptr, true, setup->options.no_disk_cache,
            .vocoder = first_voice ? setup->options.vocoder : nullptr};
        TTS_TRY(tts_voice_get(&opened, &request, err));
        voice = opened;
    }
    enum tts_status status = load(l, voice, first_voice, err);
    if (status == TTS_OK && header)
        status = check_fit(l, voice, header);
    tts_cache_put(opened);
    if (status != TTS_OK || l->begun)
        return status;
    l->begun = true;
    struct tts_audio_format format = {l->choice.output_hz, 1};
    return tts_stage_emit(&l->stage, TTS_PACKET_FORMAT, &format, sizeof format);
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct loader *l = (struct loader *)stage;
    if (packet->kind == TTS_PACKET_HEADER)
        return take_header(l, packet->data);
    if (!l->in_sentence)
        TTS_TRY(tts_stage_emit(stage, TTS_PACKET_VOCODER, &l->choice, sizeof l->choice));
    l->in_sentence = !tts_ends_sentence(packet->kind);
    return tts_stage_forward(stage, packet);
}

static enum tts_status finish(struct tts_stage *stage)
{
    struct loader *l = (struct loader *)stage;
    return l->begun ? TTS_OK : take_header(l, nullptr);
}

static void release(struct tts_stage *stage)
{
    tts_network_set_free(&((struct loader *)stage)->networks);
}

static enum tts_status open_stage(struct tts_stage *stage, struct tts_error *err)
{
    const struct tts_setup *setup = stage->setup;
    struct loader *l = (struct loader *)stage;
    l->choice.output_hz = setup->options.rate_hz;
    return setup->voice ? load(l, setup->voice, true, err) : TTS_OK;
}

const struct tts_stage_ops tts_vocoder_loader = {
    sizeof(struct loader), push, nullptr, finish, release, .open = open_stage};
