/* A voice file, mapped: a card of text, and networks. See tts-voice(5). */
#ifndef TTS_VOICE_VOICE_H
#define TTS_VOICE_VOICE_H

#include "base/buffer.h"
#include "base/file.h"
#include "nn/weights.h"
#include "stream/kokoro_frames.h"
#include "stream/line.h"

enum { TTS_CARD_MAX = 32768, TTS_FIELDS_MAX = 64, TTS_NETS_MAX = 16, TTS_INCLUDES_MAX = 4 };

/* All zero is a closed one. It points into itself, so it cannot be copied. */
struct tts_voice {
    char asked[TTS_NAME_MAX]; /* the name or path that it was opened by */
    bool no_disk_cache;       /* may be set before it is opened */
    struct tts_mapping file;
    struct tts_mapping included[TTS_INCLUDES_MAX]; /* files that it shares with other voices */
    struct tts_mapping blended;                    /* the style network of a blend */
    uint64_t stamp;                                /* changes when any of those does */

    const char *language, *accent; /* for its text, and for espeak-ng */
    const char *space;             /* of its frames */
    const char *models, *vocoders; /* names parted by spaces; the first is the default */
    const char *speakers;          /* likewise, by number */
    const char *marks;             /* what it reads in espeak-ng's output besides IPA; or null */
    const char *carrier;           /* the IPA that a word alone is read after; or "" */
    const struct tts_kokoro_style *styles; /* [TTS_KOKORO_STYLE_ROWS]; or null */
    const struct tts_net *style_net;       /* which holds them */
    size_t nspeakers;
    uint32_t rate_hz, hop, width;
    float gain, words_per_minute;

    size_t nfields, nnets, nincluded, card_size;
    struct tts_field {
        const char *key, *value;
    } fields[TTS_FIELDS_MAX];
    const struct tts_net *nets[TTS_NETS_MAX];
    char card[TTS_CARD_MAX]; /* its own, and then those of the included files */
};

/* Checks the structure of data, which is aligned and is borrowed, but reads no weights. It opens
 * the files that the card includes, so close the voice even after a failure. */
enum tts_status tts_voice_parse(struct tts_voice *voice, const void *data, size_t size,
                                struct tts_error *err);
/* Adds the fields and networks of one file, which need not make a whole voice, nor have a card. */
enum tts_status tts_voice_parse_part(struct tts_voice *voice, const void *data, size_t size,
                                     struct tts_error *err);
/* Digits with an optional point, whatever the locale; or -1. */
double tts_card_number(const char *text);
/* The included file that holds one of its networks; or else its own. */
const struct tts_mapping *tts_voice_file_of(const struct tts_voice *voice,
                                            const struct tts_net *net);
/* Null if there is none. */
const char *tts_voice_field(const struct tts_voice *voice, const char *key);
/* Whether a field of the card could make this voice sound unlike one that lacks it. */
bool tts_voice_field_matters(const struct tts_voice *voice, const struct tts_field *field);
/* Describes one of its networks to nn/. */
struct tts_net_source tts_voice_source(const struct tts_voice *voice, const struct tts_net *net);
/* Reads all of one of its networks. */
enum tts_status tts_voice_verify(const struct tts_voice *voice, const struct tts_net *net,
                                 struct tts_error *err);
/* Finds `name` in `list`, which is voice->models or voice->vocoders; null finds the default. */
enum tts_status tts_voice_net(const struct tts_voice *voice, const char *list, const char *name,
                              const struct tts_net **net, struct tts_error *err);
/* `name` is a speaker's name or else number, or null for the default. */
enum tts_status tts_voice_speaker(const struct tts_voice *voice, const char *name, size_t *number,
                                  struct tts_error *err);
/* The space of one speaker's frames. */
void tts_voice_space(const struct tts_voice *voice, size_t speaker, char space[TTS_SPACE_MAX]);
#define TTS_VOICE_DAMAGED(err, voice, format, ...) \
    TTS_FAIL(err, "the voice %s is damaged: " format, (voice)->asked, __VA_ARGS__)

/* The store. */

#define TTS_DEFAULT_VOICE "heart"

/* What the environment names in its place; or null. */
const char *tts_voice_of_user();
/* name is a voice's name, a path, a blend, or null or empty for the default. */
const char *tts_voice_or_default(const char *name);
/* Opens a copy of its own. For speaking, see choose.h. */
enum tts_status tts_voice_open(struct tts_voice *voice, const char *name, struct tts_error *err);
/* The same, for a name or a path alone. */
enum tts_status tts_voice_open_file(struct tts_voice *voice, const char *name,
                                    struct tts_error *err);
bool tts_voice_is_path(const char *name);
void tts_voice_close(struct tts_voice *voice);
/* A number that changes when the name comes to mean another voice, or its files change. It is 0
 * if there is no such voice. */
uint64_t tts_voice_stamp(const char *name);
/* A number that changes when a voice is installed or removed. */
uint64_t tts_store_stamp();
/* Finds a file in the folders that hold voices. */
bool tts_store_find(char path[TTS_PATH_MAX], const char *file);
/* Where a file of that name lies in the user's own folder. */
enum tts_status tts_store_own_file(char path[TTS_PATH_MAX], const char *file,
                                   struct tts_error *err);
/* Where the user's own voice of that name lies. A name that could lead elsewhere is refused. */
enum tts_status tts_store_path(char path[TTS_PATH_MAX], const char *name, struct tts_error *err);
/* Fills `names` with the store's names, sorted, in rows of TTS_NAME_MAX bytes. One that is in two
 * folders comes twice. Returns how many. */
size_t tts_store_names(struct tts_buffer *names);

#endif
