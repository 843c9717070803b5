#include "g2p/align.h"

#include "base/utf8.h"
#include "stream/line.h"

/* Edit distance, within this many characters of the diagonal, so that time is linear. */
enum { REACH = 12, BAND = 2 * REACH + 1, UNREACHABLE = 1 << 28 };
enum step { BOTH, SPOKEN_ONLY, ALONE_ONLY };

static bool is_stress(int32_t c)
{
    return c == 0x2C8 || c == 0x2CC;
}

/* A length mark or an accent, which cannot begin a word. */
static bool is_suffix(int32_t c)
{
    return c >= 0x2B0 && c <= 0x36F && !is_stress(c);
}

static size_t decode(int32_t *points, const char *text)
{
    size_t count = 0;
    while (*text)
        points[count++] = tts_utf8_next(&text);
    return count;
}

static int32_t cost_of_pair(int32_t spoken, int32_t alone)
{
    if (spoken == ' ' || alone == ' ' || alone == TTS_WORD_BREAK)
        return spoken == ' ' && (alone == ' ' || alone == TTS_WORD_BREAK) ? 0 : 5;
    return spoken == alone || (is_stress(spoken) && is_stress(alone)) ? 0 : 3;
}

/* Row j of the table covers positions in `spoken` from this one on. */
static ptrdiff_t band_start(size_t j, size_t nspoken, size_t nalone)
{
    return (ptrdiff_t)(j * nspoken / nalone) - REACH;
}

static void fill_steps(uint8_t *steps, const int32_t *spoken, size_t nspoken, const int32_t *alone,
                       size_t nalone)
{
    int32_t rows[2][BAND];
    for (size_t j = 0; j <= nalone; j++, steps += BAND) {
        int32_t *row = rows[j % 2], *above = rows[(j + 1) % 2];
        ptrdiff_t start = band_start(j, nspoken, nalone);
        ptrdiff_t shift = j ? start - band_start(j - 1, nspoken, nalone) : BAND + 1;
        for (ptrdiff_t k = 0; k < BAND; k++) {
            ptrdiff_t i = start + k, up = k + shift;
            int32_t costs[] = {UNREACHABLE, UNREACHABLE, UNREACHABLE};
            if (i > 0 && i <= (ptrdiff_t)nspoken && up > 0 && up <= BAND)
                costs[BOTH] = above[up - 1] + cost_of_pair(spoken[i - 1], alone[j - 1]);
            if (i > 0 && k > 0)
                costs[SPOKEN_ONLY] = row[k - 1] + 2;
            if (i >= 0 && up < BAND)
                costs[ALONE_ONLY] = above[up] + 2;
            enum step best = costs[SPOKEN_ONLY] < costs[BOTH] ? SPOKEN_ONLY : BOTH;
            /* On equal costs, a sound that could go either way stays with the earlier word. */
            if (costs[ALONE_ONLY] <= costs[best])
                best = ALONE_ONLY;
            steps[k] = (uint8_t)best;
            row[k] = i == 0 && j == 0 ? 0 : TTS_MIN(costs[best], UNREACHABLE);
        }
    }
}

/* Sets begins[w] to the place in `spoken` where word w begins, for each w but the first. */
static void trace_back(uint32_t *begins, size_t nwords, const uint8_t *steps, const int32_t *spoken,
                       size_t nspoken, const int32_t *alone, size_t nalone)
{
    for (size_t i = nspoken, j = nalone; j;) {
        ptrdiff_t k = (ptrdiff_t)i - band_start(j, nspoken, nalone);
        enum step step = ALONE_ONLY;
        if (i && k >= 0)
            step = k < BAND ? steps[j * BAND + (size_t)k] : SPOKEN_ONLY;
        if (step != SPOKEN_ONLY && alone[--j] == TTS_WORD_BREAK)
            begins[--nwords] = (uint32_t)(i && is_stress(spoken[i - 1]) ? i - 1 : i);
        if (step != ALONE_ONLY)
            i--;
    }
}

void tts_align(struct tts_buffer *out, uint32_t *counts, size_t nwords, const char *spoken_text,
               const char *alone_text, struct tts_buffer *scratch)
{
    size_t most_spoken = strlen(spoken_text), most_alone = strlen(alone_text);
    tts_buffer_cut(scratch, 0);
    int32_t *spoken =
        tts_buffer_grow(scratch, 4 * (most_spoken + most_alone) + BAND * (most_alone + 1));
    if (!spoken) {
        out->failed = true;
        return;
    }
    int32_t *alone = spoken + most_spoken;
    uint8_t *steps = (uint8_t *)(alone + most_alone);
    size_t nspoken = decode(spoken, spoken_text), nalone = decode(alone, alone_text);
    if (nalone) {
        fill_steps(steps, spoken, nspoken, alone, nalone);
        trace_back(counts, nwords, steps, spoken, nspoken, alone, nalone);
    }

    /* Each entry of counts is read as a beginning before it is written as a count. */
    size_t word = 0;
    counts[0] = 0;
    for (size_t i = 0; i < nspoken; i++) {
        bool starts = i == 0 || spoken[i - 1] == ' ', moved = false;
        if (spoken[i] != ' ' && (starts || (!is_suffix(spoken[i]) && !is_stress(spoken[i - 1])))) {
            while (word + 1 < nwords && counts[word + 1] <= i) {
                counts[++word] = 0;
                moved = true;
            }
            if (moved && !starts)
                tts_buffer_string(out, TTS_TIE);
            if (starts || moved)
                counts[word]++;
        }
        tts_buffer_char(out, spoken[i]);
    }
    while (++word < nwords)
        counts[word] = 0;
}
