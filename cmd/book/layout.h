/* The form that an audiobook takes: its files, their names and tags, and how they are encoded. */
#ifndef TTS_BOOK_LAYOUT_H
#define TTS_BOOK_LAYOUT_H

#include "audio/format.h"
#include "base/file.h"
#include "book/records.h"
#include "book/render.h"

#define TTS_GENRE "Audiobook"

/* In one file, the chapters are first kept as parts, beside the records. */
struct tts_layout {
    const struct tts_book *book;
    const struct tts_setup *setup;
    const struct tts_file_format *format; /* of the result */
    const char *extension;                /* of a chapter's file or part */
    bool one_file, m4b;
    char
        name[TTS_FILE_NAME_SIZE]; /* of that file, or else of the playlist; as the records has it */
    double bytes_per_s;           /* of the result, about */
    struct tts_records records;
};

/* What is known of a chapter once it has been spoken. */
struct tts_track {
    char name[TTS_FILE_NAME_SIZE];
    struct tts_contents contents;
};

/* Settles the setup's rate: the one asked for, or else the voice's if the format can take it. */
enum tts_status tts_layout_open(struct tts_layout *layout, const struct tts_book *book,
                                struct tts_setup *setup, unsigned voice_hz,
                                const struct tts_render_options *options, struct tts_error *err);
/* Without its extension. */
void tts_layout_stem(const struct tts_layout *layout, size_t chapter,
                     char stem[TTS_FILE_NAME_SIZE]);
/* Whether a chapter's own file holds its number and titles. */
bool tts_layout_tags_chapters(const struct tts_layout *layout);
/* How many samples a chapter of nsamples takes up in the one file, and how many come before its
 * own. */
uint64_t tts_layout_span(const struct tts_layout *layout, uint64_t nsamples, uint64_t *lead);

/* Brings the bare samples in `raw` to their level, and stores them. Any thread may call it. */
enum tts_status tts_layout_store(struct tts_layout *layout, size_t chapter,
                                 const struct tts_track *track, const char *raw, float gain,
                                 struct tts_error *err);
/* Writes the playlist, or the one file. A track with no name was not chosen. */
enum tts_status tts_layout_finish(struct tts_layout *layout, const struct tts_track *tracks,
                                  struct tts_error *err);

/* Reads the parts, one after another. */
enum tts_status tts_layout_scan(const struct tts_layout *layout, const struct tts_track *tracks,
                                tts_taker *take, void *self, struct tts_error *err);

/* m4b.c */

enum { TTS_AAC_FRAME = 1024 }; /* samples. The encoder puts a frame of silence first */
enum tts_status tts_ffmpeg_check(struct tts_error *err);
/* So that a cover that ffmpeg cannot use is found before the book is rendered. */
enum tts_status tts_m4b_check_cover(struct tts_layout *layout, struct tts_error *err);
/* ffmpeg's name for it, if it is JPEG or PNG; or NULL. */
const char *tts_picture_format(const struct tts_buffer *bytes);
/* Bare samples to AAC in ADTS, of which files can be laid end to end. */
enum tts_status tts_aac_encode(struct tts_layout *layout, const char *raw, const char *path,
                               struct tts_error *err);
enum tts_status tts_m4b_write(struct tts_layout *layout, const struct tts_track *tracks,
                              const char *path, struct tts_error *err);

#endif
