/* Uses the scheduler through tts.h alone, and runs the check that is named.
 *
 *     scheduler CHECK
 */
#include <pthread.h>
#include <string.h>
#include <time.h>

#include "check.h"
#include "tts.h"

#define MARKED "<speak>Red door <mark name='a'/> blue sky. Green field.</speak>"
enum { CLIENTS = 32, COMMANDS = 10000, SLOTS = 8 };

static const char *const texts[] = {"a", "Cancel", "Red door. Blue sky.", "One, two, 3."};
static struct tts_scheduler *scheduler;
static struct tts_options options;

static struct tts_utterance *say(const char *text, int priority)
{
    struct tts_utterance *u;
    CHECK(tts_scheduler_say(scheduler, &u, &options, priority, text, text ? strlen(text) : 0,
                            &(struct tts_error){}) == TTS_OK);
    return u;
}

/* Pulls up to `most` events into the hash. */
static enum tts_status hear(struct tts_utterance *u, uint64_t *hash, size_t most)
{
    enum tts_status status = TTS_OK;
    for (struct tts_event event; status == TTS_OK && most--;) {
        status = tts_utterance_pull(u, &event, &(struct tts_error){});
        for (size_t i = 0; i < event.nsamples; i++)
            *hash = *hash * 31 + (uint16_t)event.samples[i];
    }
    return status;
}

static uint64_t hash_of(struct tts_utterance *u)
{
    uint64_t hash = 0;
    CHECK(hear(u, &hash, SIZE_MAX) == TTS_END && hash);
    tts_utterance_free(u);
    return hash;
}

/* Fresh, from the cache, after a hint, and a byte at a time. */
static void sameness()
{
    tts_scheduler_hint(scheduler, &options, texts[2], strlen(texts[2]));
    uint64_t hinted = hash_of(say(texts[2], 0));
    CHECK(hash_of(say(texts[2], 0)) == hinted);
    struct tts_utterance *u = say(nullptr, 0);
    for (const char *at = texts[2]; *at; at++)
        tts_utterance_push(u, at, 1);
    tts_utterance_finish(u);
    CHECK(hash_of(u) == hinted);
    options.pitch_semitones = 2;
    CHECK(hash_of(say(texts[2], 0)) != hinted);
}

static void pausing()
{
    options.ssml = true;
    uint64_t hash = 0;
    struct tts_utterance *u = say(MARKED, 0);
    struct tts_event event, last = {};
    tts_utterance_pause(u, true);
    while (tts_utterance_pull(u, &event, &(struct tts_error){}) == TTS_OK) {
        last = event;
        for (size_t i = 0; i < event.nsamples; i++)
            hash = hash * 31 + (uint16_t)event.samples[i];
    }
    CHECK(last.kind == TTS_EVENT_MARK && hash && hear(u, &hash, 1) == TTS_AGAIN);
    tts_utterance_pause(u, false);
    CHECK(hear(u, &hash, SIZE_MAX) == TTS_END && hash == hash_of(say(MARKED, 0)));
    tts_utterance_cancel(u);
    CHECK(hear(u, &hash, 1) == TTS_CANCELLED);
}

/* Each word comes just before its first sample. */
static void words()
{
    static const double speeds[] = {0.5, 1, 2, 6};
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++) {
        options.speed = speeds[i];
        struct tts_utterance *u = say(texts[2], 0);
        uint64_t nsamples = 0, nwords = 0;
        for (struct tts_event e; tts_utterance_pull(u, &e, &(struct tts_error){}) == TTS_OK;) {
            CHECK(e.kind != TTS_EVENT_WORD || e.begin_sample == nsamples);
            nsamples += e.nsamples;
            nwords += e.kind == TTS_EVENT_WORD;
        }
        CHECK(nwords == 4);
    }
}

static double cpu_s()
{
    return (double)clock() / CLOCKS_PER_SEC;
}

/* Prints the share of an utterance's work that was done before anyone listened. */
static void ahead()
{
    hash_of(say(texts[0], 0));
    double began_s = cpu_s();
    struct tts_utterance *u = say("The old keeper walked along the bridge and counted boats.", 0);
    nanosleep(&(struct timespec){.tv_sec = 2}, nullptr);
    double early_s = cpu_s() - began_s;
    hash_of(u);
    printf("%f\n", early_s / (cpu_s() - began_s));
}

static void ahead_regardless()
{
    options.no_power_policy = true;
    ahead();
}

static uint64_t wanted[4];

/* Whatever is heard to its end must be right, whatever was done to it and to the others. */
static void *client(void *seed)
{
    struct {
        struct tts_utterance *u;
        uint64_t hash, text;
    } slots[SLOTS] = {}, *slot;
    for (int i = 0; i <= COMMANDS / CLIENTS; i++) {
        unsigned dice = (*(unsigned *)seed = *(unsigned *)seed * 1664525 + 1013904223) >> 8;
        slot = &slots[dice % SLOTS];
        unsigned text = dice / SLOTS % 4, deed = dice / SLOTS / 4 % 8;
        if (!slot->u) { /* one that is pushed is not in the cache */
            slot->u = say(deed % 2 ? nullptr : texts[text], (int)deed % 3);
            tts_utterance_push(slot->u, texts[text], strlen(texts[text]));
            tts_utterance_finish(slot->u);
            slot->hash = 0;
            slot->text = text;
        } else if (deed == 0) {
            tts_utterance_cancel(slot->u);
        } else if (deed == 1) {
            tts_utterance_pause(slot->u, text % 2);
        } else if (deed == 2) {
            tts_scheduler_hint(scheduler, &options, text ? texts[text] : nullptr,
                               strlen(texts[text]));
        } else {
            enum tts_status status = hear(slot->u, &slot->hash, (size_t)1 << (deed - 3));
            CHECK(status != TTS_FAILED && (status != TTS_END || slot->hash == wanted[slot->text]));
            if (status == TTS_END || status == TTS_CANCELLED || deed == 3) {
                tts_utterance_free(slot->u);
                slot->u = nullptr;
            }
        }
    }
    return nullptr;
}

static void storm()
{
    pthread_t threads[CLIENTS];
    unsigned seeds[CLIENTS];
    options.speed = 6;
    for (size_t i = 0; i < 4; i++)
        wanted[i] = hash_of(say(texts[i], 0));
    for (unsigned i = 0; i < CLIENTS; i++) {
        seeds[i] = i;
        CHECK(pthread_create(&threads[i], nullptr, client, &seeds[i]) == 0);
    }
    for (size_t i = 0; i < CLIENTS; i++)
        pthread_join(threads[i], nullptr);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } checks[] = {{"sameness", sameness},
                  {"pausing", pausing},
                  {"words", words},
                  {"ahead", ahead},
                  {"ahead-regardless", ahead_regardless},
                  {"storm", storm}};
    size_t i = 0;
    CHECK(argc == 2);
    while (strcmp(checks[i].name, argv[1]) != 0)
        CHECK(++i < sizeof checks / sizeof *checks);
    options = tts_options_default();
    CHECK(tts_scheduler_new(&scheduler, 3, &(struct tts_error){}) == TTS_OK);
    checks[i].run();
    tts_scheduler_free(scheduler);
    return 0;
}
