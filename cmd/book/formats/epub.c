/* Reads EPUB 2 and 3: the spine's documents in order, split by the table of contents. */
#include "book/formats/epub.h"

#include <libxml/hash.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "book/formats/archive.h"
#include "book/readers.h"

struct epub {
    struct tts_book *book;
    struct tts_error *err;
    struct tts_archive archive;
    char package_path[TTS_PATH_MAX];
    char path[TTS_PATH_MAX]; /* of the document being read */
    xmlDoc *container, *package, *contents;
    xmlHashTable *items;           /* the manifest's, by id */
    xmlHashTable *entries;         /* the titles in the contents, by path and fragment */
    xmlHashTable *first_fragments; /* the fragment of each path's first entry */
    xmlHashTable *sheets;          /* by path */
    struct tts_buffer bytes;
};

/* Font obfuscation is listed as encryption too, but is not DRM. */
static enum tts_status check_no_drm(struct epub *e)
{
    static const char path[] = "META-INF/encryption.xml";
    if (!tts_archive_has(&e->archive, path))
        return TTS_OK;
    xmlDoc *list;
    enum tts_status status = tts_archive_xml(&e->archive, path, &list, e->err);
    xmlNode *root = status == TTS_OK ? xmlDocGetRootElement(list) : nullptr;
    TTS_XML_EACH (data, root, "EncryptedData") {
        const char *method =
            tts_xml_attribute(tts_xml_next(data, data, "EncryptionMethod"), "Algorithm");
        if (!tts_ends_with(method, "/2008/embedding") && !tts_ends_with(method, "/enc#RC"))
            status = TTS_FAIL(e->err, "the EPUB is protected by DRM, and cannot be read");
    }
    xmlFreeDoc(list);
    return status;
}

static void add_entry(struct epub *e, const char *base, const char *link, const xmlNode *label)
{
    char path[TTS_PATH_MAX], title[TTS_TITLE_MAX];
    tts_archive_resolve(path, base, link);
    tts_title_from(title, label);
    char *fragment = path + strcspn(path, "#");
    if (*fragment)
        *fragment++ = '\0';
    xmlHashUpdateEntry2(e->entries, BAD_CAST path, BAD_CAST fragment, xmlStrdup(BAD_CAST title),
                        xmlHashDefaultDeallocator);
    if (!xmlHashLookup(e->first_fragments, BAD_CAST path))
        xmlHashUpdateEntry(e->first_fragments, BAD_CAST path, xmlStrdup(BAD_CAST fragment),
                           xmlHashDefaultDeallocator);
}

/* Does nothing if the item is null, or its file is missing. Headings then give the chapters. */
static enum tts_status read_contents(struct epub *e, const xmlNode *item, bool is_nav)
{
    char path[TTS_PATH_MAX];
    tts_archive_resolve(path, e->package_path, tts_xml_attribute(item, "href"));
    if (!item || !tts_archive_has(&e->archive, path))
        return TTS_OK;
    TTS_TRY(tts_archive_xml(&e->archive, path, &e->contents, e->err));
    xmlNode *root = xmlDocGetRootElement(e->contents),
            *list = tts_xml_next(root, root, is_nav ? "nav" : "navMap");
    TTS_XML_EACH (nav, root, "nav")
        if (tts_has_name(tts_xml_attribute(nav, "epub:type"), " toc "))
            list = nav;
    TTS_XML_EACH (link, list, "a")
        add_entry(e, path, tts_xml_attribute(link, "href"), link);
    TTS_XML_EACH (point, list, "navPoint")
        add_entry(e, path, tts_xml_attribute(tts_xml_next(point, point, "content"), "src"),
                  tts_xml_next(point, point, "text"));
    return TTS_OK;
}

static enum tts_status read_cover(struct epub *e, xmlNode *root)
{
    const char *link = "";
    TTS_XML_EACH (reference, root, "reference")
        if (tts_has_name(tts_xml_attribute(reference, "type"), " cover "))
            link = tts_xml_attribute(reference, "href");
    TTS_XML_EACH (meta, root, "meta") {
        const xmlNode *item = xmlHashLookup(e->items, BAD_CAST tts_xml_attribute(meta, "content"));
        if (tts_has_name(tts_xml_attribute(meta, "name"), " cover ") &&
            strncmp(tts_xml_attribute(item, "media-type"), "image/", 6) == 0)
            link = tts_xml_attribute(item, "href");
    }
    TTS_XML_EACH (item, root, "item")
        if (tts_has_name(tts_xml_attribute(item, "properties"), " cover-image "))
            link = tts_xml_attribute(item, "href");
    tts_archive_resolve(e->path, e->package_path, link);
    return *link && tts_archive_has(&e->archive, e->path)
               ? tts_archive_read(&e->archive, e->path, &e->book->cover, e->err)
               : TTS_OK;
}

static const char *title_at(void *self, const char *id)
{
    struct epub *e = self;
    return *id ? xmlHashLookup2(e->entries, BAD_CAST e->path, BAD_CAST id) : nullptr;
}

/* Each is read once, since every page may link to it. */
static enum tts_status read_stylesheet(void *self, const char *link,
                                       const struct tts_stylesheet **out, struct tts_error *err)
{
    struct epub *e = self;
    char path[TTS_PATH_MAX];
    tts_archive_resolve(path, e->path, link);
    *out = xmlHashLookup(e->sheets, BAD_CAST path);
    if (*out)
        return TTS_OK;
    struct tts_stylesheet *sheet = calloc(1, sizeof *sheet);
    if (!sheet || xmlHashAddEntry(e->sheets, BAD_CAST path, sheet) != 0) {
        free(sheet);
        return TTS_NO_MEMORY(err);
    }
    *out = sheet;
    if (!tts_archive_has(&e->archive, path))
        return TTS_OK;
    TTS_TRY(tts_archive_read(&e->archive, path, &e->bytes, err));
    tts_stylesheet_add(sheet, tts_buffer_text(&e->bytes));
    return sheet->failed ? TTS_NO_MEMORY(err) : TTS_OK;
}

static void free_stylesheet(void *sheet, [[maybe_unused]] const xmlChar *path)
{
    tts_stylesheet_free(sheet);
    free(sheet);
}

static bool is_page(const xmlNode *item)
{
    const char *type = tts_xml_attribute(item, "media-type");
    return !*type || tts_ends_with(type, "xml") || tts_ends_with(type, "html") ||
           tts_ends_with(type, "oeb1-document");
}

/* The item, or else the first of its fallbacks that is a page; or null. */
static const xmlNode *find_page(const struct epub *e, const xmlNode *item)
{
    enum { FALLBACKS_MAX = 16 }; /* they may form a cycle */
    for (size_t i = 0; item && !is_page(item); i++) {
        const char *id = tts_xml_attribute(item, "fallback");
        item = *id && i < FALLBACKS_MAX ? xmlHashLookup(e->items, BAD_CAST id) : nullptr;
    }
    return item;
}

static enum tts_status parse_page(struct epub *e, const xmlNode *item, xmlDoc **page)
{
    /* Some books call their XHTML HTML. */
    if (strcmp(tts_xml_attribute(item, "media-type"), "text/html") != 0 ||
        strncmp(e->bytes.data, "<?xml", 5) == 0)
        return tts_xml_parse(page, &e->bytes, nullptr, e->err);
    TTS_TRY(tts_html_decode(&e->bytes, e->err));
    return tts_html_parse(page, &e->bytes, e->err);
}

static bool has_anchor(xmlDoc *page, const char *id)
{
    TTS_XML_EACH (element, (xmlNode *)page, nullptr)
        if (strcmp(tts_page_anchor(element), id) == 0)
            return true;
    return false;
}

/* `title` is that of a chapter that begins with the page, or null to look for one. */
static enum tts_status read_page(struct epub *e, const xmlNode *item, const char *title)
{
    xmlDoc *page;
    TTS_TRY(tts_archive_read(&e->archive, e->path, &e->bytes, e->err));
    if (parse_page(e, item, &page) != TTS_OK)
        return TTS_FAIL(e->err, "the EPUB is damaged, in %s: %s", e->path, e->err->message);
    const char *first = xmlHashLookup(e->first_fragments, BAD_CAST e->path);
    if (!title)
        title = xmlHashLookup2(e->entries, BAD_CAST e->path, BAD_CAST "");
    if (!title && first && !has_anchor(page, first)) /* its anchor has been lost */
        title = title_at(e, first);
    if (title)
        tts_book_begin_chapter(e->book, title);
    enum tts_status status = tts_read_page(
        e->book, page, &(struct tts_page_context){title_at, read_stylesheet, e}, e->err);
    struct tts_epub_source *source = e->book->source;
    if (source)
        tts_buffer_add(&source->pages, &(struct tts_epub_page){page, (xmlNode *)item},
                       sizeof(struct tts_epub_page));
    if (!source || source->pages.failed)
        xmlFreeDoc(page);
    return source && source->pages.failed ? TTS_NO_MEMORY(e->err) : status;
}

static enum tts_status read_document(struct epub *e, const xmlNode *reference)
{
    const char *id = tts_xml_attribute(reference, "idref");
    const xmlNode *item = xmlHashLookup(e->items, BAD_CAST id), *page = find_page(e, item);
    if (!item)
        return TTS_FAIL(e->err, "the EPUB is damaged: its manifest lacks '%s'", id);
    const char *type = tts_xml_attribute(item, "media-type");
    tts_archive_resolve(e->path, e->package_path, tts_xml_attribute(item, "href"));
    const char *title = xmlHashLookup2(e->entries, BAD_CAST e->path, BAD_CAST "");
    if (!page && !tts_word_in(type, " audio image video "))
        return TTS_FAIL(e->err, "%s is of the type %s, which cannot be read, and has no fallback",
                        e->path, type);
    if (!page) {
        if (title)
            tts_book_begin_chapter(e->book, title);
        return TTS_OK;
    }
    tts_archive_resolve(e->path, e->package_path, tts_xml_attribute(page, "href"));
    size_t nblocks = e->book->blocks.size;
    TTS_TRY(read_page(e, page, title));
    /* Notes often lie in a file that is outside the order of reading. */
    if (e->book->skip_notes && !e->book->keep_all &&
        !xmlHashLookup(e->first_fragments, BAD_CAST e->path) &&
        tts_has_name(tts_xml_attribute(reference, "linear"), " no "))
        tts_book_omit_since(e->book, nblocks, TTS_OMIT_NOTE);
    return TTS_OK;
}

static enum tts_status read_package(struct epub *e)
{
    xmlNode *root = xmlDocGetRootElement(e->package), *spine = tts_xml_next(root, root, "spine"),
            *nav = nullptr;
    tts_title_from(e->book->title, tts_xml_next(root, root, "title"));
    tts_title_from(e->book->author, tts_xml_next(root, root, "creator"));
    tts_title_from(e->book->language, tts_xml_next(root, root, "language"));
    TTS_XML_EACH (item, root, "item") {
        xmlHashAddEntry(e->items, BAD_CAST tts_xml_attribute(item, "id"), item);
        if (tts_has_name(tts_xml_attribute(item, "properties"), " nav "))
            nav = item;
    }
    const char *ncx_id = tts_xml_attribute(spine, "toc");
    const xmlNode *ncx = *ncx_id ? xmlHashLookup(e->items, BAD_CAST ncx_id) : nullptr;
    TTS_TRY(read_contents(e, nav, true));
    if (!e->contents)
        TTS_TRY(read_contents(e, ncx, false));
    TTS_TRY(read_cover(e, root));
    TTS_XML_EACH (reference, spine, "itemref")
        TTS_TRY(read_document(e, reference));
    return TTS_OK;
}

static enum tts_status read_and_keep(struct epub *e, const struct tts_buffer *bytes)
{
    struct tts_epub_source *source = e->book->source = calloc(1, sizeof *source);
    if (!source)
        return TTS_NO_MEMORY(e->err);
    TTS_TRY(read_package(e));
    memcpy(source->package_path, e->package_path, sizeof source->package_path);
    source->package = e->package;
    e->package = nullptr;
    tts_buffer_add(&source->bytes, bytes->data, bytes->size);
    return source->bytes.failed ? TTS_NO_MEMORY(e->err) : TTS_OK;
}

static enum tts_status read_epub(struct epub *e, const struct tts_buffer *bytes)
{
    static const char container[] = "META-INF/container.xml";
    if (!e->items || !e->entries || !e->first_fragments || !e->sheets)
        return TTS_NO_MEMORY(e->err);
    TTS_TRY(tts_archive_open(&e->archive, bytes, e->err));
    if (!tts_archive_has(&e->archive, container))
        return TTS_FAIL(e->err, "it is not an EPUB: it lacks %s", container);
    TTS_TRY(check_no_drm(e));
    TTS_TRY(tts_archive_xml(&e->archive, container, &e->container, e->err));
    xmlNode *root = xmlDocGetRootElement(e->container);
    tts_archive_resolve(e->package_path, "",
                        tts_xml_attribute(tts_xml_next(root, root, "rootfile"), "full-path"));
    TTS_TRY(tts_archive_xml(&e->archive, e->package_path, &e->package, e->err));
    return e->book->keeps_source ? read_and_keep(e, bytes) : read_package(e);
}

void tts_epub_source_free(struct tts_epub_source *source)
{
    if (!source)
        return;
    const struct tts_epub_page *pages = (const struct tts_epub_page *)source->pages.data;
    for (size_t i = 0; i < source->pages.size / sizeof *pages; i++)
        xmlFreeDoc(pages[i].document);
    xmlFreeDoc(source->package);
    tts_buffer_free(&source->pages);
    tts_buffer_free(&source->bytes);
    free(source);
}

enum tts_status tts_read_epub(struct tts_book *book, const struct tts_buffer *bytes,
                              struct tts_error *err)
{
    struct epub e = {book,
                     err,
                     .items = xmlHashCreate(0),
                     .entries = xmlHashCreate(0),
                     .first_fragments = xmlHashCreate(0),
                     .sheets = xmlHashCreate(0)};
    enum tts_status status = read_epub(&e, bytes);
    xmlHashFree(e.items, nullptr);
    xmlHashFree(e.entries, xmlHashDefaultDeallocator);
    xmlHashFree(e.first_fragments, xmlHashDefaultDeallocator);
    xmlHashFree(e.sheets, free_stylesheet);
    xmlFreeDoc(e.container);
    xmlFreeDoc(e.package);
    xmlFreeDoc(e.contents);
    tts_archive_close(&e.archive);
    tts_buffer_free(&e.bytes);
    return status;
}
