/* Tells a book's format, and has it read. */
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <strings.h>

#include "base/file.h"
#include "base/utf8.h"
#include "book/readers.h"

static bool begins_with(const struct tts_buffer *bytes, size_t offset, const char *magic)
{
    return bytes->size >= offset + strlen(magic) &&
           memcmp(tts_buffer_text(bytes) + offset, magic, strlen(magic)) == 0;
}

/* To UTF-8, in place, and without any byte-order mark. */
static enum tts_status decode(struct tts_buffer *bytes, const char *encoding, struct tts_error *err)
{
    iconv_t decoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)decoder == -1)
        return TTS_FAIL(err, "there is no encoding named '%s'; iconv -l lists them", encoding);
    struct tts_buffer text = {0};
    size_t left = bytes->size, room = 4 * left + 8;
    char *in = bytes->data, *out = tts_buffer_grow(&text, room);
    if (out && iconv(decoder, &in, &left, &out, &room) != (size_t)-1)
        iconv(decoder, NULL, NULL, &out, &room);
    iconv_close(decoder);
    size_t nread = bytes->size - left;
    tts_buffer_free(bytes);
    *bytes = text;
    if (!out)
        return TTS_NO_MEMORY(err);
    tts_buffer_cut(bytes, bytes->size - room);
    size_t valid = tts_utf8_span(bytes->data), line = 1;
    for (size_t i = 0; i < valid; i++)
        line += bytes->data[i] == '\n';
    if (left || valid < bytes->size)
        return TTS_FAIL(
            err, "it is not %s text, at byte %zu on line %zu; name its encoding with --encoding",
            encoding, (valid < bytes->size ? valid : nread) + 1, line);
    tts_buffer_drop(bytes, begins_with(bytes, 0, "\uFEFF") ? 3 : 0);
    return TTS_OK;
}

/* A terminal's, before any reader takes their brackets for markup. */
static void drop_colours(struct tts_buffer *text)
{
    char *to = text->size ? strchr(text->data, '\033') : NULL;
    for (const char *at = to; at && *at;) {
        size_t size = at[0] == '\033' && at[1] == '[' ? 2 + strspn(at + 2, "0123456789;:") : 0;
        if (size && tts_is_any(at[size], "mK"))
            at += size + 1;
        else
            *to++ = *at++;
    }
    if (to)
        tts_buffer_cut(text, (size_t)(to - text->data));
}

static enum tts_status read_format(struct tts_book *book, struct tts_buffer *bytes,
                                   const char *extension, struct tts_error *err)
{
    if (begins_with(bytes, 0, "%PDF-"))
        return TTS_FAIL(err, "it is a PDF, which cannot be read; pdftotext makes text of one");
    if (begins_with(bytes, 60, "BOOKMOBI") && memchr(bytes->data, '\0', 60))
        return TTS_FAIL(err, "it is a Kindle book, which cannot be read; convert it to EPUB");
    if (begins_with(bytes, 0, "PK\3\4") || tts_word_in(extension, " epub "))
        return tts_read_epub(book, bytes, err);
    if (bytes->size > TTS_BOOK_TEXT_MAX)
        return TTS_FAIL(err, "it is over %d MiB", TTS_BOOK_TEXT_MAX >> 20);
    bool html = tts_word_in(extension, " htm html xht xhtml ");
    if (book->encoding || !html) {
        TTS_TRY(decode(bytes, book->encoding ? book->encoding : "UTF-8", err));
        drop_colours(bytes);
    }
    const char *text = tts_buffer_text(bytes);
    if (html || strncasecmp(text, "<!doctype html", 14) == 0 || strncasecmp(text, "<html", 5) == 0)
        return tts_read_html(book, bytes, NULL, err);
    if (tts_word_in(extension, " markdown md mkd ") || begins_with(bytes, 0, "<!-- title:"))
        return tts_read_markdown(book, text, err);
    tts_read_plain(book, text);
    return TTS_OK;
}

static enum tts_status read_all(struct tts_book *book, struct tts_buffer *bytes, const char *path,
                                struct tts_error *err)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path,
               *dot = strrchr(name, '.');
    TTS_TRY(read_format(book, bytes, dot ? dot + 1 : "", err));
    tts_book_break(book, TTS_BLOCK_PARAGRAPH, 0);
    if (book->text.failed || book->blocks.failed)
        return TTS_NO_MEMORY(err);
    if (book->text.size > TTS_BOOK_TEXT_MAX)
        return TTS_FAIL(err, "its text is over %d MiB", TTS_BOOK_TEXT_MAX >> 20);
    if (!book->keep_all && !book->exported)
        tts_book_omit_apparatus(book);
    if (!book->title[0])
        tts_title_set(book->title, name, dot && dot > name ? (size_t)(dot - name) : strlen(name));
    return tts_book_find_chapters(book, err);
}

enum tts_status tts_book_parse(struct tts_book *book, struct tts_buffer *bytes, const char *path,
                               struct tts_error *err)
{
    return read_all(book, bytes, path, err) == TTS_OK ? TTS_OK
                                                      : TTS_FAIL(err, "%s: %s", path, err->message);
}

enum tts_status tts_book_read(struct tts_book *book, const char *path, struct tts_error *err)
{
    struct tts_mapping file;
    struct tts_buffer bytes = {0};
    /* An archive is mapped, as most of a large one is pictures that will never be read. */
    if (tts_mapping_open(&file, path, err) == TTS_OK && file.size > 4 &&
        memcmp(file.data, "PK\3\4", 4) == 0) {
        enum tts_status status = tts_book_parse(
            book, &(struct tts_buffer){(char *)file.data, .size = file.size}, path, err);
        tts_mapping_close(&file);
        return status;
    }
    tts_mapping_close(&file);
    int fault =
        tts_file_read(&bytes, strcmp(path, "-") == 0 ? "/dev/stdin" : path, TTS_BOOK_TEXT_MAX);
    enum tts_status status = fault
                                 ? TTS_FAIL(err, "cannot read %s: %s", path,
                                            fault == EFBIG ? "it is over 64 MiB" : strerror(fault))
                                 : tts_book_parse(book, &bytes, path, err);
    tts_buffer_free(&bytes);
    return status;
}

void tts_book_free(struct tts_book *book)
{
    tts_buffer_free(&book->cover);
    tts_buffer_free(&book->text);
    tts_buffer_free(&book->blocks);
    free(book->chapters);
}
