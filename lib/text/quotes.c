/* Quotes and brackets, for a voice that was trained on them. The tokenizer has made all quotes
 * straight, so it is their places that tell those that open from those that close. */
#include "stream/ipa.h"
#include "text/reading.h"

static void open_with(struct tts_reading *r, const char *mark)
{
    size_t size = strlen(r->openers);
    if (!strstr(r->openers, mark) && size + strlen(mark) < sizeof r->openers)
        memcpy(r->openers + size, mark, strlen(mark) + 1);
}

/* Whether the mark is among those that follow the last word. */
static bool is_closed_by(const struct tts_buffer *said, const char *mark)
{
    return strstr(tts_before_marks(said->data, said->data + said->size, TTS_TRAILING_MARKS), mark);
}

static void close_with(struct tts_reading *r, const char *mark)
{
    if (r->openers[0]) /* nothing was said between the two */
        r->openers[0] = '\0';
    else if (r->said.size && !is_closed_by(&r->said, mark))
        tts_buffer_string(&r->said, mark);
}

/* Whether the quote stands at the front of a word. */
static bool leads_word(const struct tts_reading *r)
{
    const char *after = tts_past_openers(r->at);
    if (!tts_word_ends(after))
        return tts_word_starts(r->at);
    return tts_run_starts(r->at) && (unsigned char)*after > ' ';
}

/* Whether the next single quote that is not inside a word comes at the end of one. */
static bool closer_follows(const char *at)
{
    while ((at = strchr(at + 1, '\'')))
        if (tts_word_starts(at) || tts_word_ends(at + 1))
            return at[-1] != ' ' && tts_word_ends(at + 1);
    return false;
}

/* An apostrophe, as in 'tis or dogs', has no partner. The partner of a quote may be in another
 * sentence, but then that quote is beside a capital or a mark of punctuation. */
static void read_single_quote(struct tts_reading *r)
{
    if (leads_word(r)) {
        const char *word = tts_past_space(tts_past_openers(r->at));
        bool after_mark = r->at[-1] == ' ' && tts_is_any(r->at[-2], ",;:");
        if (after_mark || tts_is_upper(tts_first_char(word)) || closer_follows(r->at)) {
            open_with(r, TTS_QUOTE_OPEN);
            r->in_single_quotes = true;
        }
        return;
    }
    bool after_letter = !tts_word_starts(r->at);
    bool apostrophe = after_letter && (!r->in_single_quotes || closer_follows(r->at));
    if (!apostrophe && tts_word_ends(r->at + 1)) {
        close_with(r, TTS_QUOTE_CLOSE);
        r->in_single_quotes = false;
    }
}

static void read_double_quote(struct tts_reading *r)
{
    bool alone = tts_run_starts(r->at) && (unsigned char)r->at[1] <= ' ';
    r->in_double_quotes = alone ? !r->in_double_quotes : leads_word(r);
    if (r->in_double_quotes)
        open_with(r, TTS_QUOTE_OPEN);
    else
        close_with(r, TTS_QUOTE_CLOSE);
}

bool tts_read_quote_or_bracket(struct tts_reading *r)
{
    if (!r->all_punctuation || !tts_is_any(*r->at, "\"'()[]{}"))
        return false;
    if (*r->at == '"') {
        read_double_quote(r);
    } else if (*r->at == '\'') {
        read_single_quote(r);
    } else {
        bool opens = tts_is_any(*r->at, "([{");
        bool leads = opens && (tts_run_starts(r->at) || leads_word(r));
        if (leads)
            open_with(r, "(");
        else if (!opens && tts_word_ends(r->at + 1) && !r->bracket_in_word)
            close_with(r, ")");
        r->bracket_in_word = opens && !leads;
        r->amount = TTS_NO_AMOUNT;
    }
    r->at++;
    return true;
}

void tts_forget_quotes(struct tts_reading *r)
{
    r->openers[0] = '\0';
    r->in_single_quotes = r->in_double_quotes = r->bracket_in_word = false;
}
