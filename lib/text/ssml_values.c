#include <math.h>

#include "text/ssml.h"

/* Pitch in hertz is taken against this, as the text stages do not know the voice's own. */
constexpr double NOMINAL_HZ = 170.0;

struct label {
    const char *name;
    float value;
};

static bool find(const struct label *labels, size_t count, const char *name, float *value)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(labels[i].name, name) == 0) {
            *value = labels[i].value;
            return true;
        }
    }
    return false;
}

/* Parses a value such as "-1.5st". Returns its unit, or null if there is no number. */
static const char *read_amount(const char *at, double *amount, bool *relative)
{
    double sign = *at == '-' ? -1 : 1, place = 1;
    *relative = tts_skip(&at, "+") || tts_skip(&at, "-");
    struct tts_number n;
    if (!tts_scan_number(&at, &n) || n.ndigits > 9)
        return nullptr;
    *amount = (double)n.value;
    for (size_t i = 0; i < n.nfraction; i++) {
        place /= 10;
        *amount += (n.fraction[i] - '0') * place;
    }
    *amount *= sign;
    return at;
}

static bool is(const char *unit, const char *name)
{
    return unit && strcmp(unit, name) == 0;
}

static float clamp(double value, double least, double most)
{
    return (float)fmin(fmax(value, least), most);
}

bool tts_ssml_rate(const char *value, struct tts_prosody *p)
{
    static const struct label labels[] = {{"x-slow", 0.5f}, {"slow", 0.75f}, {"medium", 1},
                                          {"default", 1},   {"fast", 1.4f},  {"x-fast", 1.9f}};
    double amount = 0;
    bool relative;
    const char *unit = read_amount(value, &amount, &relative);
    if (!is(unit, "%") && !is(unit, ""))
        return find(labels, TTS_COUNT(labels), value, &p->speed);
    p->speed = clamp(p->speed * ((relative ? 1 : 0) + (*unit ? amount / 100 : amount)), 0.04, 24);
    return true;
}

bool tts_ssml_pitch(const char *value, struct tts_prosody *p)
{
    static const struct label labels[] = {{"x-low", -5},  {"low", -2.5f}, {"medium", 0},
                                          {"default", 0}, {"high", 2.5f}, {"x-high", 5}};
    double amount = 0, semitones;
    bool relative;
    const char *unit = read_amount(value, &amount, &relative);
    if (is(unit, "st"))
        semitones = p->semitones + amount;
    else if (is(unit, "%"))
        semitones = p->semitones + 12 * log2(fmax(1 + amount / 100, 0.01));
    else if (is(unit, "Hz"))
        semitones =
            12 * log2(fmax((relative ? exp2(p->semitones / 12.0) : 0) + amount / NOMINAL_HZ, 0.01));
    else
        return find(labels, TTS_COUNT(labels), value, &p->semitones);
    p->semitones = clamp(semitones, -24, 24);
    return true;
}

bool tts_ssml_volume(const char *value, struct tts_prosody *p)
{
    static const struct label labels[] = {{"silent", 0},   {"x-soft", 0.25f}, {"soft", 0.5f},
                                          {"medium", 1},   {"default", 1},    {"loud", 1.6f},
                                          {"x-loud", 2.5f}};
    double amount = 0, volume;
    bool relative;
    const char *unit = read_amount(value, &amount, &relative);
    if (is(unit, "dB"))
        volume = p->volume * pow(10, fmin(amount, 100) / 20);
    else if (is(unit, "%"))
        volume = p->volume * ((relative ? 1 : 0) + amount / 100);
    else if (is(unit, "")) /* SSML 1.0's scale, on which 100 is the usual */
        volume = (relative ? p->volume : 0) + amount / 100;
    else
        return find(labels, TTS_COUNT(labels), value, &p->volume);
    p->volume = clamp(volume, 0, TTS_MAX_VOLUME);
    return true;
}

bool tts_ssml_emphasis(const char *value, struct tts_prosody *p)
{
    static const struct label labels[] = {
        {"reduced", -1}, {"none", 0}, {"moderate", 1}, {"strong", 1.7f}};
    float level = 0;
    bool known = find(labels, TTS_COUNT(labels), value, &level);
    p->speed = clamp(p->speed * pow(0.85, level), 0.04, 24);
    p->semitones = clamp(p->semitones + 1.5 * level, -24, 24);
    p->volume = clamp(p->volume * pow(1.3, level), 0, TTS_MAX_VOLUME);
    p->emphasis = clamp(p->emphasis + level, 0, TTS_MAX_EMPHASIS);
    return known;
}

bool tts_ssml_time(const char *value, struct tts_pause *pause)
{
    double amount = 0;
    bool relative;
    const char *unit = read_amount(value, &amount, &relative);
    double ms = round(is(unit, "s") ? 1000 * amount : amount);
    *pause = (struct tts_pause){.seconds = (float)ms / 1000};
    return (is(unit, "s") || is(unit, "ms") || (is(unit, "") && ms == 0)) && ms >= 0 &&
           ms <= 1000 * TTS_MAX_PAUSE_S;
}

bool tts_ssml_strength(const char *value, struct tts_pause *pause)
{
    static const struct label labels[] = {{"none", 0},   {"x-weak", 0.5f}, {"weak", 0.5f},
                                          {"medium", 1}, {"strong", 2.5f}, {"x-strong", 2.5f}};
    return find(labels, TTS_COUNT(labels), value, &pause->sentences);
}

enum tts_manner tts_ssml_manner(const char *kind, const char *format)
{
    static const struct {
        const char *kind, *format; /* the format need only begin with this */
        enum tts_manner manner;
    } manners[] = {{"characters", "", TTS_AS_CHARACTER},
                   {"spell-out", "", TTS_AS_CHARACTER},
                   {"verbatim", "", TTS_AS_CHARACTER},
                   {"letters", "", TTS_AS_CHARACTER},
                   {"tts:char", "", TTS_AS_CHARACTER},
                   {"digits", "", TTS_AS_DIGITS},
                   {"telephone", "", TTS_AS_DIGITS},
                   {"number", "ordinal", TTS_AS_ORDINAL},
                   {"number", "digits", TTS_AS_DIGITS},
                   {"number", "telephone", TTS_AS_DIGITS},
                   {"number", "", TTS_AS_CARDINAL},
                   {"cardinal", "", TTS_AS_CARDINAL},
                   {"ordinal", "", TTS_AS_ORDINAL},
                   {"fraction", "", TTS_AS_FRACTION},
                   {"time", "", TTS_AS_TIME},
                   {"date", "d", TTS_AS_DMY},
                   {"date", "m", TTS_AS_MDY},
                   {"date", "y", TTS_AS_YMD},
                   {"date", "", TTS_AS_DATE}};
    for (size_t i = 0; i < TTS_COUNT(manners); i++)
        if (strcmp(kind, manners[i].kind) == 0 &&
            tts_skip(&(const char *){format ? format : ""}, manners[i].format))
            return manners[i].manner;
    return TTS_AS_TEXT;
}
