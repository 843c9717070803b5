#include "stream/stage.h"

#include <stdlib.h>
#include <string.h>

enum tts_status tts_stage_new(struct tts_stage **out, const struct tts_stage_ops *ops,
                              const struct tts_setup *setup, struct tts_error *err)
{
    *out = calloc(1, ops->size);
    if (!*out)
        return TTS_NO_MEMORY(err);
    (*out)->ops = ops;
    (*out)->setup = setup;
    return ops->open ? ops->open(*out, err) : TTS_OK;
}

enum tts_status tts_stage_push(struct tts_stage *stage, const struct tts_packet *packet)
{
    if (stage->fault == TTS_OK)
        stage->fault = stage->finished ? TTS_FAIL(&stage->error, "input came after its end")
                                       : stage->ops->push(stage, packet);
    return stage->fault;
}

enum tts_status tts_stage_finish(struct tts_stage *stage)
{
    if (stage->fault == TTS_OK && !stage->finished && stage->ops->finish)
        stage->fault = stage->ops->finish(stage);
    stage->finished = true;
    return stage->fault;
}

enum tts_status tts_stage_pull(struct tts_stage *stage, const struct tts_packet **packet,
                               enum tts_wait wait)
{
    free(stage->lent);
    stage->lent = nullptr;
    for (;;) {
        if (atomic_load_explicit(&stage->setup->cancel, memory_order_relaxed))
            return TTS_CANCELLED;
        if (stage->made.first)
            break;
        TTS_TRY(stage->fault);
        enum tts_status status = TTS_AGAIN;
        if (stage->ops->work)
            status = stage->ops->work(stage, stage->finished ? TTS_UNTIL_IDLE : wait);
        if (status == TTS_AGAIN)
            return stage->finished ? TTS_END : TTS_AGAIN;
        stage->fault = status;
    }
    stage->lent = tts_fifo_take(&stage->made);
    *packet = &stage->lent->packet;
    return TTS_OK;
}

enum tts_status tts_stage_run(struct tts_stage *stage, const char *text, size_t size,
                              tts_packet_taker *take, void *self, struct tts_error *err)
{
    for (size_t done = 0;;) {
        const struct tts_packet *packet;
        enum tts_status status = tts_stage_pull(stage, &packet, TTS_UNTIL_ROOM);
        if (status == TTS_OK) {
            if (take)
                TTS_TRY(take(self, packet, err));
        } else if (status == TTS_AGAIN && done < size) {
            size_t count = TTS_MIN(size - done, TTS_TEXT_PIECE);
            tts_stage_push(stage,
                           &(struct tts_packet){TTS_PACKET_BYTES, text + done, .size = count});
            done += count;
        } else if (status == TTS_AGAIN) {
            tts_stage_finish(stage);
        } else {
            if (status == TTS_FAILED)
                *err = stage->error;
            return status == TTS_END ? TTS_OK : status;
        }
    }
}

void tts_stage_free(struct tts_stage *stage)
{
    if (!stage)
        return;
    if (stage->ops->release)
        stage->ops->release(stage);
    tts_fifo_clear(&stage->made);
    free(stage->lent);
    free(stage);
}

enum tts_status tts_stage_forward(struct tts_stage *stage, const struct tts_packet *packet)
{
    return tts_fifo_add(&stage->made, packet) ? TTS_OK : TTS_NO_MEMORY(&stage->error);
}

enum tts_status tts_stage_emit(struct tts_stage *stage, enum tts_kind kind, const void *data,
                               size_t size)
{
    return tts_stage_forward(stage, &(struct tts_packet){.kind = kind, .data = data, .size = size});
}

void *tts_stage_reserve(struct tts_stage *stage, enum tts_kind kind, size_t size)
{
    return tts_stage_emit(stage, kind, nullptr, size) == TTS_OK ? stage->made.last->data : nullptr;
}

enum tts_status tts_stage_emit_word(struct tts_stage *stage, enum tts_kind kind,
                                    const struct tts_word *word, const char *spelling, size_t size)
{
    struct tts_word *copy = tts_stage_reserve(stage, kind, sizeof *word + size);
    if (!copy)
        return TTS_FAILED;
    *copy = *word;
    memcpy(copy + 1, spelling, size);
    return TTS_OK;
}

void tts_stage_adopt(struct tts_fifo *to, struct tts_stage *from)
{
    tts_fifo_put(to, from->lent);
    from->lent = nullptr;
}
