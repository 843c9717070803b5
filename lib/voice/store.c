/* Finds voices by name. */
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/utf8.h"
#include "config.h"
#include "voice/blend.h"
#include "voice/import/piper.h"
#include "voice/kokoro_catalogue.h"

#define EXTENSION ".voice"

/* In the order that they are searched: the user's, the program's own tree, the installed tree. */
enum { NFOLDERS = 3 };
enum { NAME_BYTES = 200 };

static bool folder_path(char path[TTS_PATH_MAX], size_t which)
{
    char program[TTS_PATH_MAX];
    if (which == 0)
        return tts_user_path(path, "XDG_DATA_HOME", ".local/share", "tts/voices");
    if (which == 1)
        return tts_program_folder(program) &&
               snprintf(path, TTS_PATH_MAX, "%s/../share/tts/voices", program) < TTS_PATH_MAX;
    return snprintf(path, TTS_PATH_MAX, "%s", TTS_VOICE_FOLDER) < TTS_PATH_MAX;
}

bool tts_store_find(char path[TTS_PATH_MAX], const char *file)
{
    char folder[TTS_PATH_MAX];
    for (size_t i = 0; i < NFOLDERS; i++)
        if (folder_path(folder, i) &&
            snprintf(path, TTS_PATH_MAX, "%s/%s", folder, file) < TTS_PATH_MAX &&
            access(path, F_OK) == 0)
            return true;
    return false;
}

uint64_t tts_store_stamp()
{
    char folder[TTS_PATH_MAX];
    uint64_t stamp = 0;
    for (size_t i = 0; i < NFOLDERS; i++)
        if (folder_path(folder, i))
            stamp += tts_path_stamp(folder);
    return stamp;
}

bool tts_voice_is_path(const char *name)
{
    return strchr(name, '/') || tts_stem(name, EXTENSION) || tts_stem(name, TTS_ONNX);
}

static bool locate(char path[TTS_PATH_MAX], const char *name)
{
    char file[TTS_NAME_MAX + sizeof EXTENSION];
    snprintf(file, sizeof file, "%s" EXTENSION, name);
    return tts_voice_is_path(name) ? snprintf(path, TTS_PATH_MAX, "%s", name) > 0
                                   : tts_store_find(path, file);
}

enum tts_status tts_store_own_file(char path[TTS_PATH_MAX], const char *file, struct tts_error *err)
{
    char folder[TTS_PATH_MAX];
    if (!folder_path(folder, 0) ||
        snprintf(path, TTS_PATH_MAX, "%s/%s", folder, file) >= TTS_PATH_MAX)
        return TTS_FAIL(err, "there is no folder for voices: set HOME or XDG_DATA_HOME");
    return TTS_OK;
}

enum tts_status tts_store_path(char path[TTS_PATH_MAX], const char *name, struct tts_error *err)
{
    bool plain = *name && *name != '.' && strlen(name) <= NAME_BYTES && !tts_voice_is_path(name) &&
                 !name[tts_utf8_span(name)];
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ')
            plain = false;
    if (!plain)
        return TTS_FAIL(
            err,
            "'%.*s' cannot be a voice's name: that is up to %d bytes of UTF-8, with no slash, no "
            "dot in front, and no .voice or .onnx at the end",
            NAME_BYTES, name, NAME_BYTES);
    char file[NAME_BYTES + sizeof EXTENSION];
    snprintf(file, sizeof file, "%s" EXTENSION, name);
    return tts_store_own_file(path, file, err);
}

const char *tts_voice_of_user()
{
    const char *name = getenv("TTS_VOICE");
    return name && *name ? name : nullptr;
}

const char *tts_voice_or_default(const char *name)
{
    if (!name || !*name)
        name = tts_voice_of_user();
    return name ? name : TTS_DEFAULT_VOICE;
}

static uint64_t file_stamp(const char *name)
{
    char path[TTS_PATH_MAX], json[TTS_PATH_MAX + 8];
    uint64_t stamp = locate(path, name) ? tts_path_stamp(path) : 0;
    if (!stamp)
        return 0;
    snprintf(json, sizeof json, "%s.json", path);
    /* Only the card tells which files a voice includes, but installing any changes the store. */
    return stamp + (tts_stem(path, TTS_ONNX) ? tts_path_stamp(json) : tts_store_stamp());
}

/* A voice that is installed under such a name comes first. */
static bool means_blend(const char *name)
{
    return tts_is_blend(name) && !locate((char[TTS_PATH_MAX]){}, name);
}

uint64_t tts_voice_stamp(const char *name)
{
    name = tts_voice_or_default(name);
    if (!means_blend(name))
        return file_stamp(name);
    struct tts_blend blend;
    uint64_t stamps[TTS_BLEND_MAX];
    if (tts_blend_parse(&blend, name, &(struct tts_error){}) != TTS_OK)
        return 0;
    for (size_t i = 0; i < blend.count; i++) {
        stamps[i] = file_stamp(blend.parts[i].name);
        if (!stamps[i])
            return 0;
    }
    return tts_checksum(stamps, blend.count * sizeof *stamps);
}

static enum tts_status fail_to_find(const char *name, struct tts_error *err)
{
    struct tts_kokoro_file listed;
    TTS_TRY(tts_kokoro_catalogue_find_voice(&listed, name, err));
    if (listed.size)
        return TTS_FAIL(err, "the voice %s is not installed; run: tts-voice get %s", name, name);
    return TTS_FAIL(err, "there is no voice named '%s'; tts-voice list shows those there are",
                    name);
}

enum tts_status tts_voice_open_file(struct tts_voice *voice, const char *name,
                                    struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    if (!locate(path, name))
        return fail_to_find(name, err);
    snprintf(voice->asked, sizeof voice->asked, "%s", name);
    if (tts_stem(path, TTS_ONNX))
        return tts_piper_open(voice, path, err);
    if (tts_mapping_open(&voice->file, path, err) != TTS_OK)
        return TTS_FAIL(err, "cannot open the voice %s", err->message);
    if (tts_voice_parse(voice, voice->file.data, voice->file.size, err) != TTS_OK) {
        tts_voice_close(voice);
        return TTS_FAILED;
    }
    /* Checking has touched every network, and most will not be used. */
    tts_pages_release(voice->file.data, voice->file.size);
    for (size_t i = 0; i < voice->nincluded; i++)
        tts_pages_release(voice->included[i].data, voice->included[i].size);
    return TTS_OK;
}

enum tts_status tts_voice_open(struct tts_voice *voice, const char *name, struct tts_error *err)
{
    name = tts_voice_or_default(name);
    /* The name travels in the lines between the stages. */
    if (strlen(name) >= sizeof voice->asked || strpbrk(name, "\t\r\n") || name[tts_utf8_span(name)])
        return TTS_FAIL(err,
                        "a voice's name must be UTF-8 of under %d bytes, on one line, with no tab",
                        TTS_NAME_MAX);
    return means_blend(name) ? tts_blend_open(voice, name, err)
                             : tts_voice_open_file(voice, name, err);
}

void tts_voice_close(struct tts_voice *voice)
{
    tts_mapping_close(&voice->file);
    tts_mapping_close(&voice->blended);
    while (voice->nincluded)
        tts_mapping_close(&voice->included[--voice->nincluded]);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

size_t tts_store_names(struct tts_buffer *names)
{
    char path[TTS_PATH_MAX], name[TTS_NAME_MAX];
    for (size_t i = 0; i < NFOLDERS; i++) {
        errno = 0;
        DIR *folder = folder_path(path, i) ? opendir(path) : nullptr;
        if (!folder && errno == ENOMEM)
            names->failed = true;
        if (!folder)
            continue;
        for (const struct dirent *entry; (entry = readdir(folder));)
            if (snprintf(name, sizeof name, "%.*s", (int)tts_stem(entry->d_name, EXTENSION),
                         entry->d_name) > 0)
                tts_buffer_add(names, name, sizeof name);
        closedir(folder);
    }
    size_t count = names->size / sizeof name;
    if (count)
        qsort(names->data, count, sizeof name, compare_names);
    return count;
}
