/* Downloads one of Kokoro's voices, and the model if that is not here. Nothing reaches the disk
 * until all of it has been checked. */
#include <string.h>

#include "voice/download.h"
#include "voice/installer.h"

#define REPOSITORY "onnx-community/Kokoro-82M-v1.0-ONNX"

static enum tts_status download(struct tts_buffer *out, const struct tts_kokoro_file *file,
                                struct tts_error *err)
{
    return tts_download(
        out, &(struct tts_download){REPOSITORY, file->path, file->size, .sha256 = file->sha256},
        err);
}

static enum tts_status download_path(struct tts_buffer *out, const char *path,
                                     struct tts_error *err)
{
    struct tts_kokoro_file file;
    TTS_TRY(tts_kokoro_catalogue_find(&file, path, err));
    if (!file.size)
        return TTS_FAIL(
            err, "cannot get %s: kokoro.tsv, which gives its checksum, is not installed", path);
    return download(out, &file, err);
}

static enum tts_status get_model(struct tts_error *err)
{
    struct tts_buffer onnx = {}, tokenizer = {};
    enum tts_status status = download_path(&tokenizer, "tokenizer.json", err);
    if (status == TTS_OK)
        status = download_path(&onnx, "onnx/model.onnx", err);
    struct tts_mapping views[] = {tts_download_view(&onnx), tts_download_view(&tokenizer)};
    if (status == TTS_OK)
        status = tts_installer_add_kokoro_model("model.onnx", &views[0], &views[1], err);
    tts_buffer_free(&onnx);
    tts_buffer_free(&tokenizer);
    return status;
}

/* The voice is small, so it comes first, and a fault in it wastes no download of the model. */
static enum tts_status get_voice(const char *name, struct tts_buffer *styles,
                                 struct tts_mapping *voice, struct tts_error *err)
{
    char origin[TTS_NAME_MAX];
    struct tts_kokoro_file file;
    struct tts_kokoro_speaker speaker;
    TTS_TRY(tts_installer_check_name(name, err));
    TTS_TRY(tts_kokoro_catalogue_find_voice(&file, name, err));
    TTS_TRY(tts_kokoro_describe(&speaker, name, file.grade, err));
    if (!file.size)
        return TTS_FAIL(err, "Kokoro has no voice named '%s'; tts-voice list shows those there are",
                        name);
    TTS_TRY(download(styles, &file, err));
    snprintf(origin, sizeof origin, "huggingface.co/" REPOSITORY ", %s", file.path);
    struct tts_mapping view = tts_download_view(styles);
    if (tts_kokoro_convert_voice(voice, &view, &speaker, origin, err) != TTS_OK)
        return TTS_FAIL(err, "cannot import %s: %s", file.path, err->message);
    if (!tts_installer_has_kokoro_model())
        TTS_TRY(get_model(err));
    return tts_installer_add_kokoro_voice(name, voice, err);
}

enum tts_status tts_installer_get_kokoro(const char *name, struct tts_error *err)
{
    if (strcmp(name, TTS_KOKORO_MODEL) == 0)
        return get_model(err);
    struct tts_buffer styles = {};
    struct tts_mapping voice = {};
    enum tts_status status = get_voice(name, &styles, &voice, err);
    tts_mapping_close(&voice);
    tts_buffer_free(&styles);
    return status;
}
