/* Runs Kokoro's generator in float on one sentence, with a harmonic source that is given to it.
 * The source's phases jump by 2 pi at the slightest change, so only then can samples be compared.
 *
 *     istftnet VOICE FRAMES SOURCE >SAMPLES
 *
 * All three hold bare floats.
 */
#include <stdio.h>
#include <stdlib.h>

#include "vocoder/kokoro/short_stft.h"
#include "voice/choose.h"

static enum tts_status run(char **argv, struct tts_error *err)
{
    static struct tts_setup setup = {.options.precision = TTS_PRECISION_FLOAT};
    static struct tts_network_set networks;
    struct tts_mapping frames, source;
    const struct tts_net *net;
    const struct tts_network *network;
    struct tts_instance *instance;
    TTS_TRY(tts_mapping_open(&frames, argv[2], err));
    TTS_TRY(tts_mapping_open(&source, argv[3], err));
    size_t count = frames.size / sizeof(struct tts_kokoro_frame);
    size_t nwindows = count * TTS_KOKORO_HOP / TTS_SHORT_HOP + 1;
    if (!count || source.size != nwindows * TTS_SHORT_VALUES * sizeof(float))
        return TTS_FAIL(err, "the source is not as long as the frames");
    TTS_TRY(tts_voice_get(&setup.voice, &(struct tts_voice_request){.name = argv[1]}, err));
    if (!setup.voice)
        return TTS_FAIL(err, "there is no such voice");
    TTS_TRY(tts_voice_net(setup.voice, setup.voice->vocoders, "istftnet", &net, err));
    TTS_TRY(tts_voice_load(&network, &networks, setup.voice, net, &tts_istftnet.architecture,
                           &setup, err));
    TTS_TRY(tts_instance_get(&instance, network, &setup, err));
    tts_istftnet.begin(instance->state, &(struct tts_frames){(const float *)frames.data, count,
                                                             .source = (const float *)source.data});
    if (instance->nn.failed)
        return TTS_NO_MEMORY(err);
    for (struct tts_samples samples = {}; !samples.last;) {
        samples = tts_istftnet.next(instance->state);
        fwrite(samples.at, sizeof *samples.at, samples.count, stdout);
    }
    return TTS_OK;
}

int main(int argc, char **argv)
{
    struct tts_error err = {"it takes three arguments"};
    if (argc == 4 && run(argv, &err) == TTS_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "istftnet: %s\n", err.message);
    return EXIT_FAILURE;
}
