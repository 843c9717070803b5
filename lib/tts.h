/* libtts: offline speech synthesis. See tts(3). */
#ifndef TTS_H
#define TTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum tts_status {
    TTS_OK,
    TTS_AGAIN,     /* nothing more comes out until more goes in */
    TTS_END,       /* the input is finished, and everything has come out */
    TTS_CANCELLED, /* until the next reset */
    TTS_FAILED     /* the tts_error says why */
};

struct tts_error {
    char message[512]; /* one line, with no newline */
};

enum tts_precision {
    TTS_PRECISION_INT8, /* the fastest path that sounds the same */
    TTS_PRECISION_FLOAT /* the reference */
};

/* Which punctuation is spoken by name. */
enum tts_punctuation {
    TTS_PUNCTUATION_NONE,
    TTS_PUNCTUATION_SOME,
    TTS_PUNCTUATION_MOST,
    TTS_PUNCTUATION_ALL
};

enum tts_g2p_engine { TTS_G2P_ESPEAK, TTS_G2P_CNN };

/* The silence that a voice leaves at the two ends of a text. */
enum tts_edges {
    TTS_EDGES_USUAL, /* a synthesiser keeps it, and a scheduler cuts it */
    TTS_EDGES_KEPT,
    TTS_EDGES_CUT
};

/* Start from tts_options_default(). The strings are borrowed, and NULL means the default. */
struct tts_options {
    const char *voice;    /* a name, a path or a language; by default $TTS_VOICE, or "heart" */
    const char *language; /* such as "en-GB"; by default the voice's. It can choose the voice */
    const char *encoding; /* of the text, by iconv's name; by default UTF-8, or as its BOM says */
    const char *model, *vocoder, *speaker;
    bool lines;              /* each line of the text is one utterance */
    double speed;            /* 0.25 to 6 */
    double words_per_minute; /* replaces speed, unless it is 0 */
    double pitch_semitones;  /* -12 to 12 */
    double volume;           /* a factor, 0 to 10 */
    double sentence_pause_s; /* 0 to 60 */
    unsigned rate_hz;        /* 8000 to 192000, or 0 for the voice's own */
    unsigned threads;        /* up to 256, or 0 for one on each CPU that the process may use */
    uint32_t seed;
    enum tts_precision precision;
    double noise, duration_noise; /* 0 to 10, for a Piper voice; below 0 for its own */

    const char *lexicon; /* a file of tts-lexicon(5); by default the user's, if there is one */
    bool ssml;           /* the text is SSML */
    bool inline_ipa;     /* IPA between [[ and ]] is spoken as it stands */
    bool spell;          /* every character is spoken by name */
    bool capitals;       /* in English, "capital" is said before a capital that begins a word */
    enum tts_punctuation punctuation;
    enum tts_g2p_engine engine;

    enum tts_edges edges;
    bool skip_missing_voices; /* where SSML asks for a voice that is not installed, go on */
    bool no_disk_cache;       /* neither read nor write the user's cache */
    bool no_user_lexicon;     /* use no lexicon, unless one is named above */
    bool no_power_policy;     /* a scheduler does not slow down on battery, or when hot */
    bool markdown; /* the text has Markdown's blocks: code is skipped, and tables are read */

    /* Later versions take their new fields from here, so that built programs go on working. */
    uint64_t reserved[12];
};

enum tts_event_kind { TTS_EVENT_SAMPLES, TTS_EVENT_WORD, TTS_EVENT_SENTENCE_END, TTS_EVENT_MARK };

/* What an event points to lasts until the next call on its synthesiser. */
struct tts_event {
    enum tts_event_kind kind;
    unsigned rate_hz;

    const int16_t *samples; /* mono */
    size_t nsamples;

    /* A word comes just before its first sample. So does a mark of SSML, with its name. */
    const char *word;
    uint64_t begin_byte, end_byte;     /* in the text */
    uint64_t begin_sample, end_sample; /* in the audio */

    uint64_t reserved[4];
};

struct tts_voice_info {
    char name[256], language[40], description[256];
    char gender[16]; /* "male" or "female"; or empty, if it is not known */
    unsigned rate_hz;
};

/* The voices that are installed: the default first, and then by name. */
struct tts_voice_list;

/* A voice that cannot be opened is left out. On failure *out is NULL. */
enum tts_status tts_voice_list_new(struct tts_voice_list **out, struct tts_error *err);
/* NULL past the last. It lasts as long as the list. */
const struct tts_voice_info *tts_voice_list_at(const struct tts_voice_list *list, size_t index);
/* Accepts NULL. */
void tts_voice_list_free(struct tts_voice_list *list);

/* Belongs to one thread at a time, apart from tts_synth_cancel. Any number may run at once. */
struct tts_synth;

const char *tts_version(void);
struct tts_options tts_options_default(void);

/* Copies the options. On failure *out is NULL. */
enum tts_status tts_synth_new(struct tts_synth **out, const struct tts_options *options,
                              struct tts_error *err);

/* Adds text, which may be cut anywhere. A fault in it is reported by tts_synth_pull, after the
 * speech that came before the fault. */
void tts_synth_push(struct tts_synth *synth, const char *text, size_t nbytes);

/* Says that there is no more text, so that its last sentence is spoken. */
void tts_synth_finish(struct tts_synth *synth);

/* Works until there is an event, and then returns TTS_OK. */
enum tts_status tts_synth_pull(struct tts_synth *synth, struct tts_event *event,
                               struct tts_error *err);

/* May be called from any thread, or from a signal handler. */
void tts_synth_cancel(struct tts_synth *synth);

/* Drops all text, audio and errors: the synthesiser is as new, with its voice still open. */
void tts_synth_reset(struct tts_synth *synth);

/* Accepts NULL. */
void tts_synth_free(struct tts_synth *synth);

/* A resident engine, which shares its threads among any number of utterances. Any thread may call
 * any of its functions, but only one at a time pulls from an utterance, or frees it. */
struct tts_scheduler;
struct tts_utterance;

/* With 0 threads it has one for each CPU. On failure *out is NULL. */
enum tts_status tts_scheduler_new(struct tts_scheduler **out, unsigned threads,
                                  struct tts_error *err);
/* Frees any utterances that are left too, which nobody may be using. Accepts NULL. */
void tts_scheduler_free(struct tts_scheduler *scheduler);

/* Queues a text, and copies it and the options. Work goes first to the highest priority. If text is
 * NULL, it comes by tts_utterance_push. On failure *out is NULL. */
enum tts_status tts_scheduler_say(struct tts_scheduler *scheduler, struct tts_utterance **out,
                                  const struct tts_options *options, int priority, const char *text,
                                  size_t nbytes, struct tts_error *err);
/* Says that a text is likely to be asked for, with those options. NULL drops all hints. */
void tts_scheduler_hint(struct tts_scheduler *scheduler, const struct tts_options *options,
                        const char *text, size_t nbytes);

/* No bytes say that the text has paused, so that a sentence that is complete need not wait. */
void tts_utterance_push(struct tts_utterance *utterance, const char *text, size_t nbytes);
void tts_utterance_finish(struct tts_utterance *utterance);
/* Waits for an event. TTS_AGAIN means that it is paused. */
enum tts_status tts_utterance_pull(struct tts_utterance *utterance, struct tts_event *event,
                                   struct tts_error *err);
/* A pause begins after the next mark, or the end of the sentence. */
void tts_utterance_pause(struct tts_utterance *utterance, bool paused);
/* From now on, pull gives TTS_CANCELLED at once. */
void tts_utterance_cancel(struct tts_utterance *utterance);
/* Cancels it too. Accepts NULL. */
void tts_utterance_free(struct tts_utterance *utterance);

#ifdef __cplusplus
}
#endif

#endif
