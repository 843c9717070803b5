/* Everything in the text stage that depends on the language. English has one of these, and all
 * other languages share another. */
#ifndef TTS_TEXT_LANGUAGE_H
#define TTS_TEXT_LANGUAGE_H

#include "text/passage.h"

struct tts_reading;

/* If the rule matches at reading->at, it adds the spoken words, advances and returns true. */
typedef bool tts_rule(struct tts_reading *reading);

struct tts_symbol {
    const char *written, *said;
    const char *name;           /* used when spelling; null if it is the same as `said` */
    enum tts_punctuation level; /* the lowest level of punctuation at which it is spoken */
};

enum tts_verdict { TTS_SENTENCE_GOES_ON, TTS_SENTENCE_ENDS, TTS_UNDECIDED };

/* A field may be null only where its comment says so. Word lists are as for tts_word_in. */
struct tts_language {
    /* The rules to try, chosen by the next character. Each table ends with null. */
    tts_rule *const *at_letter, *const *at_digit, *const *at_symbol;
    /* These add a possessive ending to the last word: the first after a word from the lexicon, and
     * the second when a space comes before the apostrophe. Either may be null. */
    tts_rule *read_possessive, *read_spaced_possessive;

    /* Each symbol comes before any that is a prefix of it. The last row is all zero. */
    const struct tts_symbol *symbols;
    /* Says the name of the character at reading->at, and advances past it. */
    void (*name_character)(struct tts_reading *reading);
    /* Says the length of a long run of one symbol. If it is null, each symbol is named. */
    void (*say_run_length)(struct tts_reading *reading, uint64_t length);
    const char *capital;      /* the word that announces a capital letter; or null */
    const char *word_letters; /* ASCII letters that are also words, in both cases */

    /* Whether the full stop at `stop` ends the sentence. It follows `word`, and is the last
     * character of the passage's first `count` tokens. */
    bool (*stop_ends_sentence)(const struct tts_reading *reading, const struct tts_passage *passage,
                               size_t count, const char *word, const char *stop);
    /* For the few places that the next word cannot settle. While it is undecided, it is asked again
     * with each further token; if it is not so at first, the rules above hold. It may be null. */
    enum tts_verdict (*judge_later)(const struct tts_passage *passage, size_t count);
    /* Whether a word is likely to begin a sentence. Null means that none is known to. */
    bool (*starts_sentence)(const char *word);
    bool splits_glued;             /* a sentence may end with no space after it, as in "end.Next" */
    const char *capitalized_words; /* have a capital even inside a sentence */
    const char *leading_words;     /* cannot end a heading or an item of a list */
    const char *counted_words;     /* are often followed by a number, as "chapter" is */
    const char *hyphenated_words;  /* keep their hyphen when a line breaks after it */
};

const struct tts_language *tts_language_find(const char *tag);

#endif
