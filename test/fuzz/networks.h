/* Binds a network of a fuzzed voice, and runs it if that succeeds. */
#ifndef TTS_TEST_FUZZ_NETWORKS_H
#define TTS_TEST_FUZZ_NETWORKS_H

#include "acoustic/model.h"
#include "fuzz.h"
#include "vocoder/model.h"
#include "voice/voice.h"

static inline void fuzz_network(const struct tts_voice *voice, const struct tts_net *net,
                                enum tts_precision precision)
{
    static const float mel[3 * 1024];
    static const struct tts_kokoro_style style;
    const struct tts_model *acoustic = tts_model_find(net->name);
    const struct tts_vocoder *vocoder = tts_vocoder_find(net->name, voice->space);
    if (!acoustic && !(vocoder && vocoder->architecture.bind))
        return;
    const struct tts_architecture *architecture =
        acoustic ? &acoustic->architecture : &vocoder->architecture;
    void *model = calloc(1, architecture->size);
    struct tts_net_source source = tts_voice_source(voice, net);
    struct tts_weights weights = {};
    struct tts_error err;
    struct tts_nn nn;
    require(model && tts_nn_init(&nn, &err) == TTS_OK);
    nn.setup = fuzz_setup();
    bool bound =
        tts_weights_load(&weights, &source, precision, architecture->bind, model, &err) == TTS_OK;
    if (bound && acoustic) {
        void *state = architecture->new_state(model, &nn);
        struct tts_sentence sentence = {(const uint16_t[3]){}, 3, .speed = TTS_MAX_SPEED};
        sentence.styles = &style;
        acoustic->begin(state, &sentence);
        while (!acoustic->next(state, TTS_STEPS_MAX).last)
            ;
        require(sentence.nended == sentence.nids);
    } else if (bound && vocoder->begin) {
        static const struct tts_kokoro_frame heard[2] = {{.heard = 1},
                                                         {.pitch_hz = 99, .heard = 1}};
        void *state = architecture->new_state(model, &nn);
        vocoder->begin(state, &(struct tts_frames){heard->features, .count = TTS_COUNT(heard)});
        struct tts_samples samples = vocoder->next(state);
        require(samples.last && samples.count == TTS_COUNT(heard) * voice->hop);
    } else if (bound) {
        const float *samples;
        struct tts_frames frames = {mel, 3, true, .last = true};
        require(vocoder->run(architecture->new_state(model, &nn), &frames, &samples) ==
                frames.count * voice->hop);
    }
    tts_nn_release(&nn);
    tts_weights_free(&weights);
    free(model);
}

#endif
