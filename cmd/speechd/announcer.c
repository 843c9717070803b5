#include "base/utf8.h"
#include "engine/speech.h"
#include "speechd/speechd.h"

enum { BLOCK_SAMPLES = 4096, ESCAPE = 0x7D };
/* What is tried, until one speaks the whole. */
enum attempt { AS_ASKED, WITH_NO_LEXICON, BY_ESPEAK, ATTEMPTS };

static bool flag(struct tts_announcer *a, const bool *which)
{
    pthread_mutex_lock(&a->lock);
    bool set = *which;
    pthread_mutex_unlock(&a->lock);
    return set;
}

static void send_event(const struct tts_announcer *a, int code, const char *detail,
                       const char *name)
{
    flockfile(a->out);
    if (detail)
        fprintf(a->out, "%d-%.*s\n", code, (int)strcspn(detail, "\r\n"), detail);
    fprintf(a->out, "%d %s\n", code, name);
    fflush(a->out);
    funlockfile(a->out);
}

static void send_audio(struct tts_announcer *a, const struct tts_event *event)
{
    for (size_t at = 0, count; at < event->nsamples && !flag(a, &a->stopping); at += count) {
        count = TTS_MIN(event->nsamples - at, BLOCK_SAMPLES);
        uint8_t escaped[4 * BLOCK_SAMPLES], *out = escaped;
        for (const uint8_t *in = (const uint8_t *)(event->samples + at), *end = in + 2 * count;
             in < end; in++) {
            bool special = *in == '\n' || *in == ESCAPE;
            *out = ESCAPE;
            out += special;
            *out++ = special ? *in ^ 0x20 : *in;
        }
        flockfile(a->out);
        fprintf(a->out,
                "705-bits=16\n705-num_channels=1\n705-sample_rate=%u\n705-num_samples=%zu\n705-big_"
                "endian=0\n705-AUDIO%c",
                event->rate_hz, count, 0);
        fwrite(escaped, 1, (size_t)(out - escaped), a->out);
        fputs("\n705 AUDIO\n", a->out);
        fflush(a->out);
        funlockfile(a->out);
    }
}

/* *reached is the byte of the text that events have been sent up to. TTS_AGAIN means paused. */
static enum tts_status relay(struct tts_announcer *a, uint64_t *reached, struct tts_error *err)
{
    struct tts_event event;
    for (bool skipping = *reached > 0;;) {
        TTS_TRY(tts_utterance_pull(a->utterance, &event, err));
        bool placed = event.kind == TTS_EVENT_WORD || event.kind == TTS_EVENT_MARK;
        if ((skipping = skipping && !(placed && event.begin_byte >= *reached)))
            continue;
        *reached = placed ? event.end_byte : *reached;
        if (event.kind == TTS_EVENT_SAMPLES)
            send_audio(a, &event);
        else if (event.kind == TTS_EVENT_MARK)
            send_event(a, 700, event.word, "INDEX MARK");
        else if (placed && a->now.marks_capitals && tts_is_upper(tts_first_char(event.word)))
            send_event(a, 706, a->now.icon, "ICON");
        /* The server goes on from a mark of its own. */
        if (event.kind == TTS_EVENT_MARK && strncmp(event.word, "__spd_", 6) == 0 &&
            flag(a, &a->pausing))
            return TTS_AGAIN;
    }
}

static enum tts_status try_to_say(struct tts_announcer *a, enum attempt attempt, uint64_t *reached)
{
    struct tts_options options = a->now.options;
    struct tts_error ignored; /* it may quote the text, which is never logged */
    bool formant = attempt == BY_ESPEAK || !a->now.voice[0];
    options.voice = formant ? TTS_FORMANT_VOICE : a->now.voice;
    options.language = formant ? a->now.language : NULL;
    options.no_user_lexicon = attempt != AS_ASKED;
    struct tts_utterance *utterance;
    TTS_TRY(tts_scheduler_say(a->scheduler, &utterance, &options, 0, tts_buffer_text(&a->now.ssml),
                              a->now.ssml.size, &ignored));
    pthread_mutex_lock(&a->lock);
    a->utterance = utterance;
    bool stopped = a->stopping;
    pthread_mutex_unlock(&a->lock);
    enum tts_status status = stopped ? TTS_CANCELLED : relay(a, reached, &ignored);
    pthread_mutex_lock(&a->lock);
    a->utterance = NULL;
    pthread_mutex_unlock(&a->lock);
    tts_utterance_free(utterance);
    return status;
}

static void announce(struct tts_announcer *a)
{
    enum tts_status status = a->now.ssml.size ? TTS_FAILED : TTS_END;
    uint64_t reached = 0;
    send_event(a, 701, NULL, "BEGIN");
    if (status == TTS_END && a->now.icon[0])
        send_event(a, 706, a->now.icon, "ICON");
    for (enum attempt attempt = AS_ASKED; status == TTS_FAILED && attempt < ATTEMPTS; attempt++)
        status = try_to_say(a, attempt, &reached);
    if (flag(a, &a->stopping))
        send_event(a, 703, NULL, "STOP");
    else
        send_event(a, status == TTS_AGAIN ? 704 : 702, NULL, status == TTS_AGAIN ? "PAUSE" : "END");
    tts_buffer_free(&a->now.ssml);
}

static void *run(void *self)
{
    struct tts_announcer *a = self;
    pthread_mutex_lock(&a->lock);
    while (!a->quitting) {
        if (!a->speaking) {
            pthread_cond_wait(&a->changed, &a->lock);
            continue;
        }
        pthread_mutex_unlock(&a->lock);
        announce(a);
        pthread_mutex_lock(&a->lock);
        a->speaking = false;
        pthread_cond_broadcast(&a->changed);
    }
    pthread_mutex_unlock(&a->lock);
    return NULL;
}

enum tts_status tts_announcer_start(struct tts_announcer *a, struct tts_error *err)
{
    pthread_mutex_init(&a->lock, NULL);
    pthread_cond_init(&a->changed, NULL);
    int fault = pthread_create(&a->thread, NULL, run, a);
    a->started = !fault;
    return fault ? TTS_FAIL(err, "cannot start a thread: %s", strerror(fault)) : TTS_OK;
}

void tts_announcer_say(struct tts_announcer *a, const struct tts_announcement *announcement)
{
    pthread_mutex_lock(&a->lock);
    a->now = *announcement;
    a->speaking = true;
    a->stopping = a->pausing = false;
    pthread_cond_broadcast(&a->changed);
    pthread_mutex_unlock(&a->lock);
}

void tts_announcer_stop(struct tts_announcer *a)
{
    pthread_mutex_lock(&a->lock);
    a->stopping = true;
    if (a->utterance)
        tts_utterance_cancel(a->utterance);
    pthread_mutex_unlock(&a->lock);
}

void tts_announcer_pause(struct tts_announcer *a)
{
    pthread_mutex_lock(&a->lock);
    a->pausing = true;
    pthread_mutex_unlock(&a->lock);
}

void tts_announcer_hush(struct tts_announcer *a)
{
    tts_announcer_stop(a);
    pthread_mutex_lock(&a->lock);
    while (a->speaking)
        pthread_cond_wait(&a->changed, &a->lock);
    pthread_mutex_unlock(&a->lock);
}

void tts_announcer_end(struct tts_announcer *a)
{
    if (!a->started)
        return;
    tts_announcer_hush(a);
    pthread_mutex_lock(&a->lock);
    a->quitting = true;
    pthread_cond_broadcast(&a->changed);
    pthread_mutex_unlock(&a->lock);
    pthread_join(a->thread, NULL);
    pthread_cond_destroy(&a->changed);
    pthread_mutex_destroy(&a->lock);
}
