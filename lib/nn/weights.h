/* A network's weights in the form that the kernels read: its pack.
 *
 * A model has one `bind` function, which asks for each tensor by name and shape and takes room in
 * the pack for it. It runs twice: first to check the shapes and measure the pack, then to get
 * pointers into it. The pack is mapped from the user's cache if it is there, and is otherwise
 * filled during the second run. After a fault every call here does nothing, so bind checks none. */
#ifndef TTS_NN_WEIGHTS_H
#define TTS_NN_WEIGHTS_H

#include "base/file.h"
#include "kernel/kernel.h"
#include "nn/net.h"

/* A network, and what is known of the file that holds it. */
struct tts_net_source {
    const struct tts_net *net;
    const char *owner; /* what messages call the file */
    uint64_t stamp;    /* changes when the file does */
    bool mapped;       /* its pages may be given back, as they can be read again */
    bool uses_disk_cache;
    uint32_t width, hop, rate_hz; /* of the frames that it makes or takes, if it does */
};

/* All zero is an unloaded one. */
struct tts_weights {
    const struct tts_net_source *source; /* only while bind runs */
    const struct tts_net *net;
    enum tts_precision precision;
    bool filling; /* bind must write into the room that it takes, which is zeroed */
    bool failed;
    bool grouped; /* as the kernels want their int8 matrices */
    struct tts_error *err;

    uint8_t *pack; /* null while measuring */
    size_t used;
    uint64_t layout; /* a hash of the sizes taken */
    struct tts_mapping cached;
    void *owned;
};

/* The pointers that bind leaves in `model` last until tts_weights_free. */
enum tts_status tts_weights_load(struct tts_weights *weights, const struct tts_net_source *source,
                                 enum tts_precision precision,
                                 void (*bind)(void *model, struct tts_weights *), void *model,
                                 struct tts_error *err);
/* Says whether it could be loaded, without reading the weights. */
enum tts_status tts_weights_check(const struct tts_net_source *source,
                                  void (*bind)(void *model, struct tts_weights *),
                                  size_t model_size, struct tts_error *err);
/* Deletes a network's packs from the cache. */
void tts_weights_forget(const struct tts_net *net);
void tts_weights_free(struct tts_weights *weights);

/* For bind. A tensor's name is `name` followed by `suffix`. */

/* One of its dimensions, or 0 if there is no such tensor. */
size_t tts_weights_size(const struct tts_weights *weights, const char *name, const char *suffix,
                        size_t axis);
/* How many of NAME.0, NAME.1 and so on have SUFFIX: from 1 to `most`, or 0 after a fault. */
size_t tts_weights_count(struct tts_weights *weights, const char *name, const char *suffix,
                         size_t most);
/* A tensor of one whole number from 1 to `most`, which sets a size. 1 after a fault. */
size_t tts_weights_number(struct tts_weights *weights, const char *name, const char *suffix,
                          size_t most);
/* Null after a fault. */
const struct tts_tensor *tts_weights_need(struct tts_weights *weights, const char *name,
                                          const char *suffix, size_t nrows, size_t ncolumns,
                                          size_t depth);
/* A fault unless `holds`. */
void tts_weights_require(struct tts_weights *weights, bool holds, const char *name);
void tts_weights_read(struct tts_weights *weights, const struct tts_tensor *tensor, size_t first,
                      size_t count, float *out);
void *tts_weights_take(struct tts_weights *weights, size_t size);
/* A whole tensor, as floats whose rows lie `stride` apart. */
const float *tts_weights_table(struct tts_weights *weights, const char *name, const char *suffix,
                               size_t nrows, size_t ncolumns, size_t stride);

#endif
