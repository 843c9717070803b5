/* Builds the line of spoken words. */
#include "stream/ipa.h"
#include "text/reading.h"

enum { CLOSERS_MAX = 16 }; /* bytes */

struct tts_token *tts_reading_token(struct tts_reading *r)
{
    while (r->token < r->final && r->at >= r->token->text + r->token->size)
        r->token++;
    return r->token;
}

void tts_say_part(struct tts_reading *r, const char *word, size_t size)
{
    /* A hyphen after a letter such as "A" keeps tts-g2p from reading it as a word. */
    if (r->ambiguous_letter && size > 1 && (tts_is_upper(*word) || tts_is_digit(*r->at)))
        tts_buffer_add(&r->said, "-", 1);
    size_t gap = r->said.size ? 1 : 0, nopeners = strlen(r->openers);
    char *room = tts_buffer_grow(&r->said, gap + nopeners + size);
    if (room) {
        *room = ' ';
        memcpy(room + gap, r->openers, nopeners);
        memcpy(room + gap + nopeners, word, size);
    }
    r->openers[0] = '\0';
    tts_reading_token(r)->nwords++;
    r->amount = TTS_NO_AMOUNT;
    r->ambiguous_letter = false;
}

void tts_say(struct tts_reading *r, const char *words)
{
    while (*words) {
        size_t size = strcspn(words, " ");
        tts_say_part(r, words, size);
        words = tts_past_space(words + size);
    }
}

void tts_say_letter(struct tts_reading *r, int32_t c)
{
    uint8_t bytes[4];
    bool opens = !r->said.size || r->openers[0] ||
                 !tts_is_alnum(tts_first_char(tts_utf8_back(r->said.data + r->said.size)));
    tts_say_part(r, (char *)bytes,
                 (size_t)utf8proc_encode_char(c == 0xDF ? c : utf8proc_toupper(c), bytes));
    r->ambiguous_letter = opens && tts_is_any(c, r->language->word_letters);
}

void tts_spell(struct tts_reading *r, const char *end)
{
    while (r->at < end) {
        const char *next = r->at;
        int32_t c = tts_utf8_next(&next);
        if (tts_is_letter(c))
            tts_say_letter(r, c);
        r->at = next;
    }
}

/* From weakest to strongest. The ellipsis must come before the full stop, which is its suffix. */
static const char *const marks[] = {",", TTS_DASH, ";", ":", "...", ".", "!", "?"};

static void add_stronger_mark(struct tts_reading *r, const char *mark)
{
    bool ends_in_letter = tts_is_lower(r->said.data[r->said.size - 1] | 0x20);
    bool weaker = false;
    for (size_t i = 0; i < TTS_COUNT(marks) && !ends_in_letter; i++) {
        weaker |= strcmp(marks[i], mark) == 0;
        if (tts_buffer_ends_with(&r->said, marks[i])) {
            bool spaced_ellipsis = *mark == '.' && *marks[i] == '.';
            if (weaker && !spaced_ellipsis)
                return;
            mark = spaced_ellipsis ? "..." : mark;
            tts_buffer_cut(&r->said, r->said.size - strlen(marks[i]));
            break;
        }
    }
    tts_buffer_string(&r->said, mark);
}

/* Where the closing quotes and brackets at the end of the line begin. The line is not empty. */
static const char *find_closers(const struct tts_reading *r)
{
    const char *end = r->said.data + r->said.size;
    return r->all_punctuation ? tts_before_marks(r->said.data, end, TTS_CLOSING_MARKS) : end;
}

/* Moves them to `closers`, unless there are more than it holds. */
static void take_closers(struct tts_reading *r, char closers[CLOSERS_MAX])
{
    const char *first = find_closers(r);
    if (strlen(first) < CLOSERS_MAX) {
        memcpy(closers, first, strlen(first) + 1);
        tts_buffer_cut(&r->said, (size_t)(first - r->said.data));
    }
}

void tts_say_ending(struct tts_reading *r, const char *ending)
{
    char closers[CLOSERS_MAX] = "";
    take_closers(r, closers);
    tts_buffer_string(&r->said, ending);
    tts_buffer_string(&r->said, closers);
}

void tts_say_mark(struct tts_reading *r, const char *mark)
{
    r->amount = TTS_NO_AMOUNT;
    r->ambiguous_letter = false;
    if (!r->said.size)
        return;
    /* A mark that lies inside closing quotes and brackets is replaced where it is. */
    char closers[CLOSERS_MAX] = "";
    const char *inside = find_closers(r);
    if (*inside && tts_before_marks(r->said.data, inside, TTS_TRAILING_MARKS) < inside)
        take_closers(r, closers);
    add_stronger_mark(r, mark);
    tts_buffer_string(&r->said, closers);
}
