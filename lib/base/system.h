/* What we ask of the operating system. Every call that only Linux has is in system.c, and what
 * depends on ELF is in imports.c. */
#ifndef TTS_BASE_SYSTEM_H
#define TTS_BASE_SYSTEM_H

#include "base/base.h"
#include "config.h"

enum { TTS_PATH_MAX = 4096 };

double tts_now_s();
/* The processor time that the calling thread, and the whole process, have used. */
double tts_thread_cpu_s();
double tts_process_cpu_s();
size_t tts_peak_memory_bytes();
unsigned tts_usable_cpus();
/* ARM's extension of that name. */
bool tts_cpu_has_dot_product();

struct stat;
/* When a file last changed, in nanoseconds. */
uint64_t tts_changed_ns(const struct stat *info);

/* The folder that holds the running program, where the system can tell. */
bool tts_program_folder(char path[TTS_PATH_MAX]);
/* $variable/rest, or else $HOME/fallback/rest. False if there is neither. */
bool tts_user_path(char path[TTS_PATH_MAX], const char *variable, const char *fallback,
                   const char *rest);

/* If fd is a pipe, lets it hold a few sentences, so that its two ends need not take turns. */
void tts_pipe_widen(int fd);
/* Gives back the pages of a file's mapping. They are read again if they are touched. */
void tts_pages_release(const void *data, size_t size);

/* Zeroed memory that behaves as a file's mapping does, and ends with munmap; or null. */
void *tts_pages_new(size_t size);
/* Waits for a lock on a file, among processes and threads, which lasts until the descriptor that it
 * returns is closed. -1 if there can be none. */
int tts_file_lock(const char *path);

/* For a program that runs for long. Left alone, glibc takes large blocks from its heaps once it has
 * seen one freed, and the heaps grow with the holes that those leave. */
void tts_map_large_blocks();

/* Closes that descriptor, and all above it. */
void tts_close_from(int fd);
/* A file that holds the data, and is gone when the descriptor that this returns is closed; or -1.
 */
int tts_memory_file(const void *data, size_t size);
/* The path by which an open file can be opened again. */
void tts_descriptor_path(char path[32], int fd);

/* A new file in folder that has no name, so that nothing is left if we are killed; or -1. */
int tts_unnamed_open(const char *folder);
bool tts_unnamed_link(int fd, const char *path);

/* Some libraries take long to load, so by default a run loads each only when it first needs it.
 * Their functions are called through a struct of pointers. Given a macro LIST(X) that applies X to
 * the name of each function, LIST(TTS_LIBRARY_POINTER) declares the members of that struct, and
 * TTS_LIBRARY_BIND fills it in and gives a status. With configure's --disable-lazy-load the library
 * is linked as any other is, and binding cannot fail. */
#define TTS_LIBRARY_POINTER(name) __typeof__(name) *(name);
#if TTS_LAZY_LOAD
#define TTS_LIBRARY_BIND(table, soname, LIST, err) \
    tts_library_load(soname, (const char *const[]){LIST(TTS_LIBRARY_NAME) nullptr}, table, err)
/* There are two steps because a name may be a macro, as ICU's are. */
#define TTS_LIBRARY_NAME(name) TTS_LIBRARY_QUOTE(name),
#define TTS_LIBRARY_QUOTE(name) #name
/* Loads a library for good, and stores the address of each of `names`, which ends with null. */
enum tts_status tts_library_load(const char *soname, const char *const *names, void *table,
                                 struct tts_error *err);
#else
#define TTS_LIBRARY_BIND(table, soname, LIST, err) \
    (*(table) = (__typeof__(*(table))){LIST(TTS_LIBRARY_ADDRESS)}, (void)(err), TTS_OK)
#define TTS_LIBRARY_ADDRESS(name) name,
#endif

#endif
