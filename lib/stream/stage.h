/* The one interface of every step from text to sound: packets in, packets out.
 *
 *     push; pull until TTS_AGAIN; push; ...; finish; pull until TTS_END
 *
 * A stage that fails keeps failing, but first gives up what it had made. A stage serves one text:
 * what is costly to load is shared through base/cache.h, so making a new stage takes microseconds.
 */
#ifndef TTS_STREAM_STAGE_H
#define TTS_STREAM_STAGE_H

#include "base/setup.h"
#include "stream/packet.h"

/* When pull gives TTS_AGAIN, if other threads do a stage's work. */
enum tts_wait {
    TTS_UNTIL_ROOM,  /* as soon as there is room for more input, which the caller has */
    TTS_UNTIL_IDLE,  /* once all that was pushed has been worked off */
    TTS_UNTIL_OUTPUT /* never, since another thread does the pushing */
};

struct tts_stage;

/* A kind of stage. Only push is required. An operation that gives TTS_FAILED has filled
 * stage->error. */
struct tts_stage_ops {
    size_t size; /* of the stage's own struct, which begins with a struct tts_stage */
    enum tts_status (*push)(struct tts_stage *, const struct tts_packet *);
    /* Takes one bounded step, or gives TTS_AGAIN if there is none to take. It gives TTS_END if it
     * knows that there never will be. */
    enum tts_status (*work)(struct tts_stage *, enum tts_wait);
    enum tts_status (*finish)(struct tts_stage *);
    void (*release)(struct tts_stage *); /* frees what the struct points to */
    enum tts_status (*open)(struct tts_stage *, struct tts_error *); /* its own fields are zero */
};

struct tts_stage {
    const struct tts_stage_ops *ops;
    const struct tts_setup *setup;
    struct tts_fifo made;
    struct tts_node *lent; /* what the last pull gave */
    enum tts_status fault;
    bool finished;
    struct tts_error error;
};

/* The stage borrows setup. *out is the caller's to free even on failure. A stage that needs more
 * than its setup has a constructor of its own, which keeps to the same rules. */
enum tts_status tts_stage_new(struct tts_stage **out, const struct tts_stage_ops *ops,
                              const struct tts_setup *setup, struct tts_error *err);

/* Both return the stage's fault, which pull reports as well. The packet is not kept. */
enum tts_status tts_stage_push(struct tts_stage *stage, const struct tts_packet *packet);
enum tts_status tts_stage_finish(struct tts_stage *stage);
/* *packet lasts until the next pull. */
enum tts_status tts_stage_pull(struct tts_stage *stage, const struct tts_packet **packet,
                               enum tts_wait wait);
/* Accepts null. */
void tts_stage_free(struct tts_stage *stage);

typedef enum tts_status tts_packet_taker(void *self, const struct tts_packet *packet,
                                         struct tts_error *err);
/* Pushes all of a text, finishes the stage, and hands each packet to `take`, unless that is null.
 */
enum tts_status tts_stage_run(struct tts_stage *stage, const char *text, size_t size,
                              tts_packet_taker *take, void *self, struct tts_error *err);

/* A stage does all that it can with one packet. So text goes in pieces of this size, and its first
 * words do not wait for the rest. */
enum { TTS_TEXT_PIECE = 1024 };

/* For those who implement a stage. */

enum tts_status tts_stage_forward(struct tts_stage *stage, const struct tts_packet *packet);
enum tts_status tts_stage_emit(struct tts_stage *stage, enum tts_kind kind, const void *data,
                               size_t size);
/* Emits a packet, and returns its data to be filled in. Null means TTS_FAILED. */
void *tts_stage_reserve(struct tts_stage *stage, enum tts_kind kind, size_t size);
enum tts_status tts_stage_emit_word(struct tts_stage *stage, enum tts_kind kind,
                                    const struct tts_word *word, const char *spelling, size_t size);
/* Takes over the packet that `from` last gave, without copying it. */
void tts_stage_adopt(struct tts_fifo *to, struct tts_stage *from);

/* Stages in a row, as one stage. Each member is made in turn; `members` ends with null, or is null.
 * A chain with no members passes packets through. */
enum tts_status tts_chain_new(struct tts_stage **out, const struct tts_setup *setup,
                              const struct tts_stage_ops *const *members, struct tts_error *err);
/* The place for one more member of a chain, to be given to its constructor. */
struct tts_stage **tts_chain_slot(struct tts_stage *stage);

#endif
