/* To replace a file: delete it, replace its record, and then rename the new file into place. So
 * whenever the program is killed, any file under its final name matches its record. */
#include "book/records.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sha2.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/utf8.h"

#define MAGIC "tts-book 1\n"
#define RECORD ".done"
enum { HEAD_BYTES = 4096, RECORD_MAX = 256 << 20 };

struct checksums {
    uint64_t size, head, whole;
};

/* The start of a record's file. times_size bytes of word times follow. */
struct record {
    char magic[16], key[TTS_KEY_SIZE], book[TTS_KEY_SIZE], name[TTS_FILE_NAME_SIZE];
    struct checksums checksums;
    uint64_t nsamples, times_size;
};

struct entry {
    struct record record;
    uint64_t verified_stamp; /* the file's stamp when its checksums last matched */
    bool used;
};

static enum tts_status add_to_checksums(void *self, const void *data, size_t size,
                                        struct tts_error *)
{
    struct checksums *checksums = self;
    uint64_t rest = 0;
    memcpy(&rest, (const char *)data + size / 8 * 8, size % 8);
    if (!checksums->size)
        checksums->head = tts_checksum(data, TTS_MIN(size / 8 * 8, HEAD_BYTES));
    checksums->whole =
        checksums->whole * 0x9E3779B97F4A7C15 + tts_checksum(data, size / 8 * 8) + rest;
    checksums->size += size;
    return TTS_OK;
}

static const char *join(char path[TTS_PATH_MAX], const char *folder, const char *name)
{
    snprintf(path, TTS_PATH_MAX, "%.*s/%s", TTS_PATH_MAX - 2 * TTS_FILE_NAME_SIZE, folder, name);
    return path;
}

const char *tts_records_path(const struct tts_records *records, char path[TTS_PATH_MAX],
                             const char *name)
{
    const char *slash = strrchr(records->base, '/');
    if (!tts_skip(&name, "../"))
        return join(path, records->base, name);
    snprintf(path, TTS_PATH_MAX, "%.*s%s", slash ? (int)(slash + 1 - records->base) : 0,
             records->base, name);
    return path;
}

const char *tts_records_inner_path(const struct tts_records *records, char path[TTS_PATH_MAX],
                                   const char *name)
{
    return join(path, records->folder, name);
}

static const char *record_path(const struct tts_records *records, char path[TTS_PATH_MAX],
                               const char *name)
{
    char file[SHA256_DIGEST_STRING_LENGTH];
    SHA256Data((const uint8_t *)name, strlen(name), file);
    memcpy(file + 24, RECORD, sizeof RECORD);
    return join(path, records->folder, file);
}

const char *tts_records_scratch(struct tts_records *records, char path[TTS_PATH_MAX])
{
    char name[80];
    snprintf(name, sizeof name, "%s.%ld.%u.part", records->run, (long)getpid(),
             atomic_fetch_add(&records->nscratch, 1));
    return join(path, records->folder, name);
}

static struct entry *entries_of(const struct tts_records *records, struct entry **end)
{
    struct entry *entries = (void *)tts_buffer_text(&records->entries);
    *end = entries + records->entries.size / sizeof *entries;
    return entries;
}

static struct entry *find(const struct tts_records *records, const char *name)
{
    struct entry *end, *entry = entries_of(records, &end);
    while (entry < end && strcmp(entry->record.name, name) != 0)
        entry++;
    return entry < end ? entry : nullptr;
}

bool tts_records_at(const struct tts_records *records, size_t number, struct tts_record *record)
{
    struct entry *end, *entries = entries_of(records, &end);
    if (number >= (size_t)(end - entries))
        return false;
    const struct record *r = &entries[number].record;
    bool of_chapter = !strchr(r->name, '/');
    *record = (struct tts_record){r->book, of_chapter ? r->times_size / (2 * sizeof(uint32_t)) : 0};
    return true;
}

/* A damaged record is ignored, so its file then counts as someone else's. */
static enum tts_status load(struct tts_records *records, const char *path, struct tts_error *err)
{
    struct entry entry = {};
    struct record *r = &entry.record;
    struct stat info;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool whole = fd >= 0 && fstat(fd, &info) == 0 && read(fd, r, sizeof *r) == sizeof *r &&
                 (uint64_t)info.st_size - sizeof *r == r->times_size;
    if (fd >= 0)
        close(fd);
    if (strncmp(r->magic, "tts-book ", 9) == 0 && strncmp(r->magic, MAGIC, sizeof MAGIC) != 0)
        return TTS_FAIL(err, "%s was written by a later version of this program", path);
    if (whole && strncmp(r->magic, MAGIC, sizeof MAGIC) == 0 && !r->key[sizeof r->key - 1] &&
        !r->book[sizeof r->book - 1] && !r->name[sizeof r->name - 1] &&
        !strchr(r->name + (strncmp(r->name, "../", 3) == 0 ? 3 : 0), '/'))
        tts_buffer_add(&records->entries, &entry, sizeof entry);
    return records->entries.failed ? TTS_NO_MEMORY(err) : TTS_OK;
}

enum tts_status tts_records_open(struct tts_records *records, const char *base, const char *folder,
                                 const char *run, struct tts_error *err)
{
    *records = (struct tts_records){.lock_fd = -1, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (strlen(folder) >= TTS_PATH_MAX - 2 * TTS_FILE_NAME_SIZE)
        return TTS_FAIL(err, "the output's path is too long");
    snprintf(records->base, sizeof records->base, "%s", base);
    snprintf(records->folder, sizeof records->folder, "%s", folder);
    snprintf(records->run, sizeof records->run, "%s", run);
    char path[TTS_PATH_MAX], name[48];
    snprintf(name, sizeof name, "%s.lock", run);
    tts_make_folders(join(path, folder, name), 0777);
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        return TTS_FAIL(err, "cannot write in %s: %s", folder, strerror(errno));
    close(fd);
    records->lock_fd = tts_file_lock(path);

    DIR *listing = opendir(folder);
    if (!listing)
        return TTS_FAIL(err, "cannot read %s: %s", folder, strerror(errno));
    enum tts_status status = TTS_OK;
    for (const struct dirent *file; status == TTS_OK && (file = readdir(listing));) {
        if (tts_stem(file->d_name, RECORD))
            status = load(records, join(path, folder, file->d_name), err);
        else if (tts_stem(file->d_name, ".part") &&
                 strncmp(file->d_name, name, strlen(run) + 1) == 0)
            unlink(join(path, folder, file->d_name));
    }
    closedir(listing);
    return status;
}

void tts_records_close(struct tts_records *records)
{
    if (records->folder[0] && records->lock_fd >= 0)
        close(records->lock_fd);
    tts_buffer_free(&records->entries);
}

/* This and the next three need the lock. A file that is merely truncated still counts as ours. */
static enum tts_status check(struct tts_records *records, const char *name, bool *whole,
                             struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    struct stat info;
    *whole = false;
    if (lstat(tts_records_path(records, path, name), &info) != 0)
        return errno == ENOENT ? TTS_OK
                               : TTS_FAIL(err, "cannot write %s: %s", path, strerror(errno));
    struct entry *entry = find(records, name);
    if (!entry || !S_ISREG(info.st_mode))
        return TTS_FAIL(err,
                        "%s is in the way, and %s has no record of writing it: move it, or choose "
                        "another output",
                        path, records->folder);
    const struct checksums *wanted = &entry->record.checksums;
    struct checksums checksums = {};
    *whole = entry->verified_stamp == tts_file_stamp(&info);
    if (*whole)
        return TTS_OK;
    TTS_TRY(tts_file_scan(path, add_to_checksums, &checksums, err));
    *whole = memcmp(&checksums, wanted, sizeof checksums) == 0;
    if (*whole)
        entry->verified_stamp = tts_file_stamp(&info);
    else if (checksums.size >= wanted->size || (checksums.size && checksums.head != wanted->head))
        return TTS_FAIL(
            err,
            "%s has been changed since it was written: move it or delete it, and run this again",
            path);
    return TTS_OK;
}

static enum tts_status commit(struct tts_records *records, const char *scratch, struct entry *entry,
                              const struct tts_buffer *times, struct tts_error *err)
{
    char path[TTS_PATH_MAX], record_file[TTS_PATH_MAX];
    const char *name = entry->record.name;
    bool whole;
    TTS_TRY(check(records, name, &whole, err));
    unlink(tts_records_path(records, path, name));
    struct tts_buffer data = {};
    tts_buffer_add(&data, &entry->record, sizeof entry->record);
    if (times)
        tts_buffer_add(&data, times->data, times->size);
    enum tts_status status = data.failed ? TTS_NO_MEMORY(err)
                                         : tts_file_save(record_path(records, record_file, name),
                                                         data.data, data.size, err);
    tts_buffer_free(&data);
    TTS_TRY(status);
    struct stat info;
    if (rename(scratch, path) != 0 || lstat(path, &info) != 0)
        return TTS_FAIL(err, "cannot write %s: %s", path, strerror(errno));
    entry->verified_stamp = tts_file_stamp(&info);
    entry->used = true;
    struct entry *old = find(records, name);
    if (old)
        *old = *entry;
    else
        tts_buffer_add(&records->entries, entry, sizeof *entry);
    return records->entries.failed ? TTS_NO_MEMORY(err) : TTS_OK;
}

/* TTS_AGAIN unless its file and its record are whole. */
static enum tts_status read_contents(struct tts_records *records, const struct entry *entry,
                                     struct tts_contents *contents, struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    bool whole;
    if (check(records, entry->record.name, &whole, err) != TTS_OK || !whole)
        return TTS_AGAIN;
    contents->nsamples = entry->record.nsamples;
    if (contents->times) {
        tts_buffer_cut(contents->times, 0);
        if (tts_file_read(contents->times, record_path(records, path, entry->record.name),
                          RECORD_MAX) ||
            contents->times->size != sizeof entry->record + entry->record.times_size)
            return TTS_AGAIN;
        tts_buffer_drop(contents->times, sizeof entry->record);
    }
    return TTS_OK;
}

static enum tts_status reuse(struct tts_records *records, struct entry *entry, const char *name,
                             struct tts_contents *contents, struct tts_error *err)
{
    char path[TTS_PATH_MAX], scratch[TTS_PATH_MAX];
    if (strcmp(entry->record.key, contents->key) != 0)
        return TTS_AGAIN;
    TTS_TRY(read_contents(records, entry, contents, err));
    if (strcmp(entry->record.name, name) == 0) {
        entry->used = true;
        return TTS_OK;
    }
    struct tts_outfile file;
    TTS_TRY(tts_outfile_open(&file, tts_records_scratch(records, scratch), true, err));
    TTS_TRY(tts_outfile_end(&file,
                            tts_file_scan(tts_records_path(records, path, entry->record.name),
                                          tts_outfile_take, &file, err),
                            err));
    struct entry copy = *entry;
    memcpy(copy.record.book, records->book, TTS_KEY_SIZE);
    snprintf(copy.record.name, sizeof copy.record.name, "%s", name);
    return commit(records, scratch, &copy, contents->times, err);
}

enum tts_status tts_records_check(struct tts_records *records, const char *name, bool *whole,
                                  struct tts_error *err)
{
    pthread_mutex_lock(&records->lock);
    char path[TTS_PATH_MAX];
    enum tts_status status = check(records, name, whole, err);
    const struct entry *entry = find(records, name);
    if (status == TTS_OK && entry && strcmp(entry->record.book, records->book) != 0 &&
        access(tts_records_path(records, path, name), F_OK) == 0)
        status = TTS_FAIL(err,
                          "%s belongs to another book: choose another output with -o, or move or "
                          "delete that audiobook",
                          path);
    pthread_mutex_unlock(&records->lock);
    return status;
}

enum tts_status tts_records_recall(struct tts_records *records, const char *name,
                                   struct tts_contents *contents, struct tts_error *err)
{
    pthread_mutex_lock(&records->lock);
    const struct entry *entry = find(records, name);
    enum tts_status status = entry && strcmp(entry->record.book, records->book) == 0
                                 ? read_contents(records, entry, contents, err)
                                 : TTS_AGAIN;
    pthread_mutex_unlock(&records->lock);
    return status;
}

enum tts_status tts_records_reuse(struct tts_records *records, const char *name,
                                  struct tts_contents *contents, struct tts_error *err)
{
    pthread_mutex_lock(&records->lock);
    struct entry *end, *own = find(records, name);
    enum tts_status status = own ? reuse(records, own, name, contents, err) : TTS_AGAIN;
    for (struct entry *entry = entries_of(records, &end); status == TTS_AGAIN && entry < end;
         entry++)
        status = reuse(records, entry, name, contents, err);
    pthread_mutex_unlock(&records->lock);
    return status;
}

enum tts_status tts_records_commit(struct tts_records *records, const char *scratch,
                                   const char *name, const struct tts_contents *contents,
                                   struct tts_error *err)
{
    struct entry entry = {.record = {MAGIC, .nsamples = contents->nsamples,
                                     .times_size = contents->times ? contents->times->size : 0}};
    memcpy(entry.record.key, contents->key, TTS_KEY_SIZE);
    memcpy(entry.record.book, records->book, TTS_KEY_SIZE);
    snprintf(entry.record.name, sizeof entry.record.name, "%s", name);
    TTS_TRY(tts_file_scan(scratch, add_to_checksums, &entry.record.checksums, err));
    pthread_mutex_lock(&records->lock);
    enum tts_status status = commit(records, scratch, &entry, contents->times, err);
    pthread_mutex_unlock(&records->lock);
    return status;
}

enum tts_status tts_records_save(struct tts_records *records, const char *name,
                                 const struct tts_buffer *data, struct tts_error *err)
{
    char scratch[TTS_PATH_MAX];
    struct tts_contents contents = {};
    if (data->failed)
        return TTS_NO_MEMORY(err);
    SHA256Data((const uint8_t *)tts_buffer_text(data), data->size, contents.key);
    enum tts_status status = tts_records_reuse(records, name, &contents, err);
    if (status != TTS_AGAIN)
        return status;
    TTS_TRY(tts_file_save(tts_records_scratch(records, scratch), data->data, data->size, err));
    return tts_records_commit(records, scratch, name, &contents, err);
}

static bool has_extension(const struct entry *entry, const char *extension)
{
    const char *name = entry->record.name, *dot = strrchr(name, '.');
    return dot && !strchr(name, '/') && strcmp(dot + 1, extension) == 0;
}

uint64_t tts_records_bytes(const struct tts_records *records, const char *extension)
{
    uint64_t size = 0;
    struct entry *end;
    for (const struct entry *entry = entries_of(records, &end); entry < end; entry++)
        if (has_extension(entry, extension))
            size += entry->record.checksums.size;
    return size;
}

void tts_records_sweep(struct tts_records *records, const char *extension)
{
    struct entry *end;
    for (struct entry *entry = entries_of(records, &end); entry < end; entry++) {
        char path[TTS_PATH_MAX];
        const char *name = entry->record.name;
        bool whole;
        if (entry->used || strcmp(entry->record.book, records->book) != 0 ||
            !has_extension(entry, extension) ||
            check(records, name, &whole, &(struct tts_error){}) != TTS_OK)
            continue;
        unlink(tts_records_path(records, path, name));
        unlink(record_path(records, path, name));
    }
}
