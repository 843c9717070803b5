#include "text/markup/wording.h"

#include <stdio.h>

#include "base/utf8.h"

#define MINUS " - − "
#define TIMES " * ∗ ⋅ · × "
#define DIVIDED " / ∕ ÷ "
#define APPLIED " \u2061 " /* the invisible sign between a function and its argument */

/* The signs that every language has words for. */
#define SIGNS(minus, times, divided, root, less, greater, at_most, at_least, unequal, of, \
              absolute)                                                                   \
    (const char *const[][2])                                                              \
    {                                                                                     \
        {MINUS, minus}, {TIMES, times}, {DIVIDED, divided}, {" √ ", root}, {" < ", less}, \
            {" > ", greater}, {" ≤ ", at_most}, {" ≥ ", at_least}, {" ≠ ", unequal},      \
            {APPLIED, of}, {" abs ", absolute},                                           \
        {                                                                                 \
        }                                                                                 \
    }

static const char *const english_signs[][2] = {
    {MINUS, "minus"},
    {" * ∗ ⋅ · ", "times"},
    {" / ∕ ", "over"},
    {" ! ", "factorial"},
    {" | ∣ ¯ ‾ ", "bar"},
    {" ^ ˆ ", "hat"},
    {" ~ ˜ ", "tilde"},
    {" ' ′ ", "prime"},
    {APPLIED, "of"},
    {" < ", "is less than"},
    {" > ", "is greater than"},
    {" ≤ ", "is less than or equal to"},
    {" ≥ ", "is greater than or equal to"},
    {" ≠ ", "is not equal to"},
    {" ≈ ", "is approximately"},
    {" ≡ ", "is equivalent to"},
    {" ∝ ", "is proportional to"},
    {" ∉ ", "not in"},
    {" ⊂ ⊆ ", "is a subset of"},
    {" ⇒ ", "implies"},
    {" ⇔ ", "if and only if"},
    {" ∂ ", "partial"},
    {" ∏ ", "product"},
    {" ∛ ", "cube root of"},
    {" abs ", "the absolute value of"},
    {" sin ", "sine"},
    {" cos ", "cosine"},
    {" tan ", "tangent"},
    {" ln ", "natural log"},
    {" lim ", "limit"},
    {},
};

// clang-format off
static const struct tts_wording wordings[] = {
    {" en eng ", "Code block skipped.", "Done:", "over", nullptr, "sub", "for", "from", "to", "of",
     "root", "of", english_signs},
    {" de deu ger ", "Codeblock übersprungen.", "Erledigt:", "durch", "hoch", "", "für", "von", "bis", "über",
     "Wurzel", "aus",
     SIGNS("minus", "mal", "durch", "Wurzel aus", "kleiner als", "größer als", "kleiner gleich",
           "größer gleich", "ungleich", "von", "Betrag von")},
    {" es spa ", "Bloque de código omitido.", "Hecho:", "entre", "elevado a", "sub", "para", "desde", "hasta", "de",
     "raíz", "de",
     SIGNS("menos", "por", "entre", "raíz de", "menor que", "mayor que", "menor o igual que",
           "mayor o igual que", "distinto de", "de", "valor absoluto de")},
    {" fr fra fre ", "Bloc de code ignoré.", "Fait :", "sur", "puissance", "indice", "pour", "de", "à", "de",
     "racine", "de",
     SIGNS("moins", "fois", "sur", "racine de", "inférieur à", "supérieur à", "inférieur ou égal à",
           "supérieur ou égal à", "différent de", "de", "valeur absolue de")},
    {" it ita ", "Blocco di codice saltato.", "Fatto:", "fratto", "elevato a", "", "per", "da", "a", "di",
     "radice", "di",
     SIGNS("meno", "per", "diviso", "radice di", "minore di", "maggiore di", "minore o uguale a",
           "maggiore o uguale a", "diverso da", "di", "valore assoluto di")},
    {" nl nld dut ", "Codeblok overgeslagen.", "Klaar:", "gedeeld door", "tot de macht", "", "voor", "van", "tot", "van",
     "wortel", "van",
     SIGNS("min", "keer", "gedeeld door", "wortel van", "kleiner dan", "groter dan",
           "kleiner dan of gelijk aan", "groter dan of gelijk aan", "ongelijk aan", "van", "absolute waarde van")},
    {" pl pol ", "Pominięto blok kodu.", "Zrobione:", "przez", "do potęgi", "", "dla", "od", "do", "z",
     "pierwiastek", "z",
     SIGNS("minus", "razy", "przez", "pierwiastek z", "mniejsze niż", "większe niż",
           "mniejsze lub równe", "większe lub równe", "różne od", "od", "moduł z")},
    {" pt por ", "Bloco de código omitido.", "Feito:", "sobre", "elevado a", "", "para", "de", "até", "de",
     "raiz", "de",
     SIGNS("menos", "vezes", "dividido por", "raiz de", "menor que", "maior que", "menor ou igual a",
           "maior ou igual a", "diferente de", "de", "módulo de")},
    {" ru rus ", "Блок кода пропущен.", "Сделано:", "делить на", "в степени", "", "при", "от", "до", "",
     "корень", "из",
     SIGNS("минус", "умножить на", "делить на", "корень из", "меньше", "больше", "меньше или равно",
           "больше или равно", "не равно", "от", "модуль")},
};
// clang-format on

static const struct tts_wording signs_only = {"",
                                              "Code.",
                                              "✓",
                                              nullptr,
                                              nullptr,
                                              "",
                                              "",
                                              "",
                                              "",
                                              "",
                                              "",
                                              "√",
                                              (const char *const[][2]){{" abs ", "|"}, {}}};

const struct tts_wording *tts_wording_of(const char *language)
{
    for (size_t i = 0; i < TTS_COUNT(wordings); i++)
        if (tts_word_in(language, wordings[i].tags))
            return &wordings[i];
    return &signs_only;
}

const char *tts_wording_sign(const struct tts_wording *wording, const char *sign)
{
    char key[TTS_SIGN_MAX + 3];
    if (strlen(sign) > TTS_SIGN_MAX || strchr(sign, ' '))
        return sign;
    snprintf(key, sizeof key, " %s ", sign);
    for (size_t i = 0; wording->signs[i][0]; i++)
        if (strstr(wording->signs[i][0], key))
            return wording->signs[i][1];
    return sign;
}
