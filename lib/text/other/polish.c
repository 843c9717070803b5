/* Polish. */
#include "text/other/other.h"

static const struct tts_own_noun nouns[] = {
    {" USD ", "dolar|dolary|dolarów|dolara", TTS_MASCULINE},
    {" PLN ", "złoty|złote|złotych|złotego", TTS_MASCULINE},
    {" GBP ", "funt|funty|funtów|funta", TTS_MASCULINE},
    {" ¢PLN gr ", "grosz|grosze|groszy|grosza", TTS_MASCULINE},
    {" ¢USD ¢EUR ", "cent|centy|centów|centa", TTS_MASCULINE},
    {" dB dBA ", "decybel|decybele|decybeli|decybela", TTS_MASCULINE},
    {" szt ", "sztuka|sztuki|sztuk|sztuki", TTS_FEMININE},
    {}};

static const struct tts_own_noun scales[] = {
    {" tys ", "tysiąc|tysiące|tysięcy|tysiąca", TTS_MASCULINE},
    {" mln ", "milion|miliony|milionów|miliona", TTS_MASCULINE},
    {" mld ", "miliard|miliardy|miliardów|miliarda", TTS_MASCULINE},
    {}};

static const struct tts_short_form short_forms[] = {{"m.in.", "między innymi", TTS_MID_SENTENCE},
                                                    {"p.n.e.", "przed naszą erą", TTS_MAY_END},
                                                    {"n.e.", "naszej ery", TTS_MAY_END},
                                                    {"np.", "na przykład", TTS_MID_SENTENCE},
                                                    {"tj.", "to jest", TTS_MID_SENTENCE},
                                                    {"tzn.", "to znaczy", TTS_MID_SENTENCE},
                                                    {"tzw.", "tak zwany", TTS_MID_SENTENCE},
                                                    {"itd.", "i tak dalej", TTS_MAY_END},
                                                    {"itp.", "i tym podobne", TTS_MAY_END},
                                                    {"ok.", "około", TTS_ONLY_BEFORE_NUMBER},
                                                    {"wg", "według", TTS_MID_SENTENCE},
                                                    {"dr", "doktor", TTS_ONLY_BEFORE_NAME},
                                                    {"prof.", "profesor", TTS_MID_SENTENCE},
                                                    {"mgr", "magister", TTS_MID_SENTENCE},
                                                    {"inż.", "inżynier", TTS_MID_SENTENCE},
                                                    {"św.", "święty", TTS_MID_SENTENCE},
                                                    {"ul.", "ulica", TTS_MID_SENTENCE},
                                                    {"al.", "aleja", TTS_MID_SENTENCE},
                                                    {"tel.", "telefon", TTS_MID_SENTENCE},
                                                    {"godz.", "godzina", TTS_ONLY_BEFORE_NUMBER},
                                                    {"nr", "numer", TTS_MID_SENTENCE},
                                                    {"str.", "strona", TTS_ONLY_BEFORE_NUMBER},
                                                    {}};

/* The CLDR has no Polish ordinals. These are their stems: for 0 to 19, the tens and the hundreds.
 */
static const char *const stems[][20] = {
    {"zerow",     "pierwsz",  "drug",     "trzec",      "czwart",    "piąt",        "szóst",
     "siódm",     "ósm",      "dziewiąt", "dziesiąt",   "jedenast",  "dwunast",     "trzynast",
     "czternast", "piętnast", "szesnast", "siedemnast", "osiemnast", "dziewiętnast"},
    {[2] = "dwudziest",
     "trzydziest",
     "czterdziest",
     "pięćdziesiąt",
     "sześćdziesiąt",
     "siedemdziesiąt",
     "osiemdziesiąt",
     "dziewięćdziesiąt"},
    {"dwutysięczn", "setn", "dwusetn", "trzechsetn", "czterechsetn", "pięćsetn", "sześćsetn",
     "siedemsetn", "osiemsetn", "dziewięćsetn", "tysięczn"}};

static void say_adjective(struct tts_reading *r, const char *stem, struct tts_agreement agreement)
{
    static const char *const endings[TTS_NGENDERS][TTS_NCASES] = {
        {"y", "ego", "emu", "y", "ym", "ym"},
        {"y", "ego", "emu", "y", "ym", "ym"},
        {"a", "ej", "ej", "ą", "ą", "ej"},
        {"e", "ego", "emu", "e", "ym", "ym"}};
    const char *ending = endings[agreement.gender][agreement.noun_case];
    /* After these two consonants an i takes the place of y, and comes before some other vowels. */
    bool soft = tts_ends_with(stem, "c") || (tts_ends_with(stem, "g") && tts_is_any(*ending, "ey"));
    tts_say(r, stem);
    tts_say_ending(r, soft ? "i" : "");
    tts_say_ending(r, soft && *ending == 'y' ? ending + 1 : ending);
}

/* Only the tens and the units are ordinals, or else the last word. */
static bool say_ordinal(struct tts_reading *r, uint64_t value, struct tts_agreement agreement)
{
    if (value >= 3000)
        return false;
    uint64_t rest = value % 100, hundreds = value / 100 % 10;
    uint64_t cardinal = rest ? value - rest : value - value % 1000;
    if (cardinal && (rest || hundreds))
        tts_other_spell(r, (double)cardinal, "numbering");
    if (value && !rest)
        say_adjective(r, stems[2][value == 1000 ? 10 : hundreds], agreement);
    if (rest >= 20)
        say_adjective(r, stems[1][rest / 10], agreement);
    if (!value || (rest && rest < 20) || rest % 10)
        say_adjective(r, stems[0][rest < 20 ? rest : rest % 10], agreement);
    return true;
}

const struct tts_grammar tts_polish = {
    .minus = "minus",
    .plus = "plus",
    .point = "przecinek",
    .range = "do",
    .fraction_digits_max = 2,
    .fractions = {"pół", "jedna trzecia", "dwie trzecie", "jedna czwarta", "trzy czwarte"},

    .endings = {[TTS_MASCULINE] = " mężczyzna ",
                [TTS_FEMININE] = " a ę ść noc rzecz ",
                [TTS_NEUTER] = " o e um "},
    .feminine_after_two =
        " iny uty ndy oby mpy ony rki tki nki czki wki żki cje sje ści ice zy nocy ",
    .case_endings = {[TTS_INSTRUMENTAL] = " ami ", [TTS_LOCATIVE] = " ach "},
    .prepositions = {[TTS_GENITIVE] = " bez ciągu dla do od około ok poniżej powyżej ",
                     [TTS_ACCUSATIVE] = " co na przez za ",
                     [TTS_INSTRUMENTAL] = " między przed ",
                     [TTS_LOCATIVE] = " o po przy "},
    .place_prepositions = " na w we ",
    .not_nouns = " a albo do i jest lub minus na o od oraz plus po to w z za ",
    .labels = " część kanał numer nr peron rozdział strona tom ",

    .sentence_starters = " a ale czy jest nie on ona to w ",
    .say_ordinal = say_ordinal,
    .roman_ordinal_max = 39,
    .year = {"r", {"rok", "roku", "rokowi", "rok", "rokiem", "roku"}},
    .century = {"w", {"wiek", "wieku", "wiekowi", "wiek", "wiekiem", "wieku"}},

    .on_the_hour = "{ordinal hour}",
    .time = "{ordinal hour} {padded minute}",
    .seconds = "i {seconds}",
    .date = "{day} {month}",
    .date_year = "{year} roku",
    .clock_openers = " godz godzinie o ",
    .year_words = " r roku ",
    .day_ordinal_max = 31,
    .day = {TTS_MASCULINE, TTS_GENITIVE},
    .today = " jest ",

    .always_names_cents = true,
    .nouns = nouns,
    .scales = scales,
    .short_forms = short_forms,
};
