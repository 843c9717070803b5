/* Characters to tokens: runs between white space, with their typography made plain. */
#ifndef TTS_TEXT_TOKEN_H
#define TTS_TEXT_TOKEN_H

#include "base/utf8.h"

enum { TTS_TOKEN_MAX = 240 }; /* bytes; a longer run goes on in the next token */

#define TTS_DASH "\u2014"
#define TTS_OPENERS "\"'([{_*`"
#define TTS_CLOSERS "\"')]}_*`"

struct tts_token {
    uint64_t begin_byte, end_byte; /* of the spelling, in the source */
    size_t size, spelling_size, ncharacters;
    bool starts_line;
    char text[TTS_TOKEN_MAX + 16];
    char spelling[TTS_TOKEN_MAX + 16]; /* as written, without the punctuation at its ends */
};

struct tts_tokenizer {
    /* Where its results go. A line's width is in characters. */
    void *reader;
    enum tts_status (*take_token)(void *reader, const struct tts_token *token);
    enum tts_status (*take_line_end)(void *reader, size_t width);

    /* The rest is zero at the start of a text. */
    enum { TTS_IN_TEXT, TTS_AFTER_ESCAPE, TTS_IN_CONTROL, TTS_IN_COMMAND } place;
    bool after_return, line_has_token, has_marks, signed_so_far;
    size_t column, nwritten; /* nwritten: bytes of the spelling, with its trailing punctuation */
    struct tts_token token;
};

enum tts_status tts_tokenizer_add(struct tts_tokenizer *tokenizer, int32_t c, uint64_t begin_byte,
                                  uint64_t end_byte);
/* Ends the token in progress, if there is one. */
enum tts_status tts_tokenizer_flush(struct tts_tokenizer *tokenizer);

/* Its text after any opening quotes and brackets; "" for NULL. */
static inline const char *tts_token_core(const struct tts_token *token)
{
    const char *at = token ? token->text : "";
    while (!tts_is_lower(*at | 0x20) && tts_is_any(*at, TTS_OPENERS))
        at++;
    return at;
}

/* Whether the letters at the start of text are one of the words in list, ignoring case. The list is
 * in lower case, with a space before and after each word. */
bool tts_word_in(const char *text, const char *list);

#endif
