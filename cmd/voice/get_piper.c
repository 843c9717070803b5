/* Finds a voice in Piper's voices.json, and downloads it. Nothing reaches the disk until all of it
 * has been checked. */
#include <jansson.h>
#include <string.h>

#include "base/utf8.h"
#include "voice/download.h"
#include "voice/installer.h"

#define REPOSITORY "rhasspy/piper-voices"

enum { JSON, CARD, ONNX, NFILES }; /* smallest first */

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text && *text && !strpbrk(text, "\t\r\n\x1b") ? text : "unknown";
}

/* The file whose path ends so. Its path is null if there is none. */
static struct tts_download file_of(const json_t *voice, const char *end)
{
    json_t *files = json_object_get(voice, "files");
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        const char *path = json_object_iter_key(at);
        const json_t *about = json_object_iter_value(at);
        if (tts_ends_with(path, end))
            return (struct tts_download){
                REPOSITORY, path, (size_t)json_integer_value(json_object_get(about, "size_bytes")),
                .md5 = text_of(about, "md5_digest")};
    }
    return (struct tts_download){};
}

static enum tts_status save_catalogue(json_t *catalogue, struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    struct tts_buffer lines = {};
    for (void *at = json_object_iter(catalogue); at; at = json_object_iter_next(catalogue, at)) {
        const json_t *voice = json_object_iter_value(at),
                     *language = json_object_get(voice, "language");
        const char *name = json_object_iter_key(at), *code = text_of(language, "code");
        long long nspeakers = json_integer_value(json_object_get(voice, "num_speakers"));
        if (tts_store_path(path, name, err) != TTS_OK)
            continue;
        tts_buffer_format(&lines, "%s\t", name);
        for (size_t i = 0; code[i] && i < 31; i++)
            tts_buffer_add(&lines, code[i] == '_' ? "-" : code + i, 1);
        tts_buffer_format(&lines, "\t%.80s, %.40s, %lld speaker%s, %zu MB\n",
                          text_of(language, "name_english"), text_of(voice, "quality"), nspeakers,
                          nspeakers == 1 ? "" : "s", file_of(voice, ".onnx").size / 1000000);
    }
    enum tts_status status;
    if (lines.failed)
        status = TTS_NO_MEMORY(err);
    else if (tts_cache_path(path, TTS_CATALOGUE))
        status = tts_file_save(path, lines.data, lines.size, err);
    else
        status = TTS_FAIL(err, "there is no cache: set HOME or XDG_CACHE_HOME");
    tts_buffer_free(&lines);
    return status;
}

/* By its name, or by one that it used to have. */
static const json_t *find_voice(json_t *catalogue, const char *name)
{
    const json_t *voice = json_object_get(catalogue, name);
    for (void *at = json_object_iter(catalogue); !voice && at;
         at = json_object_iter_next(catalogue, at)) {
        const json_t *aliases = json_object_get(json_object_iter_value(at), "aliases");
        for (size_t i = 0; i < json_array_size(aliases); i++) {
            const char *alias = json_string_value(json_array_get(aliases, i));
            if (alias && strcmp(alias, name) == 0)
                voice = json_object_iter_value(at);
        }
    }
    return voice;
}

static enum tts_status fetch(const json_t *voice, const char *name, struct tts_buffer files[NFILES],
                             struct tts_error *err)
{
    struct tts_download json = file_of(voice, ".onnx.json"), card = file_of(voice, "MODEL_CARD"),
                        onnx = file_of(voice, ".onnx");
    if (!json.path || !onnx.path)
        return TTS_FAIL(
            err, "Piper's catalogue has no voice named '%s'; tts-voice list shows those there are",
            name);
    TTS_TRY(tts_download(&files[JSON], &json, err));
    TTS_TRY(tts_piper_check_json(&(struct tts_piper){name, .json = tts_download_view(&files[JSON])},
                                 err));
    if (card.path && tts_download(&files[CARD], &card, err) != TTS_OK)
        tts_buffer_free(&files[CARD]);
    TTS_TRY(tts_download(&files[ONNX], &onnx, err));
    char origin[TTS_NAME_MAX];
    snprintf(origin, sizeof origin, "huggingface.co/" REPOSITORY ", %s", onnx.path);
    struct tts_piper piper = {name, origin, tts_download_view(&files[ONNX]),
                              tts_download_view(&files[JSON]), tts_download_view(&files[CARD])};
    return tts_installer_add_piper(&piper, name, err);
}

enum tts_status tts_installer_get_piper(const char *name, struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    if (name)
        TTS_TRY(tts_store_path(path, name, err));
    struct tts_buffer listing = {}, files[NFILES] = {};
    enum tts_status status =
        tts_download(&listing, &(struct tts_download){REPOSITORY, .path = "voices.json"}, err);
    json_t *catalogue = json_loadb(tts_buffer_text(&listing), listing.size, 0, nullptr);
    if (status == TTS_OK && !json_is_object(catalogue))
        status = TTS_FAIL(err, "what came as Piper's voices.json is not a catalogue");
    if (status == TTS_OK)
        status = save_catalogue(catalogue, err);
    /* A voice is worth having even where the cache cannot be written. */
    if (name && json_is_object(catalogue))
        status = fetch(find_voice(catalogue, name), name, files, err);
    json_decref(catalogue);
    tts_buffer_free(&listing);
    for (size_t i = 0; i < NFILES; i++)
        tts_buffer_free(&files[i]);
    return status;
}
