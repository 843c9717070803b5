/* A network is loaded once, and shared by all who ask for the same. An instance of it is the
 * working memory for one sentence, and is used again for later ones. tts_cache_put gives either
 * back. */
#ifndef TTS_NN_NETWORK_H
#define TTS_NN_NETWORK_H

#include "base/cache.h"
#include "nn/nn.h"

struct tts_architecture {
    const char *name; /* of its network in a voice */
    size_t size;      /* of the struct of layers that bind fills */
    /* As nn/weights.h describes; or null, if it has no weights. */
    void (*bind)(void *layers, struct tts_weights *weights);
    /* Takes its memory from nn. It must keep nothing of nn->setup, which changes between uses. */
    void *(*new_state)(const void *layers, struct tts_nn *nn);
};

struct tts_network {
    const struct tts_architecture *architecture;
    struct tts_weights weights;
    void *layers;
};

struct tts_instance {
    const struct tts_network *network;
    struct tts_nn nn;
    void *state;
    void *extra; /* null at first. Its user may keep more of nn's memory here */
};

/* Both set *out to null on failure. */
enum tts_status tts_network_get(const struct tts_network **out,
                                const struct tts_architecture *architecture,
                                const struct tts_net_source *source, enum tts_precision precision,
                                struct tts_error *err);
/* The instance borrows setup until it is given back. */
enum tts_status tts_instance_get(struct tts_instance **out, const struct tts_network *network,
                                 const struct tts_setup *setup, struct tts_error *err);

/* An instance of a network that is linked into the library. It runs in float at any precision. */
enum tts_status tts_built_in_get(struct tts_instance **out,
                                 const struct tts_architecture *architecture, const void *file,
                                 const struct tts_setup *setup, struct tts_error *err);

/* The networks that a stage has named in its packets, kept for as long as the stage. All zero is an
 * empty one. */
struct tts_network_set {
    struct tts_buffer members; /* const struct tts_network * */
};

/* Takes over the caller's use of a network, or of another value in the cache, even on failure. */
enum tts_status tts_network_set_add(struct tts_network_set *set, const void *member,
                                    struct tts_error *err);
void tts_network_set_free(struct tts_network_set *set);

#endif
