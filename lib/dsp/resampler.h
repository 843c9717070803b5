/* Changes the rate of one sentence after another, through libsoxr. */
#ifndef TTS_DSP_RESAMPLER_H
#define TTS_DSP_RESAMPLER_H

#include "base/base.h"

struct tts_resampler;

/* *out is the caller's to free even on failure. */
enum tts_status tts_resampler_new(struct tts_resampler **out, double from_hz, double to_hz,
                                  struct tts_error *err);
/* Replaces *samples and *count with the result, which lasts until the next call. `first` forgets
 * what came before, and `last` drains the filter. */
enum tts_status tts_resampler_run(struct tts_resampler *resampler, const float **samples,
                                  size_t *count, bool first, bool last, struct tts_error *err);
/* Accepts null. */
void tts_resampler_free(struct tts_resampler *resampler);

#endif
