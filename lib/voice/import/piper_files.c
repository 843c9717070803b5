/* Finds a Piper voice's files, and keeps what is made of them in the cache. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/utf8.h"
#include "voice/import/piper.h"

/* Raise this when the importer changes what it makes. */
enum { IMPORT_VERSION = 2 };

enum tts_status tts_piper_map(struct tts_piper *piper, const char *path, struct tts_error *err)
{
    const char *file = tts_base_name(path);
    char beside[TTS_PATH_MAX];
    *piper = (struct tts_piper){path, .origin = file};
    if (tts_mapping_open(&piper->onnx, path, err) != TTS_OK)
        return TTS_FAIL(err, "cannot open the voice %s", err->message);
    snprintf(beside, sizeof beside, "%.*sMODEL_CARD", (int)(file - path), path);
    tts_mapping_open(&piper->card, beside, err);
    snprintf(beside, sizeof beside, "%s.json", path);
    if (tts_mapping_open(&piper->json, beside, err) != TTS_OK)
        return TTS_FAIL(err, "a Piper voice needs its .json beside it: %s", err->message);
    return TTS_OK;
}

void tts_piper_close(struct tts_piper *piper)
{
    tts_mapping_close(&piper->onnx);
    tts_mapping_close(&piper->json);
    tts_mapping_close(&piper->card);
}

uint64_t tts_piper_stamp(const struct tts_piper *piper)
{
    uint64_t stamps[] = {IMPORT_VERSION, piper->onnx.stamp, piper->json.stamp, piper->card.stamp};
    return tts_checksum(stamps, sizeof stamps);
}

/* One place for each path, so that a changed file replaces its old copy. */
static bool cache_path(char out[TTS_PATH_MAX], const char *path)
{
    char whole[TTS_PATH_MAX] = "", name[32];
    if (!realpath(path, whole))
        return false;
    snprintf(name, sizeof name, "%016llx.voice",
             (unsigned long long)tts_checksum(whole, TTS_ROUND_UP(strlen(whole), 8)));
    return tts_cache_path(out, name);
}

/* Reading all of a cached voice takes longer than speaking a sentence. So a file beside it holds
 * the stamp that it had when it was last found whole. */
static bool is_whole(const struct tts_voice *voice, const char *cached)
{
    char path[TTS_PATH_MAX];
    struct tts_mapping proof;
    struct tts_error ignored;
    const uint64_t *stamp = &voice->file.stamp;
    snprintf(path, sizeof path, "%.*s.whole", (int)tts_stem(cached, ".voice"), cached);
    bool proven = tts_mapping_open(&proof, path, &ignored) == TTS_OK &&
                  proof.size == sizeof *stamp && memcmp(proof.data, stamp, sizeof *stamp) == 0;
    tts_mapping_close(&proof);
    if (proven)
        return true;
    for (size_t i = 0; i < voice->nnets; i++) {
        if (!tts_net_intact(voice->nets[i], true))
            return false;
        tts_pages_release(voice->nets[i], voice->nets[i]->size);
    }
    tts_file_save(path, stamp, sizeof *stamp, &ignored);
    return true;
}

static bool open_cached(struct tts_voice *voice, const char *cached, uint64_t stamp)
{
    struct tts_error ignored;
    bool parsed = tts_mapping_open(&voice->file, cached, &ignored) == TTS_OK &&
                  tts_voice_parse(voice, voice->file.data, voice->file.size, &ignored) == TTS_OK;
    const char *found = parsed ? tts_voice_field(voice, "stamp") : nullptr;
    if (found && strtoull(found, nullptr, 16) == stamp && is_whole(voice, cached))
        return true;
    tts_voice_close(voice);
    return false;
}

bool tts_piper_forget(const char *path)
{
    char cached[TTS_PATH_MAX];
    return cache_path(cached, path) && unlink(cached) == 0;
}

static enum tts_status open_mapped(struct tts_voice *voice, const struct tts_piper *piper,
                                   struct tts_error *err)
{
    char cached[TTS_PATH_MAX];
    uint64_t stamp = tts_piper_stamp(piper);
    if (voice->no_disk_cache || !cache_path(cached, piper->name))
        return tts_piper_convert(voice, piper, err);
    if (open_cached(voice, cached, stamp))
        return TTS_OK;
    /* Every stage of a pipeline comes here at once, and one can do the work for all. */
    int lock = tts_file_lock(piper->name);
    enum tts_status status = TTS_OK;
    if (!open_cached(voice, cached, stamp) &&
        (status = tts_piper_convert(voice, piper, err)) == TTS_OK &&
        tts_file_save(cached, voice->file.data, voice->file.size, err) == TTS_OK) {
        tts_voice_close(voice);
        if (!open_cached(voice, cached, stamp))
            status = tts_piper_convert(voice, piper, err);
    }
    if (lock >= 0)
        close(lock);
    return status;
}

enum tts_status tts_piper_open(struct tts_voice *voice, const char *path, struct tts_error *err)
{
    struct tts_piper piper;
    enum tts_status status = tts_piper_map(&piper, path, err);
    if (status == TTS_OK)
        status = open_mapped(voice, &piper, err);
    tts_piper_close(&piper);
    return status;
}
