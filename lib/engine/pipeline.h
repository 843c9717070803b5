/* A stage whose work is done by setup->executor. Its input goes through one chain of stages in
 * order, which cuts it into sentences. Those go side by side, each through a chain of its own, and
 * their packets come out in order. A fault comes out after all that was made before it. */
#ifndef TTS_ENGINE_PIPELINE_H
#define TTS_ENGINE_PIPELINE_H

#include "engine/executor.h"
#include "stream/stage.h"

/* Each list ends with null. Its stages are made when they are needed, on whichever thread. */
struct tts_route {
    const struct tts_stage_ops *in_order[6]; /* if there are none, the input is TASK packets */
    const struct tts_stage_ops *side_by_side[3];
    const struct tts_stage_ops *on_caller[4]; /* these follow, on the thread that pulls */
};

struct tts_pipeline;

/* *out is the whole route as one stage. *pipeline is its part before `on_caller`, and lasts as
 * long. `pipeline` may be null. */
enum tts_status tts_pipeline_new(struct tts_stage **out, struct tts_pipeline **pipeline,
                                 const struct tts_setup *setup, const struct tts_route *route,
                                 struct tts_error *err);

/* Any thread may call these, even while another pulls. Work begins with the first pull, or else
 * when tts_pipeline_queue is called. */

void tts_pipeline_queue(struct tts_pipeline *pipeline, enum tts_demand demand, int priority);
/* Adds text; or with none, a LULL. Nothing is added after the end. */
void tts_pipeline_feed(struct tts_pipeline *pipeline, const char *text, size_t size);
void tts_pipeline_end(struct tts_pipeline *pipeline);
/* Follows the setting of setup->cancel: it wakes the thread that pulls, and starts no more steps.
 * Returns whether one is still under way, which freeing the stage would wait for. */
bool tts_pipeline_stop(struct tts_pipeline *pipeline);

#endif
