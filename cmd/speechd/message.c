#include <stdlib.h>

#include "base/utf8.h"
#include "engine/open.h"
#include "speechd/speechd.h"
#include "text/normalize.h"

/* A byte that is not UTF-8 is taken for Latin-1. XML has no place for controls. */
static int32_t next_character(const char **at)
{
    int32_t byte = (unsigned char)**at, c = tts_utf8_next(at);
    c = c < 0 ? byte : c;
    return c < ' ' || c == 0xFFFE || c == 0xFFFF ? ' ' : c;
}

static void add_escaped(struct tts_buffer *out, int32_t c)
{
    if (tts_is_any(c, "<>&\"'"))
        tts_buffer_format(out, "&#%d;", (int)c);
    else
        tts_buffer_char(out, c);
}

static int32_t read_entity(const char **at)
{
    static const char *const names[] = {"<&lt;", ">&gt;", "&&amp;", "\"&quot;", "'&apos;"};
    for (size_t i = 0; i < TTS_COUNT(names); i++)
        if (tts_skip(at, names[i] + 1))
            return names[i][0];
    const char *digits = *at;
    if (!tts_skip(&digits, "&#"))
        return next_character(at);
    char *end;
    int base = tts_skip(&digits, "x") ? 16 : 10;
    long c = strtol(digits, &end, base);
    if (c < ' ' || c > 0x10FFFF || (c >= 0xD800 && c < 0xE000) || c == 0xFFFE || c == 0xFFFF ||
        *end != ';')
        return next_character(at);
    *at = end + 1;
    return (int32_t)c;
}

/* Returns the end of the tag that begins with the "<" at `at`, or null if it is not a tag. */
static const char *tag_end(const char *at)
{
    const char *end = at + 1 + strcspn(at + 1, "<>");
    bool has_name = tts_is_any(at[1], "/?!") || tts_is_lower(at[1] | 0x20);
    return *end == '>' && has_name ? end + 1 : nullptr;
}

/* Writes SSML with only the text and marks. Returns the text if it is one character, or 0. */
static int32_t strip_markup(struct tts_buffer *out, const char *at)
{
    enum { NAME_MAX_BYTES = 128 };
    int32_t c = 0;
    size_t count = 0;
    tts_buffer_string(out, "<speak>");
    while (*at) {
        const char *end = *at == '<' ? tag_end(at) : nullptr, *name = at;
        if (!end) {
            c = read_entity(&at);
            add_escaped(out, c);
            count++;
            continue;
        }
        if (tts_skip(&name, "<mark name=") && tts_is_any(*name, "\"'") &&
            end - name < NAME_MAX_BYTES) {
            tts_buffer_string(out, "<mark name=\"");
            for (char quote = *name++; name < end - 1 && *name != quote;)
                add_escaped(out, read_entity(&name));
            tts_buffer_string(out, "\"/>");
        } else if (tts_word_in(at + 1 + (at[1] == '/'), " break p s ")) {
            tts_buffer_string(out, " ");
        }
        at = end;
    }
    tts_buffer_string(out, "</speak>");
    return count == 1 ? c : 0;
}

/* Parses the SSML in advance, since an error during synthesis would cut the speech off halfway. */
static bool is_readable(const char *ssml)
{
    struct tts_setup setup = {.options = tts_options_default()};
    setup.options.language = "en";
    setup.options.ssml = setup.options.no_user_lexicon = setup.options.skip_missing_voices = true;
    struct tts_stage *stage = nullptr;
    struct tts_error ignored;
    bool readable = tts_setup_open(&setup, TTS_NEEDS_LEXICON, &ignored) == TTS_OK &&
                    tts_stage_new(&stage, &tts_normalizer, &setup, &ignored) == TTS_OK &&
                    tts_stage_run(stage, ssml, strlen(ssml), nullptr, nullptr, &ignored) == TTS_OK;
    tts_stage_free(stage);
    tts_setup_close(&setup, TTS_NEEDS_LEXICON);
    return readable;
}

/* Adds the name of a key, such as "shift_a" or "kp-enter". */
static void add_key(struct tts_buffer *out, const char *at)
{
    while (*at) {
        const char *end = at;
        next_character(&end);
        bool single_char = !*end || tts_is_any(*end, "_-");
        tts_buffer_string(out, single_char ? "<say-as interpret-as=\"characters\">" : "");
        if (tts_skip(&at, "kp-")) {
            tts_buffer_string(out, "keypad ");
            continue;
        }
        do
            add_escaped(out, next_character(&at));
        while (*at && !tts_is_any(*at, "_-"));
        tts_buffer_string(out, single_char ? "</say-as> " : " ");
        if (*at)
            at++;
    }
}

int32_t tts_message_to_ssml(struct tts_buffer *out, enum tts_message_kind kind, const char *body)
{
    if (kind == TTS_MESSAGE_SPEAK) {
        int32_t single_char = strip_markup(out, body);
        if (!single_char && tts_utf8_span(body) == strlen(body) && is_readable(body)) {
            tts_buffer_cut(out, 0);
            tts_buffer_string(out, body);
        }
        return single_char;
    }
    const char *rest = strcmp(body, "space") == 0 ? " " : body;
    int32_t first = *rest ? next_character(&rest) : ' ';
    tts_buffer_string(out, "<speak>");
    if (*rest)
        add_key(out, body);
    else
        add_escaped(out, first);
    tts_buffer_string(out, "</speak>");
    return *rest ? 0 : first;
}
