#define _GNU_SOURCE
#include "base/system.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/auxv.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

static double clock_s(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double tts_now_s()
{
    return clock_s(CLOCK_MONOTONIC);
}

double tts_process_cpu_s()
{
    return clock_s(CLOCK_PROCESS_CPUTIME_ID);
}

double tts_thread_cpu_s()
{
    return clock_s(CLOCK_THREAD_CPUTIME_ID);
}

size_t tts_peak_memory_bytes()
{
    /* On Linux getrusage also counts the process that forked us, which may be far larger. */
    size_t kib = 0;
    FILE *status = fopen("/proc/self/status", "r");
    if (status) {
        for (char line[256]; !kib && fgets(line, sizeof line, status);)
            if (strncmp(line, "VmHWM:", 6) == 0)
                kib = strtoul(line + 6, nullptr, 10);
        fclose(status);
        return kib * 1024;
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (size_t)usage.ru_maxrss;
#else
    return (size_t)usage.ru_maxrss * 1024;
#endif
}

unsigned tts_usable_cpus()
{
#ifdef __linux__
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) == 0)
        return (unsigned)CPU_COUNT(&set);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

uint64_t tts_changed_ns(const struct stat *info)
{
    return (uint64_t)info->st_ctim.tv_sec * 1000000000 + (uint64_t)info->st_ctim.tv_nsec;
}

bool tts_program_folder(char path[TTS_PATH_MAX])
{
    ssize_t size = readlink("/proc/self/exe", path, TTS_PATH_MAX - 1);
    while (size > 0 && path[--size] != '/')
        ;
    if (size <= 0)
        return false;
    path[size] = '\0';
    return true;
}

bool tts_user_path(char path[TTS_PATH_MAX], const char *variable, const char *fallback,
                   const char *rest)
{
    const char *base = getenv(variable), *home = getenv("HOME");
    if (base && base[0] == '/')
        return snprintf(path, TTS_PATH_MAX, "%s/%s", base, rest) < TTS_PATH_MAX;
    return home && home[0] == '/' &&
           snprintf(path, TTS_PATH_MAX, "%s/%s/%s", home, fallback, rest) < TTS_PATH_MAX;
}

void tts_pipe_widen([[maybe_unused]] int fd)
{
#ifdef F_SETPIPE_SZ
    fcntl(fd, F_SETPIPE_SZ, 1 << 20);
#else
#endif
}

void tts_pages_release(const void *data, size_t size)
{
    size_t skew = (uintptr_t)data % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)data - skew, size + skew, MADV_DONTNEED);
}

void *tts_pages_new(size_t size)
{
    void *data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return data == MAP_FAILED ? nullptr : data;
}

int tts_file_lock(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd >= 0)
        flock(fd, LOCK_EX);
    return fd;
}

void tts_map_large_blocks()
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
    mallopt(M_TRIM_THRESHOLD, 2 << 20); /* so that a heap does not shrink and grow for each text */
#endif
}

void tts_close_from(int fd)
{
#ifdef __APPLE__
    for (int end = getdtablesize(); fd < end; fd++)
        close(fd);
#else
    closefrom(fd);
#endif
}

void tts_descriptor_path(char path[32], int fd)
{
#ifdef __linux__
    snprintf(path, 32, "/proc/self/fd/%d", fd);
#else
    snprintf(path, 32, "/dev/fd/%d", fd);
#endif
}

int tts_memory_file(const void *data, size_t size)
{
#ifdef __linux__
    int fd = memfd_create("tts", MFD_CLOEXEC);
#else
    FILE *file = tmpfile();
    int fd = file ? dup(fileno(file)) : -1;
    if (file)
        fclose(file);
#endif
    if (fd >= 0 && pwrite(fd, data, size, 0) != (ssize_t)size) {
        close(fd);
        return -1;
    }
    return fd;
}

int tts_unnamed_open([[maybe_unused]] const char *folder)
{
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0)
        return open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
#endif
    return -1;
}

bool tts_unnamed_link(int fd, const char *path)
{
    char own[32];
    tts_descriptor_path(own, fd);
    return linkat(AT_FDCWD, own, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

#if TTS_LAZY_LOAD
enum tts_status tts_library_load(const char *soname, const char *const *names, void *table,
                                 struct tts_error *err)
{
    void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return TTS_FAIL(err, "%s", dlerror());
    for (size_t i = 0; names[i]; i++) {
        void *function = dlsym(library, names[i]);
        if (!function)
            return TTS_FAIL(err, "%s has no function %s", soname, names[i]);
        memcpy((char *)table + i * sizeof function, &function, sizeof function);
    }
    return TTS_OK;
}
#endif

bool tts_cpu_has_dot_product()
{
#if defined __ARM_FEATURE_DOTPROD
    return true;
#elif defined __aarch64__ && defined __linux__
    return getauxval(AT_HWCAP) & HWCAP_ASIMDDP;
#else
    return false;
#endif
}
