/* Writes the archive: the source's files, of which the package and the pages are changed, and then
 * an overlay for each page and the audio of each chapter. */
#include <libxml/uri.h>
#include <stdio.h>

#include "base/utf8.h"
#include "book/readalong/readalong.h"

#define ACTIVE_CLASS "-epub-media-overlay-active"
#define STYLE_SHEET TTS_ADDED "/highlight.css"
#define ATTRIBUTES(...) ((const char *[]){__VA_ARGS__, nullptr})

/* The date of each file, so that the output repeats. It is in the year 2000. */
enum { FILE_TIME = 960000000 };

struct edition {
    const struct tts_layout *layout;
    const struct tts_track *tracks;
    const struct tts_epub_source *source;
    struct tts_error *err;
    struct tts_archive old;
    zip_t *zip;
    xmlNode *metadata, *manifest;
    size_t chapter, clip; /* the first that no overlay has reached */
    uint64_t total_ms;
};

xmlNode *tts_xml_add(xmlNode *parent, const char *name, const char *text,
                     const char *const *attributes)
{
    xmlNode *element = xmlNewTextChild(parent, nullptr, BAD_CAST name, BAD_CAST text);
    for (; attributes && *attributes; attributes += 2)
        xmlNewProp(element, BAD_CAST attributes[0], BAD_CAST attributes[1]);
    return element;
}

static xmlNode *find_in_package(const struct tts_epub_source *source, const char *name)
{
    xmlNode *root = xmlDocGetRootElement(source->package);
    return tts_xml_next(root, root, name);
}

enum tts_status tts_readalong_check(const struct tts_book *book, struct tts_error *err)
{
    xmlNode *manifest = find_in_package(book->source, "manifest");
    if (!manifest || !find_in_package(book->source, "metadata"))
        return TTS_FAIL(err, "the EPUB is damaged: its package lacks a manifest or metadata");
    TTS_XML_EACH (item, manifest, "item") {
        if (tts_xml_has(item, "media-overlay"))
            return TTS_FAIL(err, "the EPUB has narration already; give the edition that has none");
        if (strcmp(tts_xml_attribute(item, "media-type"), "text/html") == 0)
            return TTS_FAIL(err, "%s is HTML, and a read-along edition needs XHTML",
                            tts_xml_attribute(item, "href"));
    }
    return TTS_OK;
}

static enum tts_status zip_fault(struct edition *e)
{
    return TTS_FAIL(e->err, "cannot write the EPUB: %s", zip_strerror(e->zip));
}

/* Takes over `data`, which is null after a fault. It replaces any file at that path. */
static enum tts_status add_file(struct edition *e, const char *path, zip_source_t *data,
                                zip_int32_t method)
{
    zip_int64_t index =
        data ? zip_file_add(e->zip, path, data, ZIP_FL_OVERWRITE | ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0)
        zip_source_free(data);
    if (index < 0 || zip_set_file_compression(e->zip, (zip_uint64_t)index, method, 0) != 0 ||
        zip_file_set_mtime(e->zip, (zip_uint64_t)index, FILE_TIME, 0) != 0)
        return zip_fault(e);
    return TTS_OK;
}

/* `text` is a literal. */
static enum tts_status add_text(struct edition *e, const char *path, const char *text)
{
    return add_file(e, path, zip_source_buffer(e->zip, text, strlen(text), 0), ZIP_CM_STORE);
}

static const char *path_of(const struct edition *e, char path[TTS_PATH_MAX], const char *link)
{
    tts_archive_resolve(path, e->source->package_path, link);
    return path;
}

/* Entities have been expanded, and EPUB 3 allows no other DOCTYPE than HTML's. */
static enum tts_status add_document(struct edition *e, const char *path, xmlDoc *document)
{
    xmlNode *doctype = (xmlNode *)xmlGetIntSubset(document);
    xmlUnlinkNode(doctype);
    xmlFreeNode(doctype);
    if (tts_xml_is(xmlDocGetRootElement(document), " html "))
        xmlCreateIntSubset(document, BAD_CAST "html", nullptr, nullptr);
    xmlChar *bytes = nullptr;
    int size = 0;
    xmlDocDumpMemoryEnc(document, &bytes, &size, "UTF-8");
    zip_source_t *data = bytes ? zip_source_buffer(e->zip, bytes, (zip_uint64_t)size, 1) : nullptr;
    if (!data)
        xmlFree(bytes);
    return data ? add_file(e, path, data, ZIP_CM_DEFAULT) : TTS_NO_MEMORY(e->err);
}

static void add_item(struct edition *e, const char *id, const char *link, const char *type)
{
    tts_xml_add(e->manifest, "item", nullptr,
                ATTRIBUTES("id", id, "href", link, "media-type", type));
}

static enum tts_status copy_files(struct edition *e)
{
    TTS_TRY(add_text(e, "mimetype", "application/epub+zip"));
    for (zip_int64_t i = 0; i < zip_get_num_entries(e->old.zip, 0); i++) {
        const char *path = zip_get_name(e->old.zip, (zip_uint64_t)i, 0);
        if (!path || strcmp(path, "mimetype") == 0 || tts_ends_with(path, "/"))
            continue;
        TTS_TRY(add_file(e, path, zip_source_zip(e->zip, e->old.zip, (zip_uint64_t)i, 0, 0, -1),
                         ZIP_CM_DEFAULT));
    }
    return TTS_OK;
}

static enum tts_status add_audio(struct edition *e)
{
    for (size_t i = 0; i < e->layout->book->nchapters; i++) {
        if (!e->tracks[i].name[0])
            continue;
        char id[64], link[64], path[TTS_PATH_MAX], part[TTS_PATH_MAX];
        snprintf(id, sizeof id, TTS_ADDED "-audio-%zu", i + 1);
        snprintf(link, sizeof link, TTS_ADDED "/%zu.mp3", i + 1);
        add_item(e, id, link, "audio/mpeg");
        tts_records_path(&e->layout->records, part, e->tracks[i].name);
        TTS_TRY(
            add_file(e, path_of(e, path, link), zip_source_file(e->zip, part, 0, 0), ZIP_CM_STORE));
    }
    return TTS_OK;
}

static const char *clock_value(char text[32], uint64_t ms)
{
    unsigned long long s = ms / 1000;
    snprintf(text, 32, "%llu:%02llu:%02llu.%03u", s / 3600, s / 60 % 60, s % 60,
             (unsigned)(ms % 1000));
    return text;
}

/* Moves on to the first clip that has a span, and returns it; or null, after the last. */
static const struct tts_clip *find_span(struct edition *e)
{
    for (; e->chapter < e->layout->book->nchapters; e->chapter++, e->clip = 0) {
        const struct tts_buffer *buffer = &e->tracks[e->chapter].clips;
        const struct tts_clip *clips = (const struct tts_clip *)buffer->data;
        for (; e->clip < buffer->size / sizeof *clips; e->clip++)
            if (clips[e->clip].id)
                return &clips[e->clip];
    }
    return nullptr;
}

/* Adds the page's spans to the overlay's body, and returns their length. Each lasts until the next,
 * so that the pauses are heard. */
static uint64_t add_spans(struct edition *e, xmlNode *body, const struct tts_epub_page *page)
{
    uint64_t length_ms = 0;
    for (const struct tts_clip *clip; (clip = find_span(e)) && clip->page == page->document;) {
        size_t chapter = e->chapter;
        e->clip++;
        const struct tts_clip *next = find_span(e);
        uint64_t end_ms =
            next && e->chapter == chapter
                ? next->begin_ms
                : e->tracks[chapter].contents.nsamples * 1000 / e->layout->setup->options.rate_hz;
        if (end_ms <= clip->begin_ms)
            continue;
        char text[TTS_PATH_MAX], audio[32], begin[32], end[32];
        snprintf(text, sizeof text, "../%s#" TTS_SPAN_ID, tts_xml_attribute(page->item, "href"),
                 clip->id);
        snprintf(audio, sizeof audio, "%zu.mp3", chapter + 1);
        xmlNode *par = tts_xml_add(body, "par", nullptr, nullptr);
        tts_xml_add(par, "text", nullptr, ATTRIBUTES("src", text));
        tts_xml_add(par, "audio", nullptr,
                    ATTRIBUTES("src", audio, "clipBegin", clock_value(begin, clip->begin_ms),
                               "clipEnd", clock_value(end, end_ms)));
        length_ms += end_ms - clip->begin_ms;
    }
    return length_ms;
}

static void link_style_sheet(const struct edition *e, xmlDoc *page, const char *page_path)
{
    char path[TTS_PATH_MAX];
    xmlChar *base = xmlURIEscapeStr(BAD_CAST page_path, BAD_CAST "/"),
            *sheet = xmlURIEscapeStr(BAD_CAST path_of(e, path, STYLE_SHEET), BAD_CAST "/"),
            *link = xmlBuildRelativeURI(sheet, base);
    xmlNode *root = xmlDocGetRootElement(page), *head = tts_xml_next(root, root, "head");
    if (head && link)
        tts_xml_add(
            head, "link", nullptr,
            ATTRIBUTES("rel", "stylesheet", "type", "text/css", "href", (const char *)link));
    xmlFree(base);
    xmlFree(sheet);
    xmlFree(link);
}

static enum tts_status add_overlay(struct edition *e, const struct tts_epub_page *page,
                                   size_t number, const char *page_path)
{
    xmlDoc *overlay = xmlNewDoc(BAD_CAST "1.0");
    xmlNode *root = xmlNewDocNode(overlay, nullptr, BAD_CAST "smil", nullptr);
    xmlDocSetRootElement(overlay, root);
    xmlSetNs(root, xmlNewNs(root, BAD_CAST "http://www.w3.org/ns/SMIL", nullptr));
    xmlNewProp(root, BAD_CAST "version", BAD_CAST "3.0");
    uint64_t length_ms = add_spans(e, tts_xml_add(root, "body", nullptr, nullptr), page);
    enum tts_status status = TTS_OK;
    if (length_ms) {
        char reference[64], link[64], path[TTS_PATH_MAX], length[32];
        snprintf(reference, sizeof reference, "#" TTS_ADDED "-overlay-%zu", number);
        snprintf(link, sizeof link, TTS_ADDED "/%zu.smil", number);
        add_item(e, reference + 1, link, "application/smil+xml");
        xmlSetProp(page->item, BAD_CAST "media-overlay", BAD_CAST reference + 1);
        tts_xml_add(e->metadata, "meta", clock_value(length, length_ms),
                    ATTRIBUTES("property", "media:duration", "refines", reference));
        e->total_ms += length_ms;
        link_style_sheet(e, page->document, page_path);
        status = add_document(e, path_of(e, path, link), overlay);
    }
    xmlFreeDoc(overlay);
    return status;
}

static enum tts_status add_pages(struct edition *e, bool upgrades)
{
    const struct tts_epub_page *pages = (const void *)e->source->pages.data;
    for (size_t i = 0; i < e->source->pages.size / sizeof *pages; i++) {
        char path[TTS_PATH_MAX];
        path_of(e, path, tts_xml_attribute(pages[i].item, "href"));
        if (upgrades)
            tts_upgrade_page(pages[i].document, pages[i].item);
        TTS_TRY(add_overlay(e, &pages[i], i + 1, path));
        if (upgrades || tts_xml_has(pages[i].item, "media-overlay"))
            TTS_TRY(add_document(e, path, pages[i].document));
    }
    return TTS_OK;
}

static enum tts_status add_navigation(struct edition *e)
{
    const char *ncx_link = nullptr;
    TTS_XML_EACH (item, e->manifest, "item")
        if (strcmp(tts_xml_attribute(item, "media-type"), "application/x-dtbncx+xml") == 0)
            ncx_link = tts_xml_attribute(item, "href");
    if (!ncx_link)
        return TTS_OK;
    char link[TTS_PATH_MAX], path[TTS_PATH_MAX];
    xmlDoc *ncx;
    TTS_TRY(tts_archive_xml(&e->old, path_of(e, path, ncx_link), &ncx, e->err));
    xmlDoc *nav = tts_nav_from_ncx(ncx);
    enum tts_status status = add_document(e, path, ncx);
    snprintf(link, sizeof link, "%.*s" TTS_ADDED "-contents.xhtml",
             (int)(tts_base_name(ncx_link) - ncx_link), ncx_link);
    add_item(e, TTS_ADDED "-contents", link, "application/xhtml+xml");
    xmlNewProp(xmlLastElementChild(e->manifest), BAD_CAST "properties", BAD_CAST "nav");
    if (status == TTS_OK)
        status = add_document(e, path_of(e, path, link), nav);
    xmlFreeDoc(nav);
    xmlFreeDoc(ncx);
    return status;
}

static enum tts_status add_all(struct edition *e)
{
    char path[TTS_PATH_MAX], length[32];
    bool upgrades = tts_epub_is_version_2(e->source);
    TTS_TRY(copy_files(e));
    tts_spans_add(e->layout->book, e->tracks);
    TTS_TRY(add_pages(e, upgrades));
    if (upgrades) {
        tts_upgrade_package(e->source->package);
        TTS_TRY(add_navigation(e));
    }
    TTS_TRY(add_audio(e));
    add_item(e, TTS_ADDED "-style", STYLE_SHEET, "text/css");
    TTS_TRY(add_text(e, path_of(e, path, STYLE_SHEET),
                     "." ACTIVE_CLASS " { background-color: #fe8; color: #000; }\n"));
    tts_xml_add(e->metadata, "meta", ACTIVE_CLASS, ATTRIBUTES("property", "media:active-class"));
    tts_xml_add(e->metadata, "meta", clock_value(length, e->total_ms),
                ATTRIBUTES("property", "media:duration"));
    TTS_TRY(add_document(e, e->source->package_path, e->source->package));
    if (zip_close(e->zip) != 0)
        return zip_fault(e);
    e->zip = nullptr;
    return TTS_OK;
}

enum tts_status tts_readalong_write(const struct tts_layout *layout, const struct tts_track *tracks,
                                    const char *path, struct tts_error *err)
{
    const struct tts_epub_source *source = layout->book->source;
    struct edition e = {layout,
                        tracks,
                        source,
                        err,
                        .metadata = find_in_package(source, "metadata"),
                        .manifest = find_in_package(source, "manifest")};
    TTS_TRY(tts_archive_open(&e.old, &source->bytes, err));
    e.zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    enum tts_status status = e.zip ? add_all(&e) : TTS_FAIL(err, "cannot write %s", path);
    if (e.zip)
        zip_discard(e.zip);
    tts_archive_close(&e.old);
    return status;
}
