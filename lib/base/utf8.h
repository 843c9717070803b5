/* Walking UTF-8, with a short cut for ASCII. */
#ifndef TTS_BASE_UTF8_H
#define TTS_BASE_UTF8_H

#include <string.h>
#include <utf8proc.h>

#include "base/base.h"

/* Steps over one character of a NUL-terminated string. A byte that begins none gives -1. */
static inline int32_t tts_utf8_next(const char **text)
{
    int32_t c = (unsigned char)**text;
    utf8proc_ssize_t size = c < 0x80 ? 1 : utf8proc_iterate((const uint8_t *)*text, -1, &c);
    *text += size > 0 ? size : 1;
    return size > 0 ? c : -1;
}

static inline int32_t tts_first_char(const char *text)
{
    return tts_utf8_next(&text);
}

/* Steps past text, if it is there. */
static inline bool tts_skip(const char **at, const char *text)
{
    size_t size = 0;
    while (text[size] && (*at)[size] == text[size])
        size++;
    *at += text[size] ? 0 : size;
    return !text[size];
}

static inline bool tts_ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* The length of a file's name without the extension, or 0 if it lacks that. */
static inline size_t tts_stem(const char *name, const char *extension)
{
    return tts_ends_with(name, extension) ? strlen(name) - strlen(extension) : 0;
}

static inline bool tts_utf8_continues(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* Where the character before `at` begins. There must be one. */
static inline const char *tts_utf8_back(const char *at)
{
    while (tts_utf8_continues(*--at))
        ;
    return at;
}

/* How many bytes come before the first NUL or fault. */
static inline size_t tts_utf8_span(const char *text)
{
    const char *at = text;
    for (const char *next = at; tts_utf8_next(&next) > 0;)
        at = next;
    return (size_t)(at - text);
}

/* Whether c is one of the ASCII characters in set. */
static inline bool tts_is_any(int32_t c, const char *set)
{
    return c > 0 && c < 0x80 && strchr(set, c);
}

/* The same, for a set of any characters. */
static inline bool tts_is_among(int32_t c, const char *set)
{
    while (*set)
        if (tts_utf8_next(&set) == c)
            return true;
    return false;
}

static inline bool tts_is_digit(int32_t c)
{
    return c >= '0' && c <= '9';
}

static inline bool tts_is_upper(int32_t c)
{
    return c < 0x80 ? c >= 'A' && c <= 'Z' : utf8proc_category(c) == UTF8PROC_CATEGORY_LU;
}

static inline bool tts_is_lower(int32_t c)
{
    return c < 0x80 ? c >= 'a' && c <= 'z' : utf8proc_category(c) == UTF8PROC_CATEGORY_LL;
}

/* Letters of any script, with the marks that combine with them. */
static inline bool tts_is_letter(int32_t c)
{
    if (c < 0x80)
        return tts_is_lower(c | 0x20);
    utf8proc_category_t category = utf8proc_category(c);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME;
}

static inline bool tts_is_alnum(int32_t c)
{
    return tts_is_digit(c) || tts_is_letter(c);
}

static inline bool tts_word_ends(const char *at)
{
    return !tts_is_alnum(tts_first_char(at));
}

/* Of ASCII characters, in place. */
static inline void tts_replace(char *text, char from, char to)
{
    while ((text = strchr(text, from)))
        *text++ = to;
}

/* Whether the letters at the start of text are one of the words in list, ignoring case. The list is
 * in lower-case ASCII, with a space before and after each word. */
static inline bool tts_word_in(const char *text, const char *list)
{
    char word[24] = " ";
    size_t size = 1;
    for (; size < sizeof word - 2 && tts_is_lower(*text | 0x20); text++)
        word[size++] = (char)(*text | 0x20);
    word[size] = ' ';
    return size > 1 && !tts_is_letter(tts_first_char(text)) && strstr(list, word);
}

#endif
