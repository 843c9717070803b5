/* A user's own pronunciations. See tts-lexicon(5). */
#ifndef TTS_LEXICON_LEXICON_H
#define TTS_LEXICON_LEXICON_H

#include "base/buffer.h"

struct tts_entry {
    const char *key;            /* what is written, in lower case */
    const char *written, *said; /* each with single spaces between its words */
    const char *language;       /* or NULL, for all */
    bool ipa;
};

/* All zero is an empty one. */
struct tts_lexicon {
    struct tts_buffer strings;
    struct tts_entry *entries; /* by key, and then by place in the file */
    size_t count;
};

/* A NULL path is the user's own file, which need not exist. */
enum tts_status tts_lexicon_open(struct tts_lexicon *lexicon, const char *path,
                                 struct tts_error *err);
/* `name` is for messages. The text is followed by a NUL. */
enum tts_status tts_lexicon_parse(struct tts_lexicon *lexicon, const char *text, size_t size,
                                  const char *name, struct tts_error *err);
void tts_lexicon_close(struct tts_lexicon *lexicon);

/* A number that changes when the file does. */
uint64_t tts_lexicon_stamp(const char *path);

/* The longest entry that *text begins with, unless that would end inside a word; or NULL. Steps
 * past it. */
const struct tts_entry *tts_lexicon_match(const struct tts_lexicon *lexicon, const char *language,
                                          const char **text);

#endif
