/* Rules for the HTML that turns up in plain text and in Markdown. */
#include <stdio.h>
#include <stdlib.h>

#include "text/markup/markup.h"

/* Lists of elements. A heading's name is listed without its number. */
static const char blocks[] = " blockquote body br caption center dd details div dl dt figcaption "
                             "figure h hr html li ol p pre"
                             " section summary table tbody thead tr ul ";
static const char cells[] = " td th ";
static const char spans[] =
    " a abbr b big cite code del em font i img ins kbd mark q s samp small span strike strong sub"
    " sup tt u var wbr ";

static const char *const entities[][2] = {
    {"amp", "&"},    {"lt", "<"},     {"gt", ">"},     {"quot", "\""},  {"apos", "'"},
    {"nbsp", " "},   {"ensp", " "},   {"emsp", " "},   {"thinsp", " "}, {"shy", ""},
    {"ndash", "–"},  {"mdash", "—"},  {"hellip", "…"}, {"lsquo", "‘"},  {"rsquo", "’"},
    {"ldquo", "“"},  {"rdquo", "”"},  {"bdquo", "„"},  {"laquo", "«"},  {"raquo", "»"},
    {"copy", "©"},   {"reg", "®"},    {"trade", "™"},  {"deg", "°"},    {"times", "×"},
    {"divide", "÷"}, {"plusmn", "±"}, {"minus", "−"},  {"le", "≤"},     {"ge", "≥"},
    {"ne", "≠"},     {"asymp", "≈"},  {"euro", "€"},   {"pound", "£"},  {"yen", "¥"},
    {"cent", "¢"},   {"sect", "§"},   {"para", "¶"},   {"middot", "·"}, {"bull", "•"},
    {"frac12", "½"}, {"frac14", "¼"}, {"frac34", "¾"}, {"sup2", "²"},   {"sup3", "³"},
    {"micro", "µ"},  {"larr", "←"},   {"rarr", "→"},   {"szlig", "ß"},  {"aelig", "æ"},
    {"oelig", "œ"},  {"oslash", "ø"}, {"iexcl", "¡"},  {"iquest", "¿"}, {"hearts", "♥"}};
/* An entity such as "eacute" is a letter, and the name of one of these. */
static const char *const accents[][2] = {
    {"grave", "\u0300"}, {"acute", "\u0301"}, {"circ", "\u0302"}, {"tilde", "\u0303"},
    {"uml", "\u0308"},   {"ring", "\u030A"},  {"cedil", "\u0327"}};

static const char *look_up(const char *name, const char *const table[][2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *end = name;
        if (tts_skip(&end, table[i][0]) && *end == ';')
            return table[i][1];
    }
    return nullptr;
}

/* Returns false for a control character, which would be a way round the checks on the input. */
static bool decode_number(char character[8], const char *digits)
{
    bool hexadecimal = (*digits | 0x20) == 'x';
    char *end;
    unsigned long c = strtoul(hexadecimal ? digits + 1 : digits, &end, hexadecimal ? 16 : 10);
    if (*end != ';' || c < ' ' || c > 0x10FFFF || !utf8proc_codepoint_valid((int32_t)c))
        return false;
    utf8proc_encode_char(tts_is_line_break((int32_t)c) ? ' ' : (int32_t)c, (uint8_t *)character);
    return true;
}

enum tts_status tts_markup_entity(struct tts_markup *m)
{
    const char *name = m->at + 1, *end = name;
    while ((*end > 0 && tts_is_alnum(*end)) || (*end == '#' && end == name))
        end++;
    if (*end != ';' || end == name)
        return TTS_OK;
    char character[8] = "";
    const char *found = look_up(name, entities, TTS_COUNT(entities)),
               *accent = look_up(name + 1, accents, TTS_COUNT(accents));
    if (accent)
        snprintf(character, sizeof character, "%c%s", *name, accent);
    if (!found && (accent || (*name == '#' && decode_number(character, name + 1))))
        found = character;
    return found ? tts_markup_replace(m, end + 1, found) : TTS_OK;
}

enum tts_status tts_markup_comment(struct tts_markup *m)
{
    if (strncmp(m->at, "<!--", 4) != 0)
        return TTS_OK;
    const char *end = tts_markup_find(m, m->at + 2, "-->", true);
    return tts_markup_waits(m, end) || *end != '-' ? TTS_OK : tts_markup_replace(m, end + 3, "");
}

/* Whether a tag is used, and not mentioned as in "the <b> element" or "List<T>". */
static bool is_used(const struct tts_markup *m, const struct tts_tag *tag)
{
    const char *after_name = tts_past_blanks(tag->name + tag->name_size);
    if (after_name < tag->end && *after_name != '/') /* "if a <b or c> d" has no values */
        return tag->has_values && tts_is_letter(*after_name);
    if (tag->closing)
        return m->nopen_tags || !m->line_has_text || tts_markup_previous(m) > ' ';
    bool leads_word = (unsigned char)tag->end[1] > ' ' && !tts_is_any(tag->end[1], ",.;:?!)");
    return leads_word || !m->line_has_text || tts_word_in(tag->name, TTS_VOID_ELEMENTS);
}

enum tts_status tts_markup_tag(struct tts_markup *m)
{
    struct tts_tag tag;
    if (!tts_scan_tag(&tag, m->at))
        return TTS_OK;
    bool is_block = tts_word_in(tag.name, blocks), is_cell = tts_word_in(tag.name, cells);
    if (!is_block && !is_cell && !tts_word_in(tag.name, spans))
        return TTS_OK;
    const char *end = TTS_MIN(tag.end, tts_line_end(m->at));
    if (tts_markup_waits(m, end) || *end != '>' || !is_used(m, &tag))
        return TTS_OK;
    if (tag.closing && m->nopen_tags)
        m->nopen_tags--;
    else if (!tag.closing && !tts_word_in(tag.name, TTS_VOID_ELEMENTS))
        m->nopen_tags++;
    const char *said = "";
    if (is_cell || (is_block && m->is_row))
        said = m->gatherer->tokenizer.token.size && !tag.closing ? ", " : "";
    else if (is_block)
        TTS_TRY(tts_markup_end_sentence(m));
    else if (tts_word_in(tag.name, " sup ") && !tag.closing && tts_is_any(end[1], "-0123456789"))
        said = "^";
    return tts_markup_replace(m, end + 1, said);
}
