/* Where a phoneme has no IPA in espeak-ng's tables, it writes the phoneme's name, which is ASCII.
 * And in a few entries the IPA has been damaged, and reads "?". */
#include "g2p/espeak_ipa.h"

#include "base/utf8.h"
#include "g2p/espeak.h"
#include "stream/ipa.h"
#include "stream/line.h"
#include "voice/spelling.h"

#define TONAL " cmn hak my shn th vi yue "

/* The first row that fits is used. What fits no row, such as the "-" of a sound's short form, is
 * no sound of its own, and is left out. */
static const struct repair {
    const char *written, *ipa;
    const char *languages; /* or null, for all */
} repairs[] = {
    {"??", "ʊɐ", " de "},
    {"?", "ɐ", " de "},
    {"??", "ɨː", " om "},
    {"?", "ɨ", " om "},
    {"?", "ʔ", nullptr},
    {":", "ː", nullptr},
    {"_h", "ʰ", nullptr},
    {"^", "ʲ", " et hak mk "},
    {"`", "ʼ", " am om qu ti "}, /* ejective */
    {".", "\u0323", nullptr},    /* retroflex, or emphatic */
    {"#", "\u0325", " fo is "},  /* voiceless */
    {"\"", "\u0308", nullptr},   /* centralised */
    {"[", "\u032A", nullptr},    /* dental */
    {"+", "\u0301", " pa "},     /* high tone */
    {"1", "¹", TONAL},
    {"2", "²", TONAL},
    {"3", "³", TONAL},
    {"4", "⁴", TONAL},
    {"5", "⁵", TONAL},
    {"6", "⁶", TONAL},
    {"7", "⁷", TONAL},
    /* The capitals of Kirshenbaum's alphabet. */
    {"A", "ɑ", nullptr},
    {"B", "β", nullptr},
    {"C", "ç", nullptr},
    {"D", "ð", nullptr},
    {"E", "ɛ", nullptr},
    {"I", "ɪ", nullptr},
    {"K", "ɬ", nullptr},
    {"N", "ŋ", nullptr},
    {"O", "ɔ", nullptr},
    {"Q", "ɣ", nullptr},
    {"S", "ʃ", nullptr},
    {"T", "θ", nullptr},
    {"U", "ʊ", nullptr},
    {"V", "ʌ", nullptr},
    {"X", "χ", nullptr},
    {"Z", "ʒ", nullptr},
};

static void add_repaired(struct tts_buffer *out, const char **at, const char *accent)
{
    for (const struct repair *r = repairs; r < repairs + TTS_COUNT(repairs); r++) {
        if ((!r->languages || tts_word_in(accent, r->languages)) && tts_skip(at, r->written)) {
            tts_buffer_string(out, r->ipa);
            return;
        }
    }
    char c = *(*at)++;
    if (tts_is_upper(c))
        tts_buffer_char(out, utf8proc_tolower(c));
}

/* In a line, a stop or a question mark would end the sentence, so each has a stand-in. */
static int32_t mark_in_line(int32_t c)
{
    if (c == '.')
        return TTS_RETROFLEX;
    return c == '?' ? TTS_STOD : c;
}

static void add_word(struct tts_buffer *out, const char *at, const char *end, const char *accent,
                     const char *marks)
{
    while (at < end) {
        const char *next = at;
        int32_t c = tts_utf8_next(&next);
        const char *closing = c == '(' ? memchr(at, ')', (size_t)(end - at)) : nullptr;
        if (closing) { /* "(fr)" marks a change of language */
            at = closing + 1;
        } else if (c == TTS_PHONEME_BREAK_POINT) {
            int32_t before = out->size ? tts_first_char(tts_utf8_back(out->data + out->size)) : 0;
            if (tts_spelling_may_join(before, tts_first_char(next)))
                tts_buffer_char(out, c);
            at = next;
        } else if (marks && tts_is_any(c, marks)) {
            tts_buffer_char(out, mark_in_line(c));
            at = next;
        } else if (c >= 0 && c < 0x80 && !tts_is_lower(c)) {
            add_repaired(out, &at, accent);
        } else if (c == 0x294 && strcmp(accent, TTS_AMERICAN_WORDS) == 0) {
            /* The accent en has no glottal stop in "button", so its voices have heard none. */
            tts_buffer_string(out, tts_skip(&next, "n\u0329") ? "tən" : "t");
            at = next;
        } else {
            if (c >= 0 && (c <= 0x36F || tts_is_letter(c)))
                tts_buffer_add(out, at, (size_t)(next - at));
            at = next;
        }
    }
}

void tts_espeak_add_ipa(struct tts_buffer *out, size_t begin, const char *written,
                        const char *accent, struct tts_notation notation)
{
    for (const char *at = written + strspn(written, " "); *at;) {
        const char *end = at + strcspn(at, " ");
        size_t before = out->size;
        if (before > begin)
            tts_buffer_add(out, " ", 1);
        size_t word_begin = out->size;
        add_word(out, at, end, accent, notation.marks);
        if (out->size == word_begin)
            tts_buffer_cut(out, before);
        at = end + strspn(end, " ");
    }
}
