#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void (*check_input)(int fd, const char *name);

const char *tts_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool tts_file_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

uint64_t tts_file_stamp(const struct stat *info)
{
    uint64_t identity[] = {info->st_ino, (uint64_t)info->st_size, tts_changed_ns(info)};
    return tts_checksum(identity, sizeof identity);
}

uint64_t tts_path_stamp(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 ? tts_file_stamp(&info) : 0;
}

void tts_input_watch(void (*check)(int fd, const char *name))
{
    check_input = check;
}

int tts_input_open(const char *path, int flags)
{
    int fd =
        path ? open(path, O_RDONLY | O_CLOEXEC | flags) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
    if (fd >= 0 && check_input)
        check_input(fd, path ? path : "on standard input");
    return fd;
}

enum tts_status tts_mapping_open(struct tts_mapping *mapping, const char *path,
                                 struct tts_error *err)
{
    *mapping = (struct tts_mapping){};
    struct stat info;
    const char *fault = nullptr;
    void *data = MAP_FAILED;
    int fd = tts_input_open(path, O_NONBLOCK);
    if (fd < 0 || fstat(fd, &info) != 0)
        fault = strerror(errno);
    else if (!S_ISREG(info.st_mode))
        fault = "not a regular file";
    else if (info.st_size == 0)
        fault = "the file is empty";
    else
        data = mmap(nullptr, (size_t)info.st_size, PROT_READ, MAP_SHARED, fd, 0);
    if (data == MAP_FAILED) {
        tts_error_set(err, "%s: %s", path, fault ? fault : strerror(errno));
    } else {
        *mapping = (struct tts_mapping){data, (size_t)info.st_size, tts_file_stamp(&info)};
    }
    if (fd >= 0)
        close(fd);
    return data == MAP_FAILED ? TTS_FAILED : TTS_OK;
}

void tts_mapping_close(struct tts_mapping *mapping)
{
    if (mapping->data)
        munmap((void *)mapping->data, mapping->size);
    *mapping = (struct tts_mapping){};
}

int tts_descriptor_read(struct tts_buffer *out, int fd, size_t most)
{
    enum { PIECE = 1 << 16 };
    int fault = 0;
    for (ssize_t count = 1; count && !fault;) {
        size_t size = out->size;
        void *room = tts_buffer_grow(out, PIECE);
        count = room ? read(fd, room, PIECE) : -1;
        tts_buffer_cut(out, size + (size_t)TTS_MAX(count, 0));
        fault = !room ? ENOMEM : count < 0 && errno != EINTR ? errno : out->size > most ? EFBIG : 0;
    }
    return fault;
}

int tts_file_read(struct tts_buffer *out, const char *path, size_t most)
{
    int fd = tts_input_open(path, 0), fault = fd < 0 ? errno : tts_descriptor_read(out, fd, most);
    if (fd >= 0)
        close(fd);
    return fault;
}

enum tts_status tts_file_scan(const char *path, tts_taker *take, void *self, struct tts_error *err)
{
    enum { PIECE = 1 << 16 };
    void *piece = malloc(PIECE);
    FILE *file = piece ? fopen(path, "rbe") : nullptr;
    enum tts_status status = TTS_OK;
    while (file && status == TTS_OK && !feof(file) && !ferror(file)) {
        size_t size = fread(piece, 1, PIECE, file);
        if (size)
            status = take(self, piece, size, err);
    }
    if (!file || ferror(file))
        status = TTS_FAIL(err, "cannot read %s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    free(piece);
    return status;
}

struct sums {
    uint64_t of_words, of_sums;
};

static struct sums add_words(struct sums sums, const char *data, size_t size)
{
#pragma GCC unroll 8
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word;
        memcpy(&word, data + at, 8);
        sums.of_words += word;
        sums.of_sums += sums.of_words;
    }
    return sums;
}

static uint64_t combine(struct sums sums)
{
    return sums.of_words * 0x9E3779B97F4A7C15 + sums.of_sums;
}

uint64_t tts_checksum(const void *data, size_t size)
{
    return combine(add_words((struct sums){}, data, size));
}

uint64_t tts_checksum_mapped(const void *data, size_t size)
{
    enum { PIECE = 16 << 20 };
    struct sums sums = {};
    const char *at = data;
    for (; size > PIECE; at += PIECE, size -= PIECE) {
        sums = add_words(sums, at, PIECE);
        tts_pages_release(at, PIECE);
    }
    return combine(add_words(sums, at, size));
}

static enum tts_status fail(const struct tts_outfile *file, struct tts_error *err)
{
    return TTS_FAIL(err, "cannot write %s: %s", file->name, strerror(errno));
}

/* `old` describes the file that will be replaced, if there is one. */
static int open_aside(struct tts_outfile *file, const struct stat *old)
{
    if (old && access(file->name, W_OK) != 0)
        return -1;
    /* Writing to a symbolic link replaces its target, and keeps the link. */
    char *target = old ? realpath(file->name, nullptr) : nullptr;
    int length = snprintf(file->path, TTS_PATH_MAX, "%s", target ? target : file->name);
    free(target);
    if (length > TTS_PATH_MAX - 64) {
        errno = ENAMETOOLONG;
        return -1;
    }
    int folder = (int)(tts_base_name(file->path) - file->path);
    snprintf(file->aside, TTS_PATH_MAX, "%.*s.", folder, file->path);
    int fd = tts_unnamed_open(file->aside);
    file->unnamed = fd >= 0;
    snprintf(file->aside + folder, 64, ".tts-%lx-%llx.part", (long)getpid(),
             (unsigned long long)(tts_now_s() * 1e9));
    if (fd < 0)
        fd = open(file->aside, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd >= 0 && old)
        fchmod(fd, old->st_mode & 0777);
    return fd;
}

static bool is_standard(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

/* A name for a descriptor that someone else opened. If that is a file, it must not be replaced. */
static bool is_descriptor(const char *path)
{
    return strcmp(path, "/dev/stderr") == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           strncmp(path, "/proc/self/fd/", 14) == 0;
}

bool tts_outfile_is_regular(const char *path)
{
    struct stat info;
    return path && !is_standard(path) && !is_descriptor(path) &&
           (stat(path, &info) != 0 || S_ISREG(info.st_mode));
}

enum tts_status tts_outfile_open(struct tts_outfile *file, const char *path, bool binary,
                                 struct tts_error *err)
{
    bool standard = is_standard(path);
    *file = (struct tts_outfile){.name = standard ? "standard output" : path};
    struct stat info;
    if (standard)
        file->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    else if (!tts_outfile_is_regular(path))
        file->fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
    else if (stat(path, &info) == 0)
        file->fd = open_aside(file, &info);
    else
        file->fd = errno == ENOENT ? open_aside(file, nullptr) : -1;
    if (file->fd < 0) {
        fail(file, err);
        file->name = nullptr;
        return TTS_FAILED;
    }
    if (binary && isatty(file->fd)) {
        tts_outfile_close(file);
        return TTS_FAIL(err, "will not write binary data to a terminal: pipe or redirect it");
    }
    off_t origin = lseek(file->fd, 0, SEEK_CUR);
    file->seekable = origin >= 0 && !(fcntl(file->fd, F_GETFL) & O_APPEND);
    file->origin = file->seekable ? (uint64_t)origin : 0;
    if (binary)
        tts_pipe_widen(file->fd);
    return TTS_OK;
}

enum tts_status tts_outfile_write(struct tts_outfile *file, const void *data, size_t size,
                                  struct tts_error *err)
{
    if (file->memory)
        tts_buffer_add(file->memory, data, size);
    for (size_t done = 0; done < size && !file->memory;) {
        ssize_t count = write(file->fd, (const char *)data + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno == EAGAIN) /* a parent left it non-blocking */
            poll(&(struct pollfd){.fd = file->fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return fail(file, err);
    }
    file->size += size;
    return TTS_OK;
}

enum tts_status tts_outfile_patch(struct tts_outfile *file, uint64_t offset, const void *data,
                                  size_t size, struct tts_error *err)
{
    errno = ENOSPC; /* which a short write does not set */
    if (file->seekable &&
        pwrite(file->fd, data, size, (off_t)(file->origin + offset)) != (ssize_t)size)
        return fail(file, err);
    return TTS_OK;
}

enum tts_status tts_outfile_commit(struct tts_outfile *file, struct tts_error *err)
{
    if (file->memory)
        return TTS_OK;
    if (file->unnamed && !tts_unnamed_link(file->fd, file->aside))
        return fail(file, err);
    file->unnamed = false;
    int closed = close(file->fd);
    file->fd = -1;
    if (closed != 0 || (file->aside[0] && rename(file->aside, file->path) != 0))
        return fail(file, err);
    file->name = nullptr;
    return TTS_OK;
}

void tts_outfile_close(struct tts_outfile *file)
{
    if (!file->name)
        return;
    if (file->fd >= 0)
        close(file->fd);
    if (file->aside[0] && !file->unnamed)
        unlink(file->aside);
    file->name = nullptr;
}

enum tts_status tts_outfile_end(struct tts_outfile *file, enum tts_status status,
                                struct tts_error *err)
{
    if (status == TTS_OK)
        status = tts_outfile_commit(file, err);
    tts_outfile_close(file);
    return status;
}

enum tts_status tts_outfile_take(void *self, const void *data, size_t size, struct tts_error *err)
{
    return tts_outfile_write(self, data, size, err);
}

void tts_make_folders(const char *path, unsigned mode)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        char folder[TTS_PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, (mode_t)mode);
    }
}

enum tts_status tts_file_save(const char *path, const void *data, size_t size,
                              struct tts_error *err)
{
    tts_make_folders(path, 0700);
    struct tts_outfile file;
    TTS_TRY(tts_outfile_open(&file, path, true, err));
    return tts_outfile_end(&file, tts_outfile_write(&file, data, size, err), err);
}

bool tts_cache_path(char path[TTS_PATH_MAX], const char *name)
{
    char rest[TTS_PATH_MAX];
    snprintf(rest, sizeof rest, "tts/%s", name);
    return tts_user_path(path, "XDG_CACHE_HOME", ".cache", rest);
}
