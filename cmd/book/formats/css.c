#include "book/formats/css.h"

#include <stdio.h>
#include <strings.h>

#include "base/utf8.h"

enum property { DISPLAY, VISIBILITY, FLOAT, LIST_STYLE, FONT_STYLE, FONT_WEIGHT, NPROPERTIES };
enum { SELECTOR_MAX = 128 };

/* A value for each property, with its priority in the cascade, which is 0 if it is not set. */
struct rule {
    struct setting {
        uint64_t priority;
        int value;
    } properties[NPROPERTIES];
};

/* The parts of a priority (CSS specificity and origin). The low bits hold the rule's number. */
constexpr uint64_t BY_SHEET = 1ull << 26;
constexpr uint64_t BY_TAG = 1ull << 32;
constexpr uint64_t BY_CLASS = 1ull << 33;
constexpr uint64_t BY_ID = 1ull << 34;
constexpr uint64_t BY_ATTRIBUTE = 1ull << 35;
constexpr uint64_t IMPORTANT = 1ull << 36;

#define SPACE " \t\r\n\f"

/* Past white space and comments. */
static const char *skip_space(const char *at)
{
    for (;;) {
        at += strspn(at, SPACE);
        if (tts_skip(&at, "/*"))
            while (*at && !tts_skip(&at, "*/"))
                at++;
        else if (!tts_skip(&at, "<!--") && !tts_skip(&at, "-->") && !tts_skip(&at, "\uFEFF"))
            return at;
    }
}

/* The first of `stops` that is in no comment, string or brackets; or the end of the text. */
static const char *find_stop(const char *at, const char *stops)
{
    size_t depth = 0;
    for (at = skip_space(at); *at && (depth || !tts_is_any(*at, stops)); at = skip_space(at)) {
        char c = *at++;
        if (tts_is_any(c, "{(["))
            depth++;
        else if (tts_is_any(c, "})]") && depth)
            depth--;
        else if (c == '\\' && *at)
            at++;
        else if (tts_is_any(c, "\"'"))
            while (*at && *at != '\n' && *at++ != c)
                if (at[-1] == '\\' && *at)
                    at++;
    }
    return at;
}

static bool is_word(const char *at, const char *word)
{
    size_t size = strlen(word);
    return strncasecmp(at, word, size) == 0 && (!at[size] || tts_is_any(at[size], SPACE ":;}!/"));
}

/* Sets a property, unless it has been set with a higher priority. */
static void declare(struct rule *rule, size_t property, int value, uint64_t priority)
{
    if (priority >= rule->properties[property].priority)
        rule->properties[property] = (struct setting){priority, value};
}

static void overlay(struct rule *onto, const struct rule *rule, uint64_t priority)
{
    for (size_t i = 0; rule && i < NPROPERTIES; i++)
        if (rule->properties[i].priority)
            declare(onto, i, rule->properties[i].value, rule->properties[i].priority + priority);
}

static int display_of(const char *value)
{
    if (is_word(value, "none"))
        return TTS_DISPLAY_NONE;
    if (is_word(value, "inline"))
        return TTS_DISPLAY_INLINE;
    return tts_word_in(value, " block flex flow grid list table ") ? TTS_DISPLAY_BLOCK : 0;
}

static bool is_bold(const char *weight)
{
    return tts_word_in(weight, " bold bolder ") ||
           (tts_is_any(*weight, "6789") && weight[1] == '0');
}

/* Reads up to a closing brace, or the end. */
static struct rule read_declarations(const char *at)
{
    struct rule rule = {};
    for (const char *end; *(at = skip_space(at)) && *at != '}'; at = end + (*end == ';')) {
        end = find_stop(at, ";}");
        const char *colon = memchr(at, ':', (size_t)(end - at));
        if (!colon)
            continue;
        const char *value = skip_space(colon + 1);
        uint64_t priority = memchr(colon, '!', (size_t)(end - colon)) ? IMPORTANT : 1;
        if (is_word(at, "display"))
            declare(&rule, DISPLAY, display_of(value), priority);
        else if (is_word(at, "visibility"))
            declare(&rule, VISIBILITY, is_word(value, "hidden"), priority);
        else if (is_word(at, "float"))
            declare(&rule, FLOAT, !is_word(value, "none"), priority);
        else if (is_word(at, "list-style") || is_word(at, "list-style-type"))
            declare(&rule, LIST_STYLE, is_word(value, "none"), priority);
        else if (is_word(at, "font-style"))
            declare(&rule, FONT_STYLE, tts_word_in(value, " italic oblique "), priority);
        else if (is_word(at, "font-weight"))
            declare(&rule, FONT_WEIGHT, is_bold(value), priority);
    }
    return rule;
}

/* Complex selectors are stored too, but no element ever looks them up. */
static void add_rule(struct tts_stylesheet *sheet, const char *selector, const char *end,
                     const struct rule *rule)
{
    size_t size = strcspn(selector, SPACE ",{/");
    if (size >= SELECTOR_MAX || skip_space(selector + size) != end)
        return;
    char key[SELECTOR_MAX];
    snprintf(key, sizeof key, "%.*s", (int)size, selector);
    for (char *at = key; *at && !tts_is_any(*at, ".#"); at++)
        if (*at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
    const xmlChar *name = BAD_CAST key + (key[0] == '*' && key[1]);
    if (!sheet->rules)
        sheet->rules = xmlHashCreate(0);
    struct rule *kept = sheet->rules ? xmlHashLookup(sheet->rules, name) : nullptr;
    if (!kept && sheet->rules && (kept = xmlMalloc(sizeof *kept))) {
        *kept = (struct rule){};
        if (xmlHashAddEntry(sheet->rules, name, kept) != 0) {
            xmlFree(kept);
            kept = nullptr;
        }
    }
    if (kept)
        overlay(kept, rule, ++sheet->nrules);
    else
        sheet->failed = true;
}

bool tts_css_is_for_screen(const char *media, size_t size)
{
    const char *end = media + size;
    bool fits = skip_space(media) >= end;
    for (const char *at = media; !fits && (at = skip_space(at)) < end; at = find_stop(at, ",{")) {
        at = skip_space(at + (*at == ','));
        const char *rest = skip_space(at + strcspn(at, SPACE ",{"));
        fits = tts_word_in(at, " all screen speech ") && (rest >= end || *rest == ',');
    }
    return fits;
}

static bool sets_any_property(const struct rule *rule)
{
    for (size_t i = 0; i < NPROPERTIES; i++)
        if (rule->properties[i].priority)
            return true;
    return false;
}

void tts_stylesheet_add(struct tts_stylesheet *sheet, const char *css)
{
    for (const char *at = css; *(at = skip_space(at));) {
        const char *open = find_stop(at, *at == '@' ? "{;}" : "{}"), *media = at;
        /* The rules inside a block for screens are read as if they stood outside it. */
        if (*open != '{' ||
            (tts_skip(&media, "@media") && tts_css_is_for_screen(media, (size_t)(open - media)))) {
            at = *open ? open + 1 : open;
            continue;
        }
        struct rule rule = *at == '@' ? (struct rule){} : read_declarations(open + 1);
        while (sets_any_property(&rule) && at < open) {
            const char *end = find_stop(at, ",{");
            add_rule(sheet, at, end, &rule);
            at = skip_space(end + 1);
        }
        at = find_stop(open + 1, "}");
        tts_skip(&at, "}");
    }
}

static void apply(struct rule *found, const struct tts_stylesheet *sheet, const char *tag,
                  const char *sign, const char *name, size_t size, uint64_t priority)
{
    char key[SELECTOR_MAX];
    if ((size_t)snprintf(key, sizeof key, "%s%s%.*s", tag, sign, (int)size, name) < sizeof key)
        overlay(found, xmlHashLookup(sheet->rules, BAD_CAST key), priority);
}

static void apply_sheet(struct rule *found, const struct tts_stylesheet *sheet,
                        const xmlNode *element, uint64_t priority)
{
    const char *tag = tts_xml_name(element), *id = tts_xml_attribute(element, "id");
    overlay(found, xmlHashLookup(sheet->rules, BAD_CAST tag), priority + BY_TAG);
    for (const char *at = tts_xml_attribute(element, "class"); *(at += strspn(at, SPACE));) {
        size_t size = strcspn(at, SPACE);
        apply(found, sheet, "", ".", at, size, priority + BY_CLASS);
        apply(found, sheet, tag, ".", at, size, priority + BY_CLASS + BY_TAG);
        at += size;
    }
    if (*id) {
        apply(found, sheet, "", "#", id, strlen(id), priority + BY_ID);
        apply(found, sheet, tag, "#", id, strlen(id), priority + BY_ID + BY_TAG);
    }
}

struct tts_style tts_style_of(const struct tts_stylesheet *const *sheets, const xmlNode *element)
{
    struct rule found = {}, own = read_declarations(tts_xml_attribute(element, "style"));
    overlay(&found, &own, BY_ATTRIBUTE);
    for (size_t i = 0; sheets[i]; i++)
        if (sheets[i]->rules)
            apply_sheet(&found, sheets[i], element, i * BY_SHEET);
    int display =
        found.properties[VISIBILITY].value ? TTS_DISPLAY_NONE : found.properties[DISPLAY].value;
    return (struct tts_style){
        display, found.properties[FLOAT].value, found.properties[LIST_STYLE].value,
        found.properties[FONT_STYLE].value || found.properties[FONT_WEIGHT].value};
}

void tts_stylesheet_free(struct tts_stylesheet *sheet)
{
    xmlHashFree(sheet->rules, xmlHashDefaultDeallocator);
    *sheet = (struct tts_stylesheet){};
}
