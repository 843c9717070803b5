/* Writes a formula as one line of text, which the text stage reads as mathematics. The readers of
 * TeX and of MathML find its parts, and these functions put them in the order of speech. */
#ifndef TTS_TEXT_MARKUP_FORMULA_H
#define TTS_TEXT_MARKUP_FORMULA_H

#include "base/buffer.h"
#include "text/markup/wording.h"

#define TTS_APPLIED_TO "\u2061" /* the sign between a function and its argument */

enum tts_part_kind {
    TTS_PART_OPERATOR,
    TTS_PART_SINGLE,  /* one symbol or number, or something in brackets of its own */
    TTS_PART_COMPOUND /* needs brackets to hold it together */
};

/* A part is whatever the reader's two functions take. */
struct tts_formula {
    struct tts_buffer *out;
    const struct tts_wording *wording;
    void (*write)(const struct tts_formula *formula, const void *part);
    enum tts_part_kind (*kind_of)(const void *part);
};

/* Adds a space, unless a bracket or an operator binds the next word to the last. */
void tts_formula_space(const struct tts_formula *formula);
void tts_formula_add(const struct tts_formula *formula, const char *text);
/* Adds the words for an operator. */
void tts_formula_sign(const struct tts_formula *formula, const char *sign);
/* Writes the part, in brackets if it is compound. */
void tts_formula_group(const struct tts_formula *formula, const void *part);
void tts_formula_fraction(const struct tts_formula *formula, const void *above, const void *below);
void tts_formula_root(const struct tts_formula *formula, const void *index, const void *radicand);
/* Either script may be null. They are `stacked` if they lie under and over the base. */
void tts_formula_scripts(const struct tts_formula *formula, const void *base, const void *below,
                         const void *above, bool stacked);

/* tex.c */

/* Comes before a letter that is a variable, and so neither a word nor a unit. */
#define TTS_VARIABLE_MARK "\1"

/* Adds the TeX up to `end` to out. Returns false if its braces do not pair, or nest too deep. */
bool tts_tex_write(struct tts_buffer *out, const char *tex, const char *end, const char *language);

#endif
