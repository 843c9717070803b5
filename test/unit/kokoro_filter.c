/* Compares the source-filter vocoder for Kokoro with what its PyTorch definition gave.
 *
 *     kokoro_filter FILE.net
 *
 * test/data/make_kokoro_filter.py makes the file, which has the weights, the frames and the audio.
 */
#include <math.h>
#include <string.h>

#include "check.h"
#include "stream/kokoro_frames.h"
#include "vocoder/model.h"

static const struct tts_net *net;

static const float *stored(const char *name, size_t *count)
{
    const struct tts_tensor *tensor = tts_net_find(net, name);
    CHECK(tensor && tensor->value_size == sizeof(float));
    *count = tensor->shape[0];
    return (const float *)((const char *)net + tensor->offset);
}

/* In dB, when only the frames from `first` to `end` are heard. */
static double measure_snr(void *state, size_t first, size_t end)
{
    size_t count;
    const float *wanted = stored("test.audio", &count) + first * TTS_KOKORO_HOP;
    const float *given = stored("test.frames", &count);
    struct tts_kokoro_frame *frames = malloc(count * sizeof *frames);
    CHECK(frames && end <= count);
    memcpy(frames, given, count * sizeof *frames);
    for (size_t i = 0; i < count; i++)
        frames[i].heard = i >= first && i < end ? 1 : 0;

    tts_kokoro_source_filter.begin(state,
                                   &(struct tts_frames){(const float *)frames, .count = count});
    size_t left = (end - first) * TTS_KOKORO_HOP;
    double power = 0, noise = 0;
    for (struct tts_samples made = {}; !made.last; left -= made.count) {
        made = tts_kokoro_source_filter.next(state);
        CHECK(made.count <= left);
        for (size_t i = 0; i < made.count; i++, wanted++) {
            power += pow(*wanted, 2);
            noise += pow(*wanted - made.at[i], 2);
        }
    }
    CHECK(left == 0);
    free(frames);
    double snr = 10 * log10(power / noise);
    printf("frames %zu to %zu: %.1f dB\n", first, end, snr);
    return snr;
}

static void check(enum tts_precision precision, double least_snr)
{
    static struct tts_setup setup;
    struct tts_error err;
    size_t count;
    setup.options.seed = (uint32_t)*stored("test.seed", &count);
    struct tts_net_source source = {net, "the reference", .width = TTS_KOKORO_WIDTH,
                                    .hop = TTS_KOKORO_HOP, .rate_hz = TTS_KOKORO_RATE_HZ};
    const struct tts_network *network;
    struct tts_instance *instance;
    CHECK(tts_network_get(&network, &tts_kokoro_source_filter.architecture, &source, precision,
                          &err) == TTS_OK);
    CHECK(tts_instance_get(&instance, network, &setup, &err) == TTS_OK);
    stored("test.frames", &count);
    CHECK(measure_snr(instance->state, 0, count) >= least_snr);
    /* With silence at both ends it leaves out frames, but none that the heard ones depend on. */
    CHECK(measure_snr(instance->state, 20, count - 12) >= least_snr);
    CHECK(measure_snr(instance->state, 15, 16) >= least_snr);
    tts_cache_put(instance);
    tts_cache_put(network);
}

int main(int argc, char **argv)
{
    struct tts_mapping file;
    struct tts_error err;
    CHECK(argc == 2 && tts_mapping_open(&file, argv[1], &err) == TTS_OK);
    CHECK(!tts_net_check(file.data, file.size));
    net = (const struct tts_net *)file.data;
    check(TTS_PRECISION_FLOAT, 70);
    check(TTS_PRECISION_INT8, 25);
    return 0;
}
