/* Splits characters into tokens at white space, and replaces typographic forms with plain ones. */
#ifndef TTS_TEXT_TOKEN_H
#define TTS_TEXT_TOKEN_H

#include "base/utf8.h"
#include "stream/packet.h"

/* These are in bytes. A longer run continues in the next token. */
enum { TTS_TOKEN_MAX = 240, TTS_TOKEN_ROOM = TTS_TOKEN_MAX + 32 };

#define TTS_DASH "\u2014"
#define TTS_OPENERS "\"'([{_*`"
#define TTS_CLOSERS "\"')]}_*`"
#define TTS_BLANK "\u2423" /* stands for a space that is to be named */

/* How a token is to be read, as set by SSML's say-as or by an option. */
enum tts_manner {
    TTS_AS_TEXT,
    TTS_AS_DIGITS,
    TTS_AS_CARDINAL,
    TTS_AS_ORDINAL,
    TTS_AS_FRACTION,
    TTS_AS_TIME,
    TTS_AS_DATE, /* in the order of the reader's country */
    TTS_AS_DMY,
    TTS_AS_MDY,
    TTS_AS_YMD,
    /* These two are taken as they are written, and hold no punctuation. */
    TTS_AS_CHARACTER,
    TTS_AS_IPA
};

struct tts_token {
    char *text;
    char *spelling; /* as written, without the punctuation at its ends */
    size_t size, spelling_size, ncharacters;
    uint64_t begin_byte, end_byte; /* of the spelling, in the source */
    uint64_t nwords;               /* that were said for it */
    bool starts_line, glued;       /* glued: no space came before it */
    bool closes_quote;             /* it begins with », which French sets off by a space */
    enum tts_manner manner;
    struct tts_prosody prosody;
};

struct tts_tokenizer {
    /* The callbacks that receive its results. A line's width is in characters. */
    void *reader;
    enum tts_status (*take_token)(void *reader, const struct tts_token *token);
    enum tts_status (*take_line_end)(void *reader, size_t width);

    /* These apply to the characters that follow. Flush before changing the manner. */
    enum tts_manner manner;
    struct tts_prosody prosody;
    bool names_spaces, inline_ipa;
    bool keeps_quotes; /* so nothing else may be made into one */

    /* The rest is zero at the start of a text. */
    enum { TTS_IN_TEXT, TTS_AFTER_ESCAPE, TTS_IN_CONTROL, TTS_IN_COMMAND } escape_state;
    int32_t previous; /* character */
    bool line_has_token, has_marks, after_sign, in_brackets;
    size_t column, nwritten; /* nwritten: bytes of the spelling, with its trailing punctuation */
    uint64_t capital_begin_byte, capital_end_byte, stem_end_byte; /* to split "end.Next" */
    struct tts_token token;
    char text[TTS_TOKEN_ROOM], spelling[TTS_TOKEN_ROOM];
};

enum tts_status tts_tokenizer_add(struct tts_tokenizer *tokenizer, int32_t c, uint64_t begin_byte,
                                  uint64_t end_byte);
/* The fast path for most of any text. If a word is in progress, adds the lower-case ASCII letters
 * that `text` begins with, each from one byte of the source. Returns how many it took. */
size_t tts_tokenizer_add_letters(struct tts_tokenizer *tokenizer, const char *text, size_t size,
                                 uint64_t begin_byte);
/* Adds a string, all of which comes from one place in the source. */
enum tts_status tts_tokenizer_add_text(struct tts_tokenizer *tokenizer, const char *text,
                                       uint64_t begin_byte, uint64_t end_byte);
/* Ends the token in progress, if there is one. */
enum tts_status tts_tokenizer_flush(struct tts_tokenizer *tokenizer);

static inline bool tts_is_line_break(int32_t c)
{
    return c == '\n' || c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029;
}

/* Returns the position after any opening quotes and brackets. */
static inline const char *tts_past_openers(const char *at)
{
    while (!tts_is_lower(*at | 0x20) && tts_is_any(*at, TTS_OPENERS))
        at++;
    return at;
}

#endif
