#include "vocoder/curves.h"

/* False unless the knots rise from the first bin to the last, at least a bin at a time. */
static bool place_knots(struct tts_knots *knots, const float *bins, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!(bins[i] - bins[i - 1] >= 1))
            return false;
    size_t below = 0;
    for (size_t k = 0; k < TTS_PADDED_BINS; k++) {
        float bin = (float)TTS_MIN(k, TTS_BINS - 1);
        while (below + 2 < count && bins[below + 1] <= bin)
            below++;
        knots->below[k] = (int32_t)below;
        knots->fraction[k] = (bin - bins[below]) / (bins[below + 1] - bins[below]);
    }
    return bins[0] == 0 && bins[count - 1] == TTS_BINS - 1;
}

void tts_curves_bind(struct tts_curves *curves, struct tts_weights *w)
{
    size_t nknots = curves->nknots = tts_weights_size(w, "knots", "", 0);
    tts_weights_require(w, nknots && nknots % TTS_PANEL == 0, "knots");
    TTS_BIND_LINEAR(&curves->minimum_phase, w, "", "minimum_phase", .nin = nknots,
                    .nout = TTS_BINS);
    const float *bins = tts_weights_table(w, "knots", "", nknots, 1, 1);
    if (bins)
        tts_weights_require(w, place_knots(&curves->knots, bins, nknots), "knots");
}

struct tts_filters tts_curves_filters(const struct tts_curves *curves, const float *values,
                                      const float *phases, size_t window)
{
    size_t nknots = curves->nknots;
    values += window * TTS_NCURVES * nknots;
    return (struct tts_filters){
        values + TTS_PULSE_GAIN * nknots,        values + TTS_NOISE_GAIN * nknots,
        values + TTS_PULSED_NOISE_GAIN * nknots, values + TTS_PULSE_PHASE * nknots,
        phases + window * TTS_PADDED_BINS,       .voiced = 1};
}
