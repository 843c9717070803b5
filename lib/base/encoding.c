#include "base/encoding.h"

#include "base/utf8.h"

/* UTF-32LE's begins with UTF-16LE's, and so comes first. */
static const struct mark {
    const char *bytes;
    size_t size;
    const char *encoding;
} marks[] = {{"\xFF\xFE\0\0", 4, "UTF-32LE"},
             {"\0\0\xFE\xFF", 4, "UTF-32BE"},
             {"\xFF\xFE", 2, "UTF-16LE"},
             {"\xFE\xFF", 2, "UTF-16BE"}};

bool tts_byte_order_mark_is_cut(const char *bytes, size_t size)
{
    for (const struct mark *mark = marks; mark < marks + TTS_COUNT(marks); mark++)
        if (size < mark->size && memcmp(bytes, mark->bytes, size) == 0)
            return true;
    return false;
}

const char *tts_marked_encoding(const char *bytes, size_t size)
{
    for (const struct mark *mark = marks; mark < marks + TTS_COUNT(marks); mark++)
        if (size >= mark->size && memcmp(bytes, mark->bytes, mark->size) == 0)
            return mark->encoding;
    return nullptr;
}

enum tts_status tts_decoder_open(iconv_t *decoder, const char *to, const char *from,
                                 struct tts_error *err)
{
    iconv_t opened = iconv_open(to, from);
    if ((intptr_t)opened == -1)
        return TTS_FAIL(err, "there is no encoding named '%s'; iconv -l lists them", from);
    *decoder = opened;
    return TTS_OK;
}

/* Replaces the text with as much of it as can be converted, and sets *nleft to the rest's size. */
static enum tts_status convert(struct tts_buffer *text, const char *encoding, size_t *nleft,
                               struct tts_error *err)
{
    iconv_t decoder;
    TTS_TRY(tts_decoder_open(&decoder, "UTF-8", encoding, err));
    struct tts_buffer converted = {};
    size_t room = 4 * text->size + 8;
    char *in = text->data, *out = tts_buffer_grow(&converted, room);
    *nleft = text->size;
    if (out && iconv(decoder, &in, nleft, &out, &room) != (size_t)-1)
        iconv(decoder, nullptr, nullptr, &out, &room);
    iconv_close(decoder);
    if (!out)
        return TTS_NO_MEMORY(err);
    tts_buffer_cut(&converted, converted.size - room);
    tts_buffer_free(text);
    *text = converted;
    return TTS_OK;
}

enum tts_status tts_decode(struct tts_buffer *text, const char *encoding, struct tts_error *err)
{
    size_t nbytes = text->size, nleft = 0;
    if (!encoding)
        encoding = tts_marked_encoding(tts_buffer_text(text), text->size);
    if (encoding)
        TTS_TRY(convert(text, encoding, &nleft, err));
    size_t valid = tts_utf8_span(tts_buffer_text(text));
    if (nleft || valid < text->size) {
        size_t line = 1;
        for (const char *at = text->data; at < text->data + valid; at++)
            if (*at == '\n' || (*at == '\r' && at[1] != '\n'))
                line++;
        return TTS_FAIL(err, "not %s text, at byte %zu on line %zu", encoding ? encoding : "UTF-8",
                        (valid < text->size ? valid : nbytes - nleft) + 1, line);
    }
    if (strncmp(tts_buffer_text(text), "\uFEFF", 3) == 0)
        tts_buffer_drop(text, 3);
    return TTS_OK;
}
