/* A user's own pronunciations. See tts-lexicon(5). */
#ifndef TTS_TEXT_LEXICON_H
#define TTS_TEXT_LEXICON_H

#include "base/buffer.h"

/* In bytes. Marks of stress can make the spoken side up to twice as long as it is in the file. */
enum { TTS_SAID_MAX = 2 * 400 };

struct tts_entry {
    const char *key;            /* what is written, in lower case */
    const char *written, *said; /* each with single spaces between its words */
    const char *language;       /* or null, for all */
    bool ipa;
    uint32_t line; /* in the file */
};

/* All zero is an empty one. */
struct tts_lexicon {
    struct tts_buffer strings; /* the first is the file's name */
    struct tts_entry *entries; /* by key, and then by place in the file */
    size_t count;
    uint64_t stamp;   /* of the file */
    bool needs_marks; /* some of its IPA suits only certain voices */
};

/* The lexicon that the options ask for, which may be empty. tts_cache_put gives it back. */
enum tts_status tts_lexicon_get(const struct tts_lexicon **out, const struct tts_options *options,
                                struct tts_error *err);
/* Fails if an entry for that language has IPA that a voice with those marks, or with null for none,
 * cannot say. Loading has refused what no voice can. */
enum tts_status tts_lexicon_check(const struct tts_lexicon *lexicon, const char *language,
                                  const char *marks, struct tts_error *err);

/* The longest entry that *text begins with, unless that would end inside a word; or null. Steps
 * past it. */
const struct tts_entry *tts_lexicon_match(const struct tts_lexicon *lexicon, const char *language,
                                          const char **text);

/* lexicon_stress.c: respellings such as PEE-kwod, in which capitals mark the stressed syllable. */

/* Adds the words of `said`. Such a respelling is put in lower case, with IPA's mark before the
 * stressed syllable: ˈpee-kwod. Capitals that `written` has too are an initialism, and stay. */
void tts_mark_stress(struct tts_buffer *out, const char *said, const char *written);

#endif
