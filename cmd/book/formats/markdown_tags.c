/* Decides which angle brackets in Markdown are HTML. Left alone, md4c would drop List<String> or
 * <Enter>, and a mention of <script> would swallow the rest of the book. A tag counts as markup if
 * it is closed, or if it is a standard HTML tag that is used as one. */
#include <gumbo.h>
#include <strings.h>

#include "base/utf8.h"
#include "book/readers.h"

/* Elements whose content is not displayed. */
#define HIDDEN_CONTENT                                                               \
    " datalist head iframe noembed noframes plaintext script select style template " \
    "textarea title xmp "
#define SELDOM_CLOSED " dd dt li p td th tr "

/* How many of the tags that are still open are searched for the one that a tag closes. */
enum { PAIRING_REACH = 64 };

struct tag {
    const char *begin, *name;
    size_t name_size, paragraph;
    bool closing, opens_line, ends_line, is_markup;
};

/* As tts_scan_tag, and settles what can be told from the tag alone. */
static bool read_tag(struct tag *tag, const char *at)
{
    struct tts_tag form;
    if (!tts_scan_tag(&form, at))
        return false;
    tag->name = form.name;
    tag->name_size = form.name_size;
    tag->closing = form.closing;
    const char *end = form.end, *next = end + (*end == '>');
    next += strspn(next, " \t");
    tag->ends_line = *end == '>' && (!*next || *next == '\n');
    if (*end != '>' || tts_word_in(tag->name, HIDDEN_CONTENT) ||
        gumbo_tagn_enum(tag->name, (unsigned)tag->name_size) == GUMBO_TAG_UNKNOWN)
        return true;
    bool among_tags = tag->opens_line || tag->begin[-1] == '>';
    tag->is_markup = tts_word_in(tag->name, TTS_VOID_ELEMENTS) || form.has_values ||
                     (among_tags && tts_word_in(tag->name, SELDOM_CLOSED)) ||
                     (tts_is_lower(*tag->name) && tag->opens_line && tag->ends_line);
    return true;
}

static bool are_pair(const struct tag *opening, const struct tag *closing)
{
    if (tts_word_in(opening->name, " title ")) /* which is of use only inside a picture */
        return !opening->opens_line && opening->begin[-1] == '>';
    if (tts_word_in(opening->name, HIDDEN_CONTENT))
        return opening->opens_line && closing->ends_line &&
               (closing->opens_line || opening->paragraph == closing->paragraph);
    return opening->is_markup || opening->opens_line || opening->begin[-1] == '>' ||
           opening->paragraph == closing->paragraph;
}

/* `open` has the numbers of the tags that are not yet closed. */
static void add_tag(struct tts_buffer *tags, struct tts_buffer *open, struct tag tag)
{
    size_t *numbers = (size_t *)open->data, nopen = open->size / sizeof *numbers;
    for (size_t i = nopen; tag.closing && i-- && nopen - i <= PAIRING_REACH;) {
        struct tag *opening = (struct tag *)tags->data + numbers[i];
        if (opening->name_size == tag.name_size &&
            strncasecmp(opening->name, tag.name, tag.name_size) == 0) {
            if (are_pair(opening, &tag))
                opening->is_markup = tag.is_markup = true;
            memmove(numbers + i, numbers + i + 1, (nopen - i - 1) * sizeof *numbers);
            tts_buffer_cut(open, open->size - sizeof *numbers);
            break;
        }
    }
    size_t number = tags->size / sizeof tag;
    tts_buffer_add(tags, &tag, sizeof tag);
    if (!tag.closing && !tags->failed && !tts_word_in(tag.name, TTS_VOID_ELEMENTS))
        tts_buffer_add(open, &number, sizeof number);
}

/* A comment that opens a line runs to its end, wherever that is, so it needs to have one. `*end`
 * keeps the next end that was found, or the end of the text. */
static bool is_whole_comment(const char *at, const char **end)
{
    if (!tts_skip(&at, "<!--"))
        return false;
    if (*end < at) {
        const char *found = strstr(at, "-->");
        *end = found ? found : at + strlen(at);
    }
    return **end;
}

static void find_tags(struct tts_buffer *tags, const char *text)
{
    struct tts_buffer open = {};
    const char *comment_end = text;
    size_t paragraph = 0;
    bool opens_line = true;
    for (const char *at = text; *at; at++) {
        struct tag tag = {at, .paragraph = paragraph, .opens_line = opens_line};
        bool link_target = at - text > 1 && at[-2] == ']' && at[-1] == '(';
        if (*at == '\\' && tts_is_any(at[1], "\\<"))
            at++;
        else if (*at == '<' && tts_is_any(at[1], "!?") && !is_whole_comment(at, &comment_end))
            tts_buffer_add(tags, &tag, sizeof tag);
        else if (*at == '<' && !link_target && read_tag(&tag, at))
            add_tag(tags, &open, tag);
        if (*at == '\n' && opens_line) /* a blank line */
            paragraph++;
        opens_line = *at == '\n' || (opens_line && tts_is_any(*at, " \t"));
    }
    tags->failed |= open.failed;
    tts_buffer_free(&open);
}

void tts_markdown_shield_text(struct tts_buffer *out, const char *text)
{
    struct tts_buffer tags = {};
    find_tags(&tags, text);
    const struct tag *tag = (const struct tag *)tags.data;
    for (size_t i = 0; i < tags.size / sizeof *tag; i++) {
        if (tag[i].is_markup)
            continue;
        tts_buffer_add(out, text, (size_t)(tag[i].begin - text));
        tts_buffer_string(out, TTS_SHIELDED_BRACKET);
        text = tag[i].begin + 1;
    }
    tts_buffer_string(out, text);
    out->failed |= tags.failed;
    tts_buffer_free(&tags);
}
