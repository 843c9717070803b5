/* A read-along edition: the book's own EPUB, with its audio and Media Overlays. */
#ifndef TTS_BOOK_READALONG_READALONG_H
#define TTS_BOOK_READALONG_READALONG_H

#include "book/formats/archive.h"
#include "book/formats/epub.h"
#include "book/layout.h"
#include "book/plan.h"

/* The folder, beside the package, that holds all the files that are added. */
#define TTS_ADDED "read-aloud"
/* Of the span that a clip belongs to, by the clip's id. */
#define TTS_SPAN_ID TTS_ADDED "-%zu"

/* The part of a sentence that lies in one text node, up to the next clip in that node. */
struct tts_clip {
    xmlNode *node;
    uint32_t offset;
    uint32_t begin_ms;            /* in its chapter's audio */
    const struct tts_clip *first; /* of its sentence; set when the pages are marked */
    bool starts_sentence;
    size_t id; /* from 1, if a span begins with it; or 0 */
    const xmlDoc *page;
};

/* Fails if the book's source cannot be given overlays. */
enum tts_status tts_readalong_check(const struct tts_book *book, struct tts_error *err);
/* It changes the pages of the book's source, and so can be called only once. */
enum tts_status tts_readalong_write(const struct tts_layout *layout, const struct tts_track *tracks,
                                    const char *path, struct tts_error *err);

/* clips.c */

/* Adds those of a chapter that has been spoken, in order. */
enum tts_status tts_clips_find(struct tts_buffer *clips, const struct tts_plan *plan,
                               struct tts_error *err);

/* spans.c: wraps each sentence in a span, or in several where its markup crosses the sentence's. */
void tts_spans_add(const struct tts_book *book, const struct tts_track *tracks);

/* upgrade.c: from EPUB 2 to EPUB 3. */

bool tts_epub_is_version_2(const struct tts_epub_source *source);
void tts_upgrade_package(xmlDoc *package);
void tts_upgrade_page(xmlDoc *page, xmlNode *item);
/* A navigation document that is to lie beside that NCX. */
xmlDoc *tts_nav_from_ncx(xmlDoc *ncx);

/* An element at the end of `parent`, in its namespace. `text` may be null, and so may the list of
 * attributes' names and values, which ends with null. */
xmlNode *tts_xml_add(xmlNode *parent, const char *name, const char *text,
                     const char *const *attributes);

#endif
