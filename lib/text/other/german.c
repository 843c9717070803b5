/* German. */
#include "text/other/other.h"

static const struct tts_own_noun nouns[] = {{" USD ", "Dollar", TTS_MASCULINE},
                                            {" GBP ", "Pfund", TTS_NEUTER},
                                            {" CHF ", "Franken", TTS_MASCULINE},
                                            {" ¢EUR ¢USD ct ", "Cent", TTS_MASCULINE},
                                            {" dB dBA ", "Dezibel", TTS_NEUTER},
                                            {" Wh ", "Wattstunde|Wattstunden", TTS_FEMININE},
                                            {" PS ", "P S", TTS_NEUTER},
                                            {" Stk ", "Stück", TTS_NEUTER},
                                            {}};

static const struct tts_own_noun scales[] = {
    {" Mio Million Millionen ", "Million|Millionen", TTS_FEMININE},
    {" Mrd Milliarde Milliarden ", "Milliarde|Milliarden", TTS_FEMININE},
    {" Tsd ", "tausend", TTS_NEUTER},
    {}};

static const struct tts_short_form short_forms[] = {{"z.B.", "zum Beispiel", TTS_MID_SENTENCE},
                                                    {"d.h.", "das heißt", TTS_MID_SENTENCE},
                                                    {"u.a.", "unter anderem", TTS_MID_SENTENCE},
                                                    {"u.U.", "unter Umständen", TTS_MID_SENTENCE},
                                                    {"z.T.", "zum Teil", TTS_MID_SENTENCE},
                                                    {"v.a.", "vor allem", TTS_MID_SENTENCE},
                                                    {"i.d.R.", "in der Regel", TTS_MID_SENTENCE},
                                                    {"v.Chr.", "vor Christus", TTS_MAY_END},
                                                    {"n.Chr.", "nach Christus", TTS_MAY_END},
                                                    {"usw.", "und so weiter", TTS_MAY_END},
                                                    {"etc.", "et cetera", TTS_MAY_END},
                                                    {"bzw.", "beziehungsweise", TTS_MID_SENTENCE},
                                                    {"ca.", "circa", TTS_MID_SENTENCE},
                                                    {"evtl.", "eventuell", TTS_MID_SENTENCE},
                                                    {"ggf.", "gegebenenfalls", TTS_MID_SENTENCE},
                                                    {"inkl.", "inklusive", TTS_MID_SENTENCE},
                                                    {"exkl.", "exklusive", TTS_MID_SENTENCE},
                                                    {"zzgl.", "zuzüglich", TTS_MID_SENTENCE},
                                                    {"bspw.", "beispielsweise", TTS_MID_SENTENCE},
                                                    {"bzgl.", "bezüglich", TTS_MID_SENTENCE},
                                                    {"vgl.", "vergleiche", TTS_MID_SENTENCE},
                                                    {"max.", "maximal", TTS_MID_SENTENCE},
                                                    {"min.", "mindestens", TTS_ONLY_BEFORE_NUMBER},
                                                    {"mind.", "mindestens", TTS_MID_SENTENCE},
                                                    {"Dr.", "Doktor", TTS_MID_SENTENCE},
                                                    {"Prof.", "Professor", TTS_MID_SENTENCE},
                                                    {"Hr.", "Herr", TTS_ONLY_BEFORE_NAME},
                                                    {"St.", "Sankt", TTS_ONLY_BEFORE_NAME},
                                                    {"Str.", "Straße", TTS_MID_SENTENCE},
                                                    {"Nr.", "Nummer", TTS_MID_SENTENCE},
                                                    {"Tel.", "Telefon", TTS_MID_SENTENCE},
                                                    {"Abb.", "Abbildung", TTS_ONLY_BEFORE_NUMBER},
                                                    {"Abs.", "Absatz", TTS_ONLY_BEFORE_NUMBER},
                                                    {"Kap.", "Kapitel", TTS_ONLY_BEFORE_NUMBER},
                                                    {"Bd.", "Band", TTS_ONLY_BEFORE_NUMBER},
                                                    {"S.", "Seite", TTS_ONLY_BEFORE_NUMBER},
                                                    {"Jh.", "Jahrhundert", TTS_MAY_END},
                                                    {"MwSt.", "Mehrwertsteuer", TTS_MAY_END},
                                                    {}};

/* An ordinal's ending depends on the article before it, and on the noun only if there is none. */
static bool say_ordinal(struct tts_reading *r, uint64_t value, struct tts_agreement agreement)
{
    static const char *const strong[] = {"ordinal-r", "ordinal-r", "ordinal", "ordinal-s"};
    const char *before = tts_word_before(r->at), *rules = strong[agreement.gender];
    if (tts_listed(before, " am beim bis dem den des einem einen einer eines im vom zum zur meinem "
                           "meinen seinem seinen ihrem ihren ") ||
        (tts_listed(before, " der ") && agreement.gender == TTS_FEMININE))
        rules = "ordinal-n";
    else if (tts_listed(before, " der die das eine ins "))
        rules = "ordinal";
    else if (agreement.noun_case == TTS_DATIVE)
        rules = "ordinal-m";
    return tts_other_spell(r, (double)value, rules);
}

const struct tts_grammar tts_german = {
    .minus = "minus",
    .plus = "plus",
    .point = "Komma",
    .range = "bis",
    .fraction_digits_max = 1,
    .fractions = {"ein halb", "ein Drittel", "zwei Drittel", "ein Viertel", "drei Viertel"},

    .endings = {[TTS_MASCULINE] = " name buchstabe kunde kollege junge gedanke käse ",
                [TTS_FEMININE] = " e ung heit keit schaft ion tät ik ei ur tür nacht nachricht "
                                 "person zahl stadt mail app kamera packung ",
                [TTS_NEUTER] = " chen lein ment um jahr mal stück gerät licht fenster zimmer kind "
                               "haus buch auto ei auge ende paket bild "},
    .prepositions = {[TTS_GENITIVE] = " innerhalb während wegen ",
                     [TTS_DATIVE] = " ab aus bei in mit nach seit unter von vor zu ",
                     [TTS_ACCUSATIVE] = " auf durch für gegen ohne um über "},
    .labels = " band folge gleis kanal kapitel nummer nr platz seite stufe teil ",
    .not_nouns = " aber oder unter über gegen werden wurde wurden ohne eine einen einer ",
    .capitalized_nouns = true,
    .cardinal_rules = {[TTS_GENITIVE] = {nullptr, "cardinal-s", "cardinal-r", "cardinal-s"},
                       [TTS_DATIVE] = {nullptr, "cardinal-m", "cardinal-r", "cardinal-m"},
                       [TTS_ACCUSATIVE] = {[TTS_MASCULINE] = "cardinal-n"}},

    .sentence_starters = " aber dann das der die ein eine er es ich sie und wir ",
    .say_ordinal = say_ordinal,
    .roman_ordinal_max = 39,
    .regnal_articles = {[TTS_MASCULINE] = "der", [TTS_FEMININE] = "die"},
    .centuries = " jahrhundert jahrhunderts ",

    .on_the_hour = "{hour} Uhr",
    .time = "{hour} Uhr {minute}",
    .seconds = "und {seconds}",
    .date = "{day} {month}",
    .date_year = "{year}",
    .clock_words = " uhr h ",
    .clock_openers = " um ",
    .hour_gender = TTS_MASCULINE,
    .day_ordinal_max = 31,
    .day = {TTS_MASCULINE, TTS_NOMINATIVE},
    .nouns = nouns,
    .scales = scales,
    .short_forms = short_forms,
};
