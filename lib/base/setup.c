#include "base/setup.h"

#include <string.h>

#include "base/system.h"

struct tts_options tts_options_default(void)
{
    return (struct tts_options){
        .speed = 1, .volume = 1, .sentence_pause_s = 0.3, .noise = -1, .duration_noise = -1};
}

enum tts_status tts_options_check(const struct tts_options *options, struct tts_error *err)
{
    const struct {
        const char *name;
        double value, least, most;
    } ranges[] = {
        {"speed", options->speed, TTS_MIN_SPEED, TTS_MAX_SPEED},
        {"pitch", options->pitch_semitones, -12, 12},
        {"volume", options->volume, 0, 10},
        {"sentence pause", options->sentence_pause_s, 0, TTS_MAX_PAUSE_S},
        {"noise", TTS_MAX(0, options->noise), 0, 10},
        {"duration noise", TTS_MAX(0, options->duration_noise), 0, 10},
        {"punctuation level", options->punctuation, 0, TTS_PUNCTUATION_ALL},
        {"sample rate", options->rate_hz ? options->rate_hz : 8000, 8000, 192000},
        {"number of threads", options->threads ? options->threads : 1, 1, TTS_MAX_THREADS},
    };
    for (size_t i = 0; i < TTS_COUNT(ranges); i++)
        if (!(ranges[i].value >= ranges[i].least && ranges[i].value <= ranges[i].most))
            return TTS_FAIL(err, "the %s must be from %g to %g, not %g", ranges[i].name,
                            ranges[i].least, ranges[i].most, ranges[i].value);
    return TTS_OK;
}

void tts_profile_layer(struct tts_profile *profile, const char *name, double time_s, double macs)
{
    if (!profile)
        return;
    pthread_mutex_lock(&profile->lock);
    size_t i = 0;
    while (i < profile->nlayers && strcmp(profile->layers[i].name, name) != 0)
        i++;
    if (i < TTS_COUNT(profile->layers)) {
        profile->nlayers += i == profile->nlayers;
        profile->layers[i].name = name;
        profile->layers[i].time_s += time_s;
        profile->layers[i].macs += macs;
    }
    pthread_mutex_unlock(&profile->lock);
}

void tts_profile_load(struct tts_profile *profile, double began_s)
{
    if (!profile)
        return;
    pthread_mutex_lock(&profile->lock);
    profile->load_s += tts_now_s() - began_s;
    pthread_mutex_unlock(&profile->lock);
}
