#include "base/utf8.h"
#include "engine/speech.h"
#include "speechd/speechd.h"

enum { BLOCK_SAMPLES = 4096, ESCAPE = 0x7D };
/* A screen reader must not fall silent, so these are tried in turn until one succeeds. */
enum attempt { AS_ASKED, WITH_NO_LEXICON, BY_ESPEAK, ATTEMPTS };

static void send_event(const struct tts_speech_thread *t, int code, const char *detail,
                       const char *name)
{
    flockfile(t->out);
    if (detail)
        fprintf(t->out, "%d-%.*s\n", code, (int)strcspn(detail, "\r\n"), detail);
    fprintf(t->out, "%d %s\n", code, name);
    fflush(t->out);
    funlockfile(t->out);
}

static void send_audio(struct tts_speech_thread *t, const struct tts_event *event)
{
    for (size_t at = 0, count; at < event->nsamples && !t->stopping; at += count) {
        count = TTS_MIN(event->nsamples - at, BLOCK_SAMPLES);
        uint8_t escaped[4 * BLOCK_SAMPLES], *out = escaped;
        for (const uint8_t *in = (const uint8_t *)(event->samples + at), *end = in + 2 * count;
             in < end; in++) {
            bool special = *in == '\n' || *in == ESCAPE;
            if (special)
                *out++ = ESCAPE;
            *out++ = special ? *in ^ 0x20 : *in;
        }
        flockfile(t->out);
        fprintf(t->out,
                "705-bits=16\n705-num_channels=1\n705-sample_rate=%u\n705-num_samples=%zu\n705-big_"
                "endian=0\n705-AUDIO%c",
                event->rate_hz, count, 0);
        fwrite(escaped, 1, (size_t)(out - escaped), t->out);
        fputs("\n705 AUDIO\n", t->out);
        fflush(t->out);
        funlockfile(t->out);
    }
}

/* Sends the utterance's events, and returns TTS_AGAIN if paused. *sent_bytes is how far into the
 * text they have got, so that a retry can skip what has been heard. */
static enum tts_status forward_events(struct tts_speech_thread *t, uint64_t *sent_bytes,
                                      struct tts_error *err)
{
    struct tts_event event;
    bool skipping = *sent_bytes > 0;
    for (;;) {
        TTS_TRY(tts_utterance_pull(t->utterance, &event, err));
        bool has_position = event.kind == TTS_EVENT_WORD || event.kind == TTS_EVENT_MARK;
        if (skipping && !(has_position && event.begin_byte >= *sent_bytes))
            continue;
        skipping = false;
        if (has_position)
            *sent_bytes = event.end_byte;
        if (event.kind == TTS_EVENT_SAMPLES)
            send_audio(t, &event);
        else if (event.kind == TTS_EVENT_MARK)
            send_event(t, 700, event.word, "INDEX MARK");
        else if (has_position && t->current.marks_capitals &&
                 tts_is_upper(tts_first_char(event.word)))
            send_event(t, 706, t->current.icon, "ICON");
        /* The server can only resume from a mark that it inserted itself. */
        if (event.kind == TTS_EVENT_MARK && strncmp(event.word, "__spd_", 6) == 0 && t->pausing)
            return TTS_AGAIN;
    }
}

static enum tts_status try_to_say(struct tts_speech_thread *t, enum attempt attempt,
                                  uint64_t *sent_bytes)
{
    struct tts_options options = t->current.options;
    struct tts_error ignored; /* it may quote the text, which is never logged */
    bool formant = attempt == BY_ESPEAK || !t->current.voice[0];
    options.voice = formant ? TTS_FORMANT_VOICE : t->current.voice;
    options.language = formant ? t->current.language : nullptr;
    options.no_user_lexicon = attempt != AS_ASKED;
    struct tts_utterance *utterance;
    TTS_TRY(tts_scheduler_say(t->scheduler, &utterance, &options, 0,
                              tts_buffer_text(&t->current.ssml), t->current.ssml.size, &ignored));
    pthread_mutex_lock(&t->lock);
    t->utterance = utterance;
    pthread_mutex_unlock(&t->lock);
    enum tts_status status = t->stopping ? TTS_CANCELLED : forward_events(t, sent_bytes, &ignored);
    pthread_mutex_lock(&t->lock);
    t->utterance = nullptr;
    pthread_mutex_unlock(&t->lock);
    tts_utterance_free(utterance);
    return status;
}

static void speak_request(struct tts_speech_thread *t)
{
    enum tts_status status = t->current.ssml.size ? TTS_FAILED : TTS_END;
    uint64_t sent_bytes = 0;
    send_event(t, 701, nullptr, "BEGIN");
    if (status == TTS_END && t->current.icon[0])
        send_event(t, 706, t->current.icon, "ICON");
    for (enum attempt attempt = AS_ASKED; status == TTS_FAILED && attempt < ATTEMPTS; attempt++)
        status = try_to_say(t, attempt, &sent_bytes);
    if (t->stopping)
        send_event(t, 703, nullptr, "STOP");
    else if (status == TTS_AGAIN)
        send_event(t, 704, nullptr, "PAUSE");
    else
        send_event(t, 702, nullptr, "END");
    tts_buffer_free(&t->current.ssml);
}

static void *run(void *self)
{
    struct tts_speech_thread *t = self;
    pthread_mutex_lock(&t->lock);
    while (!t->quitting) {
        if (!t->speaking) {
            pthread_cond_wait(&t->changed, &t->lock);
            continue;
        }
        pthread_mutex_unlock(&t->lock);
        speak_request(t);
        pthread_mutex_lock(&t->lock);
        t->speaking = false;
        pthread_cond_broadcast(&t->changed);
    }
    pthread_mutex_unlock(&t->lock);
    return nullptr;
}

enum tts_status tts_speech_thread_start(struct tts_speech_thread *t, struct tts_error *err)
{
    pthread_mutex_init(&t->lock, nullptr);
    pthread_cond_init(&t->changed, nullptr);
    int fault = pthread_create(&t->thread, nullptr, run, t);
    return fault ? TTS_FAIL(err, "cannot start a thread: %s", strerror(fault)) : TTS_OK;
}

void tts_speech_thread_say(struct tts_speech_thread *t, const struct tts_speech_request *request)
{
    pthread_mutex_lock(&t->lock);
    t->current = *request;
    t->speaking = true;
    t->stopping = t->pausing = false;
    pthread_cond_broadcast(&t->changed);
    pthread_mutex_unlock(&t->lock);
}

void tts_speech_thread_stop(struct tts_speech_thread *t)
{
    pthread_mutex_lock(&t->lock);
    t->stopping = true;
    if (t->utterance)
        tts_utterance_cancel(t->utterance);
    pthread_mutex_unlock(&t->lock);
}

void tts_speech_thread_stop_and_wait(struct tts_speech_thread *t)
{
    tts_speech_thread_stop(t);
    pthread_mutex_lock(&t->lock);
    while (t->speaking)
        pthread_cond_wait(&t->changed, &t->lock);
    pthread_mutex_unlock(&t->lock);
}

void tts_speech_thread_join(struct tts_speech_thread *t)
{
    tts_speech_thread_stop_and_wait(t);
    pthread_mutex_lock(&t->lock);
    t->quitting = true;
    pthread_cond_broadcast(&t->changed);
    pthread_mutex_unlock(&t->lock);
    pthread_join(t->thread, nullptr);
    pthread_cond_destroy(&t->changed);
    pthread_mutex_destroy(&t->lock);
}
