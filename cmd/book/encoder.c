#include "book/encoder.h"

#include <unistd.h>

#include "engine/pipeline.h"

/* The packet is a struct tts_spoken_chapter, its steps of gain, and its words' times. A fault goes
 * out as a packet of its message, so that the chapters after it are still stored, and their files
 * deleted.
 */
static enum tts_status store(struct tts_stage *stage, const struct tts_packet *packet)
{
    const struct tts_spoken_chapter *spoken = packet->data;
    const struct tts_gain_step *steps = (const void *)(spoken + 1);
    struct tts_buffer times = {(char *)(steps + spoken->nsteps),
                               .size =
                                   packet->size - sizeof *spoken - spoken->nsteps * sizeof *steps};
    struct tts_track track = spoken->track;
    struct tts_error fault = {"it was cancelled"};
    track.contents.times = &times;
    enum tts_status status = tts_layout_store(spoken->layout, spoken->chapter, &track, spoken->raw,
                                              steps, spoken->nsteps, &fault);
    unlink(spoken->raw);
    return status == TTS_OK ? TTS_OK : tts_stage_emit(stage, TTS_PACKET_TASK, &fault, sizeof fault);
}

static const struct tts_stage_ops storer = {sizeof(struct tts_stage), .push = store};

static enum tts_status wait_for(struct tts_encoder *e, enum tts_wait wait, struct tts_error *err)
{
    enum tts_status status;
    do {
        const struct tts_packet *packet;
        status = tts_stage_pull(e->stage, &packet, wait);
        if (e->status == TTS_OK && (status == TTS_OK || status == TTS_FAILED)) {
            e->status = TTS_FAILED;
            e->error = status == TTS_OK ? *(const struct tts_error *)packet->data : e->stage->error;
        }
    } while (status == TTS_OK);
    if (e->status != TTS_OK)
        *err = e->error;
    return e->status;
}

/* A pipeline that is only half made must not be waited for. */
static enum tts_status start(struct tts_encoder *e, const struct tts_setup *setup,
                             struct tts_error *err)
{
    static const struct tts_route route = {.side_by_side = {&storer}};
    struct tts_stage *stage;
    enum tts_status status = tts_pipeline_new(&stage, nullptr, setup, &route, err);
    if (status == TTS_OK)
        e->stage = stage;
    else
        tts_stage_free(stage);
    return status;
}

enum tts_status tts_encoder_add(struct tts_encoder *e, const struct tts_spoken_chapter *spoken,
                                const struct tts_gain_step *steps, const struct tts_buffer *times,
                                struct tts_error *err)
{
    struct tts_buffer task = {};
    tts_buffer_add(&task, spoken, sizeof *spoken);
    tts_buffer_add(&task, steps, spoken->nsteps * sizeof *steps);
    tts_buffer_add(&task, times->data, times->size);
    enum tts_status status = task.failed || times->failed ? TTS_NO_MEMORY(err) : TTS_OK;
    if (status == TTS_OK && !e->stage)
        status = start(e, spoken->layout->setup, err);
    if (status == TTS_OK)
        tts_stage_push(e->stage,
                       &(struct tts_packet){TTS_PACKET_TASK, task.data, .size = task.size});
    else
        unlink(spoken->raw);
    tts_buffer_free(&task);
    return status == TTS_OK ? wait_for(e, TTS_UNTIL_ROOM, err) : status;
}

enum tts_status tts_encoder_end(struct tts_encoder *e, struct tts_error *err)
{
    if (!e->stage)
        return TTS_OK;
    enum tts_status status = wait_for(e, TTS_UNTIL_IDLE, err);
    tts_stage_free(e->stage);
    return status;
}
