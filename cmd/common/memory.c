/* ICU, libxml2 and jansson carry on after a failed allocation: they drop text, hang or overrun a
 * buffer. So they are given one that ends the program. That leaves no file half written, since none
 * has its name until it is whole. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/icu.h"
#include "command.h"

/* A weak reference, so that a program with no other use for ICU does not link it. */
#pragma weak tts_icu_allocate_with

static const char *program;

void *command_realloc(void *old, size_t size)
{
    void *data = realloc(old, TTS_MAX(size, 1));
    if (!data) {
        fprintf(stderr, "%s: out of memory\n", program);
        _exit(EXIT_FAILURE);
    }
    return data;
}

void *command_malloc(size_t size)
{
    return command_realloc(nullptr, size);
}

void command_guard_memory(const char *name)
{
    program = name;
    json_set_alloc_funcs(command_malloc, free);
    if (tts_icu_allocate_with)
        tts_icu_allocate_with(command_realloc);
}
