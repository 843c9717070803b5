/* EPUB 2 and 3: the documents of the spine in order, cut into chapters where the table of contents
 * points. */
#include <libxml/hash.h>

#include "base/utf8.h"
#include "book/archive.h"
#include "book/readers.h"

#define FOR_EACH(node, root, name) \
    for (xmlNode * (node) = (root); ((node) = tts_xml_next(root, node, name));)

struct epub {
    struct tts_book *book;
    struct tts_error *err;
    struct tts_archive archive;
    char package_path[TTS_PATH_MAX],
        path[TTS_PATH_MAX]; /* the second: of the document being read */
    xmlDoc *container, *package, *contents;
    xmlHashTable *items;   /* the manifest's, by id */
    xmlHashTable *entries; /* the titles in the contents, by path and fragment */
    xmlHashTable *firsts;  /* the fragment of each path's first entry */
    struct tts_buffer bytes;
};

static void set_title(char title[TTS_TITLE_MAX], const xmlNode *node)
{
    char *text = node ? (char *)xmlNodeGetContent(node) : NULL;
    tts_title_set(title, text ? text : "", text ? strlen(text) : 0);
    xmlFree(text);
}

/* Fonts may be scrambled in a book that is not locked. */
static enum tts_status check_unlocked(struct epub *e)
{
    static const char path[] = "META-INF/encryption.xml";
    if (!tts_archive_has(&e->archive, path))
        return TTS_OK;
    xmlDoc *list;
    enum tts_status status = tts_archive_xml(&e->archive, path, false, &list, e->err);
    xmlNode *root = status == TTS_OK ? xmlDocGetRootElement(list) : NULL;
    FOR_EACH(data, root, "EncryptedData")
    {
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
    set_title(title, label);
    char *fragment = path + strcspn(path, "#");
    if (*fragment)
        *fragment++ = '\0';
    xmlHashUpdateEntry2(e->entries, BAD_CAST path, BAD_CAST fragment, xmlStrdup(BAD_CAST title),
                        xmlHashDefaultDeallocator);
    if (!xmlHashLookup(e->firsts, BAD_CAST path))
        xmlHashUpdateEntry(e->firsts, BAD_CAST path, xmlStrdup(BAD_CAST fragment),
                           xmlHashDefaultDeallocator);
}

static enum tts_status read_contents(struct epub *e, const xmlNode *item, bool is_nav)
{
    char path[TTS_PATH_MAX];
    tts_archive_resolve(path, e->package_path, tts_xml_attribute(item, "href"));
    TTS_TRY(tts_archive_xml(&e->archive, path, is_nav, &e->contents, e->err));
    xmlNode *root = xmlDocGetRootElement(e->contents),
            *list = tts_xml_next(root, root, is_nav ? "nav" : "navMap");
    FOR_EACH(nav, root, "nav")
    list = tts_has_name(tts_xml_attribute(nav, "epub:type"), " toc ") ? nav : list;
    FOR_EACH(link, list, "a")
    add_entry(e, path, tts_xml_attribute(link, "href"), link);
    FOR_EACH(point, list, "navPoint")
    add_entry(e, path, tts_xml_attribute(tts_xml_next(point, point, "content"), "src"),
              tts_xml_next(point, point, "text"));
    return TTS_OK;
}

static enum tts_status read_cover(struct epub *e, xmlNode *root)
{
    const char *link = "";
    FOR_EACH(reference, root, "reference")
    if (tts_has_name(tts_xml_attribute(reference, "type"), " cover "))
        link = tts_xml_attribute(reference, "href");
    FOR_EACH(meta, root, "meta")
    {
        const xmlNode *item = xmlHashLookup(e->items, BAD_CAST tts_xml_attribute(meta, "content"));
        if (tts_has_name(tts_xml_attribute(meta, "name"), " cover ") &&
            strncmp(tts_xml_attribute(item, "media-type"), "image/", 6) == 0)
            link = tts_xml_attribute(item, "href");
    }
    FOR_EACH(item, root, "item")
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
    return *id ? xmlHashLookup2(e->entries, BAD_CAST e->path, BAD_CAST id) : NULL;
}

static enum tts_status read_document(struct epub *e, const xmlNode *reference)
{
    const char *id = tts_xml_attribute(reference, "idref");
    const xmlNode *item = xmlHashLookup(e->items, BAD_CAST id);
    if (!item)
        return TTS_FAIL(e->err, "the EPUB is damaged: its manifest lacks '%s'", id);
    if (strncmp(tts_xml_attribute(item, "media-type"), "image/", 6) == 0)
        return TTS_OK;
    tts_archive_resolve(e->path, e->package_path, tts_xml_attribute(item, "href"));
    TTS_TRY(tts_archive_read(&e->archive, e->path, &e->bytes, e->err));
    const char *first = xmlHashLookup(e->firsts, BAD_CAST e->path),
               *title = xmlHashLookup2(e->entries, BAD_CAST e->path, BAD_CAST "");
    if (!title && first && !strstr(e->bytes.data, first)) /* its anchor has been lost */
        title = title_at(e, first);
    if (title)
        tts_book_begin_chapter(e->book, title);
    size_t nblocks = e->book->blocks.size;
    if (tts_read_html(e->book, &e->bytes, &(struct tts_anchors){title_at, e}, e->err) != TTS_OK)
        return TTS_FAIL(e->err, "the EPUB is damaged, in %s: %s", e->path, e->err->message);
    /* Notes often lie in a file that is outside the order of reading. */
    if (e->book->skip_notes && !first &&
        tts_has_name(tts_xml_attribute(reference, "linear"), " no "))
        tts_book_omit_since(e->book, nblocks, TTS_OMIT_NOTE);
    return TTS_OK;
}

static enum tts_status read_package(struct epub *e)
{
    xmlNode *root = xmlDocGetRootElement(e->package), *spine = tts_xml_next(root, root, "spine"),
            *nav = NULL;
    set_title(e->book->title, tts_xml_next(root, root, "title"));
    set_title(e->book->author, tts_xml_next(root, root, "creator"));
    set_title(e->book->language, tts_xml_next(root, root, "language"));
    FOR_EACH(item, root, "item")
    {
        xmlHashAddEntry(e->items, BAD_CAST tts_xml_attribute(item, "id"), item);
        nav = tts_has_name(tts_xml_attribute(item, "properties"), " nav ") ? item : nav;
    }
    const char *ncx_id = tts_xml_attribute(spine, "toc");
    const xmlNode *ncx = *ncx_id ? xmlHashLookup(e->items, BAD_CAST ncx_id) : NULL;
    if (nav || ncx)
        TTS_TRY(read_contents(e, nav ? nav : ncx, nav));
    TTS_TRY(read_cover(e, root));
    FOR_EACH(reference, spine, "itemref")
    TTS_TRY(read_document(e, reference));
    return TTS_OK;
}

static enum tts_status read_epub(struct epub *e, const struct tts_buffer *bytes)
{
    static const char container[] = "META-INF/container.xml";
    if (!e->items || !e->entries || !e->firsts)
        return TTS_NO_MEMORY(e->err);
    TTS_TRY(tts_archive_open(&e->archive, bytes, e->err));
    if (!tts_archive_has(&e->archive, container))
        return TTS_FAIL(e->err, "it is not an EPUB: it lacks %s", container);
    TTS_TRY(check_unlocked(e));
    TTS_TRY(tts_archive_xml(&e->archive, container, false, &e->container, e->err));
    xmlNode *root = xmlDocGetRootElement(e->container);
    tts_archive_resolve(e->package_path, "",
                        tts_xml_attribute(tts_xml_next(root, root, "rootfile"), "full-path"));
    TTS_TRY(tts_archive_xml(&e->archive, e->package_path, false, &e->package, e->err));
    return read_package(e);
}

enum tts_status tts_read_epub(struct tts_book *book, const struct tts_buffer *bytes,
                              struct tts_error *err)
{
    struct epub e = {book, err, .items = xmlHashCreate(0), .entries = xmlHashCreate(0),
                     .firsts = xmlHashCreate(0)};
    enum tts_status status = read_epub(&e, bytes);
    xmlHashFree(e.items, NULL);
    xmlHashFree(e.entries, xmlHashDefaultDeallocator);
    xmlHashFree(e.firsts, xmlHashDefaultDeallocator);
    xmlFreeDoc(e.container);
    xmlFreeDoc(e.package);
    xmlFreeDoc(e.contents);
    tts_archive_close(&e.archive);
    tts_buffer_free(&e.bytes);
    return status;
}
