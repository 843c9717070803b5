/* Lists the voices that are here, and those that can be had, by language. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "shelf/shelf.h"

struct entry {
    char name[256], language[TTS_LANGUAGE_MAX], description[512];
    bool installed;
};

static struct entry *entries_of(const struct tts_buffer *list, size_t *count)
{
    *count = list->size / sizeof(struct entry);
    return (struct entry *)list->data;
}

/* One that cannot be opened is the fault, once the others have been listed. */
static enum tts_status add_installed(struct tts_buffer *list, struct tts_error *err)
{
    struct tts_buffer names = {0};
    tts_voice_list(&names);
    enum tts_status status = names.failed ? TTS_NO_MEMORY(err) : TTS_OK;
    for (size_t at = 0; at < names.size; at += strlen(names.data + at) + 1) {
        struct tts_voice voice = {0};
        if (tts_voice_open(&voice, names.data + at, err) != TTS_OK) {
            status = TTS_FAILED;
            continue;
        }
        const char *description = tts_voice_field(&voice, "description");
        struct entry entry = {.installed = true};
        snprintf(entry.name, sizeof entry.name, "%s", names.data + at);
        snprintf(entry.language, sizeof entry.language, "%s", voice.language);
        snprintf(entry.description, sizeof entry.description, "%s", description ? description : "");
        tts_buffer_add(list, &entry, sizeof entry);
        tts_voice_close(&voice);
    }
    tts_buffer_free(&names);
    return status;
}

static enum tts_status add_available(struct tts_buffer *list, struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    if (!(tts_cache_path(path, TTS_CATALOGUE) && access(path, R_OK) == 0) &&
        !tts_store_find(path, TTS_CATALOGUE))
        return TTS_OK;
    FILE *file = fopen(path, "r");
    size_t ninstalled, count;
    entries_of(list, &ninstalled);
    _Static_assert(TTS_LANGUAGE_MAX > 31, "the format's widths fit an entry");
    for (struct entry e = {0}; file && fscanf(file, " %255[^\t]\t%31[^\t]\t%511[^\n]", e.name,
                                              e.language, e.description) == 3;) {
        size_t i = 0;
        while (i < ninstalled && strcmp(entries_of(list, &count)[i].name, e.name) != 0)
            i++;
        if (i == ninstalled)
            tts_buffer_add(list, &e, sizeof e);
    }
    enum tts_status status =
        file && !ferror(file) ? TTS_OK : TTS_FAIL(err, "cannot read %s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    return status;
}

static int compare(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    int order = strcasecmp(a->language, b->language);
    return order                          ? order
           : a->installed != b->installed ? b->installed - a->installed
                                          : strcmp(a->name, b->name);
}

enum tts_status tts_shelf_list(FILE *out, const char *language, bool only_installed,
                               struct tts_error *err)
{
    struct tts_buffer list = {0};
    enum tts_status status = add_installed(&list, err);
    if (!only_installed && add_available(&list, err) != TTS_OK)
        status = TTS_FAILED;
    size_t count;
    struct entry *entries = entries_of(&list, &count);
    if (count)
        qsort(entries, count, sizeof *entries, compare);
    for (size_t i = 0; i < count; i++)
        if (!language || tts_language_covers(language, entries[i].language))
            fprintf(out, "%s\t%s\t%s\t%s\n", entries[i].name, entries[i].language,
                    entries[i].description, entries[i].installed ? "installed" : "available");
    if (list.failed)
        status = TTS_NO_MEMORY(err);
    tts_buffer_free(&list);
    return status;
}
