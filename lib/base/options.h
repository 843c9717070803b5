/* The fields of struct tts_options, each described once. Checking them, copying them, the keys of
 * caches, and the programs' parsing and help all come from this table. */
#ifndef TTS_BASE_OPTIONS_H
#define TTS_BASE_OPTIONS_H

#include "base/buffer.h"

enum { TTS_MAX_THREADS = 256, TTS_MAX_PAUSE_S = 60, TTS_MAX_VOLUME = 10 };
constexpr double TTS_MIN_SPEED = 0.25;
constexpr double TTS_MAX_SPEED = 6.0;

enum tts_program {
    FOR_NORMALIZE = 1 << 0,
    FOR_G2P = 1 << 1,
    FOR_ACOUSTIC = 1 << 2,
    FOR_VOCODE = 1 << 3,
    FOR_PLAY = 1 << 4,
    FOR_SAY = 1 << 5,
    FOR_DUMP = 1 << 6,
    FOR_VOICE = 1 << 7,
    FOR_MEL = 1 << 8,
    FOR_BOOK = 1 << 9,
    FOR_SERVE = 1 << 10,
    FOR_MODULE = 1 << 11
};

enum tts_option_type {
    TTS_STRING, /* const char * */
    TTS_REAL,   /* double */
    TTS_WHOLE,  /* uint32_t */
    TTS_CHOICE, /* an enum, whose names the help lists in order */
    TTS_FLAG,   /* bool */
    TTS_LIST,   /* struct tts_buffer, with a comma after each value */
    TTS_FORMAT, /* const char *, the name of an audio format */
};

/* What an option changes. A key of one effect covers the later effects too. */
enum tts_effect {
    TTS_NO_EFFECT,
    TTS_ON_SPEECH, /* what a text comes out as */
    TTS_ON_SOUND   /* what even given phonemes come out as, in a given voice */
};

struct tts_option {
    const char *name;
    char letter;
    enum tts_option_type type;
    size_t offset;
    enum tts_effect effect;
    unsigned programs;        /* that take it */
    const char *value, *help; /* `value` is what the help calls it; or null, for a flag */
    const char *noun;         /* for a message that it is out of range; or null, if it has none */
    double least, most;
};

/* It ends with a row that has no name. */
extern const struct tts_option tts_option_table[];

enum tts_status tts_option_check(const struct tts_option *option, double value,
                                 struct tts_error *err);
/* A field that has its default passes, even if that lies outside the range. */
enum tts_status tts_options_check(const struct tts_options *options, struct tts_error *err);
/* Copies the options' strings into `strings`, which is empty, and points them there. */
enum tts_status tts_options_own(struct tts_options *options, struct tts_buffer *strings,
                                struct tts_error *err);
/* Adds to a key the values of the options that have that effect, and a type from `first` to `last`.
 * Audiobooks store a hash of the key of TTS_ON_SOUND, so a change to it has them rendered again. */
void tts_options_add_key(struct tts_buffer *key, const struct tts_options *options,
                         enum tts_effect effect, enum tts_option_type first,
                         enum tts_option_type last);

#endif
