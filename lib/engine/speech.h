/* One text on its way to events, as both interfaces of tts.h have it. */
#ifndef TTS_ENGINE_SPEECH_H
#define TTS_ENGINE_SPEECH_H

#include "engine/open.h"
#include "engine/pipeline.h"

/* As options.voice, for sd_tts: espeak-ng's own synthesiser, in options.language. */
#define TTS_FORMANT_VOICE "\tespeak-ng"

/* The first four stages: BYTES of text in; FORMAT, WORD, MARK, SAMPLES and SENTENCE out. */
extern const struct tts_route tts_speech_route;

/* Each is described in its file. */
extern const struct tts_stage_ops tts_formant, tts_timeline;

/* All zero is a closed one. It points into itself, so it cannot be copied. */
struct tts_speech {
    struct tts_setup setup;
    struct tts_buffer strings; /* of the options */
    unsigned needs;
    bool formant;
    struct tts_stage *stage;
    struct tts_pipeline *pipeline; /* null unless it has been started */
    unsigned rate_hz;              /* 0 until the first packet */
};

/* Copies the options, and opens their voice and lexicon. With a null executor it makes its own.
 * `usual_edges` stands for TTS_EDGES_USUAL. Close it even after a failure. */
enum tts_status tts_speech_open(struct tts_speech *speech, const struct tts_options *options,
                                struct tts_executor *executor, enum tts_edges usual_edges,
                                struct tts_error *err);
/* Makes it ready for a text, and drops any that it had. */
enum tts_status tts_speech_start(struct tts_speech *speech, struct tts_error *err);
/* As tts_stage_pull. */
enum tts_status tts_speech_pull(struct tts_speech *speech, const struct tts_packet **packet,
                                enum tts_wait wait, struct tts_error *err);
/* False for a packet that is no event. */
bool tts_speech_event(struct tts_speech *speech, const struct tts_packet *packet,
                      struct tts_event *event);
void tts_speech_close(struct tts_speech *speech);

#endif
