#include "voice/kokoro_catalogue.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "voice/voice.h"

static const struct language {
    char letter;
    const char *name, *tag, *accent; /* the last two are null if espeak-ng's phonemes will not do */
} languages[] = {{'a', "American English", "en-US", "en-us"},
                 {'b', "British English", "en-GB", "en-gb"},
                 {'e', "Spanish", "es", "es"},
                 {'f', "French", "fr-FR", "fr-fr"},
                 {'h', "Hindi", "hi", "hi"},
                 {'i', "Italian", "it", "it"},
                 {'p', "Brazilian Portuguese", "pt-BR", "pt-br"},
                 {'j', "Japanese", nullptr, nullptr},
                 {'z', "Mandarin", nullptr, nullptr}};

static const struct language *language_of(const char *name)
{
    for (size_t i = 0; i < TTS_COUNT(languages); i++)
        if (name[0] == languages[i].letter && tts_is_any(name[1], "fm") && name[2] == '_')
            return &languages[i];
    return nullptr;
}

bool tts_kokoro_is_name(const char *name)
{
    return language_of(name) != nullptr;
}

enum tts_status tts_kokoro_describe(struct tts_kokoro_speaker *speaker, const char *name,
                                    const char *grade, struct tts_error *err)
{
    const struct language *language = language_of(name);
    if (!language)
        return TTS_FAIL(err,
                        "the name '%s' gives no language: a Kokoro voice's begins with one of the "
                        "letters abefhip for that, then f or m, then _, as af_heart does",
                        name);
    if (!language->tag)
        return TTS_FAIL(err,
                        "the voice %s speaks %s, and we cannot make Kokoro's phonemes for that",
                        name, language->name);
    *speaker = (struct tts_kokoro_speaker){.accent = language->accent};
    struct tts_voice_info *info = &speaker->info;
    bool graded = strcmp(grade, "-") != 0;
    snprintf(info->name, sizeof info->name, "%s", name);
    snprintf(info->language, sizeof info->language, "%s", language->tag);
    snprintf(info->gender, sizeof info->gender, "%s", name[1] == 'f' ? "female" : "male");
    snprintf(info->description, sizeof info->description, "Kokoro, %s, %s, %s%s", language->name,
             info->gender, graded ? "grade " : "ungraded", graded ? grade : "");
    return TTS_OK;
}

/* Adds a struct tts_kokoro_file for each line. */
static enum tts_status read_files(struct tts_buffer *files, struct tts_error *err)
{
    char path[TTS_PATH_MAX], size[16];
    if (!tts_store_find(path, "kokoro.tsv"))
        return TTS_OK;
    FILE *table = fopen(path, "re");
    struct tts_kokoro_file f = {};
    while (table && fscanf(table, "%127s %15s %64s %3s", f.path, size, f.sha256, f.grade) == 4) {
        f.size = strtoul(size, nullptr, 10);
        tts_buffer_add(files, &f, sizeof f);
    }
    enum tts_status status = table && !ferror(table)
                                 ? TTS_OK
                                 : TTS_FAIL(err, "cannot read %s: %s", path, strerror(errno));
    if (table)
        fclose(table);
    return files->failed ? TTS_NO_MEMORY(err) : status;
}

enum tts_status tts_kokoro_catalogue_find(struct tts_kokoro_file *file, const char *path,
                                          struct tts_error *err)
{
    struct tts_buffer buffer = {};
    enum tts_status status = read_files(&buffer, err);
    const struct tts_kokoro_file *files = (const void *)buffer.data;
    *file = (struct tts_kokoro_file){.grade = "-"};
    for (size_t i = 0; i < buffer.size / sizeof *files; i++)
        if (strcmp(files[i].path, path) == 0)
            *file = files[i];
    tts_buffer_free(&buffer);
    return status;
}

enum tts_status tts_kokoro_catalogue_find_voice(struct tts_kokoro_file *file, const char *name,
                                                struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    snprintf(path, sizeof path, "voices/%s.bin", name);
    return tts_kokoro_catalogue_find(file, path, err);
}

enum tts_status tts_kokoro_catalogue_read(struct tts_buffer *voices, struct tts_error *err)
{
    struct tts_buffer buffer = {};
    enum tts_status status = read_files(&buffer, err);
    const struct tts_kokoro_file *files = (const void *)buffer.data;
    for (size_t i = 0; i < buffer.size / sizeof *files; i++) {
        char name[sizeof files->path];
        const char *file = tts_base_name(files[i].path);
        snprintf(name, sizeof name, "%.*s", (int)tts_stem(file, ".bin"), file);
        struct tts_kokoro_speaker speaker;
        if (tts_kokoro_describe(&speaker, name, files[i].grade, &(struct tts_error){}) == TTS_OK)
            tts_buffer_add(voices, &speaker.info, sizeof speaker.info);
    }
    tts_buffer_free(&buffer);
    return voices->failed ? TTS_NO_MEMORY(err) : status;
}
