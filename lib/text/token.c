#include "text/token.h"

#include <stdlib.h>

#include "stream/line.h"

enum { ESCAPE = 0x1B, EN_DASH = 0x2013 };

static const struct {
    const char *characters, *plain;
} typography[] = {
    {"‘’‚‛ʼ‹›´", "'"}, {"“”„‟«»「」『』", "\""},
    {"‐‑‒−", "-"},     {"—―⸺⸻–", TTS_DASH},
    {"…", "..."},      {"。", "."},
    {"、", ","},       {"¿¡", "\""},
    {"ﬀ", "ff"},       {"ﬁ", "fi"},
    {"ﬂ", "fl"},       {"ﬃ", "ffi"},
    {"ﬄ", "ffl"},      {"ﬅﬆ", "st"},
};

static bool ends_with(const struct tts_token *token, const char *tail)
{
    size_t size = strlen(tail);
    return token->size >= size && memcmp(token->text + token->size - size, tail, size) == 0;
}

/* Writes the plain form of a character that is not ASCII, of at most four bytes. */
static void make_plain(char plain[5], int32_t c, const struct tts_token *token)
{
    char written[5] = {0};
    utf8proc_encode_char(c, (uint8_t *)written);
    const char *found = written;
    bool in_range = c == EN_DASH && token->size && tts_is_digit(token->text[token->size - 1]);
    for (size_t i = 0; i < TTS_COUNT(typography) && found == written; i++)
        if (strstr(typography[i].characters, written))
            found = in_range ? "-" : typography[i].plain;
    /* Bold, italic and full-width forms are characters of their own in Unicode. */
    int style = utf8proc_get_property(c)->decomp_type, unused = 0;
    int32_t base;
    if ((style == UTF8PROC_DECOMP_TYPE_FONT || style == UTF8PROC_DECOMP_TYPE_WIDE) &&
        utf8proc_decompose_char(c, &base, 1, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, &unused) == 1)
        written[utf8proc_encode_char(base, (uint8_t *)written)] = '\0';
    memcpy(plain, found, strlen(found) + 1);
}

enum tts_status tts_tokenizer_flush(struct tts_tokenizer *t)
{
    struct tts_token *token = &t->token;
    if (!token->size)
        return TTS_OK;
    token->text[token->size] = '\0';
    char *composed = t->has_marks ? (char *)utf8proc_NFC((const uint8_t *)token->text) : NULL;
    if (composed && strlen(composed) <= token->size) {
        token->size = strlen(composed);
        memcpy(token->text, composed, token->size + 1);
    }
    free(composed);
    token->starts_line = !t->line_has_token;
    t->line_has_token = true;
    enum tts_status status = t->take_token(t->reader, token);
    token->size = token->spelling_size = token->ncharacters = t->nwritten = 0;
    t->has_marks = t->signed_so_far = false;
    return status;
}

static bool is_edge(const char *plain)
{
    return tts_is_any(*plain, TTS_OPENERS TTS_CLOSERS ".,;:!?-") || strcmp(plain, TTS_DASH) == 0;
}

static enum tts_status append(struct tts_tokenizer *t, int32_t c, uint64_t begin_byte,
                              uint64_t end_byte)
{
    struct tts_token *token = &t->token;
    char plain[5] = {(char)c};
    if (c >= 0x80)
        make_plain(plain, c, token);
    bool edge = !tts_is_lower(c | 0x20) && is_edge(plain);
    /* Words on the two sides of a dash or an ellipsis are two tokens. */
    bool parted = !edge && t->nwritten > token->spelling_size &&
                  (ends_with(token, TTS_DASH) || ends_with(token, "--") || ends_with(token, "..."));
    if (parted || TTS_MAX(token->size, t->nwritten) >= TTS_TOKEN_MAX)
        TTS_TRY(tts_tokenizer_flush(t));

    for (const char *byte = plain; *byte; byte++)
        token->text[token->size++] = *byte;
    token->ncharacters++;
    if (!token->spelling_size) {
        /* A sign or a point before a digit is part of the number. */
        if (!tts_is_digit(c) || !t->signed_so_far) {
            token->begin_byte = begin_byte;
            t->nwritten = 0;
        }
        t->signed_so_far = tts_is_any(*plain, "-.") &&
                           (token->size == 1 || *plain != token->text[token->size - 2]);
    }
    t->nwritten += (size_t)utf8proc_encode_char(c, (uint8_t *)token->spelling + t->nwritten);
    if (!edge) {
        token->spelling_size = t->nwritten;
        token->end_byte = end_byte;
    }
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
        t->place = TTS_AFTER_ESCAPE;
        return true;
    }
    bool inside = t->place != TTS_IN_TEXT && c >= ' ';
    if (t->place == TTS_AFTER_ESCAPE && tts_is_any(c, "[(]")) {
        t->place = c == ']' ? TTS_IN_COMMAND : TTS_IN_CONTROL;
    } else if (t->place == TTS_AFTER_ESCAPE) {
        t->place = TTS_IN_TEXT;
        inside = c == '\\';
    } else if (c < ' ' || (t->place == TTS_IN_CONTROL && c >= '@')) {
        t->place = TTS_IN_TEXT;
    }
    return inside;
}

enum tts_status tts_tokenizer_add(struct tts_tokenizer *t, int32_t c, uint64_t begin_byte,
                                  uint64_t end_byte)
{
    bool second_half = t->after_return && c == '\n';
    t->after_return = c == '\r';
    if (second_half || in_escape(t, c))
        return TTS_OK;
    if (c == '\n' || c == '\r')
        return end_line(t);
    if (c < 0x80) {
        t->column++;
        return c <= ' ' || c == 0x7F ? tts_tokenizer_flush(t) : append(t, c, begin_byte, end_byte);
    }
    utf8proc_category_t category = utf8proc_category(c);
    bool variation_selector = c >= 0xFE00 && c <= 0xFE0F, zero_width_space = c == 0x200B;
    if ((category == UTF8PROC_CATEGORY_CF && !zero_width_space) || variation_selector)
        return TTS_OK;
    t->column++;
    if ((category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CF) ||
        c == TTS_TIE_POINT)
        return tts_tokenizer_flush(t);
    TTS_TRY(append(t, c, begin_byte, end_byte));
    t->has_marks |= category == UTF8PROC_CATEGORY_MN;
    /* Chinese and Japanese put no space after these. */
    return c == 0x3002 || c == 0xFF01 || c == 0xFF1F ? tts_tokenizer_flush(t) : TTS_OK;
}

bool tts_word_in(const char *text, const char *list)
{
    char word[24] = " ";
    size_t size = 1;
    for (; size < sizeof word - 2 && tts_is_lower(*text | 0x20); text++)
        word[size++] = (char)(*text | 0x20);
    word[size] = ' ';
    return size > 1 && !tts_is_letter(tts_first_char(text)) && strstr(list, word);
}
