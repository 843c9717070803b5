/* The text is searched where it lies, so there is nothing to load. */
#include "g2p/en/dictionary.h"

#include <stdio.h>
#include <string.h>

/* Sorted lines of a word, its American sounds and its British sounds, parted by tabs. Empty fields
 * at the end are left out, and British sounds that are the same are written as an equals sign. */
static const char lines[] = {
#embed "english/dictionary.tsv" suffix(, 0)
};

static size_t field_size(const char *field)
{
    return strcspn(field, "\t\n");
}

/* At the end of the line, that is an empty one. */
static const char *next_field(const char *field)
{
    field += field_size(field);
    return *field == '\t' ? field + 1 : field;
}

/* The word's line; or null. */
static const char *find_line(const char *word, size_t size)
{
    /* Each of these is always the start of a line. */
    const char *low = lines, *high = lines + sizeof lines - 1;
    while (low < high) {
        const char *line = low + (high - low) / 2;
        while (line > low && line[-1] != '\n')
            line--;
        int order = strncmp(line, word, size);
        if (order == 0 && field_size(line) == size)
            return line;
        if (order < 0)
            low = strchr(line, '\n') + 1;
        else
            high = line;
    }
    return nullptr;
}

bool tts_dictionary_find(char sounds[TTS_SOUNDS_SIZE], const char *word, size_t size, bool american)
{
    *sounds = '\0';
    const char *line = find_line(word, size);
    if (!line)
        return false;
    const char *field = next_field(line), *british = next_field(field);
    if (!american && *british != '=')
        field = british;
    if (field_size(field))
        snprintf(sounds, TTS_SOUNDS_SIZE, "%.*s", (int)field_size(field), field);
    return true;
}
