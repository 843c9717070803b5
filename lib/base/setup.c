#include "base/setup.h"

#include <string.h>

#include "base/system.h"

void tts_profile_layer(struct tts_profile *profile, const char *name, double time_s, double macs)
{
    if (!profile)
        return;
    pthread_mutex_lock(&profile->lock);
    size_t i = 0;
    while (i < profile->nlayers && strcmp(profile->layers[i].name, name) != 0)
        i++;
    if (i < TTS_COUNT(profile->layers)) {
        profile->nlayers = TTS_MAX(profile->nlayers, i + 1);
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
