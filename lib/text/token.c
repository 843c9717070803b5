#include "text/token.h"

#include <stdlib.h>

#include "stream/line.h"

enum { RIGHT_GUILLEMET = 0xBB };
enum { ESCAPE = 0x1B, SOFT_HYPHEN = 0xAD, EN_DASH = 0x2013, KEYCAP = 0x20E3, PLAIN_MAX = 16 };

static const struct {
    const char *characters, *plain;
} typography[] = {
    {"‘’‚‛ʼ‹›´", "'"}, {"“”„‟«»「」『』", "\""},
    {"‐‑‒−", "-"},     {"—―⸺⸻–", TTS_DASH},
    {"…", "..."},      {"。।॥۔։።", "."},
    {"、،", ","},      {"¿¡", "\""},
    {"؟", "?"},        {"؛", ";"},
    {"⁄", "/"},
};

static bool ends_with(const struct tts_tokenizer *t, const char *tail)
{
    size_t size = strlen(tail);
    return t->token.size >= size && memcmp(t->text + t->token.size - size, tail, size) == 0;
}

/* Bold, full-width, ringed and lowered forms, ligatures and Roman numerals are characters of their
 * own in Unicode. */
static bool is_variant(int32_t c)
{
    const utf8proc_property_t *property = utf8proc_get_property(c);
    int style = property->decomp_type;
    return style == UTF8PROC_DECOMP_TYPE_FONT || style == UTF8PROC_DECOMP_TYPE_WIDE ||
           style == UTF8PROC_DECOMP_TYPE_CIRCLE || style == UTF8PROC_DECOMP_TYPE_SUB ||
           (style == UTF8PROC_DECOMP_TYPE_COMPAT && (property->category == UTF8PROC_CATEGORY_NL ||
                                                     property->category == UTF8PROC_CATEGORY_NO)) ||
           (c >= 0xFB00 && c <= 0xFB06) || c == 0x2103 || c == 0x2109 || c == 0x203C || c == 0x2049;
}

/* Writes the plain form of a character that is not ASCII over the character. */
static void make_plain(char plain[PLAIN_MAX], int32_t c, const struct tts_tokenizer *t)
{
    if (utf8proc_category(c) == UTF8PROC_CATEGORY_ND) { /* each script's digits run from 0 to 9 */
        int32_t zero = c;
        while (utf8proc_category(zero - 1) == UTF8PROC_CATEGORY_ND)
            zero--;
        memcpy(plain, (char[]){(char)('0' + (c - zero) % 10), '\0'}, 2);
        return;
    }
    bool in_range = c == EN_DASH && t->token.size && tts_is_digit(t->text[t->token.size - 1]);
    for (size_t i = 0; i < TTS_COUNT(typography); i++) {
        if (strstr(typography[i].characters, plain)) {
            const char *found = in_range ? "-" : typography[i].plain;
            memcpy(plain, found, strlen(found) + 1);
            return;
        }
    }
    char *base = is_variant(c) ? (char *)utf8proc_NFKC((const uint8_t *)plain) : nullptr;
    if (base && strlen(base) < PLAIN_MAX && !strchr(base, ' '))
        memcpy(plain, base, strlen(base) + 1);
    free(base);
}

enum tts_status tts_tokenizer_flush(struct tts_tokenizer *t)
{
    struct tts_token *token = &t->token;
    if (!token->size)
        return TTS_OK;
    t->text[token->size] = '\0';
    char *composed = t->has_marks ? (char *)utf8proc_NFC((const uint8_t *)t->text) : nullptr;
    if (composed && strlen(composed) <= token->size) {
        token->size = strlen(composed);
        memcpy(t->text, composed, token->size + 1);
    }
    free(composed);
    token->text = t->text;
    token->spelling = t->spelling;
    token->starts_line = !t->line_has_token;
    token->manner = t->manner;
    t->line_has_token = true;
    enum tts_status status = t->take_token(t->reader, token);
    token->size = token->spelling_size = token->ncharacters = t->nwritten = 0;
    token->glued = t->has_marks = t->after_sign = false;
    return status;
}

/* Whether it is punctuation that is left off the ends of a token's spelling. */
static bool is_outer_punctuation(const char *plain)
{
    return tts_is_any(*plain, TTS_OPENERS TTS_CLOSERS ".,;:!?-") || strcmp(plain, TTS_DASH) == 0;
}

static void store(struct tts_tokenizer *t, int32_t c, const char *plain, bool outer,
                  uint64_t begin_byte, uint64_t end_byte)
{
    struct tts_token *token = &t->token;
    for (const char *byte = plain; *byte; byte++)
        t->text[token->size++] = *byte;
    if (!token->ncharacters++)
        token->closes_quote = t->keeps_quotes && c == RIGHT_GUILLEMET;
    if (!token->spelling_size) {
        /* A sign or a point before a digit is part of the number. */
        if (!tts_is_digit(c) || !t->after_sign) {
            token->begin_byte = begin_byte;
            t->nwritten = 0;
        }
        t->after_sign = outer && tts_is_any(*plain, "-.") &&
                        (token->size == 1 || *plain != t->text[token->size - 2]);
        token->prosody = t->prosody;
    }
    if (c < 0x80)
        t->spelling[t->nwritten++] = (char)c;
    else
        t->nwritten += (size_t)utf8proc_encode_char(c, (uint8_t *)t->spelling + t->nwritten);
    if (!outer) {
        token->spelling_size = t->nwritten;
        token->end_byte = end_byte;
    }
}

/* Takes the capital off the end of "end.N", and begins a token with it. */
static enum tts_status cut_before_capital(struct tts_tokenizer *t)
{
    char capital[] = {t->text[--t->token.size], '\0'};
    t->token.spelling_size -= 2;
    t->token.end_byte = t->stem_end_byte;
    TTS_TRY(tts_tokenizer_flush(t));
    store(t, *capital, capital, false, t->capital_begin_byte, t->capital_end_byte);
    t->token.glued = true;
    return TTS_OK;
}

/* An en dash is a minus sign before a number, and joins a range of numbers or of names. */
static void make_hyphen(struct tts_tokenizer *t, int32_t next)
{
    size_t dash = t->token.size - strlen(TTS_DASH);
    bool leads = !t->token.spelling_size;
    if (tts_is_digit(next) ||
        (leads ? tts_is_among(next, "$£€")
               : tts_is_upper(next) && tts_is_upper(*tts_past_openers(t->text)))) {
        t->text[dash] = '-';
        t->token.size = dash + 1;
        t->after_sign = leads;
    }
}

static enum tts_status append(struct tts_tokenizer *t, int32_t c, uint64_t begin_byte,
                              uint64_t end_byte)
{
    struct tts_token *token = &t->token;
    char plain[PLAIN_MAX] = {(char)c};
    bool as_written = t->manner >= TTS_AS_CHARACTER;
    if (c >= 0x80)
        utf8proc_encode_char(c, (uint8_t *)plain);
    if (c >= 0x80 && !as_written)
        make_plain(plain, c, t);
    bool outer = !tts_is_lower(c | 0x20) && !as_written && is_outer_punctuation(plain);
    /* Words on the two sides of a dash or an ellipsis are two tokens. */
    bool splits =
        !outer && t->nwritten > token->spelling_size &&
        (ends_with(t, TTS_DASH) || ends_with(t, "--") || (ends_with(t, "...") && c != '/'));
    if (token->size == 2 && *t->text == '-' && tts_is_lower(c)) /* an option, such as --help */
        splits = false;
    if (t->manner == TTS_AS_CHARACTER)
        splits = utf8proc_category(c) != UTF8PROC_CATEGORY_MN;
    if (splits || TTS_MAX(token->size, t->nwritten) >= TTS_TOKEN_MAX)
        TTS_TRY(tts_tokenizer_flush(t));
    /* So are those around a stop with no space after it, as it may end a sentence. */
    if (t->stem_end_byte && token->spelling_size > 3 && tts_is_lower(c) && !as_written)
        TTS_TRY(cut_before_capital(t));
    t->stem_end_byte = 0;
    if (c >= 'A' && c <= 'Z' && ends_with(t, ".") && t->nwritten == token->spelling_size + 1 &&
        t->spelling[t->nwritten - 1] == '.') {
        t->stem_end_byte = token->end_byte;
        t->capital_begin_byte = begin_byte;
        t->capital_end_byte = end_byte;
    }
    store(t, c, plain, outer, begin_byte, end_byte);
    return TTS_OK;
}

static enum tts_status end_line(struct tts_tokenizer *t)
{
    TTS_TRY(tts_tokenizer_flush(t));
    size_t width = t->line_has_token ? t->column : 0;
    t->column = 0;
    t->line_has_token = false;
    return t->take_line_end(t->reader, width);
}

/* Whether c is part of a terminal's escape code, none of which runs past the end of a line. */
static bool in_escape(struct tts_tokenizer *t, int32_t c)
{
    if (c == ESCAPE) {
        t->escape_state = TTS_AFTER_ESCAPE;
        return true;
    }
    bool inside = t->escape_state != TTS_IN_TEXT && c >= ' ';
    if (t->escape_state == TTS_AFTER_ESCAPE && tts_is_any(c, "[(]")) {
        t->escape_state = c == ']' ? TTS_IN_COMMAND : TTS_IN_CONTROL;
    } else if (t->escape_state == TTS_AFTER_ESCAPE) {
        t->escape_state = TTS_IN_TEXT;
        inside = c == '\\';
    } else if (c < ' ' || (t->escape_state == TTS_IN_CONTROL && c >= '@')) {
        t->escape_state = TTS_IN_TEXT;
    }
    return inside;
}

/* Begins or ends inline IPA, at the second bracket of [[ or ]]. */
static enum tts_status toggle_ipa(struct tts_tokenizer *t)
{
    if (!t->in_brackets && ends_with(t, "["))
        t->token.size--;
    TTS_TRY(tts_tokenizer_flush(t));
    t->in_brackets = !t->in_brackets;
    t->manner = t->in_brackets ? TTS_AS_IPA : TTS_AS_TEXT;
    t->previous = 0;
    return TTS_OK;
}

static enum tts_status add_space(struct tts_tokenizer *t, uint64_t begin_byte, uint64_t end_byte)
{
    TTS_TRY(tts_tokenizer_flush(t));
    if (!t->names_spaces)
        return TTS_OK;
    store(t, tts_first_char(TTS_BLANK), TTS_BLANK, false, begin_byte, end_byte);
    return tts_tokenizer_flush(t);
}

enum tts_status tts_tokenizer_add(struct tts_tokenizer *t, int32_t c, uint64_t begin_byte,
                                  uint64_t end_byte)
{
    int32_t previous = t->previous;
    t->previous = c;
    if ((previous == '\r' && c == '\n') ||
        ((c == ESCAPE || t->escape_state != TTS_IN_TEXT) && in_escape(t, c)))
        return TTS_OK;
    if (tts_is_line_break(c)) {
        if (previous == SOFT_HYPHEN && t->token.size)
            TTS_TRY(append(t, '-', begin_byte, begin_byte));
        return end_line(t);
    }
    if (t->inline_ipa && c == previous &&
        (t->in_brackets ? c == ']' : c == '[' && t->manner == TTS_AS_TEXT))
        return toggle_ipa(t);
    if (t->manner == TTS_AS_IPA && (c == '[' || c == ']'))
        return TTS_OK;
    if (previous == EN_DASH && ends_with(t, TTS_DASH))
        make_hyphen(t, c);
    if (c < 0x80) {
        t->column++;
        return c <= ' ' || c == 0x7F ? add_space(t, begin_byte, end_byte)
                                     : append(t, c, begin_byte, end_byte);
    }
    utf8proc_category_t category = utf8proc_category(c);
    bool variation_selector = (c >= 0xFE00 && c <= 0xFE0F) || c == KEYCAP,
         zero_width_space = c == 0x200B;
    if ((category == UTF8PROC_CATEGORY_CF && !zero_width_space) || variation_selector)
        return TTS_OK;
    t->column++;
    if (t->keeps_quotes && t->manner < TTS_AS_CHARACTER && tts_is_among(c, "¿¡"))
        return TTS_OK;
    if ((category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CF) ||
        c == TTS_TIE_POINT)
        return add_space(t, begin_byte, end_byte);
    TTS_TRY(append(t, c, begin_byte, end_byte));
    t->has_marks |= category == UTF8PROC_CATEGORY_MN;
    /* Chinese and Japanese put no space after these. */
    return c == 0x3002 || c == 0xFF01 || c == 0xFF1F ? tts_tokenizer_flush(t) : TTS_OK;
}

size_t tts_tokenizer_add_letters(struct tts_tokenizer *t, const char *text, size_t size,
                                 uint64_t begin_byte)
{
    struct tts_token *token = &t->token;
    size_t used = TTS_MAX(token->size, t->nwritten), count = 0;
    bool in_word = token->spelling_size && token->spelling_size == t->nwritten && !t->stem_end_byte;
    if (!in_word || t->manner != TTS_AS_TEXT || t->escape_state != TTS_IN_TEXT)
        return 0;
    char *plain = t->text + token->size, *spelling = t->spelling + t->nwritten;
    for (; count < size && used + count < TTS_TOKEN_MAX && text[count] >= 'a' && text[count] <= 'z';
         count++)
        plain[count] = spelling[count] = text[count];
    if (count) {
        t->previous = (unsigned char)text[count - 1];
        t->column += count;
        token->size += count;
        token->ncharacters += count;
        token->spelling_size = t->nwritten += count;
        token->end_byte = begin_byte + count;
    }
    return count;
}

enum tts_status tts_tokenizer_add_text(struct tts_tokenizer *t, const char *text,
                                       uint64_t begin_byte, uint64_t end_byte)
{
    while (*text)
        TTS_TRY(tts_tokenizer_add(t, tts_utf8_next(&text), begin_byte, end_byte));
    return TTS_OK;
}
