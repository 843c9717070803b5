/* Puts voices in the user's folder, and takes them out. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "acoustic/model.h"
#include "base/utf8.h"
#include "vocoder/model.h"
#include "voice/installer.h"

enum tts_status tts_installer_check_runs(const struct tts_voice *voice, struct tts_error *err)
{
    for (size_t i = 0; i < voice->nnets; i++) {
        const struct tts_model *model = tts_model_find(voice->nets[i]->name);
        const struct tts_vocoder *vocoder = tts_vocoder_find(voice->nets[i]->name, voice->space);
        if (!model && !vocoder)
            continue;
        const struct tts_architecture *part = model ? &model->architecture : &vocoder->architecture;
        struct tts_net_source source = tts_voice_source(voice, voice->nets[i]);
        TTS_TRY(tts_weights_check(&source, part->bind, part->size, err));
    }
    return TTS_OK;
}

/* An imported voice can be made again, but one that the user trained cannot. */
enum tts_status tts_installer_check_name(const char *name, struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    TTS_TRY(tts_store_path(path, name, err));
    struct tts_voice old = {};
    bool trained = tts_voice_open(&old, path, err) == TTS_OK && !old.styles &&
                   strcmp(old.models, tts_vits.architecture.name) != 0;
    tts_voice_close(&old);
    if (trained)
        return TTS_FAIL(err, "you have a voice named %s that was not imported: remove it first",
                        name);
    return TTS_OK;
}

enum tts_status tts_installer_save(const struct tts_voice *voice, const struct tts_mapping *file,
                                   struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    TTS_TRY(tts_store_path(path, voice->asked, err));
    TTS_TRY(tts_file_save(path, file->data, file->size, err));
    printf("installed: %s\nlicence: %s\n", voice->asked, tts_voice_field(voice, "licence"));
    return TTS_OK;
}

enum tts_status tts_installer_add_piper(const struct tts_piper *piper, const char *name,
                                        struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    struct tts_voice voice = {};
    TTS_TRY(tts_store_path(path, name, err));
    TTS_TRY(tts_installer_check_name(name, err));
    uint64_t old = tts_path_stamp(path);
    if (old && (old == piper->onnx.stamp || old == piper->json.stamp || old == piper->card.stamp))
        return TTS_FAIL(err, "will not write %s, as that is one of the files to import", path);
    snprintf(voice.asked, sizeof voice.asked, "%s", name);
    TTS_TRY(tts_piper_convert(&voice, piper, err));
    enum tts_status status = tts_installer_check_runs(&voice, err);
    if (status == TTS_OK)
        status = tts_installer_save(&voice, &voice.file, err);
    tts_voice_close(&voice);
    return status;
}

static enum tts_status import_piper(const char *path, const char *name, struct tts_error *err)
{
    struct tts_piper piper;
    enum tts_status status = tts_piper_map(&piper, path, err);
    char stem[TTS_NAME_MAX];
    size_t length = tts_stem(piper.origin, TTS_ONNX);
    snprintf(stem, sizeof stem, "%.*s", length ? (int)length : -1, piper.origin);
    if (status == TTS_OK)
        status = tts_installer_add_piper(&piper, name ? name : stem, err);
    tts_piper_close(&piper);
    return status;
}

/* An ONNX file is told by the JSON that comes with it. */
enum tts_status tts_installer_import(const char *path, const char *name, struct tts_error *err)
{
    if (tts_stem(path, ".bin"))
        return tts_installer_import_kokoro_voice(path, name, err);
    char json[TTS_PATH_MAX], tokenizer[TTS_PATH_MAX];
    snprintf(json, sizeof json, "%s.json", path);
    if (access(json, F_OK) == 0 || access(path, F_OK) != 0)
        return import_piper(path, name, err);
    if (!tts_installer_find_tokenizer(tokenizer, path))
        return TTS_FAIL(err,
                        "a Piper voice needs its .json beside it: %s is missing, and so is the "
                        "tokenizer.json that Kokoro's model needs",
                        json);
    if (name)
        return TTS_FAIL(err, "Kokoro's model takes no name: only its voices do");
    return tts_installer_import_kokoro_model(path, tokenizer, err);
}

enum tts_status tts_installer_remove(const char *name, struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    struct tts_voice voice = {};
    TTS_TRY(tts_store_path(path, name, err));
    if (strcmp(name, TTS_KOKORO_MODEL) == 0 && access(path, F_OK) != 0)
        return tts_installer_remove_kokoro_model(err);
    bool opened = tts_voice_open_file(&voice, name, err) == TTS_OK;
    enum tts_status status = TTS_OK;
    if (unlink(path) == 0) {
        for (size_t i = 0; opened && i < voice.nnets; i++)
            if (tts_voice_file_of(&voice, voice.nets[i]) == &voice.file)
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
