/* Changes which function a shared library reaches when it calls another library. */
#ifndef TTS_BASE_IMPORTS_H
#define TTS_BASE_IMPORTS_H

/* Stands for a function of any type. */
typedef void tts_function();

/* Makes the loaded library whose path contains `path_part` call `replacement` in place of the
 * function `name`. The rest of the process still calls the real one. No other thread may be in the
 * library at the time.
 *
 * Returns what the library called before, and a second call with that undoes the first. Returns
 * null, and changes nothing, if `replacement` is null, if there is no such shared library or
 * import, or if the system does not use ELF. */
tts_function *tts_import_replace(const char *path_part, const char *name,
                                 tts_function *replacement);

#endif
