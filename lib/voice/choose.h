/* Settles which voice is meant, and opens it once for all who use it. */
#ifndef TTS_VOICE_CHOOSE_H
#define TTS_VOICE_CHOOSE_H

#include "nn/network.h"
#include "voice/voice.h"

struct tts_voice_request {
    /* A name, a path, a blend, or else a language such as "de" or "en-GB". If it is null or empty,
     * the voice is the best for `language`; or if that is null too, the default. */
    const char *name, *language;
    bool must_speak; /* without it, a language that has no voice is no fault, and gives null */
    bool no_disk_cache;
    /* Either may be null. If nobody has named a voice, and the default lacks one of these that
     * TTS_FULL_VOICE has, that is the voice. */
    const char *model, *vocoder;
};

/* The built-in voice that has every model and vocoder. Its vocoders suit recordings best. */
#define TTS_FULL_VOICE "lj"

/* tts_cache_put gives the voice back. */
enum tts_status tts_voice_get(const struct tts_voice **out, const struct tts_voice_request *request,
                              struct tts_error *err);
/* Loads one of the voice's networks, or with a null `net` one that has no weights, and keeps it in
 * the set. */
enum tts_status tts_voice_load(const struct tts_network **out, struct tts_network_set *set,
                               const struct tts_voice *voice, const struct tts_net *net,
                               const struct tts_architecture *architecture,
                               const struct tts_setup *setup, struct tts_error *err);

/* Follows the voice of a stream of lines, from each to the next. All zero is a new one. */
struct tts_line_voice {
    const struct tts_voice *voice; /* of the last line; its owner gives it back */
    char last_named[TTS_NAME_MAX];
    char key[TTS_NAME_MAX + 2 * TTS_LANGUAGE_MAX]; /* of the request that gave `voice` */
};

/* Sets current->voice: to the line's own voice; or else the one that the stage was given; or the
 * last that a line has named; or one for the language. */
enum tts_status tts_line_voice_set(struct tts_line_voice *current, const struct tts_setup *setup,
                                   const struct tts_line *line, bool must_speak,
                                   struct tts_error *err);
/* The language that a line is read in. Null if nothing gives one, and `voice` is null. */
const char *tts_line_language(const struct tts_line *line, const struct tts_options *options,
                              const struct tts_voice *voice);

#endif
