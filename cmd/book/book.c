/* Detects a book's format and encoding, and calls the reader for it. */
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "base/encoding.h"
#include "base/file.h"
#include "base/utf8.h"
#include "book/readers.h"

static bool begins_with(const struct tts_buffer *bytes, size_t offset, const char *magic)
{
    return bytes->size >= offset + strlen(magic) &&
           memcmp(tts_buffer_text(bytes) + offset, magic, strlen(magic)) == 0;
}

/* Normalises line endings, and drops ANSI colour codes, whose brackets would look like markup. */
static void clean_controls(struct tts_buffer *text)
{
    char *to = text->size ? strpbrk(text->data, "\r\033") : nullptr;
    for (const char *at = to; at && *at;) {
        size_t size = at[0] == '\033' && at[1] == '[' ? 2 + strspn(at + 2, "0123456789;:") : 0;
        if (size && tts_is_any(at[size], "mK"))
            at += size + 1;
        else if (tts_skip(&at, "\r\n") || tts_skip(&at, "\r"))
            *to++ = '\n';
        else
            *to++ = *at++;
    }
    if (to)
        tts_buffer_cut(text, (size_t)(to - text->data));
}

static enum tts_status refuse_other_formats(const struct tts_buffer *bytes, struct tts_error *err)
{
    static const struct {
        const char *magic, *name, *advice;
    } formats[] = {
        {"%PDF-", "a PDF", "pdftotext makes text of one"},
        {"%!PS", "PostScript", "ps2ascii makes text of it"},
        {"{\\rtf", "RTF", "save it as plain text or HTML"},
        {"\xD0\xCF\x11\xE0", "a Word document", "save it as plain text or HTML"},
    };
    for (size_t i = 0; i < TTS_COUNT(formats); i++)
        if (begins_with(bytes, begins_with(bytes, 0, "\uFEFF") ? 3 : 0, formats[i].magic))
            return TTS_FAIL(err, "it is %s, which cannot be read; %s", formats[i].name,
                            formats[i].advice);
    if (begins_with(bytes, 60, "BOOKMOBI") && memchr(bytes->data, '\0', 60))
        return TTS_FAIL(err, "it is a Kindle book, which cannot be read; convert it to EPUB");
    return TTS_OK;
}

static enum tts_status decode(const struct tts_book *book, struct tts_buffer *bytes, bool html,
                              struct tts_error *err)
{
    enum tts_status status = html && !book->encoding ? tts_html_decode(bytes, err)
                                                     : tts_decode(bytes, book->encoding, err);
    if (status == TTS_OK)
        clean_controls(bytes);
    else if (strncmp(err->message, "not ", 4) == 0)
        tts_error_set(err, "it is %s; name its encoding with --encoding", err->message);
    return status;
}

/* HTML has been decoded, and XML has not. */
static enum tts_status read_markup(struct tts_book *book, const struct tts_buffer *bytes, bool xml,
                                   struct tts_error *err)
{
    xmlDoc *page;
    TTS_TRY(xml ? tts_xml_parse(&page, bytes, book->encoding, err)
                : tts_html_parse(&page, bytes, err));
    const xmlNode *root = xmlDocGetRootElement(page);
    enum tts_status status =
        tts_xml_is(root, " html svg ")
            ? tts_read_page(book, page, nullptr, err)
            : TTS_FAIL(err,
                       "it is XML of the kind <%.40s>, which cannot be read; convert it to EPUB",
                       tts_xml_name(root));
    xmlFreeDoc(page);
    return status;
}

static bool opens_as_html(const struct tts_buffer *bytes)
{
    const char *text = tts_buffer_text(bytes);
    tts_skip(&text, "\uFEFF");
    text += strspn(text, " \t\r\n");
    return strncasecmp(text, "<!doctype html", 14) == 0 || strncasecmp(text, "<html", 5) == 0;
}

static enum tts_status read_format(struct tts_book *book, struct tts_buffer *bytes,
                                   const char *extension, struct tts_error *err)
{
    TTS_TRY(refuse_other_formats(bytes, err));
    if (begins_with(bytes, 0, "PK\3\4") || tts_word_in(extension, " epub "))
        return tts_read_epub(book, bytes, err);
    if (bytes->size > TTS_BOOK_TEXT_MAX)
        return TTS_FAIL(err, "it is over %d MiB", TTS_BOOK_TEXT_MAX >> 20);
    bool markdown = tts_word_in(extension, TTS_MARKDOWN_EXTENSIONS),
         html = tts_word_in(extension, " htm html ");
    if (tts_word_in(extension, " svg xht xhtml ") ||
        (!html && !markdown && begins_with(bytes, 0, "<?xml version")))
        return read_markup(book, bytes, true, err);
    TTS_TRY(decode(book, bytes, html || opens_as_html(bytes), err));
    if (html || opens_as_html(bytes))
        return read_markup(book, bytes, false, err);
    if (markdown || begins_with(bytes, 0, "<!-- title:"))
        return tts_read_markdown(book, tts_buffer_text(bytes), err);
    tts_read_plain(book, tts_buffer_text(bytes));
    return TTS_OK;
}

static enum tts_status read_all(struct tts_book *book, struct tts_buffer *bytes, const char *path,
                                struct tts_error *err)
{
    const char *name = tts_base_name(path), *dot = strrchr(name, '.');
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
    struct tts_buffer bytes = {};
    /* An archive is mapped, as most of a large one is pictures that will never be read. */
    if (tts_mapping_open(&file, path, err) == TTS_OK && file.size > 4 &&
        memcmp(file.data, "PK\3\4", 4) == 0) {
        enum tts_status status = tts_book_parse(
            book, &(struct tts_buffer){(char *)file.data, .size = file.size}, path, err);
        tts_mapping_close(&file);
        return status;
    }
    tts_mapping_close(&file);
    int fault = tts_file_read(&bytes, strcmp(path, "-") == 0 ? nullptr : path, TTS_BOOK_TEXT_MAX);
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
