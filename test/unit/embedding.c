/* What a program that embeds the library can ask of it, through tts.h alone.
 *
 *     embedding voices
 *     embedding synth|scheduler TEXT [keep|cut|no-disk-cache|no-user-lexicon]...
 *
 * The second form writes the samples to standard output.
 */
#include <stdio.h>
#include <string.h>

#include "check.h"
#include "tts.h"

static struct tts_error err;

static void list_voices()
{
    struct tts_voice_list *list;
    CHECK(tts_voice_list_new(&list, &err) == TTS_OK);
    const struct tts_voice_info *voice;
    for (size_t i = 0; (voice = tts_voice_list_at(list, i)); i++)
        printf("%s %s %s %u\n", voice->name, voice->language, voice->gender, voice->rate_hz);
    tts_voice_list_free(list);
}

static void write_samples(const struct tts_event *event)
{
    static uint64_t nsamples;
    CHECK(event->kind != TTS_EVENT_WORD || event->begin_sample == nsamples);
    if (event->nsamples)
        CHECK(fwrite(event->samples, 2, event->nsamples, stdout) == event->nsamples);
    nsamples += event->nsamples;
}

static void use_synth(const struct tts_options *options, const char *text)
{
    struct tts_synth *synth;
    struct tts_event event;
    enum tts_status status;
    CHECK(tts_synth_new(&synth, options, &err) == TTS_OK);
    tts_synth_push(synth, text, strlen(text));
    tts_synth_finish(synth);
    while ((status = tts_synth_pull(synth, &event, &err)) == TTS_OK)
        write_samples(&event);
    CHECK(status == TTS_END);
    tts_synth_free(synth);
}

static void use_scheduler(const struct tts_options *options, const char *text)
{
    struct tts_scheduler *scheduler;
    struct tts_utterance *utterance;
    struct tts_event event;
    enum tts_status status;
    CHECK(tts_scheduler_new(&scheduler, 3, &err) == TTS_OK);
    CHECK(tts_scheduler_say(scheduler, &utterance, options, 0, text, strlen(text), &err) == TTS_OK);
    while ((status = tts_utterance_pull(utterance, &event, &err)) == TTS_OK)
        write_samples(&event);
    CHECK(status == TTS_END);
    tts_scheduler_free(scheduler);
}

int main(int argc, char **argv)
{
    struct tts_options options = tts_options_default();
    for (int i = 3; i < argc; i++) {
        if (strcmp(argv[i], "no-disk-cache") == 0)
            options.no_disk_cache = true;
        else if (strcmp(argv[i], "no-user-lexicon") == 0)
            options.no_user_lexicon = true;
        else
            options.edges = strcmp(argv[i], "cut") == 0 ? TTS_EDGES_CUT : TTS_EDGES_KEPT;
    }
    if (argc < 3)
        list_voices();
    else if (strcmp(argv[1], "synth") == 0)
        use_synth(&options, argv[2]);
    else
        use_scheduler(&options, argv[2]);
    return 0;
}
