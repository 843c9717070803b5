#include "book/narrator.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "voice/choose.h"

/* That of records that have no file to name theirs. */
#define VERSION_1_DEFAULT "lj"

static const char *path_of(char path[TTS_PATH_MAX], const struct tts_records *records)
{
    char name[40];
    snprintf(name, sizeof name, "%.24s.default", records->book);
    return tts_records_inner_path(records, path, name);
}

static bool is_begun(const struct tts_records *records)
{
    struct tts_record record;
    for (size_t i = 0; tts_records_at(records, i, &record); i++)
        if (strcmp(record.book, records->book) == 0)
            return true;
    return false;
}

static enum tts_status replace_voice(struct tts_setup *setup, const char *name,
                                     struct tts_error *err)
{
    const struct tts_voice *voice;
    struct tts_voice_request request = {name, nullptr, true,
                                        .no_disk_cache = setup->options.no_disk_cache};
    if (tts_voice_get(&voice, &request, err) != TTS_OK)
        return TTS_FAIL(err, "cannot go on in the voice that the book began with: %s",
                        err->message);
    tts_cache_put(setup->voice);
    setup->voice = voice;
    setup->options.voice = voice->asked;
    return TTS_OK;
}

enum tts_status tts_narrator_recall(struct tts_setup *setup, const struct tts_records *records,
                                    struct tts_error *err)
{
    if (!is_begun(records))
        return TTS_OK;
    char path[TTS_PATH_MAX];
    struct tts_buffer stored = {};
    int fault = tts_file_read(&stored, path_of(path, records), TTS_NAME_MAX);
    const char *name = fault == ENOENT ? VERSION_1_DEFAULT : tts_buffer_text(&stored);
    enum tts_status status = TTS_OK;
    if (fault && fault != ENOENT)
        status = TTS_FAIL(err, "cannot read %s: %s", path, strerror(fault));
    else if (strcmp(name, TTS_DEFAULT_VOICE) != 0)
        status = replace_voice(setup, name, err);
    tts_buffer_free(&stored);
    return status;
}

enum tts_status tts_narrator_store(const struct tts_setup *setup, const struct tts_records *records,
                                   struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    if (is_begun(records) && strcmp(setup->voice->asked, TTS_DEFAULT_VOICE) != 0)
        return TTS_OK;
    return tts_file_save(path_of(path, records), TTS_DEFAULT_VOICE, strlen(TTS_DEFAULT_VOICE), err);
}
