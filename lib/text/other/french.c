/* French. */
#include "text/other/other.h"

static const struct tts_own_noun nouns[] = {{" USD ", "dollar|dollars", TTS_MASCULINE},
                                            {" GBP ", "livre|livres", TTS_FEMININE},
                                            {" CHF ", "franc|francs", TTS_MASCULINE},
                                            {" ¢EUR ¢CHF ", "centime|centimes", TTS_MASCULINE},
                                            {" ¢USD ", "cent|cents", TTS_MASCULINE},
                                            {" dB dBA ", "décibel|décibels", TTS_MASCULINE},
                                            {" Wh ", "wattheure|wattheures", TTS_MASCULINE},
                                            {}};

static const struct tts_own_noun scales[] = {
    {" M million millions ", "million|millions", TTS_MASCULINE},
    {" Md Mds milliard milliards ", "milliard|milliards", TTS_MASCULINE},
    {}};

static const struct tts_short_form short_forms[] = {
    {"c.-à-d.", "c'est-à-dire", TTS_MID_SENTENCE},
    {"p.ex.", "par exemple", TTS_MID_SENTENCE},
    {"av.J.-C.", "avant Jésus-Christ", TTS_MAY_END},
    {"apr.J.-C.", "après Jésus-Christ", TTS_MAY_END},
    {"etc.", "et cetera", TTS_MAY_END},
    {"env.", "environ", TTS_MID_SENTENCE},
    {"cf.", "confer", TTS_MID_SENTENCE},
    {"s.v.p.", "s'il vous plaît", TTS_MAY_END},
    {"svp", "s'il vous plaît", TTS_MID_SENTENCE},
    {"rdv", "rendez-vous", TTS_MID_SENTENCE},
    {"MM.", "messieurs", TTS_MID_SENTENCE},
    {"M.", "monsieur", TTS_ONLY_BEFORE_NAME},
    {"Mme", "madame", TTS_MID_SENTENCE},
    {"Mmes", "mesdames", TTS_MID_SENTENCE},
    {"Mlle", "mademoiselle", TTS_MID_SENTENCE},
    {"Dr.", "docteur", TTS_MID_SENTENCE},
    {"Dr", "docteur", TTS_MID_SENTENCE},
    {"Pr", "professeur", TTS_ONLY_BEFORE_NAME},
    {"Mgr", "monseigneur", TTS_MID_SENTENCE},
    {"St", "saint", TTS_ONLY_BEFORE_NAME},
    {"Ste", "sainte", TTS_ONLY_BEFORE_NAME},
    {"av.", "avenue", TTS_MID_SENTENCE},
    {"bd", "boulevard", TTS_MID_SENTENCE},
    {"tél.", "téléphone", TTS_MID_SENTENCE},
    {"n°", "numéro", TTS_MID_SENTENCE},
    {"nº", "numéro", TTS_MID_SENTENCE},
    {"№", "numéro", TTS_MID_SENTENCE},
    {"art.", "article", TTS_ONLY_BEFORE_NUMBER},
    {"chap.", "chapitre", TTS_ONLY_BEFORE_NUMBER},
    {"p.", "page", TTS_ONLY_BEFORE_NUMBER},
    {"pp.", "pages", TTS_ONLY_BEFORE_NUMBER},
    {"vol.", "volume", TTS_ONLY_BEFORE_NUMBER},
    {}};

const struct tts_grammar tts_french = {
    .minus = "moins",
    .plus = "plus",
    .point = "virgule",
    .range = "à",
    .fraction_digits_max = 3,
    .fractions = {"un demi", "un tiers", "deux tiers", "un quart", "trois quarts"},

    .endings = {[TTS_MASCULINE] = " age ages isme ismes ème èmes ètre ètres itre itres gramme "
                                  "grammes programme livre livres "
                                  "kilo homme hommes verre verres groupe groupes texte textes "
                                  "article articles exemple exemples "
                                  "service services véhicule véhicules élève élèves membre membres "
                                  "côté côtés musée musées téléphone téléphones "
                                  "timbre titre compte comptes siècle siècles avion avions camion "
                                  "camions million millions degré degrés ",
                [TTS_FEMININE] = " e es ion ions té tés ée ées fois nuit nuits maison maisons page "
                                 "pages image images voix part parts main mains "},
    .not_nouns = " à au aux avec contre dans de des du elle en entre est et il la le les moins ou "
                 "par plus pour que qui sur une ",
    .labels = " acte article chapitre étage ligne niveau numéro page partie saison tome voie ",

    .ordinal_rules =
        " ordinal-masculine ordinal-feminine ordinal-masculine-plural ordinal-feminine-plural ",
    .roman_ordinal_max = 1,
    .centuries = " siècle siècles ",

    .on_the_hour = "{hours}",
    .time = "{hours} {minute}",
    .seconds = "et {seconds}",
    .date = "{day} {month}",
    .date_year = "{year}",
    .hour_marks = "h",
    .clock_words = " h heure heures ",
    .day_ordinal_max = 1,

    .after_scale = "de",
    .after_scale_elided = "d'",
    .nouns = nouns,
    .scales = scales,
    .short_forms = short_forms,
};
