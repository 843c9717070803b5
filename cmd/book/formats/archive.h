/* Reads the files in an EPUB's ZIP archive. */
#ifndef TTS_BOOK_FORMATS_ARCHIVE_H
#define TTS_BOOK_FORMATS_ARCHIVE_H

#include <zip.h>

#include "base/system.h"
#include "book/formats/xml.h"

struct tts_archive {
    zip_t *zip;
    size_t nbytes; /* extracted so far */
};

/* Borrows the bytes. */
enum tts_status tts_archive_open(struct tts_archive *archive, const struct tts_buffer *bytes,
                                 struct tts_error *err);
void tts_archive_close(struct tts_archive *archive);
bool tts_archive_has(const struct tts_archive *archive, const char *path);
/* Replaces what out holds. */
enum tts_status tts_archive_read(struct tts_archive *archive, const char *path,
                                 struct tts_buffer *out, struct tts_error *err);
/* For the package, and the other files that describe the book. */
enum tts_status tts_archive_xml(struct tts_archive *archive, const char *path, xmlDoc **out,
                                struct tts_error *err);

/* The path, with any #fragment, that a link in the file `base` leads to. */
void tts_archive_resolve(char path[TTS_PATH_MAX], const char *base, const char *link);

#endif
