/* Reads plain text, recognising headings by their wording and the blank lines around them. */
#include "base/utf8.h"
#include "book/readers.h"

enum { HEADING_MAX = 100, CONTENTS_MIN = 4 };
/* Heading levels, from the surest sign of a chapter to the weakest. */
enum { TITLED = 1, NUMBERED, ALL_CAPITALS };

size_t tts_numeral_size(const char *text)
{
    size_t size = strspn(text, "IVXLC");
    return tts_word_ends(text + size) && text[size] != '\'' && strncmp(text + size, "’", 3) != 0
               ? size
               : 0;
}

static size_t number_size(const char *text)
{
    size_t size = strspn(text, "0123456789");
    return size && size < 4 && tts_word_ends(text + size) ? size : tts_numeral_size(text);
}

static bool is_all_capitals(const char *text)
{
    size_t ncapitals = 0;
    while (*text) {
        int32_t c = tts_utf8_next(&text);
        if (tts_is_lower(c))
            return false;
        if (tts_is_upper(c))
            ncapitals++;
    }
    return ncapitals > 2;
}

/* Whether nothing follows, or a title and not the rest of a sentence. */
static bool title_follows(const char *at)
{
    while (*at && tts_word_ends(at) && *at != ',')
        tts_utf8_next(&at);
    return *at != ',' && !tts_is_lower(tts_first_char(at));
}

bool tts_is_chapter_title(const char *text)
{
    static const char *const foreign[] = {"Capítulo", "CAPÍTULO", "Глава",
                                          "ГЛАВА",    "Rozdział", "ROZDZIAŁ"};
    const char *at = text + strcspn(text, " .:");
    if (tts_word_in(
            text,
            " afterword appendix conclusion epilogue foreword introduction preface prologue "))
        return tts_is_upper(*text) && title_follows(at);
    bool named = tts_word_in(text, " act adventure book canto capitolo chap chapitre chapter "
                                   "hoofdstuk kapitel letter part stave volume ");
    for (size_t i = 0; i < TTS_COUNT(foreign); i++)
        named = named || strncmp(text, foreign[i], strlen(foreign[i])) == 0;
    if (!named) {
        at = text + number_size(text);
        return at > text && tts_skip(&at, ". ") &&
               (is_all_capitals(at) ||
                (!tts_is_digit(*text) && at - text > 3 && title_follows(at)));
    }
    at += strspn(at, ". ");
    size_t nroman = strspn(at, "ivxlc");
    size_t size = TTS_MAX(number_size(at), tts_word_ends(at + nroman) ? nroman : 0);
    if (tts_word_in(at, " eight eighteen eighth eighty eleven fifteen fifth fifty first five forty "
                        "four fourteen fourth last nine nineteen ninety ninth one second seven "
                        "seventeen seventh seventy six sixteen sixth sixty ten tenth the third "
                        "thirteen thirty three twelve twenty two "))
        size = strcspn(at, " .:");
    return size && tts_is_upper(tts_first_char(text)) &&
           (title_follows(at + size) ||
            tts_word_in(at + size + 1,
                        " one two three four five six seven eight nine first last "));
}

/* `alone`: blank lines are on both sides of it. Returns 0 if it is no heading. */
static unsigned level_of(const char *text, bool alone)
{
    if (tts_is_chapter_title(text) && (alone || !number_size(text)))
        return TITLED;
    const char *rest = text + number_size(text);
    bool ends_in_punctuation =
        tts_is_any(text[strlen(text) - 1], ",;:.!?\"'") || text[strlen(text) - 1] & 0x80;
    if (alone && rest > text &&
        (!rest[*rest == '.'] || (*rest == '.' && title_follows(rest) && !ends_in_punctuation)))
        return NUMBERED;
    bool capitals = alone && is_all_capitals(text) && !tts_word_ends(text);
    return capitals && (!ends_in_punctuation || tts_ends_with(text, ".")) ? ALL_CAPITALS : 0;
}

/* Consecutive headings are a table of contents, so all but the last become paragraphs. */
static void demote_contents(struct tts_book *book)
{
    struct tts_block_of_text *end, *first = tts_book_blocks(book, &end);
    for (struct tts_block_of_text *block = first; block < end; block++) {
        if (block->kind != TTS_BLOCK_HEADING || block->level != first->level)
            first = block;
        else if (block - first >= CONTENTS_MIN - 1)
            for (struct tts_block_of_text *item = block - (CONTENTS_MIN - 1); item < block; item++)
                item->kind = TTS_BLOCK_PARAGRAPH;
    }
}

void tts_book_find_titles(struct tts_book *book)
{
    struct tts_block_of_text *end, *first = tts_book_blocks(book, &end);
    size_t nheadings = 0;
    for (const struct tts_block_of_text *block = first; block < end; block++) {
        if (block->kind == TTS_BLOCK_CHAPTER ||
            (block->kind == TTS_BLOCK_HEADING && ++nheadings > 2))
            return;
    }
    for (struct tts_block_of_text *block = first; block < end; block++) {
        if (block->kind == TTS_BLOCK_PARAGRAPH && block->size <= HEADING_MAX &&
            tts_is_chapter_title(tts_block_text(book, block))) {
            block->kind = TTS_BLOCK_HEADING;
            block->level = TITLED;
        }
    }
    demote_contents(book);
}

static bool is_blank(const char *line)
{
    line += strspn(line, " \t\f");
    return !*line || *line == '\n';
}

/* A number alone, before a form feed or after one. */
static bool is_page_number(const char *line, const char *end)
{
    const char *digits = line + strspn(line, " \t\f"),
               *rest = digits + strspn(digits, "0123456789");
    size_t gap = strspn(end, " \t\n");
    return rest > digits && is_blank(rest) && (*line == '\f' || (gap < 8 && end[gap] == '\f'));
}

void tts_read_plain(struct tts_book *book, const char *text)
{
    bool spaced = false, after_blank = true; /* spaced: it has blank lines between its paragraphs */
    for (const char *line = text; *line && !spaced; line = tts_next_line(line))
        spaced = line > text && is_blank(line) && !is_blank(tts_next_line(line));
    for (const char *line = text, *next; *line; line = next) {
        size_t size = strcspn(line, "\n"), nhashes = strspn(line, "#");
        next = tts_next_line(line);
        if (!book->keep_all && is_page_number(line, line + size)) {
            tts_book_omit(book, TTS_OMIT_PAGE, tts_count_words(line, size));
            continue;
        }
        char title[TTS_TITLE_MAX] = "";
        if (size < TTS_TITLE_MAX && (after_blank || !spaced))
            tts_title_set(title, line, size);
        unsigned level = *title && strlen(title) <= HEADING_MAX
                             ? level_of(title, after_blank && is_blank(next))
                             : 0;
        if (level == TITLED &&
            !is_blank(next)) { /* not a heading if a list or a sentence goes on */
            tts_title_set(title, next, strcspn(next, "\n"));
            if (tts_is_chapter_title(title) || tts_is_lower(*title))
                level = 0;
        }
        if (nhashes && nhashes < 7 && line[nhashes] == ' ' && after_blank)
            level = (unsigned)nhashes;
        else
            nhashes = 0;
        if (level)
            tts_book_break(book, TTS_BLOCK_HEADING, level);
        tts_book_write(book, line + nhashes, size - nhashes);
        tts_book_break(book, level ? TTS_BLOCK_PARAGRAPH : TTS_BLOCK_LINE, 0);
        after_blank = is_blank(line);
    }
    demote_contents(book);
}
