/* The rule for Roman numerals, which only their context can tell from letters and words. */
#include "text/en/english.h"

struct numeral {
    const char *text, *end, *before;
    unsigned value;
    bool capitals, single;
    bool ends_phrase; /* no word in lower case follows */
};

/* "I" is a numeral only where the pronoun is unlikely: "Part I." but not "the part I liked". */
static bool is_cardinal(const struct numeral *n)
{
    if (!tts_word_in(n->before, tts_counted_words) ||
        (n->text[-2] == '.' && !tts_word_in(n->before, " chap fig no vol mk ")) || n->value >= 400)
        return false;
    if (!n->single)
        return n->capitals || !tts_word_in(n->text, " li cl ci ");
    bool verb = tts_word_in(tts_word_after(n->end), " of and is to in begins covers describes ");
    return n->capitals && n->value <= 10 &&
           (n->value > 1 ? tts_is_upper(*n->before) || n->value == 5
                         : tts_is_upper(*n->before) && !tts_word_in(n->before, " no mark ") &&
                               (n->ends_phrase || verb || tts_word_in(n->before, " war ")));
}

/* Whether it numbers a monarch or an heir, as in "Henry VIII". */
static bool is_regnal(const struct numeral *n)
{
    const char *earlier = tts_word_before(n->before);
    if (!n->capitals || !tts_is_upper(tts_first_char(n->before)) || n->text[-2] == '.' ||
        n->value >= 30)
        return false;
    bool titled =
        tts_is_upper(*earlier) &&
        tts_word_in(earlier,
                    " king queen pope emperor empress tsar czar sultan pharaoh prince duke count ");
    if (!titled && !tts_word_in(n->before, tts_regnal_names)) /* an heir, as in "John Smith III" */
        return tts_is_upper(*earlier) && n->value >= 2 && n->value <= 4 &&
               (tts_word_in(earlier, tts_regnal_names) || earlier[1] == '.');
    bool initial = *n->end == '.' && tts_is_upper(*tts_word_after(n->end + 1)) &&
                   !tts_starts_sentence(tts_word_after(n->end + 1));
    bool pronoun = n->value == 1 && !n->ends_phrase && !titled &&
                   !tts_word_in(tts_word_after(n->end), " of and in ");
    return !n->single || (n->value <= 10 && !initial && !pronoun);
}

/* Whether it is a heading, follows a name, or could be nothing but a numeral. */
static bool is_unambiguous(const struct numeral *n)
{
    if (!n->capitals || n->single)
        return false;
    bool alone = !n->text[-1] && tts_passage_ends(n->end);
    if (n->value >= 40)
        return n->end - n->text > 3 || (n->value < 400 && (n->value < 90 || alone) &&
                                        (alone || n->end - n->text > 2) && n->value != 40);
    bool doubtful = n->value == 4 || n->value == 20 || n->value == 30;
    return !doubtful || (!n->text[-1] && (tts_is_any(*n->end, ".:") || *n->end & 0x80 || alone)) ||
           (tts_is_upper(tts_first_char(n->before)) &&
            !tts_word_in(n->before, tts_sentence_starters));
}

bool tts_read_roman(struct tts_reading *r)
{
    bool capitals = tts_is_upper(*r->at);
    size_t size = strspn(r->at, capitals ? "IVXLCDM" : "ivxlc");
    const char *end = r->at + size;
    if (!size || !tts_word_ends(end) || !tts_word_starts(r->at) ||
        (*end == '\'' && end[1] != 's') || (*end == '.' && !tts_word_ends(end + 1)))
        return false;
    struct numeral n = {r->at,
                        end,
                        tts_word_before(r->at),
                        tts_roman_value(r->at, size),
                        capitals,
                        size == 1,
                        !tts_is_lower(*tts_word_after(end))};
    if (!n.value)
        return false;
    enum tts_manner manner = tts_reading_token(r)->manner;
    bool counted = manner == TTS_AS_CARDINAL || is_cardinal(&n),
         regnal = !counted && !manner && is_regnal(&n);
    bool cardinal = counted || is_unambiguous(&n);
    if (regnal)
        tts_say(r, "the");
    if (regnal || manner == TTS_AS_ORDINAL ||
        (capitals && n.value <= 3 && !counted && tts_is_upper(*tts_word_after(end)) &&
         tts_word_in(tts_word_after(end), tts_numbered_books)))
        tts_say_number(r, n.value, TTS_ORDINAL);
    else if (cardinal && n.value > 1400)
        tts_say_year(r, n.value, TTS_CARDINAL);
    else if (cardinal)
        tts_say_number(r, n.value, TTS_CARDINAL);
    else if (size > 1 && n.value < 40) /* which espeak-ng would announce as "Roman" */
        tts_spell(r, end);
    else
        return false;
    /* Older books put a stop after it. */
    bool own_stop = *end == '.' && (tts_is_any(end[1], "',") ||
                                    (regnal && tts_is_lower(*tts_word_after(end + 1))));
    r->at = own_stop ? end + 1 : end;
    tts_say_possessive(r);
    return true;
}
