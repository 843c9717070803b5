/* Detects a book's format and encoding, and calls the reader for it. */
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "base/encoding.h"
#include "base/file.h"
#include "base/utf8.h"
#include "book/formats/archive.h"
#include "book/formats/epub.h"
#include "book/readers.h"

static bool begins_with(const struct tts_buffer *bytes, size_t offset, const char *magic)
{
    return bytes->size >= offset + strlen(magic) &&
           memcmp(bytes->data + offset, magic, strlen(magic)) == 0;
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

static bool contains(const struct tts_buffer *bytes, const char *part, size_t size)
{
    for (size_t i = 0; i + size <= bytes->size; i++)
        if (bytes->data[i] == *part && memcmp(bytes->data + i, part, size) == 0)
            return true;
    return false;
}

static enum tts_status refuse_other_formats(const struct tts_buffer *bytes, struct tts_error *err)
{
    /* Word keeps an encrypted DOCX in its older kind of file, under this name in UTF-16. */
    static const char encrypted[] = "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k";
    bool is_old_word = begins_with(bytes, 0, "\xD0\xCF\x11\xE0");
    if (is_old_word && contains(bytes, encrypted, sizeof encrypted))
        return TTS_FAIL(err, "the DOCX is encrypted, and needs a password");
    if (is_old_word)
        return TTS_FAIL(
            err, "it is a Word document of the old kind, which cannot be read; save it as DOCX");
    if (begins_with(bytes, begins_with(bytes, 0, "\uFEFF") ? 3 : 0, "%!PS"))
        return TTS_FAIL(err, "it is PostScript, which cannot be read; ps2pdf makes a PDF of it");
    if (begins_with(bytes, 60, "BOOKMOBI") && memchr(bytes->data, '\0', 60))
        return TTS_FAIL(err, "it is a Kindle book, which cannot be read; convert it to EPUB");
    return TTS_OK;
}

/* What it holds tells its kind; or its extension, if it cannot be opened. */
static tts_binary_reader *reader_of_archive(const struct tts_buffer *bytes, const char *extension)
{
    struct tts_archive archive;
    bool opened = tts_archive_open(&archive, bytes, &(struct tts_error){}) == TTS_OK;
    tts_binary_reader *reader = tts_read_epub;
    if (!opened || !tts_archive_has(&archive, "META-INF/container.xml")) {
        if (tts_word_in(extension, " docx ") ||
            (opened && tts_archive_has(&archive, "word/document.xml")))
            reader = tts_read_docx;
        else if (tts_word_in(extension, " odt ") ||
                 (opened && tts_archive_has(&archive, "content.xml")))
            reader = tts_read_odt;
    }
    tts_archive_close(&archive);
    return reader;
}

/* Null if it is text or markup. */
static tts_binary_reader *reader_of(const struct tts_buffer *bytes, const char *extension)
{
    size_t offset = begins_with(bytes, 0, "\uFEFF") ? 3 : 0;
    if (begins_with(bytes, offset, "{\\rtf"))
        return tts_read_rtf;
    if (begins_with(bytes, offset, "%PDF-") || tts_word_in(extension, " pdf "))
        return tts_read_pdf;
    if (begins_with(bytes, 0, "PK\3\4") || tts_word_in(extension, " docx epub odt "))
        return reader_of_archive(bytes, extension);
    return nullptr;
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
    if (tts_xml_is(root, " html ") && !book->keep_all)
        tts_keep_article(book, page);
    enum tts_status status;
    if (tts_xml_is(root, " html svg "))
        status = tts_read_page(book, page, nullptr, err);
    else if (tts_xml_is(root, " FictionBook "))
        status = tts_read_fb2(book, page, err);
    else
        status =
            TTS_FAIL(err, "it is XML of the kind <%.40s>, which cannot be read; convert it to EPUB",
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
    tts_binary_reader *reader = reader_of(bytes, extension);
    if (book->keeps_source && reader != tts_read_epub)
        return TTS_FAIL(err, "a read-along edition is made from an EPUB, and this is not one; "
                             "pandoc or calibre can convert it");
    if (reader)
        return reader(book, bytes, err);
    if (bytes->size > TTS_BOOK_TEXT_MAX)
        return TTS_FAIL(err, "it is over %d MiB", TTS_BOOK_TEXT_MAX >> 20);
    bool markdown = tts_word_in(extension, TTS_MARKDOWN_EXTENSIONS),
         html = tts_word_in(extension, " htm html ");
    if (tts_word_in(extension, " svg xht xhtml ") || strcasecmp(extension, "fb2") == 0 ||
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
    if (book->text.failed || book->blocks.failed || book->runs.failed || book->names.failed)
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
    /* These are mapped, as most of a large one is pictures that will never be read. */
    if (tts_mapping_open(&file, path, err) == TTS_OK && file.size > 5 &&
        (memcmp(file.data, "PK\3\4", 4) == 0 || memcmp(file.data, "%PDF-", 5) == 0)) {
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
    tts_buffer_free(&book->runs);
    tts_buffer_free(&book->names);
    tts_epub_source_free(book->source);
    free(book->chapters);
}
