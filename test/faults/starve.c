/* Preloaded into a program, fails its allocation number $STARVE, and makes the file $STARVED to
 * say that it got that far. It needs glibc. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *old, size_t size) __asm__("__libc_realloc");
void *real_aligned_alloc(size_t alignment, size_t size) __asm__("__libc_memalign");

static atomic_long left;

/* After the libraries' own constructors, whose faults no program can report. */
[[gnu::constructor]] static void begin()
{
    backtrace(&(void *){}, 1); /* which allocates, the first time */
    const char *number = getenv("STARVE");
    left = number ? strtol(number, nullptr, 10) : 0;
    unsetenv("STARVE"); /* children are spared */
}

/* Whether the memory is for a library that uses it unchecked, and takes no allocator of ours. */
static bool is_spared()
{
    static const char *const careless[] = {"/libespeak-ng.", "/libsoxr.",    "/libgomp.",
                                           "/libsndfile.",   "/libmp3lame.", "/libgnutls.",
                                           "/ld-linux"};
    void *callers[16];
    Dl_info caller;
    for (int i = 0, count = backtrace(callers, 16); i < count && dladdr(callers[i], &caller); i++) {
        for (size_t j = 0; j < sizeof careless / sizeof *careless; j++)
            if (strstr(caller.dli_fname, careless[j]))
                return true;
        if (!strstr(caller.dli_fname, "/starve.") && !strstr(caller.dli_fname, "/libc."))
            break;
    }
    return false;
}

static bool fails()
{
    if (--left)
        return false;
    const char *path = getenv("STARVED");
    if (path)
        close(creat(path, 0600));
    if (is_spared())
        return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return fails() ? nullptr : real_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return fails() ? nullptr : real_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return size && fails() ? nullptr : real_realloc(ptr, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return fails() ? nullptr : real_aligned_alloc(alignment, size);
}
