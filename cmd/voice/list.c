/* Lists the voices that are here, and those that can be had, by language. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "voice/installer.h"

/* Only a voice that is installed has a known rate. */
static bool is_installed(const struct tts_voice_info *voice)
{
    return voice->rate_hz != 0;
}

static int compare(const void *first, const void *second)
{
    const struct tts_voice_info *a = first, *b = second;
    int order = strcasecmp(a->language, b->language);
    if (order == 0 && is_installed(a) != is_installed(b))
        return is_installed(a) ? -1 : 1;
    return order ? order : strcmp(a->name, b->name);
}

/* A voice that cannot be opened is the fault, once the others have been listed. */
enum tts_status tts_installer_list(const char *language, bool only_installed, struct tts_error *err)
{
    struct tts_voice_list installed = {};
    struct tts_buffer all = {};
    TTS_TRY(tts_voice_list_read(&installed, nullptr, err));
    tts_buffer_add(&all, installed.voices, installed.count * sizeof *installed.voices);
    enum tts_status status = only_installed ? TTS_OK : tts_catalogue_read(&all, true, err);
    if (!only_installed && status == TTS_OK)
        status = tts_kokoro_catalogue_read(&all, err);
    struct tts_voice_info *voices = (struct tts_voice_info *)all.data;
    size_t count = all.size / sizeof *voices;
    if (count)
        qsort(voices, count, sizeof *voices, compare);
    for (size_t i = 0; i < count; i++) {
        const struct tts_voice_info *v = &voices[i];
        if ((is_installed(v) || !tts_voice_named(&installed, v->name)) &&
            (!language || tts_language_covers(language, v->language)))
            printf("%s\t%s\t%s\t%s\n", v->name, v->language, v->description,
                   is_installed(v) ? "installed" : "available");
    }
    if (all.failed)
        status = TTS_NO_MEMORY(err);
    else if (installed.skipped.message[0])
        status = TTS_FAIL(err, "%s", installed.skipped.message);
    tts_buffer_free(&all);
    tts_voice_list_clear(&installed);
    return status;
}
