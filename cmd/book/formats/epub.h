/* What is kept of an EPUB, so that it can be written again. */
#ifndef TTS_BOOK_FORMATS_EPUB_H
#define TTS_BOOK_FORMATS_EPUB_H

#include "base/system.h"
#include "book/formats/xml.h"

struct tts_epub_page {
    xmlDoc *document;
    xmlNode *item; /* in the manifest */
};

struct tts_epub_source {
    struct tts_buffer bytes; /* of the archive */
    char package_path[TTS_PATH_MAX];
    xmlDoc *package;
    struct tts_buffer pages; /* struct tts_epub_page, in the order of reading */
};

/* Accepts null. */
void tts_epub_source_free(struct tts_epub_source *source);

#endif
