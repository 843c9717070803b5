/* Italian. */
#include "text/other/other.h"

static const struct tts_own_noun nouns[] = {{" USD ", "dollaro|dollari", TTS_MASCULINE},
                                            {" GBP ", "sterlina|sterline", TTS_FEMININE},
                                            {" ¢EUR ¢USD ", "centesimo|centesimi", TTS_MASCULINE},
                                            {" dB dBA ", "decibel", TTS_MASCULINE},
                                            {" Wh ", "wattora", TTS_MASCULINE},
                                            {}};

static const struct tts_own_noun scales[] = {
    {" mln milione milioni ", "milione|milioni", TTS_MASCULINE},
    {" mld miliardo miliardi ", "miliardo|miliardi", TTS_MASCULINE},
    {}};

static const struct tts_short_form short_forms[] = {{"p.es.", "per esempio", TTS_MID_SENTENCE},
                                                    {"es.", "esempio", TTS_MID_SENTENCE},
                                                    {"a.C.", "avanti Cristo", TTS_MAY_END},
                                                    {"d.C.", "dopo Cristo", TTS_MAY_END},
                                                    {"ecc.", "eccetera", TTS_MAY_END},
                                                    {"etc.", "eccetera", TTS_MAY_END},
                                                    {"ca.", "circa", TTS_MID_SENTENCE},
                                                    {"cfr.", "confronta", TTS_MID_SENTENCE},
                                                    {"sig.ra", "signora", TTS_MID_SENTENCE},
                                                    {"sig.na", "signorina", TTS_MID_SENTENCE},
                                                    {"sig.", "signor", TTS_MID_SENTENCE},
                                                    {"sigg.", "signori", TTS_MID_SENTENCE},
                                                    {"dott.ssa", "dottoressa", TTS_MID_SENTENCE},
                                                    {"dott.", "dottor", TTS_MID_SENTENCE},
                                                    {"dr.", "dottor", TTS_MID_SENTENCE},
                                                    {"prof.ssa", "professoressa", TTS_MID_SENTENCE},
                                                    {"prof.", "professor", TTS_MID_SENTENCE},
                                                    {"avv.", "avvocato", TTS_MID_SENTENCE},
                                                    {"ing.", "ingegner", TTS_MID_SENTENCE},
                                                    {"on.", "onorevole", TTS_MID_SENTENCE},
                                                    {"p.zza", "piazza", TTS_MID_SENTENCE},
                                                    {"tel.", "telefono", TTS_MID_SENTENCE},
                                                    {"n.", "numero", TTS_ONLY_BEFORE_NUMBER},
                                                    {"n°", "numero", TTS_MID_SENTENCE},
                                                    {"nº", "numero", TTS_MID_SENTENCE},
                                                    {"art.", "articolo", TTS_ONLY_BEFORE_NUMBER},
                                                    {"cap.", "capitolo", TTS_ONLY_BEFORE_NUMBER},
                                                    {"pag.", "pagina", TTS_MID_SENTENCE},
                                                    {"pagg.", "pagine", TTS_MID_SENTENCE},
                                                    {"vol.", "volume", TTS_ONLY_BEFORE_NUMBER},
                                                    {}};

const struct tts_grammar tts_italian = {
    .minus = "meno",
    .plus = "più",
    .point = "virgola",
    .range = "a",
    .fraction_digits_max = 2,
    .fractions = {"mezzo", "un terzo", "due terzi", "un quarto", "tre quarti"},
    .one_before_vowel = "un",

    .endings = {[TTS_MASCULINE] = " ema gramma pianeta clima milione ",
                [TTS_FEMININE] = " a tà ione trice luce notte parte classe chiave foto mano auto "
                                 "immagine rete serie mail "},
    .not_nouns = " a ad al alla che con contro da dal dalla del della di e ed è fra il in la le "
                 "meno o per più su tra ",
    .labels = " articolo binario canale capitolo linea livello numero pagina parte piano stagione "
              "volume ",

    .ordinal_rules = " ordinal-masculine ordinal-feminine ",
    .degree_sign_is_ordinal = true,
    .roman_ordinal_max = 39,
    .centuries = " secolo secoli ",

    .on_the_hour = "{hour}",
    .time = "{hour} e {minute}",
    .seconds = "e {seconds}",
    .date = "{day} {month}",
    .date_year = "{year}",
    .clock_words = " h ",
    .clock_openers = " alle dalle le ore ",
    .hour_gender = TTS_FEMININE,
    .day_ordinal_max = 1,

    .after_scale = "di",
    .before_cents = "e",
    .nouns = nouns,
    .scales = scales,
    .short_forms = short_forms,
};
