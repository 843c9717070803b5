/* The installed voices, which are all that a client may name. */
#ifndef TTS_SERVE_ROSTER_H
#define TTS_SERVE_ROSTER_H

#include "base/buffer.h"
#include "stream/line.h"

struct tts_member {
    char name[256], language[TTS_LANGUAGE_MAX];
    char gender[16]; /* male or female; or empty, if its card does not say */
    unsigned rate_hz;
};

/* All zero is an empty one. The default voice is first, if it is among them. */
struct tts_roster {
    struct tts_member *members;
    size_t count;
};

/* Reads the store. A voice that cannot be opened is left out. */
void tts_roster_read(struct tts_roster *roster, const char *usual);
void tts_roster_free(struct tts_roster *roster);
/* Each gives NULL if there is none. */
const struct tts_member *tts_roster_find(const struct tts_roster *roster, const char *name);
/* Voice number `nth`, from 0, of those of that gender and language; or the last, if there are
 * fewer. Those of the tag's region come first. */
const struct tts_member *tts_roster_for_gender(const struct tts_roster *roster, const char *tag,
                                               const char *gender, size_t nth);
/* The first of that language and region; or else of that language. */
const struct tts_member *tts_roster_for_language(const struct tts_roster *roster, const char *tag);

#endif
