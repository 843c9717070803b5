/* Both tunes are tied to a stressed syllable, the nucleus. In the notation of ToBI the accent is
 * L+H*, and the rise is L* H-H%. */
#include "acoustic/intonation.h"

#include <math.h>

#include "base/utf8.h"
#include "stream/ipa.h"

/* Heights are in octaves above the mean pitch of the sentence's vowels. */
constexpr float SEMITONE = 1.0f / 12;
constexpr float RISE_FROM = -1.5f * SEMITONE;
constexpr float RISE_TO = 7 * SEMITONE;
constexpr float ACCENT_LEAST = 1.5f * SEMITONE;
constexpr float ACCENT_MOST = 10 * SEMITONE;
constexpr float ACCENT_STEP = 3.5f * SEMITONE; /* for each unit of emphasis */
constexpr float AFTER_ACCENT = -2 * SEMITONE;

/* Times are in frames, which last about 12 ms in every model that has a pitch curve. */
enum { GLIDE_FRAMES = 8, RISE_FRAMES_MIN = 14, EARLY_RISE_FRAMES = 30 };
/* The end of the last voiced sound is too faint for its pitch to be heard. */
enum { FADING_FRAMES = 5 };

#define STRESSED_PART TTS_VOWELS TTS_PRIMARY_STRESS "ː"
#define SONORANTS TTS_VOWELS "ːᵊjlmnŋrɹw"

/* Of symbols or of frames. The end is not part of it. */
struct span {
    ptrdiff_t begin, end;
};

struct tune {
    float *pitch;
    const struct tts_sentence *sentence;
    const struct tts_alphabet *alphabet;
    ptrdiff_t nsymbols;
    float mean;
};

static bool symbol_in(const struct tune *t, ptrdiff_t symbol, const char *set)
{
    return tts_is_among((int32_t)t->alphabet->points[t->sentence->ids[symbol]], set);
}

/* The last symbol of the span that is in the set, or -1. */
static ptrdiff_t find_last(const struct tune *t, struct span symbols, const char *set)
{
    while (symbols.end > symbols.begin)
        if (symbol_in(t, --symbols.end, set))
            return symbols.end;
    return -1;
}

static ptrdiff_t first_frame(const struct tune *t, ptrdiff_t symbol)
{
    return symbol ? t->sentence->ends[symbol - 1] : 0;
}

static float emphasis(const struct tune *t, ptrdiff_t symbol)
{
    return t->sentence->prosody ? t->sentence->prosody[symbol].emphasis : 0;
}

/* NAN if none is voiced. */
static float mean_of_vowels(const struct tune *t)
{
    float sum = 0, count = 0;
    for (ptrdiff_t symbol = 0; symbol < t->nsymbols; symbol++) {
        if (!symbol_in(t, symbol, STRESSED_PART))
            continue;
        for (ptrdiff_t i = first_frame(t, symbol); i < first_frame(t, symbol + 1); i++) {
            if (!isnan(t->pitch[i])) {
                sum += t->pitch[i];
                count++;
            }
        }
    }
    return count > 0 ? sum / count : NAN;
}

/* The frames of the last stressed vowel among the symbols, or else of the last vowel; or none. */
static struct span find_nucleus(const struct tune *t, struct span symbols)
{
    ptrdiff_t first = find_last(t, symbols, TTS_PRIMARY_STRESS);
    if (first < 0)
        first = find_last(t, symbols, TTS_VOWELS);
    if (first < 0)
        return (struct span){};
    ptrdiff_t end = first + 1;
    while (end < symbols.end && symbol_in(t, end, STRESSED_PART))
        end++;
    return (struct span){first_frame(t, first), first_frame(t, end)};
}

/* The first mark of punctuation from that symbol on, or else the sentence's end mark. */
static ptrdiff_t clause_end(const struct tune *t, ptrdiff_t symbol)
{
    while (symbol < t->nsymbols - 1 && !symbol_in(t, symbol, TTS_PUNCTUATION_SYMBOLS "—…"))
        symbol++;
    return symbol;
}

/* Goes from 0 to 1 over those frames, along half a cosine. */
static float ease(ptrdiff_t frame, ptrdiff_t from, ptrdiff_t to)
{
    if (frame >= to)
        return 1;
    if (frame <= from)
        return 0;
    return 0.5f - 0.5f * cosf((float)TTS_PI * (float)(frame - from) / (float)(to - from));
}

/* It gives NAN if `from` is. */
static float blend(float from, float to, float share)
{
    return from + share * (to - from);
}

/* Puts a peak on the nucleus. Up to frame `flat_end` the later accents are then flattened, which
 * does as much as the peak to make a word stand out. */
static void draw_accent(const struct tune *t, struct span nucleus, ptrdiff_t flat_end, float level)
{
    ptrdiff_t nframes = first_frame(t, t->nsymbols), peak = (nucleus.begin + nucleus.end) / 2;
    ptrdiff_t begin = nucleus.begin - GLIDE_FRAMES, end = nucleus.end + GLIDE_FRAMES;
    float top = fmaxf(t->pitch[peak], t->mean + ACCENT_LEAST) + level * ACCENT_STEP;
    top = fminf(top, t->mean + ACCENT_MOST);
    for (ptrdiff_t i = TTS_MAX(begin, 0);
         i < TTS_MIN(TTS_MAX(end, flat_end + GLIDE_FRAMES), nframes); i++) {
        float pitch = t->pitch[i];
        if (i >= peak) {
            float flat = fminf(pitch, t->mean + AFTER_ACCENT + 0.25f * (pitch - t->mean));
            pitch = blend(flat, pitch, ease(i, flat_end, flat_end + GLIDE_FRAMES));
        }
        t->pitch[i] = blend(pitch, top, ease(i, begin, peak) - ease(i, peak, end));
    }
}

/* Dips on the nucleus, and is at its highest where the voice ends. If many syllables follow the
 * nucleus, most of the rise comes early. */
static void draw_rise(const struct tune *t, struct span nucleus, ptrdiff_t last_sonorant)
{
    ptrdiff_t end = first_frame(t, last_sonorant + 1);
    while (end > nucleus.begin && isnan(t->pitch[end - 1]))
        end--;
    end -= FADING_FRAMES;
    ptrdiff_t begin = TTS_MIN(nucleus.begin, end - RISE_FRAMES_MIN);
    for (ptrdiff_t i = TTS_MAX(begin - GLIDE_FRAMES, 0); i < first_frame(t, t->nsymbols); i++) {
        float share = fmaxf(ease(i, begin, end), 0.7f * ease(i, begin, begin + EARLY_RISE_FRAMES));
        t->pitch[i] = blend(t->pitch[i], t->mean + blend(RISE_FROM, RISE_TO, share),
                            ease(i, begin - GLIDE_FRAMES, begin));
    }
}

/* The next run of symbols that have the same emphasis, from that one on. It may be empty. */
static struct span next_emphasised(const struct tune *t, ptrdiff_t symbol)
{
    while (symbol < t->nsymbols && emphasis(t, symbol) == 0)
        symbol++;
    struct span run = {symbol, symbol};
    while (run.end < t->nsymbols && emphasis(t, run.end) == emphasis(t, run.begin))
        run.end++;
    return run;
}

bool tts_intonation_needed(const struct tts_sentence *sentence)
{
    struct tune t = {.sentence = sentence, .nsymbols = (ptrdiff_t)sentence->nids};
    return sentence->rises || next_emphasised(&t, 0).begin < t.nsymbols;
}

void tts_intonation_apply(float *pitch, const struct tts_sentence *sentence,
                          const struct tts_alphabet *alphabet)
{
    struct tune t = {.sentence = sentence, alphabet, (ptrdiff_t)sentence->nids};
    t.pitch = pitch;
    t.mean = mean_of_vowels(&t);
    if (isnan(t.mean))
        return;
    struct span all = {0, t.nsymbols}, rise_nucleus = find_nucleus(&t, all);
    ptrdiff_t last_sonorant = find_last(&t, all, SONORANTS);
    for (struct span run = next_emphasised(&t, 0), next; run.begin < run.end; run = next) {
        next = next_emphasised(&t, run.end);
        struct span nucleus = find_nucleus(&t, run);
        if (nucleus.begin == nucleus.end)
            continue;
        ptrdiff_t end = clause_end(&t, find_last(&t, run, SONORANTS) + 1);
        /* In the last clause of a question, the last emphasis moves the rise and has no peak. */
        if (sentence->rises && end > last_sonorant && next.begin == next.end) {
            rise_nucleus = nucleus;
            continue;
        }
        /* A run of several words may be only a title, so what follows it is not flattened. Every
         * run begins with the space before it. */
        bool one_word = find_last(&t, run, " ") <= run.begin;
        ptrdiff_t flat_end = one_word ? first_frame(&t, TTS_MIN(end + 1, next.begin)) : 0;
        draw_accent(&t, nucleus, flat_end, emphasis(&t, run.begin));
    }
    if (sentence->rises && rise_nucleus.begin < rise_nucleus.end)
        draw_rise(&t, rise_nucleus, last_sonorant);
}
