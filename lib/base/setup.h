/* What the stages of one run share. engine/open.h fills in the parts that have to be loaded. */
#ifndef TTS_BASE_SETUP_H
#define TTS_BASE_SETUP_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/language.h"
#include "base/options.h"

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

/* Does one of the numbered pieces of a job. */
typedef void tts_piece_function(void *job, size_t piece);

struct tts_setup {
    struct tts_options options;
    bool plain;                /* the text stages write no notes */
    bool no_words;             /* nobody reads the word marks, so they need not be made */
    bool time_symbols;         /* each of a model's symbols is timed as if it were a word */
    bool formulas_only;        /* the text has had all other markup taken out */
    struct tts_buffer *memory; /* takes what is written to a file whose path is null */
    atomic_bool cancel;
    struct tts_profile *profile; /* or null */

    const struct tts_voice *voice; /* or null, if the input decides or none is installed */
    const struct tts_lexicon *lexicon;
    struct tts_executor *executor;
    /* Does each of count pieces, with the help of any idle threads. Null if there is no executor.
     */
    void (*share_work)(const struct tts_setup *setup, size_t count, tts_piece_function *function,
                       void *job);
    char language[TTS_LANGUAGE_MAX]; /* room for options.language, if a voice's name gave it */
};

/* Both accept a null profile. `name` is a literal. */
void tts_profile_layer(struct tts_profile *profile, const char *name, double time_s, double macs);
void tts_profile_load(struct tts_profile *profile, double began_s);

#endif
