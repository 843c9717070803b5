/* The layout of an audiobook's output: its files, their names and tags, and their encoding. */
#ifndef TTS_BOOK_LAYOUT_H
#define TTS_BOOK_LAYOUT_H

#include "audio/format.h"
#include "base/file.h"
#include "book/identity.h"
#include "book/records.h"
#include "book/render.h"
#include "book/writer.h"

#define TTS_GENRE "Audiobook"

/* With one_file, each chapter is first stored as a "part" in the records' folder. */
struct tts_layout {
    const struct tts_book *book;
    const struct tts_setup *setup;
    const struct tts_file_format *format; /* of the result */
    const char *extension;                /* of a chapter's file or part */
    bool one_file, m4b, epub;
    char name[TTS_FILE_NAME_SIZE]; /* of the one file or the playlist, relative to records.base */
    double bytes_per_s;            /* an estimate, for the result */
    struct tts_records records;
};

/* What is known of a chapter once it has been spoken. */
struct tts_track {
    char name[TTS_FILE_NAME_SIZE];
    struct tts_contents contents;
    struct tts_buffer clips; /* for an EPUB: struct tts_clip */
};

/* Sets the setup's sample rate: the one asked for, or the voice's if the format allows. */
enum tts_status tts_layout_choose_rate(struct tts_setup *setup,
                                       const struct tts_file_format *format, struct tts_error *err);
/* Also chooses the rate. */
enum tts_status tts_layout_open(struct tts_layout *layout, const struct tts_book *book,
                                struct tts_setup *setup, const struct tts_render_options *options,
                                struct tts_error *err);
/* Of a chapter's file in a folder; or with `chapter` past the last, of a file beside the one. */
const char *tts_layout_name(const struct tts_layout *layout, size_t chapter, const char *extension,
                            char name[TTS_FILE_NAME_SIZE]);
/* Whether a chapter's own file holds its number and titles. */
bool tts_layout_tags_chapters(const struct tts_layout *layout);
/* The samples that a chapter occupies in the one file. *lead of them are leading padding. */
uint64_t tts_layout_span(const struct tts_layout *layout, uint64_t nsamples, uint64_t *lead);

/* Applies gain and limiting to the samples in the file `raw`, and stores them. Thread-safe. */
enum tts_status tts_layout_store(struct tts_layout *layout, size_t chapter,
                                 const struct tts_track *track, const char *raw,
                                 const struct tts_gain_step *steps, size_t nsteps,
                                 struct tts_error *err);
/* Writes the playlist, or the one file. A track with no name was not chosen. */
enum tts_status tts_layout_finish(struct tts_layout *layout, const struct tts_track *tracks,
                                  struct tts_error *err);

/* Reads the parts, one after another. */
enum tts_status tts_layout_scan(const struct tts_layout *layout, const struct tts_track *tracks,
                                tts_taker *take, void *self, struct tts_error *err);

/* claim.c */

/* Works out which id this book has among the records, and sets layout->records.book to it. */
enum tts_status tts_claim_records(struct tts_layout *layout, struct tts_identity *identity,
                                  const char *path, struct tts_error *err);
/* Fails if the one file is finished, and has chapters that are not chosen now. */
enum tts_status tts_claim_one_file(struct tts_layout *layout, struct tts_error *err);

/* m4b.c */

enum { TTS_AAC_FRAME = 1024 }; /* samples. The encoder puts a frame of silence first */
enum tts_status tts_ffmpeg_check(struct tts_error *err);
/* So that a cover that ffmpeg cannot use is found before the book is rendered. */
enum tts_status tts_m4b_check_cover(struct tts_layout *layout, struct tts_error *err);
/* ffmpeg's name for it, if it is JPEG or PNG; or null. */
const char *tts_picture_format(const struct tts_buffer *bytes);
/* Encodes raw samples as AAC in ADTS, a format whose files can be concatenated. */
enum tts_status tts_aac_encode(struct tts_layout *layout, const char *raw, const char *path,
                               struct tts_error *err);
enum tts_status tts_m4b_write(struct tts_layout *layout, const struct tts_track *tracks,
                              const char *path, struct tts_error *err);

#endif
