/* Portuguese. */
#include "text/other/other.h"

static const struct tts_own_noun nouns[] = {{" USD ", "dólar|dólares", TTS_MASCULINE},
                                            {" EUR ", "euro|euros", TTS_MASCULINE},
                                            {" GBP ", "libra|libras", TTS_FEMININE},
                                            {" BRL ", "real|reais", TTS_MASCULINE},
                                            {" ¢BRL ¢USD ", "centavo|centavos", TTS_MASCULINE},
                                            {" ¢EUR ", "cêntimo|cêntimos", TTS_MASCULINE},
                                            {" dB dBA ", "decibel|decibéis", TTS_MASCULINE},
                                            {" Wh ", "watt-hora|watts-hora", TTS_MASCULINE},
                                            {}};

static const struct tts_own_noun scales[] = {
    {" mi milhão milhões ", "milhão|milhões", TTS_MASCULINE},
    {" bi bilhão bilhões ", "bilhão|bilhões", TTS_MASCULINE},
    {}};

static const struct tts_short_form short_forms[] = {{"p.ex.", "por exemplo", TTS_MID_SENTENCE},
                                                    {"a.C.", "antes de Cristo", TTS_MAY_END},
                                                    {"d.C.", "depois de Cristo", TTS_MAY_END},
                                                    {"etc.", "et cetera", TTS_MAY_END},
                                                    {"aprox.", "aproximadamente", TTS_MID_SENTENCE},
                                                    {"máx.", "máximo", TTS_MID_SENTENCE},
                                                    {"mín.", "mínimo", TTS_MID_SENTENCE},
                                                    {"obs.", "observação", TTS_MID_SENTENCE},
                                                    {"sr.", "senhor", TTS_MID_SENTENCE},
                                                    {"sra.", "senhora", TTS_MID_SENTENCE},
                                                    {"srta.", "senhorita", TTS_MID_SENTENCE},
                                                    {"dr.", "doutor", TTS_MID_SENTENCE},
                                                    {"dra.", "doutora", TTS_MID_SENTENCE},
                                                    {"prof.", "professor", TTS_MID_SENTENCE},
                                                    {"profa.", "professora", TTS_MID_SENTENCE},
                                                    {"exmo.", "excelentíssimo", TTS_MID_SENTENCE},
                                                    {"eng.", "engenheiro", TTS_MID_SENTENCE},
                                                    {"av.", "avenida", TTS_MID_SENTENCE},
                                                    {"apto.", "apartamento", TTS_MID_SENTENCE},
                                                    {"tel.", "telefone", TTS_MID_SENTENCE},
                                                    {"n.º", "número", TTS_MID_SENTENCE},
                                                    {"nº", "número", TTS_MID_SENTENCE},
                                                    {"n°", "número", TTS_MID_SENTENCE},
                                                    {"art.", "artigo", TTS_ONLY_BEFORE_NUMBER},
                                                    {"cap.", "capítulo", TTS_ONLY_BEFORE_NUMBER},
                                                    {"pág.", "página", TTS_MID_SENTENCE},
                                                    {"p.", "página", TTS_ONLY_BEFORE_NUMBER},
                                                    {"séc.", "século", TTS_MID_SENTENCE},
                                                    {}};

const struct tts_grammar tts_portuguese = {
    .minus = "menos",
    .plus = "mais",
    .point = "vírgula",
    .range = "a",
    .fraction_digits_max = 2,
    .fractions = {"meio", "um terço", "dois terços", "um quarto", "três quartos"},

    .endings = {[TTS_MASCULINE] = " dia dias ema emas grama gramas idioma idiomas mapa mapas "
                                  "planeta planetas clima coração corações ",
                [TTS_FEMININE] = " a as ção ções são sões dade dades gem gens vez vezes luz luzes "
                                 "noite noites tarde tardes mulher mulheres parte partes "
                                 "chave chaves classe classes foto fotos mão mãos flor flores rede "
                                 "redes série séries colher colheres reunião reuniões "},
    .not_nouns = " a à ao as às até com contra da das de do dos e é em entre está mais menos na no "
                 "o os ou para por que ",
    .labels = " artigo canal capítulo linha nível número página parte temporada volume ",

    .ordinal_rules = " ordinal-masculine ordinal-feminine ",
    .degree_sign_is_ordinal = true,
    .roman_ordinal_max = 10,
    .centuries = " século séculos ",

    .on_the_hour = "{hours}",
    .time = "{hours} e {minute}",
    .seconds = "e {seconds}",
    .date = "{day} de {month}",
    .date_year = "de {year}",
    .hour_marks = "h",
    .clock_words = " h hs hora horas min ",
    .day_ordinal_max = 1,

    .after_scale = "de",
    .before_cents = "e",
    .always_names_cents = true,
    .nouns = nouns,
    .scales = scales,
    .short_forms = short_forms,
};
