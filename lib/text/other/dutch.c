/* Dutch. */
#include "text/other/other.h"

static const struct tts_own_noun nouns[] = {{" USD ", "dollar", TTS_MASCULINE},
                                            {" GBP ", "pond", TTS_MASCULINE},
                                            {" ¢EUR ¢USD ct ", "cent", TTS_MASCULINE},
                                            {" dB dBA ", "decibel", TTS_MASCULINE},
                                            {" Wh ", "wattuur", TTS_MASCULINE},
                                            {" u ", "uur", TTS_MASCULINE},
                                            {}};

static const struct tts_own_noun scales[] = {
    {" mln miljoen ", "miljoen", TTS_MASCULINE}, {" mld miljard ", "miljard", TTS_MASCULINE}, {}};

static const struct tts_short_form short_forms[] = {
    {"o.a.", "onder andere", TTS_MID_SENTENCE},
    {"d.w.z.", "dat wil zeggen", TTS_MID_SENTENCE},
    {"i.p.v.", "in plaats van", TTS_MID_SENTENCE},
    {"m.b.t.", "met betrekking tot", TTS_MID_SENTENCE},
    {"i.v.m.", "in verband met", TTS_MID_SENTENCE},
    {"t.o.v.", "ten opzichte van", TTS_MID_SENTENCE},
    {"a.u.b.", "alstublieft", TTS_MAY_END},
    {"t/m", "tot en met", TTS_MID_SENTENCE},
    {"z.s.m.", "zo snel mogelijk", TTS_MAY_END},
    {"v.Chr.", "voor Christus", TTS_MAY_END},
    {"n.Chr.", "na Christus", TTS_MAY_END},
    {"enz.", "enzovoort", TTS_MAY_END},
    {"etc.", "et cetera", TTS_MAY_END},
    {"e.d.", "en dergelijke", TTS_MAY_END},
    {"bijv.", "bijvoorbeeld", TTS_MID_SENTENCE},
    {"bv.", "bijvoorbeeld", TTS_MID_SENTENCE},
    {"ca.", "circa", TTS_MID_SENTENCE},
    {"incl.", "inclusief", TTS_MID_SENTENCE},
    {"excl.", "exclusief", TTS_MID_SENTENCE},
    {"max.", "maximaal", TTS_MID_SENTENCE},
    {"evt.", "eventueel", TTS_MID_SENTENCE},
    {"dhr.", "de heer", TTS_MID_SENTENCE},
    {"mevr.", "mevrouw", TTS_MID_SENTENCE},
    {"mw.", "mevrouw", TTS_MID_SENTENCE},
    {"dr.", "dokter", TTS_MID_SENTENCE},
    {"prof.", "professor", TTS_MID_SENTENCE},
    {"St.", "Sint", TTS_ONLY_BEFORE_NAME},
    {"tel.", "telefoon", TTS_ONLY_BEFORE_NUMBER},
    {"nr.", "nummer", TTS_MID_SENTENCE},
    {"blz.", "bladzijde", TTS_MID_SENTENCE},
    {"art.", "artikel", TTS_ONLY_BEFORE_NUMBER},
    {}};

const struct tts_grammar tts_dutch = {
    .minus = "min",
    .plus = "plus",
    .point = "komma",
    .range = "tot",
    .fraction_digits_max = 2,
    .fractions = {"een half", "een derde", "twee derde", "een kwart", "drie kwart"},
    .one = "één", /* without its accents it would be read as the article */

    .labels = " artikel deel hoofdstuk nummer pagina seizoen ",

    .ordinal_rules = " ordinal ",
    .roman_ordinal_max = 39,
    .regnal_articles = {[TTS_MASCULINE] = "de", [TTS_FEMININE] = "de"},

    .on_the_hour = "{hour} uur",
    .time = "{hour} uur {minute}",
    .seconds = "en {seconds}",
    .date = "{day} {month}",
    .date_year = "{year}",
    .hour_marks = "u",
    .clock_words = " u uur ",
    .clock_openers = " om ",
    .nouns = nouns,
    .scales = scales,
    .short_forms = short_forms,
};
