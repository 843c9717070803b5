/* Reads DOCX, ODT, FB2 and RTF, by having pandoc make HTML of them. */
#include "base/utf8.h"
#include "book/formats/archive.h"
#include "book/programs.h"
#include "book/readers.h"

static enum tts_status read_html(struct tts_book *book, const struct tts_buffer *html,
                                 struct tts_error *err)
{
    xmlDoc *page;
    TTS_TRY(tts_html_parse(&page, html, err));
    TTS_XML_EACH (meta, (xmlNode *)page, "meta") {
        const char *content = tts_xml_attribute(meta, "content");
        if (!book->author[0] && strcmp(tts_xml_attribute(meta, "name"), "author") == 0)
            tts_title_set(book->author, content, strlen(content));
    }
    /* Its own style sheet is no part of the book. */
    xmlNode *sheet = tts_xml_next((xmlNode *)page, (xmlNode *)page, "style");
    xmlUnlinkNode(sheet);
    xmlFreeNode(sheet);
    enum tts_status status = tts_read_page(book, page, nullptr, err);
    xmlFreeDoc(page);
    if (strcmp(book->title, "-") == 0) /* its name for standard input */
        book->title[0] = '\0';
    tts_book_find_titles(book);
    return status;
}

/* In its sandbox pandoc can read no file and fetch nothing. The limit on its heap stops an archive
 * that expands without bound. */
static enum tts_status convert(struct tts_book *book, const struct tts_buffer *bytes,
                               const char *format, const char *name, struct tts_error *err)
{
    struct tts_program_run run = {
        (const char *[]){"pandoc", "+RTS", "-M2g", "-RTS", "--sandbox", "--quiet", "--from", format,
                         "--to", "html5", "--standalone", "--mathml", "--wrap=none", nullptr},
        name, .input = bytes};
    enum tts_status status = tts_program_run(&run, err);
    const char *cause = tts_buffer_text(&run.messages);
    if (status == TTS_OK && strstr(cause, "Heap exhausted"))
        status = TTS_FAIL(err, "the %s takes pandoc over the limit of 2 GiB of memory", name);
    else if (status == TTS_OK && !run.succeeded)
        status = TTS_FAIL(err, "the %s is damaged: %.*s", name, (int)strcspn(cause, "\n"), cause);
    if (status == TTS_OK)
        status = read_html(book, &run.output, err);
    tts_program_free(&run);
    return status;
}

enum tts_status tts_read_docx(struct tts_book *book, const struct tts_buffer *bytes,
                              struct tts_error *err)
{
    return convert(book, bytes, "docx", "DOCX", err);
}

enum tts_status tts_read_odt(struct tts_book *book, const struct tts_buffer *bytes,
                             struct tts_error *err)
{
    struct tts_archive archive;
    struct tts_buffer manifest = {};
    if (tts_archive_open(&archive, bytes, err) == TTS_OK)
        tts_archive_read(&archive, "META-INF/manifest.xml", &manifest, err);
    bool is_encrypted = strstr(tts_buffer_text(&manifest), ":encryption-data");
    tts_archive_close(&archive);
    tts_buffer_free(&manifest);
    return is_encrypted ? TTS_FAIL(err, "the ODT is encrypted, and needs a password")
                        : convert(book, bytes, "odt", "ODT", err);
}

/* pandoc takes only UTF-8, and many of these books are in Windows-1251. */
enum tts_status tts_read_fb2(struct tts_book *book, xmlDoc *document, struct tts_error *err)
{
    xmlChar *text = nullptr;
    int size = 0;
    xmlDocDumpMemoryEnc(document, &text, &size, "UTF-8");
    if (!text)
        return TTS_NO_MEMORY(err);
    tts_title_from(book->language, tts_xml_next((xmlNode *)document, (xmlNode *)document, "lang"));
    enum tts_status status =
        convert(book, &(struct tts_buffer){(char *)text, .size = (size_t)size}, "fb2", "FB2", err);
    xmlFree(text);
    return status;
}

enum tts_status tts_read_rtf(struct tts_book *book, const struct tts_buffer *bytes,
                             struct tts_error *err)
{
    struct tts_buffer mended = {};
    enum tts_status status = tts_rtf_mend(&mended, bytes, err);
    if (status == TTS_OK)
        status = convert(book, &mended, "rtf", "RTF", err);
    tts_buffer_free(&mended);
    return status;
}
