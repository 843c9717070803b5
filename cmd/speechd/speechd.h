/* An output module for Speech Dispatcher 0.11, whose server plays the audio. See sd_tts(1). */
#ifndef TTS_SPEECHD_SPEECHD_H
#define TTS_SPEECHD_SPEECHD_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/buffer.h"

/* Answers commands until QUIT, or the end of the input. */
enum tts_status tts_speechd_run(FILE *in, FILE *out, struct tts_error *err);

/* message.c: converts a message to SSML that the front end is sure to accept. */

enum tts_message_kind { TTS_MESSAGE_SPEAK, TTS_MESSAGE_CHAR, TTS_MESSAGE_KEY, TTS_MESSAGE_ICON };

/* Adds well-formed UTF-8 SSML to out. Returns the message if it is one character, or else 0. */
int32_t tts_message_to_ssml(struct tts_buffer *out, enum tts_message_kind kind, const char *body);

/* speech_thread.c: synthesises one message at a time, and writes its audio and events. */

struct tts_speech_request {
    struct tts_buffer ssml;
    struct tts_options options; /* but for the voice and language, which follow */
    char voice[256], language[40];
    /* The path of a sound. It is the whole message if ssml is empty; with marks_capitals it is
     * played before each capitalised word. */
    char icon[320];
    bool marks_capitals;
};

/* Set the first two fields, and leave the rest zero. */
struct tts_speech_thread {
    FILE *out; /* written only under flockfile */
    struct tts_scheduler *scheduler;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool speaking, quitting;
    atomic_bool stopping, pausing; /* these need no lock. Set `pausing` to pause at the next mark */
    struct tts_utterance *utterance;
    struct tts_speech_request current;
};

enum tts_status tts_speech_thread_start(struct tts_speech_thread *thread, struct tts_error *err);
/* Stops what is being said, and waits for its closing event. */
void tts_speech_thread_stop_and_wait(struct tts_speech_thread *thread);
/* The thread must be idle. It takes ownership of request->ssml. */
void tts_speech_thread_say(struct tts_speech_thread *thread,
                           const struct tts_speech_request *request);
/* Returns at once, and has no effect on an idle thread. */
void tts_speech_thread_stop(struct tts_speech_thread *thread);
void tts_speech_thread_join(struct tts_speech_thread *thread);

#endif
