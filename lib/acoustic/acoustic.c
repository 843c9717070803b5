/* Finds and loads the model for each voice of a stream, and cuts lines into its sentences. */
#include "acoustic/acoustic.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "acoustic/model.h"
#include "acoustic/symbols.h"
#include "voice/choose.h"

struct loader {
    struct tts_stage stage;
    struct tts_line_voice current;
    struct tts_network_set networks;
    struct tts_model_choice choice;
    struct tts_frames_header header; /* the last that was sent; all zero before the first */
    char first_voice[TTS_NAME_MAX];
    struct tts_node *line; /* which `symbols` borrows from */
    struct tts_symbols symbols;
};

const struct tts_model *tts_model_find(const char *name)
{
    static const struct tts_model *const models[] = {&tts_fastspeech, &tts_transformer, &tts_vits,
                                                     &tts_kokoro};
    for (size_t i = 0; i < TTS_COUNT(models); i++)
        if (strcmp(models[i]->architecture.name, name) == 0)
            return models[i];
    return nullptr;
}

static enum tts_status choose_speed(float *out, const struct tts_voice *voice,
                                    const struct tts_options *options, struct tts_error *err)
{
    double usual = voice->words_per_minute;
    double speed =
        options->words_per_minute != 0 ? options->words_per_minute / usual : options->speed;
    *out = (float)speed;
    if (speed >= TTS_MIN_SPEED && speed <= TTS_MAX_SPEED)
        return TTS_OK;
    return TTS_FAIL(err, "the voice %s speaks from %g to %g words a minute", voice->asked,
                    TTS_MIN_SPEED * usual, TTS_MAX_SPEED * usual);
}

/* The model and the speaker that were asked for are those of the stream's first voice. Another
 * voice takes that model if it has it, and its own default speaker. */
static enum tts_status load(struct loader *l, const struct tts_voice *voice, struct tts_error *err)
{
    const struct tts_setup *setup = l->stage.setup;
    const struct tts_options *options = &setup->options;
    struct tts_model_choice *choice = &l->choice;
    if (!l->first_voice[0])
        memcpy(l->first_voice, voice->asked, sizeof l->first_voice);
    bool first_voice = strcmp(voice->asked, l->first_voice) == 0;
    const struct tts_net *net;
    TTS_TRY(tts_spelling_check(voice, err));
    TTS_TRY(choose_speed(&choice->speed, voice, options, err));
    enum tts_status status = tts_voice_net(voice, voice->models, options->model, &net, err);
    if (status != TTS_OK && !first_voice)
        status = tts_voice_net(voice, voice->models, nullptr, &net, err);
    TTS_TRY(status);
    TTS_TRY(
        tts_voice_speaker(voice, first_voice ? options->speaker : nullptr, &choice->speaker, err));
    if (!(choice->model = tts_model_find(net->name)))
        return TTS_FAIL(err, "this program cannot run the model %s", net->name);
    TTS_TRY(tts_voice_load(&choice->network, &l->networks, voice, net, &choice->model->architecture,
                           setup, err));
    if (choice->model->needs_styles && !voice->styles)
        return TTS_VOICE_DAMAGED(err, voice, "%s", "it lacks its network style");
    choice->styles = voice->styles;
    if (voice->styles) { /* which sentences that are under way go on using */
        tts_cache_retain(voice);
        TTS_TRY(tts_network_set_add(&l->networks, voice, err));
    }
    choice->width = voice->width;
    choice->carrier = tts_carrier_read(choice->network->layers,
                                       choice->model->uses_carrier ? voice->carrier : "");
    return TTS_OK;
}

/* Loads the line's voice and sends its header, unless it is that of the line before. */
static enum tts_status follow_voice(struct loader *l, const struct tts_line *line)
{
    const struct tts_setup *setup = l->stage.setup;
    TTS_TRY(tts_line_voice_set(&l->current, setup, line, true, &l->stage.error));
    const struct tts_voice *voice = l->current.voice;
    if (strcmp(voice->asked, l->header.voice) == 0)
        return TTS_OK;
    TTS_TRY(load(l, voice, &l->stage.error));
    double faster = l->choice.model->pitch_by_rate ? exp2(setup->options.pitch_semitones / 12) : 1;
    l->header = (struct tts_frames_header){voice->width, (uint32_t)lrint(voice->rate_hz * faster),
                                           .hop = voice->hop};
    tts_voice_space(voice, l->choice.speaker, l->header.space);
    snprintf(l->header.voice, sizeof l->header.voice, "%s", voice->asked);
    return tts_stage_emit(&l->stage, TTS_PACKET_HEADER, &l->header, sizeof l->header);
}

/* The first header is the stream's voice's, even if no sentence is, as it sets the sample rate. */
static enum tts_status begin_stream(struct loader *l, const char *voice)
{
    struct tts_line line = {};
    snprintf(line.voice, sizeof line.voice, "%s", voice);
    return l->header.width ? TTS_OK : follow_voice(l, &line);
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct loader *l = (struct loader *)stage;
    free(l->line);
    if (!(l->line = tts_node_new(packet)))
        return TTS_NO_MEMORY(&stage->error);
    struct tts_line line;
    TTS_TRY(tts_line_parse(&line, &l->line->packet, &stage->error));
    if (line.own_voice[0])
        TTS_TRY(begin_stream(l, line.voice));
    TTS_TRY(follow_voice(l, &line));
    struct tts_spelling spelling = tts_spelling_of_line(l->current.voice, &line);
    l->symbols.varies_prosody = l->choice.model->varies_prosody;
    return tts_symbols_read(&l->symbols, l->choice.network->layers, &spelling, &line,
                            &stage->error);
}

static enum tts_status work(struct tts_stage *stage, enum tts_wait)
{
    struct loader *l = (struct loader *)stage;
    if (!tts_symbols_have_sentence(&l->symbols))
        return TTS_AGAIN;
    TTS_TRY(tts_stage_emit(stage, TTS_PACKET_MODEL, &l->choice, sizeof l->choice));
    return tts_symbols_send(&l->symbols, l->choice.network->layers, stage);
}

static enum tts_status finish(struct tts_stage *stage)
{
    return begin_stream((struct loader *)stage, "");
}

static void release(struct tts_stage *stage)
{
    struct loader *l = (struct loader *)stage;
    tts_symbols_free(&l->symbols);
    free(l->line);
    tts_network_set_free(&l->networks);
    tts_cache_put(l->current.voice);
}

static enum tts_status open_stage(struct tts_stage *stage, struct tts_error *err)
{
    const struct tts_setup *setup = stage->setup;
    struct loader *l = (struct loader *)stage;
    l->symbols.pause = TTS_USUAL_PAUSE;
    return setup->voice ? load(l, setup->voice, err) : TTS_OK;
}

const struct tts_stage_ops tts_acoustic_loader = {
    sizeof(struct loader), push, work, finish, release, .open = open_stage};
