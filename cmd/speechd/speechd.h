/* A module of Speech Dispatcher 0.11, which hands its audio to the server. See sd_tts(1). */
#ifndef TTS_SPEECHD_SPEECHD_H
#define TTS_SPEECHD_SPEECHD_H

#include <pthread.h>
#include <stdio.h>

#include "speechd/message.h"

/* Answers commands until QUIT, or the end of the input. */
enum tts_status tts_speechd_run(FILE *in, FILE *out, struct tts_error *err);

/* announcer.c: the thread that turns one message at a time into events. */

struct tts_announcement {
    struct tts_buffer ssml;
    struct tts_options options; /* whose voice and language lie below */
    char voice[256], language[40];
    char icon[320];      /* the path of a sound to play: in place of the text, if that is empty */
    bool marks_capitals; /* or else before each word with a capital */
};

/* Set the first two fields, and leave the rest zero. */
struct tts_announcer {
    FILE *out; /* each reply and event is written under its lock */
    struct tts_scheduler *scheduler;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool started, speaking, stopping, pausing, quitting;
    struct tts_utterance *utterance;
    struct tts_announcement now;
};

enum tts_status tts_announcer_start(struct tts_announcer *announcer, struct tts_error *err);
/* Stops what is being said, and waits for its closing event. */
void tts_announcer_hush(struct tts_announcer *announcer);
/* It must be silent. The text becomes its own. */
void tts_announcer_say(struct tts_announcer *announcer,
                       const struct tts_announcement *announcement);
/* These two return at once, and do nothing if it is silent. */
void tts_announcer_stop(struct tts_announcer *announcer);
void tts_announcer_pause(struct tts_announcer *announcer);
void tts_announcer_end(struct tts_announcer *announcer);

#endif
