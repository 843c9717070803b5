/* Opens the voice and its model, and hands sentences of symbols to a pool that runs it. */
#include "acoustic/acoustic.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "acoustic/model.h"
#include "acoustic/symbols.h"

struct front {
    struct tts_stage stage;
    const struct tts_model *model;
    void *net;
    bool loaded, announced;
    float speed;
    size_t speaker;
    uint32_t rate_hz;
    struct tts_weights weights;
    struct tts_alphabet alphabet;
    struct tts_node *line; /* which the script borrows from */
    struct tts_script script;
    struct tts_voice voice;
};

const struct tts_model *tts_model_find(const char *name)
{
    static const struct tts_model *const models[] = {&tts_fastspeech, &tts_transformer, &tts_vits};
    for (size_t i = 0; i < TTS_COUNT(models); i++)
        if (strcmp(models[i]->name, name) == 0)
            return models[i];
    return NULL;
}

static void bind(void *self, struct tts_weights *weights)
{
    struct front *front = self;
    size_t count = tts_weights_size(weights, "symbols", "", 0);
    const float *points = tts_weights_table(weights, "symbols", "", count, 1, 1);
    if (points)
        tts_weights_require(weights, tts_alphabet_init(&front->alphabet, points, count), "symbols");
    front->model->bind(front->net, weights);
}

static enum tts_status choose_speed(struct front *front, struct tts_error *err)
{
    const struct tts_options *options = &front->stage.setup->options;
    double usual = front->voice.words_per_minute;
    double speed =
        options->words_per_minute != 0 ? options->words_per_minute / usual : options->speed;
    front->speed = (float)speed;
    if (speed >= TTS_MIN_SPEED && speed <= TTS_MAX_SPEED)
        return TTS_OK;
    return TTS_FAIL(err, "the voice %s speaks from %g to %g words a minute", front->voice.asked,
                    TTS_MIN_SPEED * usual, TTS_MAX_SPEED * usual);
}

static enum tts_status load(struct front *front, struct tts_error *err)
{
    const struct tts_options *options = &front->stage.setup->options;
    const struct tts_voice *voice = &front->voice;
    double began_s = tts_now_s();
    const struct tts_net *net;
    TTS_TRY(choose_speed(front, err));
    TTS_TRY(tts_voice_choose(voice, voice->models, options->model, &net, err));
    TTS_TRY(tts_voice_speaker(voice, options->speaker, &front->speaker, err));
    if (!(front->model = tts_model_find(net->name)))
        return TTS_FAIL(err, "this program cannot run the model %s", net->name);
    double faster = front->model->pitch_by_rate ? exp2(options->pitch_semitones / 12) : 1;
    front->rate_hz = (uint32_t)lrint(voice->rate_hz * faster);
    if (!front->net && !(front->net = malloc(front->model->size)))
        return TTS_NO_MEMORY(err);
    TTS_TRY(tts_weights_load(&front->weights, voice, net, options->precision, bind, front, err));
    front->loaded = true;
    tts_profile_load(front->stage.setup->profile, began_s);
    return TTS_OK;
}

static enum tts_status announce(struct front *front)
{
    if (front->announced)
        return TTS_OK;
    if (!front->loaded)
        TTS_TRY(load(front, &front->stage.error));
    const struct tts_voice *voice = &front->voice;
    struct tts_frames_header header = {
        .width = voice->width, .rate_hz = front->rate_hz, .hop = voice->hop};
    tts_voice_space(voice, front->speaker, header.space);
    snprintf(header.voice, sizeof header.voice, "%s", voice->asked);
    front->announced = true;
    return tts_stage_emit(&front->stage, TTS_PACKET_HEADER, &header, sizeof header);
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct front *front = (struct front *)stage;
    free(front->line);
    if (!(front->line = tts_node_new(packet)))
        return TTS_NO_MEMORY(&stage->error);
    struct tts_line line;
    TTS_TRY(tts_line_parse(&line, &front->line->packet, &stage->error));
    TTS_TRY(tts_voice_inherit(&front->voice, stage->setup->options.voice, &line, &stage->error));
    TTS_TRY(announce(front));
    return tts_script_read(&front->script, &front->alphabet, &line, &stage->error);
}

static enum tts_status work(struct tts_stage *stage, enum tts_patience patience)
{
    (void)patience;
    struct front *front = (struct front *)stage;
    return tts_script_send(&front->script, &front->alphabet, front->model && front->model->bends,
                           stage);
}

static enum tts_status finish(struct tts_stage *stage)
{
    struct front *front = (struct front *)stage;
    if (!front->voice.file.data)
        TTS_TRY(tts_voice_open(&front->voice, NULL, &stage->error));
    return announce(front);
}

static void reset(struct tts_stage *stage)
{
    struct front *front = (struct front *)stage;
    tts_script_free(&front->script);
    front->announced = false;
}

static void release(struct tts_stage *stage)
{
    struct front *front = (struct front *)stage;
    reset(stage);
    free(front->line);
    free(front->net);
    tts_weights_free(&front->weights);
    tts_voice_close(&front->voice);
}

static enum tts_status new_worker(struct tts_stage **out, const struct tts_stage *source,
                                  struct tts_error *err)
{
    const struct front *front = (const struct front *)source;
    return tts_model_stage_new(out, source->setup, front->model, front->net, front->alphabet.points,
                               front->voice.width, front->speed, front->speaker, err);
}

enum tts_status tts_acoustic_new(struct tts_stage **out, const struct tts_setup *setup,
                                 struct tts_error *err)
{
    static const struct tts_stage_ops ops = {
        sizeof(struct front), push, work, finish, reset, release};
    TTS_TRY(tts_chain_new(out, setup, NULL, err));
    struct tts_stage **first = tts_chain_slot(*out);
    TTS_TRY(tts_stage_new(first, &ops, setup, err));
    reset(*first);
    if (setup->options.voice) {
        struct front *front = (struct front *)*first;
        TTS_TRY(tts_voice_open(&front->voice, setup->options.voice, err));
        TTS_TRY(load(front, err));
    }
    return tts_pool_new(tts_chain_slot(*out), *first, new_worker, TTS_PACKET_SYMBOLS, err);
}
