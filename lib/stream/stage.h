/* The one interface of every step from text to sound: packets in, packets out.
 *
 *     push; pull until TTS_AGAIN; push; ...; finish; pull until TTS_END
 *
 * A stage that fails keeps failing until it is reset, but first gives up what it had made. */
#ifndef TTS_STREAM_STAGE_H
#define TTS_STREAM_STAGE_H

#include "base/setup.h"
#include "stream/packet.h"

/* What pull does when a stage's own threads are still at work. */
enum tts_patience {
    TTS_IMPATIENT, /* the caller has more to push: give TTS_AGAIN if there is room for it */
    TTS_PATIENT    /* give TTS_AGAIN only when all that was pushed has been worked off */
};

struct tts_stage;

/* Only push is required. An operation that gives TTS_FAILED has filled stage->error. */
struct tts_stage_ops {
    size_t size; /* of the stage's own struct, which begins with a struct tts_stage */
    enum tts_status (*push)(struct tts_stage *, const struct tts_packet *);
    /* Takes one bounded step, or gives TTS_AGAIN if there is none to take. */
    enum tts_status (*work)(struct tts_stage *, enum tts_patience);
    enum tts_status (*finish)(struct tts_stage *);
    void (*reset)(struct tts_stage *);
    void (*release)(struct tts_stage *); /* frees what the struct points to */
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

/* Every constructor has this form, or begins with it. The stage borrows setup. *out is the
 * caller's to free even on failure, so a constructor needs no cleanup of its own. */
typedef enum tts_status tts_stage_maker(struct tts_stage **out, const struct tts_setup *setup,
                                        struct tts_error *err);

/* Both return the stage's fault, which pull reports as well. The packet is not kept. */
enum tts_status tts_stage_push(struct tts_stage *stage, const struct tts_packet *packet);
enum tts_status tts_stage_finish(struct tts_stage *stage);
/* *packet lasts until the next pull. */
enum tts_status tts_stage_pull(struct tts_stage *stage, const struct tts_packet **packet,
                               enum tts_patience patience);
void tts_stage_reset(struct tts_stage *stage);
/* Accepts NULL. */
void tts_stage_free(struct tts_stage *stage);

/* For those who implement a stage. */

/* Makes a stage whose own fields are zero. */
enum tts_status tts_stage_new(struct tts_stage **out, const struct tts_stage_ops *ops,
                              const struct tts_setup *setup, struct tts_error *err);
enum tts_status tts_stage_forward(struct tts_stage *stage, const struct tts_packet *packet);
enum tts_status tts_stage_emit(struct tts_stage *stage, enum tts_kind kind, const void *data,
                               size_t size);
/* Emits a packet, and returns its data to be filled in. NULL means TTS_FAILED. */
void *tts_stage_reserve(struct tts_stage *stage, enum tts_kind kind, size_t size);
enum tts_status tts_stage_emit_word(struct tts_stage *stage, enum tts_kind kind,
                                    const struct tts_word *word, const char *spelling, size_t size);
/* Takes over the packet that `from` last gave, without copying it. */
void tts_stage_adopt(struct tts_fifo *to, struct tts_stage *from);
/* As a step of work, pulls from a stage within, and passes on its packet or its fault. */
enum tts_status tts_stage_relay(struct tts_stage *stage, struct tts_stage *inner,
                                enum tts_patience patience);

/* Stages in a row, as one stage. Each member is made in turn; `makers` ends with NULL. */
enum tts_status tts_chain_new(struct tts_stage **out, const struct tts_setup *setup,
                              tts_stage_maker *const *makers, struct tts_error *err);
/* The place for one more member of a chain, to be given to its constructor. Members are freed last
 * first, so one may borrow from those before it. */
struct tts_stage **tts_chain_slot(struct tts_stage *stage);

/* A stage that runs whole sentences through workers, side by side, and gives their packets in
 * order. A worker must keep no state from one sentence to the next. A sentence's last packet is
 * of kind `closing`. Workers are made when they are needed, on the thread that uses them. */
typedef enum tts_status tts_worker_maker(struct tts_stage **out, const struct tts_stage *source,
                                         struct tts_error *err);
enum tts_status tts_pool_new(struct tts_stage **out, const struct tts_stage *source,
                             tts_worker_maker *make, enum tts_kind closing, struct tts_error *err);

#endif
