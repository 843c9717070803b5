/* Words, abbreviations, and the full stops that do not end a sentence. */
#include "stream/line.h"
#include "text/other/other.h"

static const struct conventions {
    const char *language;
    bool ordinal_stop; /* "3." is "third" */
    const char *abbreviations;
} conventions[] = {
#include "text/other/stops.def"
};

static const struct conventions *conventions_of(const char *language)
{
    for (size_t i = 1; i < TTS_COUNT(conventions); i++)
        if (tts_language_same(conventions[i].language, language))
            return &conventions[i];
    return conventions;
}

bool tts_has_ordinal_stop(const struct tts_reading *r, const char *word, const char *mark)
{
    return mark > word && mark - word <= 3 && word + tts_count_digits(word) == mark &&
           *mark == '.' && conventions_of(r->tag)->ordinal_stop &&
           !tts_listed(tts_word_after(mark + 1), r->grammar->sentence_starters);
}

/* Returns where the abbreviation ends, or null if the text does not begin with it. */
static const char *match(const char *text, const char *written)
{
    bool case_counts = written[1] == '.' && !written[2]; /* as in "M." and "S." */
    int32_t first = tts_utf8_next(&text), wanted = tts_utf8_next(&written);
    if (first != wanted && (case_counts || utf8proc_tolower(first) != wanted))
        return nullptr;
    for (; *written; written++, text++) {
        if (written[-1] == '.')
            text = tts_past_space(text);
        if (*text != *written)
            return nullptr;
    }
    return tts_word_starts(text) || tts_word_ends(text) ? text : nullptr;
}

static const struct tts_short_form *find_short_form(const struct tts_reading *r, const char *text,
                                                    const char **end)
{
    if (!tts_word_starts(text) || text[-1] == '.')
        return nullptr;
    for (const struct tts_short_form *form = r->grammar->short_forms; form && form->written;
         form++) {
        if (!(*end = match(text, form->written)))
            continue;
        int32_t next = tts_first_char(tts_past_space(*end));
        if ((form->use != TTS_ONLY_BEFORE_NUMBER || tts_is_digit(next)) &&
            (form->use != TTS_ONLY_BEFORE_NAME || tts_is_upper(next)))
            return form;
    }
    return nullptr;
}

/* Whether the full stop at `mark` is part of an abbreviation, an initial or an ordinal. */
static bool stop_is_in_word(const struct tts_reading *r, const char *word, const char *mark)
{
    if (tts_is_digit(*word))
        return tts_has_ordinal_stop(r, word, mark);
    char key[24] = " ";
    size_t size = 1;
    for (const char *at = word; at < mark && size < sizeof key - 6;)
        size += (size_t)utf8proc_encode_char(utf8proc_tolower(tts_utf8_next(&at)),
                                             (uint8_t *)key + size);
    key[size] = ' ';
    const char *last = mark > word ? tts_utf8_back(mark) : mark;
    int32_t letter = tts_first_char(last);
    bool initial = tts_word_starts(last) && last[-1] != '\'' &&
                   (tts_is_upper(letter) ||
                    (tts_is_lower(letter) && (last[-1] == '.' || tts_is_any(letter, "cdpstuvz"))));
    return initial || (size > 1 && (strstr(conventions->abbreviations, key) ||
                                    strstr(conventions_of(r->tag)->abbreviations, key)));
}

bool tts_other_stop_ends_sentence(const struct tts_reading *r, const struct tts_passage *p,
                                  size_t count, const char *word, const char *stop)
{
    const char *next = count < p->count ? tts_past_openers(p->tokens[count].text) : "";
    if (tts_is_lower(tts_first_char(next)))
        return false;
    /* An abbreviation may be of up to three words. */
    for (size_t first = count - TTS_MIN(count, 3); first < count; first++) {
        const char *end;
        const struct tts_short_form *form =
            find_short_form(r, tts_past_openers(p->tokens[first].text), &end);
        if (form && end > stop)
            return end == stop + 1 && form->use == TTS_MAY_END;
    }
    return !stop_is_in_word(r, word, stop);
}

/* Marks the character so that tts-g2p asks espeak-ng for its name. */
void tts_other_name_character(struct tts_reading *r)
{
    tts_say(r, TTS_NAME_OPEN);
    tts_buffer_char(&r->said, tts_utf8_next(&r->at));
    tts_buffer_string(&r->said, TTS_NAME_CLOSE);
}

/* Any spaces are left out, so that the groups of a number are joined. A full stop that is part of
 * the word is dropped, as tts-g2p would end the sentence there. */
void tts_other_say_verbatim(struct tts_reading *r, const char *end)
{
    const char *word = r->at;
    for (const char *at = word; at < end;) {
        size_t size = TTS_MIN(strcspn(at, " "), (size_t)(end - at));
        if (at == word)
            tts_say_part(r, at, size);
        else
            tts_buffer_add(&r->said, at, size);
        at = tts_past_space(at + size);
    }
    r->at = end;
    if (tts_stop_size(end) == 1 && !tts_passage_ends(end) && stop_is_in_word(r, word, end))
        r->at++;
}

const char *tts_other_word_end(const struct tts_reading *r, const char *word)
{
    bool by_parts = r->punctuation >= TTS_PUNCTUATION_MOST;
    const char *end = word;
    for (const char *at = end; (unsigned char)*at > ' ';) {
        if (tts_is_alnum(tts_utf8_next(&at)))
            end = at;
        else if ((by_parts || at[-1] == '[' || (r->lexicon->count && at[-1] == '-')) &&
                 at[-1] != '\'')
            break;
    }
    return end;
}

bool tts_read_other_word(struct tts_reading *r)
{
    tts_other_say_verbatim(r, tts_other_word_end(r, r->at));
    return true;
}

void tts_other_skip_stop(const char **at)
{
    if (tts_stop_size(*at) == 1 && !tts_passage_ends(*at))
        ++*at;
}

bool tts_read_short_form(struct tts_reading *r)
{
    const char *end;
    const struct tts_short_form *form = find_short_form(r, r->at, &end);
    if (!form)
        return false;
    tts_say(r, form->said);
    bool ends_sentence = end[-1] == '.' && tts_passage_ends(end);
    r->at = ends_sentence ? end - 1 : end;
    return true;
}
