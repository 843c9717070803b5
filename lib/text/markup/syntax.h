/* The forms of Markdown and HTML that both the text stage and tts-book have to know. A line ends at
 * a carriage return, a newline or a NUL. */
#ifndef TTS_TEXT_MARKUP_SYNTAX_H
#define TTS_TEXT_MARKUP_SYNTAX_H

#include "base/utf8.h"

/* As for tts_word_in. */
#define TTS_VOID_ELEMENTS " br hr img wbr "
#define TTS_MARKDOWN_EXTENSIONS " markdown md mkd "

static inline const char *tts_line_end(const char *line)
{
    return line + strcspn(line, "\r\n");
}

static inline const char *tts_past_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

/* The length of the code fence that begins the line, or 0. Sets *character to its ` or ~. */
size_t tts_fence_size(const char *line, char *character);
/* The number of a table's columns, if the line is the rule under its head; or 0. */
size_t tts_count_columns(const char *line);
/* What follows the "[label]:" that opens the line; or null. */
const char *tts_after_label(const char *line);
/* Whether the text after "[label]:" is a URL, and not prose as in "[Alice]: Hello." */
bool tts_is_link_target(const char *text);

struct tts_tag {
    const char *name;
    size_t name_size;
    bool closing, has_values;
    const char *end; /* its ">"; or else the "<" or the NUL that came first */
};

/* `at` is a "<". False if no tag begins there, as with a link such as <https://example.org>. */
bool tts_scan_tag(struct tts_tag *tag, const char *at);

#endif
