/* Files that are mapped, and files that appear whole or not at all. */
#ifndef TTS_BASE_FILE_H
#define TTS_BASE_FILE_H

#include "base/buffer.h"
#include "base/system.h"

struct tts_mapping {
    const uint8_t *data;
    size_t size;
    uint64_t stamp; /* changes when the file does */
};

/* What follows the last slash. */
const char *tts_base_name(const char *path);
bool tts_file_same(const struct stat *a, const struct stat *b);
/* A number that changes when the file does. The second gives 0 if there is no such file. */
uint64_t tts_file_stamp(const struct stat *info);
uint64_t tts_path_stamp(const char *path);

/* Opens a file to read, as open does. A path of null is standard input. */
int tts_input_open(const char *path, int flags);
/* Before it has threads, a program may ask to be shown each input as it is opened. */
void tts_input_watch(void (*check)(int fd, const char *name));

enum tts_status tts_mapping_open(struct tts_mapping *mapping, const char *path,
                                 struct tts_error *err);
/* Accepts a mapping that is all zero. */
void tts_mapping_close(struct tts_mapping *mapping);

/* Adds all of a file or a pipe, or with null standard input, to out. Returns errno's value, which
 * is EFBIG past `most` bytes. */
int tts_file_read(struct tts_buffer *out, const char *path, size_t most);
/* The same, for one that is open. */
int tts_descriptor_read(struct tts_buffer *out, int fd, size_t most);

typedef enum tts_status tts_taker(void *self, const void *data, size_t size, struct tts_error *err);
/* Hands a regular file over in pieces, which but for the last are of one size, a power of two. */
enum tts_status tts_file_scan(const char *path, tts_taker *take, void *self, struct tts_error *err);

/* Finds damage, not forgery, at the speed of memory. size is a multiple of 8. */
uint64_t tts_checksum(const void *data, size_t size);
/* The same for part of a mapping, whose pages it gives back as it goes, if it is large. */
uint64_t tts_checksum_mapped(const void *data, size_t size);

/* A regular file is written aside, and takes its name when it is committed. Standard output, a
 * pipe or a device is written as it is. All zero is a closed one. */
struct tts_outfile {
    const char *name; /* for messages; null when closed */
    int fd;
    struct tts_buffer *memory; /* in place of a file, if it is set */
    bool seekable, unnamed;
    uint64_t origin, size;                        /* where our bytes begin, and how many */
    char path[TTS_PATH_MAX], aside[TTS_PATH_MAX]; /* empty, unless it is written aside */
};

/* Whether it would be written aside. */
bool tts_outfile_is_regular(const char *path);
/* Borrows path. "-" is standard output. Binary data is refused a terminal. */
enum tts_status tts_outfile_open(struct tts_outfile *file, const char *path, bool binary,
                                 struct tts_error *err);
enum tts_status tts_outfile_write(struct tts_outfile *file, const void *data, size_t size,
                                  struct tts_error *err);
/* Replaces bytes that were written before. Does nothing unless the file is seekable. */
enum tts_status tts_outfile_patch(struct tts_outfile *file, uint64_t offset, const void *data,
                                  size_t size, struct tts_error *err);
enum tts_status tts_outfile_commit(struct tts_outfile *file, struct tts_error *err);
/* Discards the file, unless it was committed. */
void tts_outfile_close(struct tts_outfile *file);

/* Commits it if `status` is TTS_OK, and closes it. Returns the first fault. */
enum tts_status tts_outfile_end(struct tts_outfile *file, enum tts_status status,
                                struct tts_error *err);
/* Writes to the outfile `self`. */
tts_taker tts_outfile_take;

/* Makes those that lead to path, as far as it can. */
void tts_make_folders(const char *path, unsigned mode);
/* Writes a whole file of the user's own, and makes the folders that lead to it. */
enum tts_status tts_file_save(const char *path, const void *data, size_t size,
                              struct tts_error *err);
/* Where a file of that name lies in the user's cache. False if there is none. */
bool tts_cache_path(char path[TTS_PATH_MAX], const char *name);

#endif
