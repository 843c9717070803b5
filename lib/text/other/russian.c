/* Russian. */
#include "text/other/other.h"

static const struct tts_own_noun nouns[] = {
    {" USD ", "доллар|доллара|долларов|доллара", TTS_MASCULINE},
    {" RUB ", "рубль|рубля|рублей|рубля", TTS_MASCULINE},
    {" GBP ", "фунт|фунта|фунтов|фунта", TTS_MASCULINE},
    {" ¢RUB коп ", "копейка|копейки|копеек|копейки", TTS_FEMININE},
    {" ¢USD ¢EUR ", "цент|цента|центов|цента", TTS_MASCULINE},
    {" дБ dB ", "децибел|децибела|децибел|децибела", TTS_MASCULINE},
    {" шт ", "штука|штуки|штук|штуки", TTS_FEMININE},
    {}};

static const struct tts_own_noun scales[] = {
    {" тыс ", "тысяча|тысячи|тысяч|тысячи", TTS_FEMININE},
    {" млн ", "миллион|миллиона|миллионов|миллиона", TTS_MASCULINE},
    {" млрд ", "миллиард|миллиарда|миллиардов|миллиарда", TTS_MASCULINE},
    {}};

static const struct tts_short_form short_forms[] = {{"т.е.", "то есть", TTS_MID_SENTENCE},
                                                    {"т.к.", "так как", TTS_MID_SENTENCE},
                                                    {"т.д.", "так далее", TTS_MAY_END},
                                                    {"т.п.", "тому подобное", TTS_MAY_END},
                                                    {"т.н.", "так называемый", TTS_MID_SENTENCE},
                                                    {"н.э.", "нашей эры", TTS_MAY_END},
                                                    {"др.", "другие", TTS_MAY_END},
                                                    {"напр.", "например", TTS_MID_SENTENCE},
                                                    {"см.", "смотри", TTS_MID_SENTENCE},
                                                    {"им.", "имени", TTS_ONLY_BEFORE_NAME},
                                                    {"проф.", "профессор", TTS_MID_SENTENCE},
                                                    {"ул.", "улица", TTS_MID_SENTENCE},
                                                    {"пр-т", "проспект", TTS_MID_SENTENCE},
                                                    {"кв.", "квартира", TTS_ONLY_BEFORE_NUMBER},
                                                    {"д.", "дом", TTS_ONLY_BEFORE_NUMBER},
                                                    {"тел.", "телефон", TTS_ONLY_BEFORE_NUMBER},
                                                    {"№", "номер", TTS_MID_SENTENCE},
                                                    {"стр.", "страница", TTS_ONLY_BEFORE_NUMBER},
                                                    {"гл.", "глава", TTS_ONLY_BEFORE_NUMBER},
                                                    {"рис.", "рисунок", TTS_ONLY_BEFORE_NUMBER},
                                                    {}};

/* Counts the whole ones, and then the tenths or hundredths. Each of those nouns is feminine. */
static void say_decimal(struct tts_reading *r, const struct tts_number *n, enum tts_case noun_case)
{
    static const struct tts_own_noun parts[] = {
        {"", "целая|целых|целых|целой", TTS_FEMININE},
        {"", "десятая|десятых|десятых|десятой", TTS_FEMININE},
        {"", "сотая|сотых|сотых|сотой", TTS_FEMININE},
        {"", "тысячная|тысячных|тысячных|тысячной", TTS_FEMININE}};
    if (n->nfraction >= TTS_COUNT(parts)) {
        tts_other_say_cardinal(r, n->value, (struct tts_agreement){});
        tts_say(r, "запятая");
        tts_other_say_digits(r, n->fraction, n->nfraction);
        return;
    }
    tts_say_counted(r, &(struct tts_number){.value = n->value}, &(struct tts_noun){.own = parts},
                    noun_case);
    tts_say_counted(r, &(struct tts_number){.value = tts_fraction_value(n)},
                    &(struct tts_noun){.own = &parts[n->nfraction]}, noun_case);
}

/* A year begins with "thousand", where ICU has "one thousand". */
static bool say_ordinal(struct tts_reading *r, uint64_t value, struct tts_agreement agreement)
{
    if (value > 1000 && value < 2000) {
        tts_say(r, "тысяча");
        value -= 1000;
    }
    return tts_other_spell_agreeing(r, (double)value, "ordinal", agreement);
}

const struct tts_grammar tts_russian = {
    .minus = "минус",
    .plus = "плюс",
    .range = "",
    .say_decimal = say_decimal,
    .fractions = {"одна вторая", "одна треть", "две трети", "одна четверть", "три четверти"},

    .endings = {[TTS_MASCULINE] = " мужчина ",
                [TTS_FEMININE] = " а я у ю ость ночь дверь часть вещь ой ",
                [TTS_NEUTER] = " о е "},
    .feminine_after_two = " ы и ые ие ",
    .case_endings = {[TTS_INSTRUMENTAL] = " ами ями ", [TTS_LOCATIVE] = " ах ях "},
    .prepositions =
        {[TTS_GENITIVE] =
             " без более больше выше для до из менее меньше ниже около от после с свыше течение ",
         [TTS_DATIVE] = " к ко ",
         [TTS_ACCUSATIVE] = " за на через ",
         [TTS_LOCATIVE] = " о об при "},
    .place_prepositions = " в во на ",
    .not_nouns = " а в во до за и из или к минус на не но о от плюс по с у это ",
    .labels = " глава дом квартира канал номер серия страница том часть ",

    .ordinal_rules = " ordinal-masculine ordinal-feminine ordinal-neuter ordinal-plural "
                     "ordinal-masculine-genitive "
                     "ordinal-masculine-dative ordinal-masculine-locative "
                     "ordinal-feminine-accusative ordinal-feminine-genitive "
                     "ordinal-plural-genitive ordinal-masculine-ablative ",
    .say_ordinal = say_ordinal,
    .roman_ordinal_max = 39,
    .year = {"г", {"год", "года", "году", "год", "годом", "году"}},
    .century = {"в", {"век", "века", "веку", "век", "веком", "веке"}},

    .on_the_hour = "{hours}",
    .time = "{hours} {minutes}",
    .seconds = "{seconds}",
    .date = "{day} {month}",
    .date_year = "{year} года",
    .clock_words = " ч ",
    .year_words = " г года ",
    .day_ordinal_max = 31,
    .day = {TTS_NEUTER, TTS_GENITIVE},
    .today = " вчера завтра сегодня дата ",

    .always_names_cents = true,
    .nouns = nouns,
    .scales = scales,
    .short_forms = short_forms,
};
