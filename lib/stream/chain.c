/* Stages in a row. Packets are drawn from the end, so each goes as far as it can before the next
 * is made, and nothing piles up in between. */
#include <assert.h>

#include "stream/stage.h"

struct chain {
    struct tts_stage stage;
    struct tts_stage *members[8];
    size_t count;
};

/* Pulls from member i, feeding it from those before. */
static enum tts_status draw(struct chain *chain, size_t i, const struct tts_packet **packet,
                            enum tts_wait wait)
{
    struct tts_stage *member = chain->members[i];
    enum tts_status status = tts_stage_pull(member, packet, i ? TTS_UNTIL_ROOM : wait);
    while (i && status == TTS_AGAIN) {
        enum tts_status before = draw(chain, i - 1, packet, wait);
        if (before == TTS_OK) {
            tts_stage_push(member, *packet);
        } else if (before == TTS_END) {
            tts_stage_finish(member);
        } else {
            /* A fault upstream waits until what came before it has passed through. */
            status = tts_stage_pull(member, packet, before == TTS_AGAIN ? wait : TTS_UNTIL_IDLE);
            if (status == TTS_AGAIN)
                return before;
            break;
        }
        status = tts_stage_pull(member, packet, TTS_UNTIL_ROOM);
    }
    if (status == TTS_FAILED)
        chain->stage.error = member->error;
    return status;
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct chain *chain = (struct chain *)stage;
    if (!chain->count)
        return tts_stage_forward(stage, packet);
    tts_stage_push(chain->members[0], packet);
    return TTS_OK;
}

static enum tts_status work(struct tts_stage *stage, enum tts_wait wait)
{
    struct chain *chain = (struct chain *)stage;
    if (!chain->count)
        return TTS_AGAIN;
    const struct tts_packet *packet;
    enum tts_status status = draw(chain, chain->count - 1, &packet, wait);
    if (status == TTS_OK)
        tts_stage_adopt(&stage->made, chain->members[chain->count - 1]);
    return status;
}

static enum tts_status finish(struct tts_stage *stage)
{
    struct chain *chain = (struct chain *)stage;
    if (chain->count)
        tts_stage_finish(chain->members[0]);
    return TTS_OK;
}

static void release(struct tts_stage *stage)
{
    struct chain *chain = (struct chain *)stage;
    for (size_t i = chain->count; i--;)
        tts_stage_free(chain->members[i]);
}

struct tts_stage **tts_chain_slot(struct tts_stage *stage)
{
    struct chain *chain = (struct chain *)stage;
    assert(chain->count < TTS_COUNT(chain->members));
    return &chain->members[chain->count++];
}

enum tts_status tts_chain_new(struct tts_stage **out, const struct tts_setup *setup,
                              const struct tts_stage_ops *const *members, struct tts_error *err)
{
    static const struct tts_stage_ops ops = {sizeof(struct chain), push, work, finish,
                                             .release = release};
    TTS_TRY(tts_stage_new(out, &ops, setup, err));
    for (; members && *members; members++)
        TTS_TRY(tts_stage_new(tts_chain_slot(*out), *members, setup, err));
    return TTS_OK;
}
