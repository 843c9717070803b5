/* The text is searched where it lies, so there is nothing to load. */
#include "g2p/en/dictionary.h"

#include <stdio.h>
#include <string.h>

#include "base/base.h"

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

bool tts_dictionary_has_form(const char *word, size_t size)
{
    /* An ending, and what it takes the place of. */
    static const char *const endings[][2] = {
        {"s", ""},    {"es", ""},     {"ies", "y"},  {"ed", ""},   {"ed", "e"},
        {"ied", "y"}, {"ing", ""},    {"ing", "e"},  {"ings", ""}, {"ings", "e"},
        {"est", ""},  {"est", "e"},   {"iest", "y"}, {"ly", ""},   {"ily", "y"},
        {"ness", ""}, {"iness", "y"}, {"less", ""},  {"like", ""}};
    enum { SHORTEST_STEM = 3, STEM_SIZE = 64 };
    if (find_line(word, size))
        return true;
    for (size_t i = 0; i < TTS_COUNT(endings) && size < STEM_SIZE; i++) {
        const char *ending = endings[i][0];
        size_t nkept = size - TTS_MIN(size, strlen(ending));
        if (nkept < SHORTEST_STEM || memcmp(word + nkept, ending, strlen(ending)) != 0)
            continue;
        char stem[STEM_SIZE];
        snprintf(stem, sizeof stem, "%.*s%s", (int)nkept, word, endings[i][1]);
        bool is_doubled = word[nkept - 1] == word[nkept - 2]; /* as in "stopped" */
        if (find_line(stem, strlen(stem)) || (is_doubled && find_line(word, nkept - 1)))
            return true;
    }
    return false;
}
