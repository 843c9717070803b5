/* The progress records of an audiobook: one for each file written, with its content key and its
 * checksums. They let a run resume, and stop it overwriting files not its own. See tts-book(5). */
#ifndef TTS_BOOK_RECORDS_H
#define TTS_BOOK_RECORDS_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/buffer.h"
#include "base/system.h"

enum { TTS_KEY_SIZE = 72, TTS_FILE_NAME_SIZE = 272 };

/* May be shared between threads. */
struct tts_records {
    char base[TTS_PATH_MAX];   /* file names are relative to this folder */
    char folder[TTS_PATH_MAX]; /* holds the records */
    char book[TTS_KEY_SIZE];   /* the book's id, which the caller sets after opening */
    char run[32];
    int lock_fd;
    pthread_mutex_t lock;
    struct tts_buffer entries;
    atomic_uint nscratch;
};

/* Makes the two folders, and waits for any other process that has the same `run` there. */
enum tts_status tts_records_open(struct tts_records *records, const char *base, const char *folder,
                                 const char *run, struct tts_error *err);
void tts_records_close(struct tts_records *records);

/* Makes a unique path for a temporary file. The next run deletes any that are left behind. */
const char *tts_records_scratch(struct tts_records *records, char path[TTS_PATH_MAX]);
const char *tts_records_path(const struct tts_records *records, char path[TTS_PATH_MAX],
                             const char *name);

/* The path of a file in the records' own folder. */
const char *tts_records_inner_path(const struct tts_records *records, char path[TTS_PATH_MAX],
                                   const char *name);

struct tts_record {
    const char *book;
    size_t nwords; /* if it is of a chapter; or 0 */
};

/* False past the last. No other thread may be using the records. */
bool tts_records_at(const struct tts_records *records, size_t number, struct tts_record *record);

/* Fails if the file exists and is not this book's. Sets *whole if it exists and is complete. */
enum tts_status tts_records_check(struct tts_records *records, const char *name, bool *whole,
                                  struct tts_error *err);

/* What a file contains. `key` is a hash of everything that its bytes depend on. */
struct tts_contents {
    char key[TTS_KEY_SIZE];
    uint64_t nsamples;
    struct tts_buffer *times; /* a chapter's word times, the one file's chapter numbers, or null */
};

/* If an intact file has contents->key, copies it to `name` if need be and fills in the rest of
 * `contents`. Returns TTS_AGAIN if there is none. */
enum tts_status tts_records_reuse(struct tts_records *records, const char *name,
                                  struct tts_contents *contents, struct tts_error *err);
/* Fills in the contents of this book's whole file of that name. TTS_AGAIN if there is none. */
enum tts_status tts_records_recall(struct tts_records *records, const char *name,
                                   struct tts_contents *contents, struct tts_error *err);
/* Records a finished temporary file, and renames it to `name`. */
enum tts_status tts_records_commit(struct tts_records *records, const char *scratch,
                                   const char *name, const struct tts_contents *contents,
                                   struct tts_error *err);
/* Writes and records a small file, unless the same contents can be reused. */
enum tts_status tts_records_save(struct tts_records *records, const char *name,
                                 const struct tts_buffer *data, struct tts_error *err);
/* The total size of the recorded files with that extension. */
uint64_t tts_records_bytes(const struct tts_records *records, const char *extension);
/* Deletes this book's files of that extension that this run has neither written nor kept. */
void tts_records_sweep(struct tts_records *records, const char *extension);

#endif
