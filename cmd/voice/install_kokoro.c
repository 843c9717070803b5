/* Puts Kokoro's model and voices in the user's folder, and takes the model out. */
#include <errno.h>
#include <unistd.h>

#include "base/utf8.h"
#include "voice/installer.h"

/* Opens the model's file by itself. Close it even after a failure. */
static bool open_model(struct tts_voice *model, const char *path)
{
    struct tts_error ignored;
    return tts_mapping_open(&model->file, path, &ignored) == TTS_OK &&
           tts_voice_parse_part(model, model->file.data, model->file.size, &ignored) == TTS_OK;
}

static void forget_packs(const struct tts_voice *model)
{
    for (size_t i = 0; i < model->nnets; i++)
        tts_weights_forget(model->nets[i]);
}

bool tts_installer_has_kokoro_model()
{
    char path[TTS_PATH_MAX];
    struct tts_voice model = {};
    bool whole =
        tts_store_find(path, TTS_KOKORO_MODEL_FILE) && open_model(&model, path) && model.nnets == 2;
    for (size_t i = 0; whole && i < model.nnets; i++)
        whole = tts_net_intact(model.nets[i], true);
    tts_voice_close(&model);
    return whole;
}

static enum tts_status convert_model(struct tts_voice *model, const struct tts_mapping *onnx,
                                     const struct tts_mapping *tokenizer, struct tts_error *err)
{
    TTS_TRY(tts_kokoro_convert_model(&model->file, onnx, tokenizer, err));
    TTS_TRY(tts_voice_parse_part(model, model->file.data, model->file.size, err));
    return tts_installer_check_runs(model, err);
}

enum tts_status tts_installer_add_kokoro_model(const char *name, const struct tts_mapping *onnx,
                                               const struct tts_mapping *tokenizer,
                                               struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    TTS_TRY(tts_store_own_file(path, TTS_KOKORO_MODEL_FILE, err));
    struct tts_voice old = {}, model = {TTS_KOKORO_MODEL, .space = TTS_KOKORO_SPACE,
                                        .rate_hz = TTS_KOKORO_RATE_HZ, .hop = TTS_KOKORO_HOP,
                                        .width = TTS_KOKORO_WIDTH};
    open_model(&old, path);
    enum tts_status status = convert_model(&model, onnx, tokenizer, err);
    if (status == TTS_OK)
        status = tts_file_save(path, model.file.data, model.file.size, err);
    else
        tts_error_set(err, "cannot import %s: %s", name, err->message);
    if (status == TTS_OK) {
        forget_packs(&old);
        puts("installed: " TTS_KOKORO_MODEL ", the model that its voices share");
    }
    tts_voice_close(&old);
    tts_voice_close(&model);
    return status;
}

enum tts_status tts_installer_add_kokoro_voice(const char *name, const struct tts_mapping *file,
                                               struct tts_error *err)
{
    struct tts_voice voice = {};
    snprintf(voice.asked, sizeof voice.asked, "%s", name);
    enum tts_status status = tts_voice_parse(&voice, file->data, file->size, err);
    if (status == TTS_OK)
        status = tts_installer_save(&voice, file, err);
    tts_voice_close(&voice);
    return status;
}

bool tts_installer_find_tokenizer(char out[TTS_PATH_MAX], const char *onnx)
{
    static const char *const places[] = {"tokenizer.json", "../tokenizer.json"};
    for (size_t i = 0; i < TTS_COUNT(places); i++) {
        snprintf(out, TTS_PATH_MAX, "%.*s%s", (int)(tts_base_name(onnx) - onnx), onnx, places[i]);
        if (access(out, F_OK) == 0)
            return true;
    }
    return false;
}

enum tts_status tts_installer_import_kokoro_model(const char *path, const char *tokenizer_path,
                                                  struct tts_error *err)
{
    struct tts_mapping onnx = {}, tokenizer = {};
    enum tts_status status;
    if (tts_mapping_open(&onnx, path, err) == TTS_OK &&
        tts_mapping_open(&tokenizer, tokenizer_path, err) == TTS_OK)
        status = tts_installer_add_kokoro_model(path, &onnx, &tokenizer, err);
    else
        status = TTS_FAIL(err, "cannot open %s", err->message);
    tts_mapping_close(&onnx);
    tts_mapping_close(&tokenizer);
    return status;
}

enum tts_status tts_installer_import_kokoro_voice(const char *path, const char *name,
                                                  struct tts_error *err)
{
    const char *origin = tts_base_name(path);
    char stem[TTS_NAME_MAX];
    snprintf(stem, sizeof stem, "%.*s", (int)tts_stem(origin, ".bin"), origin);
    name = name ? name : stem;
    struct tts_kokoro_file listed;
    struct tts_kokoro_speaker speaker;
    TTS_TRY(tts_installer_check_name(name, err));
    TTS_TRY(tts_kokoro_catalogue_find_voice(&listed, stem, err));
    TTS_TRY(
        tts_kokoro_describe(&speaker, tts_kokoro_is_name(name) ? name : stem, listed.grade, err));

    struct tts_mapping styles, file = {};
    if (tts_mapping_open(&styles, path, err) != TTS_OK)
        return TTS_FAIL(err, "cannot open the voice %s", err->message);
    enum tts_status status = tts_kokoro_convert_voice(&file, &styles, &speaker, origin, err);
    if (status == TTS_OK)
        status = tts_installer_add_kokoro_voice(name, &file, err);
    else
        tts_error_set(err, "cannot import %s: %s", path, err->message);
    tts_mapping_close(&file);
    tts_mapping_close(&styles);
    return status;
}

static enum tts_status check_unused(const struct tts_mapping *model, struct tts_error *err)
{
    struct tts_buffer names = {};
    size_t count = tts_store_names(&names);
    enum tts_status status = names.failed ? TTS_NO_MEMORY(err) : TTS_OK;
    for (const char *name = names.data; status == TTS_OK && count--; name += TTS_NAME_MAX) {
        struct tts_voice voice = {};
        if (tts_voice_open(&voice, name, &(struct tts_error){}) == TTS_OK && voice.nincluded &&
            voice.included[0].stamp == model->stamp)
            status =
                TTS_FAIL(err, "the voice %s needs the model: remove Kokoro's voices first", name);
        tts_voice_close(&voice);
    }
    tts_buffer_free(&names);
    return status;
}

enum tts_status tts_installer_remove_kokoro_model(struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    TTS_TRY(tts_store_own_file(path, TTS_KOKORO_MODEL_FILE, err));
    struct tts_voice model = {};
    enum tts_status status = open_model(&model, path) ? check_unused(&model.file, err) : TTS_OK;
    if (status == TTS_OK && unlink(path) != 0)
        status = errno == ENOENT ? TTS_FAIL(err, "Kokoro's model is not installed")
                                 : TTS_FAIL(err, "cannot remove %s: %s", path, strerror(errno));
    if (status == TTS_OK)
        forget_packs(&model);
    tts_voice_close(&model);
    return status;
}
