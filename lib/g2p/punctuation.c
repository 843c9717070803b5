#include "g2p/punctuation.h"

#include "base/utf8.h"
#include "stream/ipa.h"

enum { DASH = 0x2014, ELLIPSIS = 0x2026 };

/* Adds a mark, unless it is there already or there is no room. */
static void add_once(char *marks, size_t capacity, const char *mark)
{
    size_t size = strlen(marks);
    if (!strstr(marks, mark) && size + strlen(mark) < capacity)
        memcpy(marks + size, mark, strlen(mark) + 1);
}

const char *tts_strip_openers(const char *word, const char *end, struct tts_word_marks *marks)
{
    char *before = marks->enclosure.before;
    while (word < end && strncmp(word, "[[", 2) != 0 &&
           tts_is_among(tts_first_char(word), "\"“„«‘([{")) {
        bool bracket = tts_is_any(tts_utf8_next(&word), "([{");
        add_once(before, sizeof marks->enclosure.before, bracket ? "(" : TTS_QUOTE_OPEN);
    }
    return word;
}

/* Takes the punctuation off the end of a word, and returns the symbol for it, or 0. */
static char strip_mark(const char *word, const char **end)
{
    char mark = 0;
    while (*end > word) {
        const char *last = tts_utf8_back(*end);
        int32_t c = tts_first_char(last);
        utf8proc_category_t category = utf8proc_category(c);
        if (c == ELLIPSIS || (c == '.' && mark == '.'))
            mark = ','; /* an ellipsis */
        else if (c == DASH)
            mark = mark ? mark : ';';
        else if (tts_is_any(c, ",;:.!?"))
            mark = mark && c != '?' && c != '!' ? mark : (char)c;
        else if (!tts_is_any(c, "\"'") && category != UTF8PROC_CATEGORY_PE &&
                 category != UTF8PROC_CATEGORY_PF)
            break;
        *end = last;
    }
    return mark;
}

/* Writes the marks in their order, with one form for each kind of quote and of bracket. */
static void copy_marks(char *out, size_t capacity, const char *at, const char *end)
{
    while (at < end) {
        size_t ndots = strspn(at, ".");
        int32_t c = tts_utf8_next(&at);
        if (ndots > 1 || c == ELLIPSIS) {
            add_once(out, capacity, "…");
            at += ndots ? ndots - 1 : 0;
        } else if (c == DASH) {
            add_once(out, capacity, "—");
        } else if (tts_is_any(c, ",;:.!?")) {
            add_once(out, capacity, (char[]){(char)c, '\0'});
        } else if (utf8proc_category(c) == UTF8PROC_CATEGORY_PE) {
            add_once(out, capacity, ")");
        } else if (c != '\'') { /* which is more often an apostrophe */
            add_once(out, capacity, TTS_QUOTE_CLOSE);
        }
    }
}

const char *tts_strip_ending(const char *word, const char *end, bool all_punctuation,
                             struct tts_word_marks *marks)
{
    const char *first = end;
    char mark = strip_mark(word, &first);
    if (!all_punctuation)
        marks->ending[0] = mark;
    else if (mark)
        copy_marks(marks->ending, sizeof marks->ending, first, end);
    else
        copy_marks(marks->enclosure.after, sizeof marks->enclosure.after, first, end);
    return first;
}
