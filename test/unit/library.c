/* Uses tts.h alone. Writes the samples of a text to standard output, after checking that they are
 * the same when pushed a byte at a time, after a cancel, after a fault, and on two threads at once.
 *
 *     library FILE
 */
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "tts.h"

static char text[1 << 16];

struct result {
    uint64_t hash, nsamples, nwords, nsentences;
};

static enum tts_status drain(struct tts_synth *synth, struct result *result, FILE *out)
{
    struct tts_event event;
    struct tts_error err;
    enum tts_status status;
    while ((status = tts_synth_pull(synth, &event, &err)) == TTS_OK) {
        CHECK(event.rate_hz == 22050);
        result->nsentences += event.kind == TTS_EVENT_SENTENCE_END;
        if (event.kind == TTS_EVENT_WORD) {
            CHECK(strncmp(event.word, text + event.begin_byte, event.end_byte - event.begin_byte) ==
                  0);
            CHECK(event.end_sample > event.begin_sample);
            result->nwords++;
        }
        for (size_t i = 0; i < event.nsamples; i++, result->nsamples++)
            result->hash = result->hash * 31 + (uint16_t)event.samples[i];
        if (out && event.nsamples)
            fwrite(event.samples, sizeof *event.samples, event.nsamples, out);
    }
    return status;
}

static struct result speak(struct tts_synth *synth, size_t step, FILE *out)
{
    struct result result = {};
    for (size_t at = 0, size = strlen(text); at < size; at += step) {
        tts_synth_push(synth, text + at, step < size - at ? step : size - at);
        CHECK(drain(synth, &result, out) == TTS_AGAIN);
    }
    tts_synth_finish(synth);
    CHECK(drain(synth, &result, out) == TTS_END);
    tts_synth_reset(synth);
    return result;
}

static struct tts_synth *new_synth()
{
    struct tts_options options = tts_options_default();
    struct tts_synth *synth;
    struct tts_error err;
    options.threads = 3;
    CHECK(tts_synth_new(&synth, &options, &err) == TTS_OK);
    return synth;
}

static void *speak_by_bytes(void *result)
{
    struct tts_synth *synth = new_synth();
    *(struct result *)result = speak(synth, 1, nullptr);
    tts_synth_free(synth);
    return nullptr;
}

static void *cancel(void *synth)
{
    tts_synth_cancel(synth);
    return nullptr;
}

static void interrupt(struct tts_synth *synth, int nevents)
{
    struct tts_event event;
    struct tts_error err;
    pthread_t thread;
    tts_synth_push(synth, text, strlen(text));
    while (nevents--)
        CHECK(tts_synth_pull(synth, &event, &err) == TTS_OK);
    CHECK(pthread_create(&thread, nullptr, cancel, synth) == 0);
    while (tts_synth_pull(synth, &event, &err) == TTS_OK)
        ;
    pthread_join(thread, nullptr);
    CHECK(tts_synth_pull(synth, &event, &err) == TTS_CANCELLED);
    tts_synth_reset(synth);
}

static void check_refusals()
{
    struct tts_options options = tts_options_default();
    struct tts_synth *synth;
    struct tts_error err;
    options.vocoder = "kazoo";
    CHECK(tts_synth_new(&synth, &options, &err) == TTS_FAILED && !synth &&
          strstr(err.message, "kazoo"));
    options.speed = 0;
    CHECK(tts_synth_new(&synth, &options, &err) == TTS_FAILED && strstr(err.message, "speed"));
}

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "r") : nullptr;
    CHECK(file && fread(text, 1, sizeof text - 1, file) > 0 && fclose(file) == 0);
    check_refusals();
    CHECK(strcmp(setlocale(LC_CTYPE, nullptr), "C") == 0);

    pthread_t thread;
    struct result other;
    CHECK(pthread_create(&thread, nullptr, speak_by_bytes, &other) == 0);
    struct tts_synth *synth = new_synth();
    struct result first = speak(synth, sizeof text, stdout);
    pthread_join(thread, nullptr);
    CHECK(first.nwords > first.nsentences && memcmp(&first, &other, sizeof first) == 0);

    for (int nevents = 0; nevents < 60; nevents += 6)
        interrupt(synth, nevents);
    tts_synth_push(synth, "\xff.", 2);
    CHECK(drain(synth, &other, nullptr) == TTS_FAILED);
    tts_synth_reset(synth);
    other = speak(synth, 100, nullptr);
    CHECK(memcmp(&first, &other, sizeof first) == 0);
    tts_synth_free(synth);
    return 0;
}
