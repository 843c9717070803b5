/* Embeds libtts, and fails if any library in the process asks to change the locale. Its text and
 * rate bring in espeak-ng, ICU and soxr. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tts.h>

/* The loader binds every library's calls to this, in place of the C library's. */
char *setlocale(int category, const char *locale)
{
    if (locale) {
        fprintf(stderr, "the locale was set to '%s'\n", locale);
        abort();
    }
    char *(*real)(int, const char *) = (char *(*)(int, const char *))dlsym(RTLD_NEXT, "setlocale");
    return real(category, NULL);
}

int main(void)
{
    const char *text = "Good day 🙂, καλημέρα.";
    struct tts_options options = tts_options_default();
    options.rate_hz = 16000;
    struct tts_synth *synth;
    struct tts_event event;
    struct tts_error err = {""};
    enum tts_status status = tts_synth_new(&synth, &options, &err);
    if (status == TTS_OK) {
        tts_synth_push(synth, text, strlen(text));
        tts_synth_finish(synth);
    }
    while (status == TTS_OK)
        status = tts_synth_pull(synth, &event, &err);
    tts_synth_free(synth);
    fputs(err.message, stderr);
    return status == TTS_END ? EXIT_SUCCESS : EXIT_FAILURE;
}
