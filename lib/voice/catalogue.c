#include "voice/catalogue.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum tts_status tts_catalogue_read(struct tts_buffer *voices, bool renewed, struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    renewed = renewed && tts_cache_path(path, TTS_CATALOGUE) && access(path, R_OK) == 0;
    if (!renewed && !tts_store_find(path, TTS_CATALOGUE))
        return TTS_OK;
    FILE *file = fopen(path, "re");
    struct tts_voice_info v = {};
    while (file &&
           fscanf(file, " %255[^\t]\t%31[^\t]\t%255[^\n]", v.name, v.language, v.description) == 3)
        tts_buffer_add(voices, &v, sizeof v);
    enum tts_status status =
        file && !ferror(file) ? TTS_OK : TTS_FAIL(err, "cannot read %s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    return voices->failed ? TTS_NO_MEMORY(err) : status;
}

bool tts_catalogue_suggest(char name[TTS_NAME_MAX], const char *language)
{
    struct tts_buffer buffer = {};
    tts_catalogue_read(&buffer, false, &(struct tts_error){});
    const struct tts_voice_info *voices = (const void *)buffer.data;
    int best = -1;
    for (size_t i = 0; i < buffer.size / sizeof *voices; i++) {
        if (!tts_language_same(language, voices[i].language))
            continue;
        /* One speaker at medium quality is the best that is also fast. */
        int merit = tts_language_covers(language, voices[i].language) ? 4 : 0;
        if (strstr(voices[i].description, ", medium,"))
            merit += 2;
        if (strstr(voices[i].description, ", 1 speaker,"))
            merit += 1;
        if (merit > best)
            snprintf(name, TTS_NAME_MAX, "%s", voices[i].name);
        best = TTS_MAX(best, merit);
    }
    tts_buffer_free(&buffer);
    return best >= 0;
}
