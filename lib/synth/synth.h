/* What the scheduler needs of a synthesiser, beyond tts.h. */
#ifndef TTS_SYNTH_SYNTH_H
#define TTS_SYNTH_SYNTH_H

#include "stream/packet.h"

/* As a voice, for tts_synth_open alone: espeak-ng's own, in options.language. */
#define TTS_FORMANT_VOICE "\tespeak-ng"

/* As tts_synth_new. If it is `live`, its packets are those of synth/timeline.c. */
enum tts_status tts_synth_open(struct tts_synth **out, const struct tts_options *options, bool live,
                               struct tts_error *err);
/* As tts_synth_pull, but FORMAT is given too. */
enum tts_status tts_synth_next(struct tts_synth *synth, const struct tts_packet **packet,
                               struct tts_error *err);
/* Says that the text has paused, so that a sentence that is complete need not wait. */
void tts_synth_lull(struct tts_synth *synth);

struct tts_event tts_event_of(const struct tts_packet *packet, unsigned rate_hz);

#endif
