/* Takes Markdown, HTML and TeX out of a stream of characters, on their way to the tokenizer. It
 * holds text back only while that may prove to be markup. Libraries that parse Markdown need the
 * whole document, and so cannot follow a language model word by word. */
#ifndef TTS_TEXT_MARKUP_MARKUP_H
#define TTS_TEXT_MARKUP_MARKUP_H

#include "text/gather.h"
#include "text/markup/syntax.h"

/* A link, a tag or a formula of more bytes than this is read as text. */
enum { TTS_MARKUP_MAX = 2048, TTS_MARKUP_ROOM = 2 * TTS_MARKUP_MAX };

struct tts_markup {
    struct tts_gatherer *gatherer;
    enum tts_markup_level {
        TTS_NO_MARKUP,
        TTS_FORMULAS,
        TTS_INLINE_MARKUP,
        TTS_BLOCK_MARKUP
    } level; /* each includes those before it */

    /* The text that is held, as UTF-8, and where each byte's character lies in the source. */
    size_t size;
    char text[TTS_MARKUP_ROOM + 8];
    struct {
        uint64_t begin_byte, end_byte;
    } sources[TTS_MARKUP_ROOM + 8];
    const char *at;       /* the first byte that is not yet read */
    const char *complete; /* words that begin before this have ended; null if all have */
    bool waiting;         /* a rule cannot decide without more text */

    /* The state of the line. Its margin is the indent, and the marks of lists and quotations. */
    bool line_has_text, past_margin, line_is_sentence, is_row;
    size_t span_size; /* of the backticks that opened a span of code; or 0 */

    /* The state of the block. */
    size_t fence_size; /* or 0, outside a block of code */
    char fence_character;
    bool in_table, in_thought;
    unsigned nopen_tags;
    struct tts_buffer formula;
};

/* It is all zero at first. */
void tts_markup_init(struct tts_markup *markup, struct tts_gatherer *gatherer);
void tts_markup_release(struct tts_markup *markup);
enum tts_status tts_markup_add(struct tts_markup *markup, int32_t c, uint64_t begin_byte,
                               uint64_t end_byte);
/* As tts_tokenizer_add_letters, for letters that cannot be part of any markup. */
size_t tts_markup_add_letters(struct tts_markup *m, const char *text, size_t size,
                              uint64_t begin_byte);
/* Hands on all that can be decided; which is all, if the text has `ended`. */
enum tts_status tts_markup_drain(struct tts_markup *markup, bool ended);

/* The rest is for the rules. A rule that finds its form at markup->at moves that past it. It may
 * look as far as the end of the word there; to look further, it must ask tts_markup_waits. */
typedef enum tts_status tts_markup_rule(struct tts_markup *markup);

/* Whether the word at `furthest` has yet to end. The rule must then do nothing, and is run again.
 */
bool tts_markup_waits(struct tts_markup *markup, const char *furthest);
/* Finds `closer`, or else the end of the line; or of the paragraph, if the form `may_wrap`. */
const char *tts_markup_find(const struct tts_markup *markup, const char *from, const char *closer,
                            bool may_wrap);
/* Has `words` read in place of the text up to `end`. */
enum tts_status tts_markup_replace(struct tts_markup *markup, const char *end, const char *words);
/* Has that part of the text passed over when it is reached. */
void tts_markup_erase(struct tts_markup *markup, const char *begin, const char *end);
enum tts_status tts_markup_end_sentence(struct tts_markup *markup);

/* The last character that was handed on; or 0. */
static inline int32_t tts_markup_previous(const struct tts_markup *markup)
{
    return markup->gatherer->tokenizer.previous;
}

/* inline.c, html.c, math.c and blocks.c */
tts_markup_rule tts_markup_code_span, tts_markup_escape, tts_markup_strike, tts_markup_note_mark,
    tts_markup_link, tts_markup_autolink;
tts_markup_rule tts_markup_entity, tts_markup_comment, tts_markup_tag;
tts_markup_rule tts_markup_dollar_math, tts_markup_backslash_math;
tts_markup_rule tts_markup_fence, tts_markup_definition, tts_markup_task, tts_markup_heading,
    tts_markup_ruled_line, tts_markup_cell, tts_markup_thought;

#endif
