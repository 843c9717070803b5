/* The file format of one network: named tensors that are read in place. See tts-voice(5). */
#ifndef TTS_NN_NET_H
#define TTS_NN_NET_H

#include "base/base.h"

enum { TTS_NET_ALIGNMENT = 64, TTS_NET_VERSION = 1 };

struct tts_tensor {
    char name[72];
    uint32_t value_size; /* 2 for half floats, 4 for floats */
    uint32_t shape[3];   /* unused dimensions are 1 */
    uint64_t offset;     /* from the start of the network */
};

struct tts_net {
    char magic[8];
    uint32_t version, ntensors;
    uint64_t size, checksum;
    char name[32];
    struct tts_tensor tensors[]; /* sorted by name */
};

/* Checks the header and index of a network in aligned memory. Returns what is wrong, or null. */
const char *tts_net_check(const void *data, size_t size);
/* Verifies the checksum, which reads the whole network. If that is `mapped` from a file, it does
 * not all stay in memory. */
bool tts_net_intact(const struct tts_net *net, bool mapped);

/* Null if there is none. */
const struct tts_tensor *tts_net_find(const struct tts_net *net, const char *name);
size_t tts_tensor_count(const struct tts_tensor *tensor);
/* Converts count values, from number `first`. False if any is infinite or NaN. */
bool tts_tensor_read(const struct tts_net *net, const struct tts_tensor *tensor, size_t first,
                     size_t count, float *out);

#endif
