/* A record of each file that has been written: what it holds, and how to know it again. It is what
 * lets a run go on from another, and what keeps it off anyone else's files. See tts-book(5). */
#ifndef TTS_BOOK_RECORDS_H
#define TTS_BOOK_RECORDS_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/buffer.h"
#include "base/system.h"

enum { TTS_KEY_SIZE = 72, TTS_FILE_NAME_SIZE = 272 };

/* Any thread may use one. */
struct tts_records {
    char base[TTS_PATH_MAX];   /* the folder that files are named from */
    char folder[TTS_PATH_MAX]; /* of the records */
    char book[TTS_KEY_SIZE];   /* the id of the book, to be set once the records is open */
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

/* A path in the folder of records, for a file in the making. The next run deletes any that stay. */
const char *tts_records_scratch(struct tts_records *records, char path[TTS_PATH_MAX]);
const char *tts_records_path(const struct tts_records *records, char path[TTS_PATH_MAX],
                             const char *name);

/* Of a file among the records. */
const char *tts_records_inner_path(const struct tts_records *records, char path[TTS_PATH_MAX],
                                   const char *name);

struct tts_record {
    const char *book;
    size_t nwords; /* if it is of a chapter; or 0 */
};

/* False past the last. No other thread may be using the records. */
bool tts_records_at(const struct tts_records *records, size_t number, struct tts_record *record);

/* Fails if a file of that name is there and is not ours, or is another book's. Sets *whole, if it
 * is there and complete. */
enum tts_status tts_records_check(struct tts_records *records, const char *name, bool *whole,
                                  struct tts_error *err);

/* What a record holds besides. */
struct tts_contents {
    char key[TTS_KEY_SIZE];
    uint64_t nsamples;
    struct tts_buffer
        *times; /* of a chapter's words, or the one file's chapters' numbers; or NULL */
};

/* If a whole file has contents->key, sees that `name` is such a file, and fills in the rest.
 * TTS_AGAIN if none has. */
enum tts_status tts_records_reuse(struct tts_records *records, const char *name,
                                  struct tts_contents *contents, struct tts_error *err);
/* Fills in the contents of this book's whole file of that name. TTS_AGAIN if there is none. */
enum tts_status tts_records_recall(struct tts_records *records, const char *name,
                                   struct tts_contents *contents, struct tts_error *err);
/* Gives a scratch file its name. */
enum tts_status tts_records_commit(struct tts_records *records, const char *scratch,
                                   const char *name, const struct tts_contents *contents,
                                   struct tts_error *err);
/* Both of those, for a small file. */
enum tts_status tts_records_save(struct tts_records *records, const char *name,
                                 const struct tts_buffer *data, struct tts_error *err);
/* The size of all the files of that extension that it has records of. */
uint64_t tts_records_bytes(const struct tts_records *records, const char *extension);
/* Deletes this book's files of that extension that this run has neither written nor kept. */
void tts_records_sweep(struct tts_records *records, const char *extension);

#endif
