/* Reads TeX's mathematics. A command that it does not know is said by its name, which is right for
 * the Greek letters and for most functions. */
#include <stdio.h>

#include "base/utf8.h"
#include "text/markup/formula.h"

enum { DEPTH_MAX = 32, NAME_SIZE = 32 };

/* Lists of commands, in which case counts. */
static const char fractions[] = " cfrac dfrac frac tfrac ", binomials[] = " binom dbinom ",
                  texts[] = " mathrm mbox operatorname text textbf textit textrm texttt ",
                  accents[] = " bar dot hat overline tilde vec ",
                  unspoken_with_argument[] = " begin color end hspace label phantom tag ",
                  unspoken[] = " ! , : ; Big Bigg big bigg bigl bigr bm boldsymbol boxed cancel"
                               " displaystyle left limits mathbb mathbf mathcal mathit mathsf qquad"
                               " quad right underline ";

static const char *const signs[][2] = {
#include "text/markup/tex_signs.def"
};

/* A part of a formula. */
struct span {
    const char *begin, *end;
};

/* One token, with the arguments that it takes. */
struct atom {
    struct span token, option, arguments[2];
    char command[NAME_SIZE]; /* its name between spaces; or "?" if the token is no command */
};

static const char *past_spaces(const char *at, const char *end)
{
    while (at < end && tts_is_any(*at, " \t\r\n~&"))
        at++;
    return at;
}

static const char *group_end(const char *at, const char *end, char opener, char closer)
{
    for (int depth = 0; at < end; at++) {
        if (*at == '\\' && at + 1 < end)
            at++;
        else if (*at == opener)
            depth++;
        else if (*at == closer && --depth == 0)
            return at + 1;
    }
    return end;
}

static const char *number_end(const char *at, const char *end)
{
    for (const char *next = at; next < end && tts_is_digit(*next);) {
        at = ++next;
        if (!tts_skip(&next, ".") && !tts_skip(&next, "{,}") && next[0] == ',' &&
            strspn(next + 1, "0123456789") == 3)
            next++;
    }
    return at;
}

/* Takes a group in braces, a command or a character from the front of `rest`. */
static struct span take_token(struct span *rest)
{
    const char *begin = past_spaces(rest->begin, rest->end), *at = begin;
    if (at < rest->end && *at == '{') {
        at = group_end(at, rest->end, '{', '}');
    } else if (at < rest->end && tts_utf8_next(&at) == '\\' && at < rest->end) {
        bool is_word = tts_is_lower(tts_utf8_next(&at) | 0x20);
        while (is_word && at < rest->end && tts_is_lower(*at | 0x20))
            at++;
    }
    rest->begin = at;
    return (struct span){begin, at};
}

static bool begins_with(struct span span, char c)
{
    const char *first = past_spaces(span.begin, span.end);
    return first < span.end && *first == c;
}

static bool is_empty(struct span span)
{
    return past_spaces(span.begin, span.end) == span.end;
}

/* Without its braces or brackets, if it has them. */
static struct span inside(struct span span)
{
    bool enclosed = span.end - span.begin > 1 && tts_is_any(*span.begin, "{[");
    return enclosed ? (struct span){span.begin + 1, span.end - 1} : span;
}

static struct atom take_atom(struct span *rest)
{
    struct atom atom = {take_token(rest), .command = "?"};
    if (!is_empty(atom.token) && tts_is_digit(*atom.token.begin))
        rest->begin = atom.token.end = number_end(atom.token.begin, rest->end);
    if (!begins_with(atom.token, '\\'))
        return atom;
    snprintf(atom.command, sizeof atom.command, " %.*s ",
             (int)(atom.token.end - atom.token.begin - 1), atom.token.begin + 1);
    bool is_root = strcmp(atom.command, " sqrt ") == 0;
    if (is_root && rest->begin < rest->end && *rest->begin == '[') {
        atom.option = (struct span){rest->begin, group_end(rest->begin, rest->end, '[', ']')};
        rest->begin = atom.option.end;
    }
    bool takes_two = strstr(fractions, atom.command) || strstr(binomials, atom.command);
    if (takes_two || is_root || strstr(texts, atom.command) || strstr(accents, atom.command) ||
        strstr(unspoken_with_argument, atom.command))
        atom.arguments[0] = take_token(rest);
    if (takes_two)
        atom.arguments[1] = take_token(rest);
    return atom;
}

/* The sign of an operator that is written as a command; or null. */
static const char *sign_of(const struct atom *atom)
{
    for (size_t i = 0; i < TTS_COUNT(signs); i++)
        if (strstr(signs[i][0], atom->command))
            return signs[i][1];
    return nullptr;
}

static enum tts_part_kind kind_of(const void *part)
{
    struct span rest = *(const struct span *)part;
    struct atom atom = take_atom(&rest);
    if (begins_with(rest, '_')) { /* a subscript belongs to its symbol */
        take_token(&rest);
        take_token(&rest);
    }
    if (!is_empty(rest) || atom.arguments[1].begin)
        return TTS_PART_COMPOUND;
    if (begins_with(atom.token, '{'))
        return kind_of((struct span[]){inside(atom.token)});
    return sign_of(&atom) ? TTS_PART_OPERATOR : TTS_PART_SINGLE;
}

/* Adds it as it stands, but for braces and backslashes. */
static void add_text(const struct tts_formula *f, struct span text)
{
    tts_formula_space(f);
    for (const char *at = text.begin; at < text.end; at++)
        if (!tts_is_any(*at, "{}\\$"))
            tts_buffer_add(f->out, tts_is_any(*at, "~_") ? " " : at, 1);
}

static void write_command(const struct tts_formula *f, const struct atom *atom)
{
    const struct span *arguments = atom->arguments;
    const char *command = atom->command, *name = command + 1;
    char word[NAME_SIZE];
    if (strncmp(name, "var", 3) == 0) /* another shape of a Greek letter */
        name += 3;
    snprintf(word, sizeof word, "%.*s", (int)strcspn(name, " "), name);
    if (sign_of(atom)) {
        tts_formula_sign(f, sign_of(atom));
    } else if (strstr(fractions, command)) {
        tts_formula_fraction(f, &arguments[0], &arguments[1]);
    } else if (strstr(binomials, command)) {
        tts_formula_group(f, &arguments[0]);
        tts_formula_add(f, "choose");
        tts_formula_group(f, &arguments[1]);
    } else if (atom->option.begin) {
        tts_formula_root(f, (struct span[]){inside(atom->option)}, &arguments[0]);
    } else if (strcmp(word, "sqrt") == 0) {
        tts_formula_sign(f, "√");
        tts_formula_group(f, &arguments[0]);
    } else if (strstr(texts, command)) {
        add_text(f, arguments[0]);
    } else if (strstr(accents, command)) {
        tts_formula_group(f, &arguments[0]);
        tts_formula_add(f, strcmp(word, "overline") == 0 ? "bar" : word);
    } else if (!strstr(unspoken, command) && !strstr(unspoken_with_argument, command)) {
        tts_formula_sign(f, strcmp(word, "infty") == 0 ? "∞" : word);
    }
}

static void write_atom(const struct tts_formula *f, const struct atom *atom)
{
    const char *first = atom->token.begin;
    char character[8];
    snprintf(character, sizeof character, "%.*s", (int)(atom->token.end - first), first);
    if (*first == '\\') {
        write_command(f, atom);
    } else if (*first == '{') {
        f->write(f, (struct span[]){inside(atom->token)});
    } else if (tts_is_digit(*first)) {
        add_text(f, atom->token);
    } else if (tts_is_lower(*first | 0x20)) {
        tts_formula_add(f, tts_buffer_ends_with(f->out, "^") ? "" : TTS_VARIABLE_MARK);
        tts_buffer_string(f->out, character);
    } else if (!tts_is_any(*first, "^_}")) {
        tts_formula_sign(f, character);
    }
}

/* Writes the base, with any scripts that follow it. */
static void write_scripted(const struct tts_formula *f, const struct atom *atom, struct span *rest)
{
    struct span base = {atom->token.begin, rest->begin}, below = {}, above = {};
    for (;;) {
        struct span *script = begins_with(*rest, '_') ? &below : &above;
        if (script->begin || (script == &above && !begins_with(*rest, '^')))
            break;
        take_token(rest);
        *script = take_token(rest);
    }
    if (below.begin || above.begin)
        tts_formula_scripts(f, &base, below.begin ? &below : nullptr,
                            above.begin ? &above : nullptr, false);
    else
        write_atom(f, atom);
}

/* Whether a bracket after it holds the argument of a function, and not a factor. */
static bool is_function(const struct atom *atom)
{
    return tts_is_any(*atom->token.begin, "fghFOP'") ||
           strstr(" cos exp ln log max min sin tan ", atom->command);
}

/* Whether the bar that has just been taken has a partner, and so begins an absolute value. */
static bool bar_follows(struct span rest)
{
    return memchr(rest.begin, '|', (size_t)(rest.end - rest.begin));
}

static void write_span(const struct tts_formula *f, const void *part)
{
    bool between_bars = false;
    for (struct span rest = *(const struct span *)part; !is_empty(rest);) {
        struct atom atom = take_atom(&rest);
        if (*atom.token.begin == '|' && (between_bars || bar_follows(rest))) {
            between_bars = !between_bars;
            tts_formula_sign(f, between_bars ? "abs" : ",");
            continue;
        }
        write_scripted(f, &atom, &rest);
        if (is_function(&atom) && begins_with(rest, '('))
            tts_formula_sign(f, TTS_APPLIED_TO);
    }
}

/* An index of a root nests in square brackets, which elsewhere need not pair. */
static bool nests_well(const char *at, const char *end)
{
    int depth = 0, nindices = 0;
    for (; at < end && depth >= 0 && depth + nindices <= DEPTH_MAX; at++) {
        if (strncmp(at, "sqrt[", 5) == 0)
            nindices++;
        if (*at == '\\' && tts_is_any(at[1], "\\{}"))
            at++;
        else if (*at == '{')
            depth++;
        else if (*at == '}')
            depth--;
    }
    return at >= end && !depth;
}

bool tts_tex_write(struct tts_buffer *out, const char *tex, const char *end, const char *language)
{
    if (!nests_well(tex, end))
        return false;
    write_span(&(struct tts_formula){out, tts_wording_of(language), write_span, kind_of},
               &(struct span){tex, end});
    return true;
}
