/* Rewrites the characters of RTF that pandoc misreads. It takes every code page for Windows-1252,
 * and with the stand-in that follows a Unicode character it can drop whole words. So each character
 * beyond ASCII is given to it as Unicode, in a group of its own, with no stand-in. */
#include <stdio.h>
#include <stdlib.h>

#include "base/encoding.h"
#include "base/utf8.h"
#include "book/readers.h"

enum { DEPTH_MAX = 512 };

struct mender {
    struct tts_buffer *out;
    const char *at, *end;
    char encoding[24];
    long stand_in_sizes[DEPTH_MAX]; /* in characters, for each group that is open */
    size_t depth;
    int32_t high_surrogate;
    struct tts_buffer bytes; /* in that encoding, and not yet written */
};

static void add_character(struct mender *m, int32_t c)
{
    tts_buffer_format(m->out, "{\\uc0\\u%d }", (int)c);
}

static enum tts_status flush_bytes(struct mender *m, struct tts_error *err)
{
    if (!m->bytes.size)
        return TTS_OK;
    if (tts_decode(&m->bytes, m->encoding, err) != TTS_OK)
        return TTS_FAIL(err, "the RTF is damaged: some of its text is not in %s", m->encoding);
    for (const char *at = tts_buffer_text(&m->bytes); *at;)
        add_character(m, tts_utf8_next(&at));
    tts_buffer_cut(&m->bytes, 0);
    return TTS_OK;
}

/* Passes over a byte that is written as \'e9, and returns it; or -1. */
static int read_hex(struct mender *m)
{
    if (strncmp(m->at, "\\'", 2) != 0 || m->end - m->at < 4)
        return -1;
    int byte = (int)strtol((char[]){m->at[2], m->at[3], '\0'}, nullptr, 16);
    m->at += 4;
    return byte & 0xFF;
}

/* Passes over a control word of that name with its number, and any space that ends it. */
static bool read_word(struct mender *m, const char *name, long *number)
{
    const char *at = m->at;
    if (!tts_skip(&at, name) || !tts_is_digit(*at == '-' ? at[1] : *at))
        return false;
    *number = strtol(at, (char **)&m->at, 10);
    tts_skip(&m->at, " ");
    return true;
}

static void read_unicode(struct mender *m, long number)
{
    int32_t c = (int32_t)(number & 0xFFFF);
    if (c >= 0xD800 && c < 0xDC00)
        m->high_surrogate = c - 0xD800;
    else if (c >= 0xDC00 && c < 0xE000)
        add_character(m, 0x10000 + (m->high_surrogate << 10) + (c - 0xDC00));
    else
        add_character(m, c);
    for (long i = 0; i < m->stand_in_sizes[m->depth]; i++) {
        m->at += strspn(m->at, "\r\n");
        if (read_hex(m) >= 0)
            continue;
        if (m->at == m->end || tts_is_any(*m->at, "\\{}"))
            break;
        m->at++;
    }
}

static enum tts_status copy_token(struct mender *m, struct tts_error *err)
{
    const char *begin = m->at;
    long number;
    if (read_word(m, "\\u", &number)) {
        read_unicode(m, number);
        return TTS_OK;
    }
    if (read_word(m, "\\uc", &number))
        m->stand_in_sizes[m->depth] = number;
    else if (read_word(m, "\\ansicpg", &number) && number > 0)
        snprintf(m->encoding, sizeof m->encoding, number == 65001 ? "UTF-8" : "CP%d", (int)number);
    else if (read_word(m, "\\bin", &number))
        m->at += TTS_MAX(TTS_MIN(number, m->end - m->at), 0);
    else if (m->at == begin)
        m->at += *begin == '\\' && begin + 1 < m->end ? 2 : 1;
    if (*begin == '{' && ++m->depth == DEPTH_MAX)
        return TTS_FAIL(err, "the RTF's groups are nested over %d deep", DEPTH_MAX);
    if (*begin == '{')
        m->stand_in_sizes[m->depth] = m->stand_in_sizes[m->depth - 1];
    if (*begin == '}' && m->depth)
        m->depth--;
    tts_buffer_add(m->out, begin, (size_t)(m->at - begin));
    return TTS_OK;
}

static enum tts_status mend(struct mender *m, struct tts_error *err)
{
    while (m->at < m->end) {
        int byte = *m->at & 0x80 ? (unsigned char)*m->at++ : read_hex(m);
        if (byte >= ' ') {
            tts_buffer_add(&m->bytes, &(char){(char)byte}, 1);
        } else if (byte >= 0) { /* as in the pattern of a list's numbers */
            tts_buffer_add(m->out, m->at - 4, 4);
        } else if (m->bytes.size && tts_is_any(*m->at, "\r\n")) {
            m->at++;
        } else {
            TTS_TRY(flush_bytes(m, err));
            TTS_TRY(copy_token(m, err));
        }
    }
    if (m->out->failed || m->bytes.failed)
        return TTS_NO_MEMORY(err);
    return m->depth ? TTS_FAIL(err, "the RTF is damaged: it is cut short") : TTS_OK;
}

enum tts_status tts_rtf_mend(struct tts_buffer *out, const struct tts_buffer *bytes,
                             struct tts_error *err)
{
    struct mender m = {out, bytes->data, bytes->data + bytes->size, "CP1252",
                       .stand_in_sizes = {1}};
    tts_skip(&m.at, "\uFEFF");
    enum tts_status status = mend(&m, err);
    tts_buffer_free(&m.bytes);
    return status;
}
