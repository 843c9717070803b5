#include "engine/open.h"

#include <stdio.h>

#include "base/utf8.h"
#include "engine/executor.h"
#include "text/lexicon.h"
#include "voice/choose.h"

static enum tts_status open_voice(struct tts_setup *setup, unsigned needs, struct tts_error *err)
{
    struct tts_options *options = &setup->options;
    struct tts_voice_request request = {options->voice,           options->language,
                                        needs & TTS_NEEDS_SPEECH, options->no_disk_cache,
                                        options->model,           options->vocoder};
    TTS_TRY(tts_voice_get(&setup->voice, &request, err));
    if (!setup->voice) { /* so what was asked for is a language */
        if (!options->language) {
            snprintf(setup->language, sizeof setup->language, "%s",
                     tts_voice_or_default(options->voice));
            tts_replace(setup->language, '_', '-');
            options->language = setup->language;
        }
    } else if (options->voice || strcmp(setup->voice->asked, tts_voice_or_default(nullptr)) != 0) {
        options->voice = setup->voice->asked;
    }
    return TTS_OK;
}

enum tts_status tts_setup_open(struct tts_setup *setup, unsigned needs, struct tts_error *err)
{
    const struct tts_options *options = &setup->options;
    double began_s = tts_now_s();
    if (needs & TTS_NEEDS_THREADS) {
        TTS_TRY(tts_executor_new(&setup->executor, options->threads, true, err));
        setup->share_work = tts_executor_share;
    }
    if (needs & TTS_NEEDS_LEXICON)
        TTS_TRY(tts_lexicon_get(&setup->lexicon, options, err));
    if (options->voice || needs & TTS_NEEDS_VOICE)
        TTS_TRY(open_voice(setup, needs, err));
    tts_profile_load(setup->profile, began_s);
    return TTS_OK;
}

void tts_setup_close(struct tts_setup *setup, unsigned needs)
{
    tts_cache_put(setup->voice);
    tts_cache_put(setup->lexicon);
    if (needs & TTS_NEEDS_THREADS)
        tts_executor_free(setup->executor);
}
