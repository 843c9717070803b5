#include "book/formats/archive.h"

#include <libxml/uri.h>

#include "base/utf8.h"

/* Limits on extracted bytes, against zip bombs: for one file, one metadata file, and all files. */
enum { FILE_MAX = 64 << 20, METADATA_MAX = 8 << 20, TOTAL_MAX = 256 << 20 };

enum tts_status tts_archive_open(struct tts_archive *archive, const struct tts_buffer *bytes,
                                 struct tts_error *err)
{
    zip_error_t fault;
    zip_error_init(&fault);
    zip_source_t *source = zip_source_buffer_create(tts_buffer_text(bytes), bytes->size, 0, &fault);
    *archive = (struct tts_archive){
        source ? zip_open_from_source(source, ZIP_RDONLY, &fault) : nullptr, 0};
    if (!archive->zip) {
        tts_error_set(err, "the EPUB is damaged, or cut short: %s", zip_error_strerror(&fault));
        zip_source_free(source);
    }
    zip_error_fini(&fault);
    return archive->zip ? TTS_OK : TTS_FAILED;
}

void tts_archive_close(struct tts_archive *archive)
{
    if (archive->zip)
        zip_discard(archive->zip);
}

bool tts_archive_has(const struct tts_archive *archive, const char *path)
{
    return zip_name_locate(archive->zip, path, 0) >= 0;
}

static enum tts_status extract(struct tts_archive *archive, const char *path, size_t limit,
                               struct tts_buffer *out, struct tts_error *err)
{
    zip_stat_t info;
    if (zip_stat(archive->zip, path, 0, &info) != 0)
        return TTS_FAIL(err, "the EPUB is damaged: it lacks %s", path);
    if (info.encryption_method != ZIP_EM_NONE)
        return TTS_FAIL(err, "the EPUB is locked with a password");
    if (info.size > limit)
        return TTS_FAIL(err, "%s expands past the limit of %zu MiB", path, limit >> 20);
    archive->nbytes += info.size;
    if (archive->nbytes > TOTAL_MAX)
        return TTS_FAIL(err, "the EPUB's text expands past the limit of %d MiB", TOTAL_MAX >> 20);
    tts_buffer_cut(out, 0);
    if (!tts_buffer_grow(out, info.size + 1))
        return TTS_NO_MEMORY(err);
    zip_file_t *file = zip_fopen_index(archive->zip, info.index, 0);
    if (!file)
        return TTS_FAIL(err, "the EPUB is damaged, in %s: %s", path, zip_strerror(archive->zip));
    /* The checksum is tested by a read that finds the end. */
    bool whole = zip_fread(file, out->data, info.size) == (zip_int64_t)info.size &&
                 zip_fread(file, out->data + info.size, 1) == 0;
    if (!whole)
        tts_error_set(err, "the EPUB is damaged, in %s: %s", path,
                      zip_error_code_zip(zip_file_get_error(file))
                          ? zip_file_strerror(file)
                          : "it is not of the size that it claims");
    zip_fclose(file);
    tts_buffer_cut(out, info.size);
    return whole ? TTS_OK : TTS_FAILED;
}

enum tts_status tts_archive_read(struct tts_archive *archive, const char *path,
                                 struct tts_buffer *out, struct tts_error *err)
{
    return extract(archive, path, FILE_MAX, out, err);
}

enum tts_status tts_archive_xml(struct tts_archive *archive, const char *path, xmlDoc **out,
                                struct tts_error *err)
{
    struct tts_buffer bytes = {};
    *out = nullptr;
    enum tts_status status = extract(archive, path, METADATA_MAX, &bytes, err);
    if (status == TTS_OK && tts_xml_parse(out, &bytes, nullptr, err) != TTS_OK)
        status = TTS_FAIL(err, "the EPUB is damaged, in %s: %s", path, err->message);
    tts_buffer_free(&bytes);
    return status;
}

void tts_archive_resolve(char path[TTS_PATH_MAX], const char *base, const char *link)
{
    const char *slash = strrchr(base, '/');
    int nkept = slash && *link != '/' ? (int)(slash + 1 - base) : 0;
    if (*link == '#')
        nkept = (int)strlen(base);
    char *plain = xmlURIUnescapeString(link + (*link == '/'), 0, nullptr);
    snprintf(path, TTS_PATH_MAX, "%.*s%s", nkept, base, plain ? plain : "");
    xmlFree(plain);
    xmlNormalizeURIPath(path);
}
