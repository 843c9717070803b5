/* Puts voices in the user's folder, and takes them out. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "acoustic/model.h"
#include "base/utf8.h"
#include "vocoder/model.h"
#include "voice/installer.h"

static enum tts_status check_runs(const struct tts_voice *voice, struct tts_error *err)
{
    const struct tts_architecture *parts[] = {&tts_vits.architecture, &tts_hifigan.architecture};
    for (size_t i = 0; i < TTS_COUNT(parts); i++) {
        struct tts_net_source source = tts_voice_source(voice, voice->nets[i]);
        TTS_TRY(tts_weights_check(&source, parts[i]->bind, parts[i]->size, err));
    }
    return TTS_OK;
}

/* An imported voice can be made again, but one that the user trained cannot. */
static enum tts_status check_replaceable(const char *path, const char *name, struct tts_error *err)
{
    struct tts_voice old = {0};
    bool trained = tts_voice_open(&old, path, err) == TTS_OK &&
                   strcmp(old.models, tts_vits.architecture.name) != 0;
    tts_voice_close(&old);
    return trained ? TTS_FAIL(err, "you have a voice named %s that is not Piper's: remove it first",
                              name)
                   : TTS_OK;
}

enum tts_status tts_installer_install(const struct tts_piper *piper, const char *name,
                                      struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    struct tts_voice voice = {0};
    TTS_TRY(tts_store_path(path, name, err));
    TTS_TRY(check_replaceable(path, name, err));
    uint64_t old = tts_path_stamp(path);
    if (old && (old == piper->onnx.stamp || old == piper->json.stamp || old == piper->card.stamp))
        return TTS_FAIL(err, "will not write %s, as that is one of the files to import", path);
    snprintf(voice.asked, sizeof voice.asked, "%s", name);
    TTS_TRY(tts_piper_convert(&voice, piper, err));
    enum tts_status status = check_runs(&voice, err);
    if (status == TTS_OK)
        status = tts_file_save(path, voice.file.data, voice.file.size, err);
    if (status == TTS_OK)
        printf("installed: %s\nlicence: %s\n", name, tts_voice_field(&voice, "licence"));
    tts_voice_close(&voice);
    return status;
}

enum tts_status tts_installer_import(const char *path, const char *name, struct tts_error *err)
{
    struct tts_piper piper;
    enum tts_status status = tts_piper_map(&piper, path, err);
    char stem[TTS_NAME_MAX];
    size_t length = tts_stem(piper.origin, TTS_ONNX);
    snprintf(stem, sizeof stem, "%.*s", length ? (int)length : -1, piper.origin);
    if (status == TTS_OK)
        status = tts_installer_install(&piper, name ? name : stem, err);
    tts_piper_close(&piper);
    return status;
}

enum tts_status tts_installer_remove(const char *name, struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    struct tts_voice voice = {0};
    TTS_TRY(tts_store_path(path, name, err));
    bool opened = tts_voice_open(&voice, name, err) == TTS_OK;
    enum tts_status status = TTS_OK;
    if (unlink(path) == 0) {
        for (size_t i = 0; opened && i < voice.nnets; i++)
            tts_weights_forget(voice.nets[i]);
    } else if (errno != ENOENT) {
        status = TTS_FAIL(err, "cannot remove %s: %s", path, strerror(errno));
    } else {
        status = TTS_FAIL(err,
                          opened ? "the voice %s is built in, and cannot be removed"
                                 : "no voice named '%s' is installed",
                          name);
    }
    tts_voice_close(&voice);
    return status;
}
