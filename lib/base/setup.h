/* What the stages of one run share: its options, its cancel flag and its profile. */
#ifndef TTS_BASE_SETUP_H
#define TTS_BASE_SETUP_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/base.h"

enum { TTS_MAX_THREADS = 256, TTS_MAX_PAUSE_S = 60 };
#define TTS_MIN_SPEED 0.25
#define TTS_MAX_SPEED 6.0

/* Figures for --stats. Times are summed over threads. */
struct tts_profile {
    pthread_mutex_t lock;
    double load_s;
    size_t nlayers;
    struct tts_profile_layer {
        const char *name;
        double time_s, macs;
    } layers[32];
};

struct tts_setup {
    struct tts_options options;
    bool plain;                /* the text stages write no notes */
    bool no_words;             /* nobody reads the word marks, so they need not be made */
    struct tts_buffer *memory; /* takes what is written to a file whose path is NULL */
    atomic_bool cancel;
    struct tts_profile *profile; /* or NULL */
};

enum tts_status tts_options_check(const struct tts_options *options, struct tts_error *err);

/* Both accept a NULL profile. `name` is a literal. */
void tts_profile_layer(struct tts_profile *profile, const char *name, double time_s, double macs);
void tts_profile_load(struct tts_profile *profile, double began_s);

#endif
