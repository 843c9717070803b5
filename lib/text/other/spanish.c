/* Spanish. */
#include "text/other/other.h"

static const struct tts_own_noun nouns[] = {{" USD ", "dólar|dólares", TTS_MASCULINE},
                                            {" GBP ", "libra|libras", TTS_FEMININE},
                                            {" ¢EUR ", "céntimo|céntimos", TTS_MASCULINE},
                                            {" ¢USD ¢MXN ", "centavo|centavos", TTS_MASCULINE},
                                            {" dB dBA ", "decibelio|decibelios", TTS_MASCULINE},
                                            {" Wh ", "vatio hora|vatios hora", TTS_MASCULINE},
                                            {}};

static const struct tts_own_noun scales[] = {
    {" M mill millón millones ", "millón|millones", TTS_MASCULINE},
    {" billón billones ", "billón|billones", TTS_MASCULINE},
    {}};

static const struct tts_short_form short_forms[] = {{"p.ej.", "por ejemplo", TTS_MID_SENTENCE},
                                                    {"EE.UU.", "Estados Unidos", TTS_MAY_END},
                                                    {"a.C.", "antes de Cristo", TTS_MAY_END},
                                                    {"d.C.", "después de Cristo", TTS_MAY_END},
                                                    {"a.m.", "a eme", TTS_MAY_END},
                                                    {"p.m.", "pe eme", TTS_MAY_END},
                                                    {"etc.", "etcétera", TTS_MAY_END},
                                                    {"aprox.", "aproximadamente", TTS_MID_SENTENCE},
                                                    {"máx.", "máximo", TTS_MID_SENTENCE},
                                                    {"mín.", "mínimo", TTS_MID_SENTENCE},
                                                    {"sr.", "señor", TTS_MID_SENTENCE},
                                                    {"sra.", "señora", TTS_MID_SENTENCE},
                                                    {"srta.", "señorita", TTS_MID_SENTENCE},
                                                    {"sres.", "señores", TTS_MID_SENTENCE},
                                                    {"dr.", "doctor", TTS_MID_SENTENCE},
                                                    {"dra.", "doctora", TTS_MID_SENTENCE},
                                                    {"dña.", "doña", TTS_MID_SENTENCE},
                                                    {"ud.", "usted", TTS_MID_SENTENCE},
                                                    {"uds.", "ustedes", TTS_MID_SENTENCE},
                                                    {"prof.", "profesor", TTS_MID_SENTENCE},
                                                    {"lic.", "licenciado", TTS_MID_SENTENCE},
                                                    {"ing.", "ingeniero", TTS_MID_SENTENCE},
                                                    {"av.", "avenida", TTS_MID_SENTENCE},
                                                    {"avda.", "avenida", TTS_MID_SENTENCE},
                                                    {"tel.", "teléfono", TTS_MID_SENTENCE},
                                                    {"dpto.", "departamento", TTS_MID_SENTENCE},
                                                    {"n.º", "número", TTS_MID_SENTENCE},
                                                    {"nº", "número", TTS_MID_SENTENCE},
                                                    {"n°", "número", TTS_MID_SENTENCE},
                                                    {"núm.", "número", TTS_MID_SENTENCE},
                                                    {"art.", "artículo", TTS_ONLY_BEFORE_NUMBER},
                                                    {"cap.", "capítulo", TTS_ONLY_BEFORE_NUMBER},
                                                    {"pág.", "página", TTS_MID_SENTENCE},
                                                    {"págs.", "páginas", TTS_MID_SENTENCE},
                                                    {}};

const struct tts_grammar tts_spanish = {
    .minus = "menos",
    .plus = "más",
    .point = "coma",
    .range = "a",
    .fraction_digits_max = 2,
    .fractions = {"medio", "un tercio", "dos tercios", "un cuarto", "tres cuartos"},

    .endings = {[TTS_MASCULINE] = " día días ema emas grama gramas idioma idiomas mapa mapas "
                                  "planeta planetas clima avión aviones camión camiones ",
                [TTS_FEMININE] = " a as ión iones dad dades tud tudes vez veces luz luces noche "
                                 "noches tarde tardes mujer mujeres parte partes "
                                 "calle calles clase clases llave llaves foto fotos mano manos "
                                 "imagen imágenes flor flores red redes serie series "},
    .not_nouns = " a al con contra de del e el en entre es está hasta la las los más menos o para "
                 "por que se u y ",
    .labels = " artículo canal capítulo línea nivel número página parte planta temporada tomo ",

    .ordinal_rules = " ordinal-masculine ordinal-feminine ordinal-masculine-adjective "
                     "ordinal-masculine-plural ordinal-feminine-plural ",
    .degree_sign_is_ordinal = true,
    .roman_ordinal_max = 10,
    .centuries = " siglo siglos ",

    .on_the_hour = "{hour}",
    .time = "{hour} y {minute}",
    .seconds = "y {seconds}",
    .date = "{day} de {month}",
    .date_year = "de {year}",
    .clock_words = " h hs hrs ",
    .clock_openers = " las ",
    .hour_gender = TTS_FEMININE,
    .day_ordinal_max = 1,

    .after_scale = "de",
    .before_cents = "con",
    .nouns = nouns,
    .scales = scales,
    .short_forms = short_forms,
};
